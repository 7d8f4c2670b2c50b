#include "track/stats/paired_times.hpp"

#include <algorithm>
#include <cmath>

#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

// The test bets on effects of about 1 / sqrt(this) deviations, which suits 5 to 20 pairs.
constexpr double kPriorPrecision = 0.3;

// Half of a prior bets on each end, and loses on the other.
double proof_needed(double error_rate) { return (1 / error_rate + 1) / 2; }

}  // namespace

// The likelihood ratio of the t statistic, averaged over a normal prior on the effect's size, is a
// martingale while the mean is as supposed (Lai, 1976). So it ever reaches 1 / a with a chance of
// at most a (Ville's inequality). The interval holds the means for which it has not.
double confidence_radius(std::size_t samples, double scatter, double error_rate) {
  const auto n = static_cast<double>(samples);
  const double weight = n + kPriorPrecision;
  const double proof = proof_needed(error_rate);
  const double root = std::pow(kPriorPrecision / weight / (proof * proof), 1 / n);
  const double room = root * weight - kPriorPrecision;
  if (samples < 2 || room <= 0) return HUGE_VAL;
  return std::sqrt((1 - root) * weight * scatter / (n * room));
}

void PairedTimes::add(double old_time, double new_time) {
  times_.emplace_back(std::max(old_time, kNoTime), std::max(new_time, kNoTime));
  old_sum_ += times_.back().first;
  new_sum_ += times_.back().second;
  // To first order, these differences average to the error in the ratio's logarithm.
  scatter_ = 0;
  for (const auto& [before, after] : times_) {
    const double difference = after / new_ns() - before / old_ns();
    scatter_ += difference * difference;
  }
}

double PairedTimes::median_ratio() const {
  std::vector<double> ratios(pairs());
  std::ranges::transform(times_, ratios.begin(),
                         [](auto pair) { return pair.second / pair.first; });
  return median(std::move(ratios));
}

double PairedTimes::deviation() const {
  return std::sqrt(scatter_ / std::max(1.0, static_cast<double>(pairs()) - 1));
}

Estimate PairedTimes::estimate(double error_rate, double extra_scatter) const {
  const double factor = std::exp(confidence_radius(pairs(), scatter_ + extra_scatter, error_rate));
  return {ratio(), ratio() / factor, std::min(ratio() * factor, kUnbounded)};
}

// The martingale here is the likelihood ratio of the signs, averaged over every chance of a sign.
bool PairedTimes::median_is_beyond(double limit, double error_rate) const {
  const auto beyond = static_cast<double>(std::ranges::count_if(times_, [&](const auto& pair) {
    const double ratio = pair.second / pair.first;
    return limit >= 1 ? ratio > limit : ratio < limit;
  }));
  const auto n = static_cast<double>(pairs());
  const double log_evidence =
      n * std::log(2) + std::lgamma(beyond + 1) + std::lgamma(n - beyond + 1) - std::lgamma(n + 2);
  return beyond > n / 2 && log_evidence >= std::log(proof_needed(error_rate));
}

}  // namespace gradus::track
