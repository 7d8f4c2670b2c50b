#pragma once

#include <json/value.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/shard.hpp"
#include "track/results/results.hpp"
#include "track/stats/estimate.hpp"

namespace gradus::track {

// From worst to best, which is the order in which they are shown.
enum class Verdict { failed, slower, inconclusive, removed, added, faster, same };

std::string_view to_string(Verdict verdict);

// The chance that a comparison calls any benchmark slower or faster that is within the threshold.
inline constexpr double kSuiteErrorRate = 0.01;

// The chance that one end of one benchmark's interval ever passes its true ratio.
inline constexpr double kIntervalErrorRate = 0.025;

inline constexpr double kDefaultTolerancePercent = 10;

// 1.02 for 2%.
inline double ratio_of_percent(double percent) { return 1 + percent / 100; }

// A ratio r and its inverse are equally far from 1, so swapping the sides mirrors the verdict.
Verdict judge(const Estimate& estimate, double threshold_percent);

struct ComparedBenchmark {
  std::string name;
  Verdict verdict = Verdict::inconclusive;
  std::optional<Estimate> estimate;  // Absent unless both sides were timed.
  std::optional<double> old_ns;      // The time of an iteration.
  std::optional<double> new_ns;
  std::size_t pairs = 0;
  std::string note;    // Why it failed or has no ratio, or what else bears on its verdict.
  std::string method;  // How its pairs were run, if it had any.
  // It keeps the gate from passing, yet is no finding: it was not shown to be under the tolerance,
  // or neither side can run it.
  bool undecided = false;

  double highest_ratio() const { return estimate ? estimate->high : undecided ? kUnbounded : 0; }
};

struct Side {
  std::string label;         // What the user called it: a path or a revision.
  std::string commit;        // The full id, or empty if not known.
  bool uncommitted = false;  // `commit` plus changes in the working tree.
};

enum class Outcome { passed, failed, undecided };

std::string_view to_string(Outcome outcome);

struct Comparison {
  Side old_side;
  Side new_side;
  bool paired = true;  // False for two result files.
  Clock clock = Clock::real;
  double threshold_percent = 2;
  std::optional<double> tolerance_percent;  // A stored comparison may have none.
  bool strict = false;
  Shard shard;
  std::string date;                        // When it started: ISO 8601, UTC.
  Json::Value context{Json::objectValue};  // Google Benchmark's, from the new side.
  double seconds = 0;
  bool interrupted = false;
  // If the budget ran out: the seconds that would decide the outcome.
  std::optional<double> budget_needed;
  std::vector<std::string> notices;           // What a reader must know of the whole comparison.
  std::vector<ComparedBenchmark> benchmarks;  // Worst first.

  bool is_finding(const ComparedBenchmark& benchmark) const;
  Outcome outcome() const;
  std::size_t count(Verdict verdict) const;

  // Of the ratios, if there are any.
  std::optional<double> geometric_mean() const;

  // The benchmark whose interval reaches highest, or null. One that is undecided and was never
  // timed could be anything.
  const ComparedBenchmark* worst_possible() const;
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
