#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// The files of a history folder, read but not yet ordered or joined.
namespace gradus::track {

// The conditions under which readings can be set side by side. A series has one.
struct Setup {
  bool holds_ratios = false;
  std::string description;
};

struct Reading {
  std::uint32_t name;  // Positions in HistoryFolder's lists: names repeat in every run.
  std::uint32_t setup;
  double value;    // Nanoseconds, or a ratio to the baseline.
  double low = 0;  // A ratio's interval.
  double high = 0;
};

struct RunFile {
  std::string commit;
  std::string date;
  std::filesystem::file_time_type written;
  std::vector<Reading> readings;
  std::vector<std::string> failures;  // "name: message"
};

struct Rename {
  unsigned order = 0;
  std::string from;
  std::string to;
};

struct HistoryFolder {
  std::vector<RunFile> files;  // By path. A copy of a file counts once.
  std::vector<Rename> renames;
  std::vector<std::string> names;
  std::vector<Setup> setups;
  std::vector<std::string> skipped;  // For each file that was left out, its name and the cause.
};

// Reads every .json file in and below `folder`, hidden ones aside. Fails only if there is no
// such folder.
HistoryFolder read_history_folder(const std::filesystem::path& folder);

void store_rename(const std::filesystem::path& folder, const Rename& rename);

}  // namespace gradus::track
