#include "track/gate/paired.hpp"

#include <gtest/gtest.h>

#include "track/simulated_program.hpp"

namespace gradus::track {
namespace {

struct Simulation {
  explicit Simulation(int benchmarks, Noise noise = Noise::none, std::uint32_t seed = 1)
      : machine{noise, std::minstd_rand(seed * 7919 + 1)},
        before(machine, benchmarks),
        after(machine, benchmarks) {
    options.seed = seed;
  }

  void slow_down(int benchmark, double ratio) {
    after.nanoseconds = [=](int index, int) { return index == benchmark ? 1e3 * ratio : 1e3; };
  }

  Comparison run() { return compare_programs(before, after, options); }

  SimulatedMachine machine;
  SimulatedProgram before;
  SimulatedProgram after;
  PairedOptions options;
};

struct Scenario {
  Noise noise;
  int benchmarks;
  int comparisons;
};

class ErrorRate : public ::testing::TestWithParam<Scenario> {};

// The hardest case: every true ratio is exactly at the threshold, so any verdict is an error, and
// the comparison looks again after every pair until the budget ends.
TEST_P(ErrorRate, HoldsForTheSuiteWithEveryRatioAtTheThreshold) {
  const auto [noise, benchmarks, comparisons] = GetParam();
  int wrong = 0;
  for (int seed = 0; seed < comparisons; ++seed) {
    Simulation simulation(benchmarks, noise, seed);
    simulation.after.nanoseconds = [](int, int) { return 1020; };
    simulation.options.budget = 0.4 * benchmarks;
    const Comparison comparison = simulation.run();
    ASSERT_TRUE(comparison.benchmarks.back().estimate->bounded());
    if (comparison.count(Verdict::inconclusive) != comparison.benchmarks.size()) ++wrong;
  }
  // The rate, and three standard errors of counting it.
  EXPECT_LE(wrong, 0.01 * comparisons + 3 * std::sqrt(0.01 * comparisons));
  std::printf("%d of %d comparisons had a wrong verdict\n", wrong, comparisons);
}

INSTANTIATE_TEST_SUITE_P(
    Simulated, ErrorRate,
    ::testing::Values(Scenario{Noise::skewed, 1, 2000}, Scenario{Noise::spikes, 1, 2000},
                      Scenario{Noise::drift, 1, 2000}, Scenario{Noise::order, 1, 2000},
                      Scenario{Noise::everything, 12, 300}, Scenario{Noise::everything, 500, 20}),
    [](const auto& scenario) { return std::to_string(scenario.index); });

}  // namespace

TEST(Paired, NamesTheOneSlowedBenchmarkThroughNoise) {
  for (const Noise noise : {Noise::skewed, Noise::spikes, Noise::drift}) {
    for (int seed = 0; seed < 20; ++seed) {
      Simulation simulation(12, noise, seed);
      simulation.slow_down(5, 1.03);
      const Comparison comparison = simulation.run();
      EXPECT_EQ(comparison.benchmarks[0].name, "5");
      EXPECT_EQ(comparison.benchmarks[0].verdict, Verdict::slower);
      EXPECT_EQ(comparison.count(Verdict::same), 11);
    }
  }
}

TEST(Paired, TheBudgetGoesToTheUndecided) {
  Simulation simulation(12, Noise::skewed);
  simulation.slow_down(5, 1.02);
  const Comparison comparison = simulation.run();
  EXPECT_EQ(comparison.benchmarks[0].verdict, Verdict::inconclusive);
  EXPECT_GT(comparison.benchmarks[0].pairs, 50 * comparison.benchmarks[1].pairs);
  EXPECT_NEAR(comparison.seconds, 60, 0.1);
}

TEST(Paired, LongWindowsOverruleBriefOnesThatMislead) {
  Simulation rare_flush(1, Noise::skewed);
  rare_flush.after.extra_ns = [](double iterations) { return std::floor(iterations / 5000) * 1e6; };
  EXPECT_EQ(rare_flush.run().benchmarks[0].verdict, Verdict::slower);

  Simulation slow_first_iteration(1, Noise::skewed);
  slow_first_iteration.after.extra_ns = [](double) { return 5e4; };
  EXPECT_EQ(slow_first_iteration.run().benchmarks[0].verdict, Verdict::same);
}

TEST(Paired, NoiseInLongWindowsRarelyOverrulesAnything) {
  Simulation simulation(300);
  simulation.options.budget = 1000;
  simulation.before.extra_ns = simulation.after.extra_ns = [&](double iterations) {
    return iterations > 5000 ? iterations * 1e3 * simulation.machine.uniform() : 0;
  };
  int started_over = 0;
  for (const auto& benchmark : simulation.run().benchmarks) started_over += !benchmark.note.empty();
  EXPECT_LE(started_over, 3);
}

TEST(Paired, OutlastsOneOffWorkInTheFirstIteration) {
  Simulation simulation(1);
  simulation.after.nanoseconds = [](int, int repetition) { return repetition == 0 ? 4e6 : 1e3; };
  EXPECT_EQ(simulation.run().benchmarks[0].verdict, Verdict::same);
  EXPECT_GT(simulation.after.last_request.pace.window, 0.004);
}

TEST(Paired, AnOccasionalSlowStartIsNotOneOffWork) {
  Simulation simulation(1);
  simulation.after.nanoseconds = [&](int, int repetition) {
    return repetition == 0 && simulation.machine.processes <= 2 ? 4e6 : 1e3;
  };
  EXPECT_LT(simulation.run().seconds, 0.3);
}

TEST(Paired, BenchmarksShareASlowStartOrSetUp) {
  for (const auto cost : {&SimulatedProgram::start_up, &SimulatedProgram::shared_set_up}) {
    Simulation simulation(50);
    simulation.before.*cost = simulation.after.*cost = 0.8;
    EXPECT_EQ(simulation.run().count(Verdict::same), 50);
  }
}

TEST(Paired, ASuspectIsDecidedWhenTheSuiteCannotBe) {
  Simulation slow_set_ups(12);
  slow_set_ups.before.own_set_up = slow_set_ups.after.own_set_up = 0.4;
  Simulation thousands(3000, Noise::skewed);
  thousands.before.start_up = thousands.after.start_up = 0.01;
  for (Simulation* simulation : {&slow_set_ups, &thousands}) {
    simulation->slow_down(simulation->after.count - 1, 1.1);
    const Comparison comparison = simulation->run();
    EXPECT_EQ(comparison.count(Verdict::slower), 1);
    EXPECT_GT(comparison.count(Verdict::inconclusive), 0);
  }
}

TEST(Paired, OneVerySlowBenchmarkDoesNotStarveTheRest) {
  Simulation simulation(12);
  simulation.before.nanoseconds = [](int index, int) { return index == 0 ? 3e9 : 1e3; };
  simulation.after.nanoseconds = [](int index, int) { return index == 0 ? 4e9 : 1e3; };
  const Comparison comparison = simulation.run();
  EXPECT_EQ(comparison.count(Verdict::same), 11);
  EXPECT_LE(comparison.seconds, 60);
}

TEST(Paired, AnAddedBenchmarkHasItsTime) {
  Simulation simulation(1);
  simulation.after.count = 2;
  const auto benchmarks = simulation.run().benchmarks;
  const auto added = std::ranges::find(benchmarks, Verdict::added, &ComparedBenchmark::verdict);
  ASSERT_NE(added, benchmarks.end());
  EXPECT_EQ(added->new_ns, 1e3);
}

TEST(Paired, UnluckyPagesAreNoSlowdownEvenIfReloadingIsSlow) {
  Simulation simulation(12);
  simulation.after.page_luck = 1.08;
  simulation.before.reloading = simulation.after.reloading = 0.2;
  const Comparison comparison = simulation.run();
  EXPECT_EQ(comparison.count(Verdict::same), 12);
  EXPECT_LT(comparison.seconds, 10);
}

TEST(Paired, TheBudgetThatItAsksForIsEnough) {
  Simulation simulation(12, Noise::drift);
  simulation.before.nanoseconds = simulation.after.nanoseconds = [](int, int) { return 2e8; };
  simulation.options.budget = 2;
  const Comparison hurried = simulation.run();
  EXPECT_EQ(hurried.count(Verdict::inconclusive), 12);
  simulation.options.budget = hurried.budget_needed.value();
  const Comparison ample = simulation.run();
  EXPECT_EQ(ample.count(Verdict::same), 12);
  EXPECT_GT(ample.seconds, simulation.options.budget / 5);
  EXPECT_FALSE(ample.budget_needed);
}

}  // namespace gradus::track
