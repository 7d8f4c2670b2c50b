#include "track/evidence.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "track/median.hpp"

namespace gradus::track {
namespace {

// The gambler splits her stake between beliefs about how often a sample is "above". The bold ones
// decide a clear case in a dozen pairs, and the timid ones a close case in hundreds.
struct Bet {
  double chance_above;
  double stake;
};
constexpr std::array<Bet, 7> kBets = {
    {{0.999, 0.3}, {0.9, 0.2}, {0.8, 0.2}, {0.7, 0.15}, {0.62, 0.08}, {0.56, 0.05}, {0.52, 0.02}}};

// The means rarely decide, so they get little of the error rate.
constexpr double kShareOfMeans = 0.05;

// Under a hundredth of a clock cycle.
constexpr double kNoTimeNs = 1e-3;

double log_winnings(double above, double below) {
  double winnings = 0;
  for (const Bet& bet : kBets) {
    winnings += bet.stake * std::exp(above * std::log(2 * bet.chance_above) +
                                     below * std::log(2 * (1 - bet.chance_above)));
  }
  return std::log(winnings);
}

double fastest_of(std::span<const double> times) {
  return *std::min_element(times.begin(), times.end());
}

// The first repetition warms the caches.
double warm_mean_of(std::span<const double> times) {
  if (times.size() > 1) times = times.subspan(1);
  return std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
}

}  // namespace

double quantile(std::span<const double> sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

double time_ratio(double old_ns, double new_ns) {
  return std::min(std::max(new_ns, kNoTimeNs) / std::max(old_ns, kNoTimeNs), kUnbounded);
}

SignTest::SignTest(double error_rate) : goal_(std::log(2 / error_rate)) {}

std::size_t SignTest::rank(std::size_t samples) {
  // One more sample raises the rank by at most one.
  while (ranks_.size() <= samples) {
    const std::size_t below = ranks_.back();
    const bool ruled_out = log_winnings(static_cast<double>(ranks_.size() - below),
                                        static_cast<double>(below)) >= goal_;
    ranks_.push_back(ruled_out ? below + 1 : below);
  }
  return ranks_[samples];
}

std::size_t SignTest::fewest_samples() {
  std::size_t samples = 1;
  while (rank(samples) == 0) ++samples;
  return samples;
}

double SignTest::samples_needed(double share) const {
  // A value in the very middle is never ruled out; answer for one that is close.
  const double above = std::max({share, 1 - share, 0.55});
  double samples = 8;
  while (log_winnings(samples * above, samples * (1 - above)) < goal_) samples *= 1.1;
  return samples;
}

SuiteTests::SuiteTests(std::size_t benchmarks, double share)
    : fastest(kSuiteErrorRate * share * (1 - kShareOfMeans) / static_cast<double>(benchmarks)),
      mean(kSuiteErrorRate * share * kShareOfMeans / static_cast<double>(benchmarks)) {}

void Evidence::Series::add(double old_ns, double new_ns) {
  old_times.push_back(old_ns);
  new_times.push_back(new_ns);
  const double ratio = time_ratio(old_ns, new_ns);
  ratios.insert(std::upper_bound(ratios.begin(), ratios.end(), ratio), ratio);
}

Estimate Evidence::Series::estimate(SignTest& test) const {
  const double middle = quantile(ratios, 0.5);
  const std::size_t rank = test.rank(ratios.size());
  if (rank == 0) return {.ratio = middle};
  return {middle, ratios[rank - 1], ratios[ratios.size() - rank]};
}

void Evidence::add(std::span<const double> old_ns, std::span<const double> new_ns, bool quick) {
  fastest_.add(fastest_of(old_ns), fastest_of(new_ns));
  if (!quick) means_.add(warm_mean_of(old_ns), warm_mean_of(new_ns));
}

bool Evidence::means_differ(SuiteTests& tests) const {
  const Estimate fastest = fastest_.estimate(tests.fastest);
  const Estimate mean = means_.estimate(tests.mean);
  return mean.low > fastest.high || mean.high < fastest.low;
}

Estimate Evidence::estimate(SuiteTests& tests) const {
  const Estimate mean = means_.estimate(tests.mean);
  if (means_differ(tests)) return mean;
  const Estimate fastest = fastest_.estimate(tests.fastest);
  return {fastest.ratio, std::min(fastest.low, mean.ratio), std::max(fastest.high, mean.ratio)};
}

std::pair<double, double> Evidence::old_and_new_ns(SuiteTests& tests) const {
  const Series& series = means_differ(tests) ? means_ : fastest_;
  return {median(series.old_times), median(series.new_times)};
}

std::size_t Evidence::pairs_above(double ratio) const {
  const std::vector<double>& ratios = fastest_.ratios;
  return ratios.end() - std::upper_bound(ratios.begin(), ratios.end(), ratio);
}

}  // namespace gradus::track
