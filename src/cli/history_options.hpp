#pragma once

#include <CLI/App.hpp>

#include "track/history/history.hpp"

// What `gradus history` and `gradus report` share.
namespace gradus::cli {

// Returns the option that names the folder.
CLI::Option* add_history_options(CLI::App& command, track::HistoryOptions& options);

// Names each skipped file on standard error.
track::History load_history_aloud(const track::HistoryOptions& options);

}  // namespace gradus::cli
