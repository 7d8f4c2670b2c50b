#pragma once

#include <functional>

#include "track/gate/pair_runner.hpp"
#include "track/results/comparison.hpp"
#include "track/stats/paired_times.hpp"

namespace gradus::track {

// No verdict rests on fewer pairs.
inline constexpr std::size_t kFirstPairs = 4;

// How times become verdicts.
struct Criteria {
  std::function<Verdict(const Estimate&)> judge;
  double threshold;  // As a ratio, such as 1.02.
  std::size_t suite_size;

  Verdict judge_ratio(double ratio) const { return judge({ratio, ratio, ratio}); }
};

inline bool is_change(Verdict verdict) {
  return verdict == Verdict::slower || verdict == Verdict::faster;
}

// The pairs that one benchmark has had under one set of conditions.
struct Trial {
  Placement placement = Placement::together;
  double window = 0;
  PairedTimes times;

  // These follow from the times.
  Estimate estimate;
  Verdict verdict = Verdict::inconclusive;
  bool looks_slower = false;  // It would be, if it were the only benchmark.

  std::size_t pairs() const { return times.pairs(); }

  // `known_deviation` is that which the benchmark's pairs have shown in another trial.
  void update(const Criteria& criteria, double known_deviation = 0);
};

// Whether a check's mean leads to the verdict of the trial that it checks. For a change its median
// will do too, because a check's pairs are dear, and one stray process would cost many more.
bool supports(const Trial& check, const Trial& checked, const Criteria& criteria);

// Whether it is also close to that trial's mean.
bool agrees(const Trial& check, const Trial& checked, const Criteria& criteria);

// By about what factor its pairs must grow until it has a verdict. The guess is kept low, because
// the mean that it rests on will still move.
double growth_needed(const Trial& trial, const Criteria& criteria);

// How many pairs of this deviation bring the interval for a change within `radius` of their mean.
std::size_t pairs_needed(double deviation, double radius, const Criteria& criteria);

}  // namespace gradus::track
