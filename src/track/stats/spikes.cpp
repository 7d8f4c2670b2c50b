#include "track/stats/spikes.hpp"

#include <algorithm>
#include <cmath>

#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

double level_at_start(std::span<const double> values) {
  const auto first = values.first(std::min(values.size(), 2 * kShortestLevel - 1));
  return median({first.begin(), first.end()});
}

// Whether a departure from `level`, which starts at the first of `rest`, lasts.
bool departure_lasts(std::span<const double> rest, double level, double tolerance) {
  if (rest.size() < kShortestLevel) return false;
  const auto next = rest.first(std::min(rest.size(), kLongestSpike + 1));
  return std::none_of(next.begin(), next.end(),
                      [&](double value) { return std::abs(value - level) <= tolerance; });
}

}  // namespace

std::vector<double> local_noise(std::span<const double> values) {
  // A runner can be calm for months and then restless, so each block looks only at its neighbours.
  constexpr std::size_t kBlock = 24;
  constexpr double kMedianGapInDeviations = 0.9539;  // Between two normal readings.
  std::vector<double> noise;
  for (std::size_t start = 0; start < values.size(); start += kBlock) {
    const std::size_t end = std::min(values.size(), start + 2 * kBlock);
    std::vector<double> gaps;
    for (std::size_t run = end - std::min(end, 3 * kBlock) + 1; run < end; ++run) {
      gaps.push_back(std::abs(values[run] - values[run - 1]));
    }
    const double deviation = gaps.empty() ? 0 : median(gaps) / kMedianGapInDeviations;
    noise.resize(std::min(values.size(), start + kBlock), std::max(deviation, kLeastNoise));
  }
  return noise;
}

std::vector<std::size_t> steady_runs(std::span<const double> values,
                                     std::span<const double> noise) {
  constexpr double kWeightOfNewRun = 0.2;
  std::vector<std::size_t> steady;
  double level = values.empty() ? 0 : level_at_start(values);
  for (std::size_t run = 0; run < values.size(); ++run) {
    const double tolerance = kSpikeDeviations * noise[run];
    if (std::abs(values[run] - level) > tolerance &&
        departure_lasts(values.subspan(run), level, tolerance)) {
      level = level_at_start(values.subspan(run));
    }
    if (std::abs(values[run] - level) > tolerance) continue;
    level += kWeightOfNewRun * (values[run] - level);
    steady.push_back(run);
  }
  return steady;
}

}  // namespace gradus::track
