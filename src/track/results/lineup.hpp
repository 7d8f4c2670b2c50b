#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "track/results/comparison.hpp"
#include "track/results/results.hpp"

// What comparing programs and comparing files have in common: matching up the two sides'
// benchmarks, and the verdicts that need no ratio.
namespace gradus::track {

struct CompareOptions {
  double threshold_percent = 2;
  std::optional<double> given_tolerance_percent;
  Clock clock = Clock::real;
  std::string filter;
  std::string only;  // If set, the one name to compare.
  Shard shard;
  bool strict = false;

  // A change that is too small to matter is always tolerated, unless the user says otherwise.
  double tolerance_percent() const {
    return given_tolerance_percent.value_or(std::max(kDefaultTolerancePercent, threshold_percent));
  }
};

// A comparison that starts now, with no benchmarks yet.
Comparison begin_comparison(const CompareOptions& options, const BothSides<std::string>& labels);

// How a benchmark has fared on one side.
struct Standing {
  // A benchmark that `failed` said so itself; one that `died` took its process with it.
  enum Kind { absent, untried, timed, skipped, failed, died };
  Kind kind = absent;
  std::string cause;         // Of the last three.
  std::optional<double> ns;  // If `timed`: the latest.

  bool runnable() const { return kind == untried || kind == timed; }
  bool broken() const { return kind == failed || kind == died; }
};

Standing standing_of(const Measurement& measurement, Clock clock);

struct Entrant {
  std::string name;             // Distinct: see numbered_name.
  std::string registered_name;  // What the program calls it.
  BothSides<Standing> standing;

  bool runnable_on_both() const { return standing[kOld].runnable() && standing[kNew].runnable(); }
  bool timed_on_both() const {
    return standing[kOld].kind == Standing::timed && standing[kNew].kind == Standing::timed;
  }
};

struct Lineup {
  std::vector<Entrant> entrants;  // In the new side's order, then the removed ones.
  std::size_t suite_size = 1;     // How many both sides have, over all shards; at least 1.
};

// Applies the filter and the shard. Fails if the sides have no name in common.
Lineup line_up(const BothSides<std::vector<std::string>>& names,
               const BothSides<std::string>& labels, const CompareOptions& options);

// Joins two notes, either of which may be empty.
std::string joined_notes(const std::string& first, const std::string& second);

// The verdict and note for an entrant that is not timed on both sides.
ComparedBenchmark judge_without_ratio(const Entrant& entrant);

// Marks the benchmarks that may be over the tolerance, and sorts them all.
void finish_comparison(Comparison& comparison);

}  // namespace gradus::track
