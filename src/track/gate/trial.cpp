#include "track/gate/trial.hpp"

#include <algorithm>
#include <cmath>

namespace gradus::track {
namespace {

// Processes often fall into a fast and a slow group, so a few pairs can agree by luck alone. A
// change must therefore hold even if one more pair were off by this much.
constexpr double kFearedDeviation = 0.05;

// What another trial has shown of the noise counts as this many pairs.
constexpr double kWeightOfKnownNoise = 4;

// Two means are close within the threshold, this share of the change, or this many standard errors.
constexpr double kCloseShare = 0.1;
constexpr double kCloseErrors = 2.5;

// Each benchmark can be wrongly called slower or faster, by its mean or by its median.
double change_error_rate(const Criteria& criteria) {
  return kSuiteErrorRate / (4 * static_cast<double>(criteria.suite_size));
}

// A few far-off processes keep the mean's interval wide long after most pairs agree. So once the
// mean has proved a change, and lies past the threshold, the median may prove that much of it.
Estimate interval_of(const PairedTimes& times, double threshold, double error_rate,
                     double extra_scatter) {
  Estimate estimate = times.estimate(error_rate, extra_scatter);
  if (estimate.low > 1 && estimate.ratio > threshold &&
      times.median_is_beyond(threshold, error_rate)) {
    estimate.low = std::max(estimate.low, std::nextafter(threshold, HUGE_VAL));
  } else if (estimate.high < 1 && estimate.ratio < 1 / threshold &&
             times.median_is_beyond(1 / threshold, error_rate)) {
    estimate.high = std::min(estimate.high, std::nextafter(1 / threshold, 0));
  }
  return estimate;
}

bool is_close(double ratio, const Trial& check, const Trial& checked, const Criteria& criteria) {
  const double change = std::log(checked.estimate.ratio);
  const double error =
      checked.times.deviation() *
      std::sqrt(1 / static_cast<double>(check.pairs()) + 1 / static_cast<double>(checked.pairs()));
  return std::abs(std::log(ratio) - change) <=
         std::max({std::log(criteria.threshold), kCloseShare * std::abs(change),
                   kCloseErrors * error, 1e-9});
}

}  // namespace

void Trial::update(const Criteria& criteria, double known_deviation) {
  const double known = kWeightOfKnownNoise * known_deviation * known_deviation;
  estimate = interval_of(times, criteria.threshold, kIntervalErrorRate, known);
  if (pairs() < kFirstPairs) estimate = {estimate.ratio};
  verdict = criteria.judge(estimate);
  looks_slower = verdict == Verdict::slower;
  if (!is_change(verdict)) return;
  // Only the end that proves a change needs the error rate of the whole suite. That there is no
  // change in the other direction is already shown.
  const Estimate wide = interval_of(times, criteria.threshold, change_error_rate(criteria),
                                    known + kFearedDeviation * kFearedDeviation);
  if (looks_slower) {
    estimate.low = std::max(wide.low, 1.0);
  } else {
    estimate.high = std::min(wide.high, 1.0);
  }
  if (criteria.judge(estimate) != verdict) verdict = Verdict::inconclusive;
}

bool supports(const Trial& check, const Trial& checked, const Criteria& criteria) {
  if (check.pairs() == 0) return false;
  if (!is_change(checked.verdict)) return is_close(check.estimate.ratio, check, checked, criteria);
  return criteria.judge_ratio(check.estimate.ratio) == checked.verdict ||
         criteria.judge_ratio(check.times.median_ratio()) == checked.verdict;
}

bool agrees(const Trial& check, const Trial& checked, const Criteria& criteria) {
  if (!supports(check, checked, criteria)) return false;
  return is_close(check.estimate.ratio, check, checked, criteria) ||
         is_close(check.times.median_ratio(), check, checked, criteria);
}

double growth_needed(const Trial& trial, const Criteria& criteria) {
  constexpr double kMostGrowth = 12;
  if (trial.verdict != Verdict::inconclusive) return 1;
  const double gap = std::abs(std::log(trial.estimate.ratio)) - std::log(criteria.threshold);
  const double radius = std::log(trial.estimate.high / trial.estimate.ratio);
  return std::clamp(radius * radius / std::max(gap * gap, 1e-12), 1.0, kMostGrowth);
}

std::size_t pairs_needed(double deviation, double radius, const Criteria& criteria) {
  constexpr std::size_t kMostPairs = 1'000'000;
  std::size_t pairs = kFirstPairs;
  const auto scatter = [&] {
    return static_cast<double>(pairs) * deviation * deviation + kFearedDeviation * kFearedDeviation;
  };
  while (pairs < kMostPairs &&
         confidence_radius(pairs, scatter(), change_error_rate(criteria)) > radius) {
    pairs += pairs / 4;
  }
  return pairs;
}

}  // namespace gradus::track
