#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "track/comparison.hpp"
#include "track/results.hpp"

// What comparing programs and comparing files have in common: matching up the two sides'
// benchmarks, and the verdicts that need no ratio.
namespace gradus::track {

enum SideIndex : std::size_t { kOld, kNew };
template <class T>
using BothSides = std::array<T, 2>;

struct CompareOptions {
  double threshold_percent = 2;
  Clock clock = Clock::real;
  std::string filter;
  std::string only;  // If set, the one name to compare.
  Shard shard;
  bool strict = false;
};

// A comparison that starts now, with no benchmarks yet.
Comparison begin_comparison(const CompareOptions& options, const BothSides<std::string>& labels);

// How a benchmark has fared on one side.
struct Standing {
  enum Kind { absent, untried, timed, untimed, failed };
  Kind kind = absent;
  std::string cause;         // Of `untimed` or `failed`.
  std::optional<double> ns;  // If `timed`: the latest.

  bool runnable() const { return kind == untried || kind == timed; }
};

Standing standing_of(const Measurement& measurement, Clock clock);

struct Entrant {
  std::string name;             // Distinct: see numbered_name.
  std::string registered_name;  // What the program calls it.
  BothSides<Standing> standing;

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

// The verdict and note for an entrant that is not timed on both sides.
ComparedBenchmark judge_without_ratio(const Entrant& entrant);

// Since 1.9.0, Google Benchmark no longer divides the real time of Threads(n) by n. Multiplying a
// side's times by its factor here undoes that, when only the other side's library does.
BothSides<double> thread_factors(const Json::Value& old_context, const Json::Value& new_context,
                                 double threads, Clock clock);

}  // namespace gradus::track
