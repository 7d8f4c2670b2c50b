// How the gate spends its time, on a simulated machine.
#include <gtest/gtest.h>

#include "track/simulated_runner.hpp"

namespace gradus::track {

TEST(Schedule, EveryBenchmarkGetsItsFirstPairsBeforeAnyGetsMore) {
  Simulation simulation(100);
  simulation.options.budget = 8;
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{process.is_new() && process.benchmark == 0 ? 1500.0 : 1000.0};
  };
  const Comparison comparison = simulation.run();
  const auto [least, most] =
      std::ranges::minmax(comparison.benchmarks, {}, &ComparedBenchmark::pairs);
  EXPECT_GT(least.pairs, 0);
  EXPECT_LE(most.pairs, least.pairs + 1);
  EXPECT_LE(comparison.seconds, 8.1);
}

TEST(Schedule, SpareTimeGoesToMoreProcessesAndLongLoops) {
  Simulation simulation(1);
  EXPECT_GE(simulation.run().benchmarks[0].pairs, 32);
  const auto window = [](const Simulation::Started& one) { return one.request.window; };
  EXPECT_EQ(window(std::ranges::max(simulation.log, {}, window)), 0.5);
}

TEST(Schedule, ABenchmarkAtTheThresholdLeavesTheRestTheirLongLoops) {
  Simulation simulation(12);
  simulation.loop = [](const SimulatedProcess& process) {
    const bool late = process.benchmark == 7 && process.request.window > 0.05;
    const double factor = process.benchmark == 0 ? 1.02 : late ? 2 : 1;
    return SimulatedLoop{1000 * (process.is_new() ? factor : 1) * (1 + 0.01 * process.normal())};
  };
  const Comparison comparison = simulation.run();
  EXPECT_EQ(comparison.benchmarks[0].name, "7");
  EXPECT_EQ(comparison.benchmarks[0].verdict, Verdict::slower);
}

TEST(Schedule, TheDefaultBudgetGrowsWithTheSuite) {
  Simulation simulation(600);
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{1000 * (1 + 0.007 * process.normal())};
  };
  const Comparison comparison = simulation.run();
  EXPECT_GE(comparison.count(Verdict::same), 595);
  EXPECT_LE(comparison.seconds, 300.1);
}

TEST(Schedule, OnlyTheDefaultBudgetIsExtendedForAClearSuspect) {
  Simulation simulation(1);
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{.sleep_ns = process.is_new() ? 12e9 : 3e9};
  };
  const Comparison extended = simulation.run();
  EXPECT_EQ(extended.benchmarks[0].verdict, Verdict::slower);
  EXPECT_GT(extended.seconds, 75);
  simulation.options.budget = 75;
  const Comparison limited = simulation.run();
  EXPECT_EQ(limited.outcome(), Outcome::undecided);
  EXPECT_LE(limited.seconds, 75.1);
}

TEST(Schedule, TheBudgetThatItAsksForIsEnough) {
  for (int seed = 0; seed < 36; ++seed) {
    Simulation simulation(12, seed);
    simulation.options.budget = std::array{0.01, 2.0, 20.0}[seed % 3];
    simulation.loop = [seed](const SimulatedProcess& process) {
      const double factor = process.is_new() ? std::array{1.0, 1.06, 1.1, 1.5}[seed % 4] : 1;
      return SimulatedLoop{3e8 * factor * std::exp(0.02 * process.normal())};
    };
    const Comparison hurried = simulation.run();
    ASSERT_EQ(hurried.outcome(), Outcome::undecided) << seed;
    simulation.options.budget = hurried.budget_needed.value_or(0);
    EXPECT_NE(simulation.run().outcome(), Outcome::undecided) << seed;
  }
}

TEST(Schedule, BenchmarksShareASlowStartAndACrashIsLaidAtTheRightDoor) {
  Simulation simulation(50);
  simulation.start_up = 0.8;
  EXPECT_EQ(simulation.run().count(Verdict::same), 50);
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{.crashes = process.is_new() && process.benchmark == 20};
  };
  const Comparison comparison = simulation.run();
  EXPECT_EQ(comparison.benchmarks[0].name, "20");
  EXPECT_EQ(comparison.count(Verdict::failed), 1);
}

TEST(Schedule, UntimedWorkShortensTheWindowButASetUpDoesNot) {
  const auto longest_window = [](SimulatedLoop loop) {
    Simulation simulation(1);
    simulation.loop = [=](const SimulatedProcess&) { return loop; };
    const Comparison comparison = simulation.run();
    EXPECT_EQ(comparison.benchmarks[0].verdict, Verdict::same);
    double longest = 0;
    for (const auto& one : simulation.log) longest = std::max(longest, one.request.window);
    return longest;
  };
  EXPECT_LT(longest_window({.untimed_ns = 1e5}), 0.02);
  EXPECT_EQ(longest_window({.set_up = 0.3}), 0.5);
}

TEST(Schedule, ALoopThatEndsEarlyDoesNotMakeALongOneLookCheap) {
  Simulation simulation(1);
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{
        .untimed_ns = 1e5,
        .most_iterations = process.together() && process.request.window < 0.05 ? 100.0 : 1e9};
  };
  EXPECT_LT(simulation.run().seconds, 20);
}

TEST(Schedule, OneVerySlowBenchmarkDoesNotStarveTheRest) {
  Simulation simulation(12);
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{process.benchmark == 0 ? 3e9 : 1e3};
  };
  EXPECT_EQ(simulation.run().count(Verdict::same), 12);
}

}  // namespace gradus::track
