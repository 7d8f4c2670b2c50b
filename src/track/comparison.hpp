#pragma once

#include <json/value.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/shard.hpp"
#include "track/results.hpp"

namespace gradus::track {

// From worst to best, which is the order in which they are shown.
enum class Verdict { failed, slower, inconclusive, removed, added, faster, same };

std::string_view to_string(Verdict verdict);

// The upper end of an interval when there are too few pairs to bound it. JSON has no infinity.
inline constexpr double kUnbounded = 1e308;

// New time over old time, with its interval.
struct Estimate {
  double ratio = 1;
  double low = 0;
  double high = kUnbounded;

  bool bounded() const { return high < kUnbounded; }
};

// A ratio r and its inverse are equally far from 1, so swapping the sides mirrors the verdict.
Verdict judge(const Estimate& estimate, double threshold_percent);

struct ComparedBenchmark {
  std::string name;
  Verdict verdict = Verdict::inconclusive;
  std::optional<Estimate> estimate;  // Absent unless both sides were timed.
  std::optional<double> old_ns;      // Median time an iteration.
  std::optional<double> new_ns;
  std::size_t pairs = 0;
  std::string note;  // Why it failed, or has no ratio.
};

struct Side {
  std::string label;         // What the user called it: a path or a revision.
  std::string commit;        // The full id, or empty if not known.
  bool uncommitted = false;  // `commit` plus changes in the working tree.
};

struct Comparison {
  Side old_side;
  Side new_side;
  bool paired = true;  // False for two result files.
  Clock clock = Clock::real;
  double threshold_percent = 2;
  bool strict = false;
  Shard shard;
  std::string date;                        // When it started: ISO 8601, UTC.
  Json::Value context{Json::objectValue};  // Google Benchmark's, from the new side.
  double seconds = 0;
  bool interrupted = false;
  // If the budget ran out: about how many seconds would decide the benchmarks that it left open.
  std::optional<double> budget_needed;
  std::vector<ComparedBenchmark> benchmarks;  // Worst first.

  bool fails_on(Verdict verdict) const;
  bool has_finding() const;
  std::size_t count(Verdict verdict) const;
};

void sort_worst_first(std::vector<ComparedBenchmark>& benchmarks);

std::string current_date();

// What `gradus compare --json` prints.
Json::Value to_json(const Comparison& comparison);

// Tells that apart from Google Benchmark's own JSON.
bool is_comparison(const Json::Value& root);

// Only "benchmarks", with a name and a verdict each, is required. Errors name `source`.
Comparison parse_comparison(const Json::Value& root, std::string_view source);

}  // namespace gradus::track
