#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "track/harness/harness.hpp"
#include "track/vcs/builds.hpp"

namespace gradus::track {

// One side of a paired comparison.
struct Program {
  std::string label;
  std::filesystem::path file;
  std::vector<std::string> arguments;
  std::filesystem::path directory;  // Where it runs. If empty, the current one.
  std::filesystem::path links;      // The records of how it was linked, if Gradus built it.

  Command command() const;
};

Program program_of(const Build& build, const std::vector<std::string>& arguments);

bool is_elf_file(const std::filesystem::path& file);

// What a program says and does when it is asked for its benchmarks.
struct Inventory {
  Listing listing;
  std::vector<std::filesystem::path> libraries;  // The shared ones that are not the system's.
};

// It may write in `folder`.
Inventory take_inventory(const Program& program, Harness& harness, double timeout,
                         const std::filesystem::path& folder);

// A library that both sides load cannot differ between them. This leaves each inventory with its
// own libraries, and returns a notice if any is common. It fails if one is newer than either
// program, because that program then no longer runs the code that it was built with.
std::vector<std::string> set_aside_common_libraries(const BothSides<Program>& programs,
                                                    BothSides<Inventory>& inventories);

}  // namespace gradus::track
