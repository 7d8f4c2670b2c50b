#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "track/history/history_folder.hpp"
#include "track/stats/change_points.hpp"

namespace gradus::track {

// One measurement of a commit: a file, or the files of its shards.
struct Run {
  std::string commit;  // Empty if not known.
  std::string date;
  std::string subject;
  std::vector<std::string> failures;
};

struct Point {
  std::size_t run;
  double value;
  double low;
  double high;
};

struct Series {
  std::string name;
  std::size_t setup;
  std::vector<Point> points;  // In the order of the runs.
  std::vector<std::string> former_names;
};

struct Change {
  std::size_t series;
  std::size_t run;
  std::size_t previous_run;  // The series' last run at the old level.
  ChangePoint step;
  bool together = false;  // Most times on that machine moved with it, as when a runner changes.
};

struct History {
  std::vector<Run> runs;  // Oldest first.
  std::vector<Setup> setups;
  std::vector<Series> series;   // By name.
  std::vector<Change> changes;  // Oldest first, and the worst first within a run.
  std::vector<std::string> skipped;
};

struct HistoryOptions {
  std::filesystem::path folder;
  // Asked for the commits' ancestry. If empty: the current one, or else the one around `folder`.
  std::filesystem::path repository;
  double threshold_percent = 100 * kDefaultSmallestChange;
};

History load_history(const HistoryOptions& options);

// Gives the past of `from`, and of its cases such as from/64, to `to`. Doing so twice is harmless.
void rename_in_history(const HistoryOptions& options, const std::string& from,
                       const std::string& to);

}  // namespace gradus::track
