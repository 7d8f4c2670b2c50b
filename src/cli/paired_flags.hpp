#pragma once

#include <CLI/App.hpp>
#include <string>
#include <vector>

#include "support/progress.hpp"
#include "track/gate/paired.hpp"
#include "track/vcs/builds.hpp"

// What `compare` and `bisect` share: their flags, and progress on standard error.
namespace gradus::cli {

struct PairedFlags {
  std::string first;
  std::string second;                  // May be left out.
  std::vector<std::string> arguments;  // For the program.
  track::PairedOptions options;
  track::BuildRecipe recipe;
  std::string repository = ".";

  // The command has added `first` and `second`, under its own names.
  void add_to(CLI::App& command);

  // Call once the command line is parsed.
  void finish();

  track::Builder builder() const;
};

// A line on standard error.
void announce(const std::string& message);

}  // namespace gradus::cli
