// The gate's stated error rates, by simulation from noise that real benchmarks have shown.
#include <gtest/gtest.h>

#include "support/json.hpp"
#include "support/text.hpp"
#include "track/simulated_runner.hpp"

namespace gradus::track {
namespace {

struct Tally {
  int comparisons = 0;
  int with_a_change = 0;
  std::size_t same = 0;
  std::size_t benchmarks = 0;
};

// For each benchmark, the ratios of pairs of identical programs, in hundredths of a percent.
// scripts/calibration/calibrate.py records them.
const std::vector<std::vector<double>>& recorded_noise() {
  static const auto noise = [] {
    std::vector<std::vector<double>> all;
    const Json::Value file = read_json(GRADUS_SOURCE_DIR "/tests/fixtures/recorded-noise.json");
    for (const Json::Value& ratios : file["benchmarks"]) {
      std::vector<double>& own = all.emplace_back();
      for (const Json::Value& ratio : ratios) own.push_back(std::exp(ratio.asDouble() / 1e4));
    }
    return all;
  }();
  return noise;
}

// Suites of benchmarks drawn from the recorded ones, which are all truly `ratio` times as slow.
// GRADUS_SIMULATIONS multiplies the number of comparisons.
Tally simulate(int comparisons, int benchmarks, double ratio) {
  comparisons *= std::max(1, std::stoi("0" + environment_variable("GRADUS_SIMULATIONS")));
  Tally tally{comparisons};
  for (int seed = 0; seed < comparisons; ++seed) {
    Simulation simulation(benchmarks, seed);
    simulation.loop = [&](const SimulatedProcess& process) {
      const auto& noise = recorded_noise();
      const auto& own = noise[(seed * benchmarks + process.benchmark) % noise.size()];
      // A pair's ratio is that of two such draws, each with half of the recorded variance.
      const double luck = std::pow(own[process.random() % own.size()], std::sqrt(0.5));
      return SimulatedLoop{1e3 * luck * (process.is_new() ? ratio : 1)};
    };
    const Comparison comparison = simulation.run();
    const std::size_t changes =
        comparison.count(Verdict::slower) + comparison.count(Verdict::faster);
    tally.with_a_change += changes > 0 ? 1 : 0;
    tally.same += comparison.count(Verdict::same);
    tally.benchmarks += comparison.benchmarks.size();
  }
  std::printf("%d benchmarks at %g: a change in %d of %d comparisons, %.2f%% same\n", benchmarks,
              ratio, tally.with_a_change, comparisons,
              100.0 * static_cast<double>(tally.same) / static_cast<double>(tally.benchmarks));
  return tally;
}

}  // namespace

TEST(RecordedNoise, IdenticalCodeRaisesNoFalseAlarm) {
  for (const Tally tally : {simulate(200, 12, 1), simulate(30, 131, 1)}) {
    EXPECT_LE(tally.with_a_change, kSuiteErrorRate * tally.comparisons);
  }
}

// The hardest case: any verdict is an error, and the gate looks again until the budget ends.
TEST(RecordedNoise, TheRatesHoldWithEveryRatioAtTheThreshold) {
  const Tally tally = simulate(100, 12, 1.02);
  EXPECT_LE(tally.with_a_change, kSuiteErrorRate * tally.comparisons);
  EXPECT_LE(static_cast<double>(tally.same),
            kIntervalErrorRate * static_cast<double>(tally.benchmarks));
}

}  // namespace gradus::track
