// What the gate concludes, on a simulated machine.
#include <gmock/gmock.h>

#include "track/simulated_runner.hpp"

namespace gradus::track {
namespace {

using ::testing::HasSubstr;

// The one benchmark of a suite whose time is `ns`, with noise of 0.5%.
ComparedBenchmark verdict_on(const std::function<double(const SimulatedProcess&)>& ns,
                             std::size_t layouts = 0, std::uint32_t seed = 1) {
  Simulation simulation(1, seed);
  simulation.layouts = layouts;
  simulation.loop = [&](const SimulatedProcess& process) {
    return SimulatedLoop{ns(process) * (1 + 0.005 * process.normal())};
  };
  return simulation.run().benchmarks.at(0);
}

ComparedBenchmark verdict_on_loop(const decltype(Simulation::loop)& loop,
                                  Clock clock = Clock::real) {
  Simulation simulation(1);
  simulation.loop = loop;
  simulation.options.clock = clock;
  return simulation.run().benchmarks.at(0);
}

}  // namespace

TEST(Paired, NamesTheOneSlowedBenchmarkSoon) {
  std::size_t same = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Simulation simulation(12, seed);
    simulation.loop = [](const SimulatedProcess& process) {
      const bool slowed = process.is_new() && process.benchmark == 5;
      return SimulatedLoop{(slowed ? 1030 : 1000) * (1 + 0.01 * process.normal())};
    };
    const Comparison comparison = simulation.run();
    EXPECT_EQ(comparison.benchmarks[0].name, "5");
    EXPECT_EQ(comparison.count(Verdict::slower), 1);
    EXPECT_LT(comparison.seconds, 20);
    same += comparison.count(Verdict::same);
  }
  EXPECT_GE(same, 0.95 * 20 * 11);
}

TEST(Paired, AFewSlowProcessesOnBothSidesDoNotDelayTheProof) {
  for (const double factor : {1.03, 1 / 1.03}) {
    const auto compared = verdict_on([=](const SimulatedProcess& process) {
      return (process.uniform() < 0.1 ? 1150 : 1000) * (process.is_new() ? factor : 1);
    });
    EXPECT_EQ(compared.verdict, factor > 1 ? Verdict::slower : Verdict::faster);
    EXPECT_LT(compared.pairs, 300);  // The mean alone needs about 800.
  }
}

TEST(Paired, TheMedianAloneProvesNothing) {
  for (int seed = 0; seed < 20; ++seed) {
    const auto steadier = [](const SimulatedProcess& process) {
      return process.is_new() ? 1030 : process.uniform() < 0.2 ? 1150 : 1000;
    };
    EXPECT_NE(verdict_on(steadier, 0, seed).verdict, Verdict::slower) << seed;
  }
}

TEST(Paired, LongLoopsOverruleShortOnes) {
  const auto late = verdict_on([](const SimulatedProcess& process) {
    return process.is_new() && process.request.window > 0.05 ? 2800 : 1000;
  });
  EXPECT_EQ(late.verdict, Verdict::slower);
  EXPECT_NEAR(late.estimate.value_or(Estimate{}).ratio, 2.8, 0.03);

  const auto cold_start = verdict_on([](const SimulatedProcess& process) {
    return process.is_new() ? 1000 + 2 / process.request.window : 1000;
  });
  EXPECT_EQ(cold_start.verdict, Verdict::same);
}

TEST(Paired, OutlastsOneOffWorkThatBothSidesDo) {
  const auto compared = verdict_on([](const SimulatedProcess& process) {
    return process.request.window < 0.1 ? 1e8 : 1e3;  // The first iteration fills a short window.
  });
  EXPECT_EQ(compared.verdict, Verdict::same);
  EXPECT_NEAR(compared.new_ns.value_or(0), 1e3, 10);
}

TEST(Paired, OneSlowProcessInFiveIsNeverTheSame) {
  for (int seed = 0; seed < 40; ++seed) {
    const auto lottery = [](const SimulatedProcess& process) {
      return process.is_new() && process.uniform() < 0.2 ? 5000 : 1000;
    };
    EXPECT_EQ(verdict_on(lottery, seed % 2 == 0 ? 0 : 512, seed).verdict, Verdict::slower) << seed;
  }
}

TEST(Paired, MatchedAddressesCanShowSameButNeverAChange) {
  const auto with_matched_factor = [](double factor) {
    return [=](const SimulatedProcess& process) {
      if (process.request.matches_addresses) return process.is_new() ? 1000 * factor : 1000;
      return process.uniform() < 0.5 ? 850.0 : 1150.0;
    };
  };
  const auto same = verdict_on(with_matched_factor(1));
  EXPECT_EQ(same.verdict, Verdict::same);
  EXPECT_EQ(same.note, "with matched addresses");
  EXPECT_NE(verdict_on(with_matched_factor(1.05)).verdict, Verdict::slower);
}

TEST(Paired, AChangeMustHoldWithEachSideAlone) {
  const auto compared = verdict_on([](const SimulatedProcess& process) {
    return process.is_new() && process.together() ? 1300 : 1000;
  });
  EXPECT_EQ(compared.verdict, Verdict::same);
  EXPECT_EQ(compared.method, "alone");
}

TEST(Paired, CrowdedCachesNeitherHideNorSwellASlowdown) {
  for (const double new_ns_together : {5e3, 4e4}) {
    const auto compared = verdict_on_loop([=](const SimulatedProcess& process) {
      const double alone = process.is_new() ? 3e3 : 1e3;
      const double together = process.is_new() ? new_ns_together : 5e3;
      return SimulatedLoop{.cpu_ns = process.together() ? together : alone, .memory = 20 << 20};
    });
    EXPECT_EQ(compared.verdict, Verdict::slower);
    EXPECT_NEAR(compared.estimate.value_or(Estimate{}).ratio, 3, 1e-6);
  }
}

TEST(Paired, ProcessesThatWouldFillTheMemoryNeverRunTogether) {
  const auto compared = verdict_on_loop([](const SimulatedProcess& process) {
    EXPECT_FALSE(process.together());
    return SimulatedLoop{.memory = std::size_t{3} << 30};
  });
  EXPECT_EQ(compared.verdict, Verdict::same);
}

TEST(Paired, WaitingCountsUnlessCpuTimeIsAskedFor) {
  for (const double from_window : {0.0, 0.1}) {
    const auto sleeps = [=](const SimulatedProcess& process) {
      const bool sleeping = process.is_new() && process.request.window > from_window;
      return SimulatedLoop{.sleep_ns = sleeping ? 300.0 : 0.0};
    };
    const auto compared = verdict_on_loop(sleeps);
    EXPECT_EQ(compared.verdict, Verdict::slower);
    EXPECT_EQ(compared.method, "whole_machine");
    EXPECT_EQ(verdict_on_loop(sleeps, Clock::cpu).verdict, Verdict::same);
  }
}

TEST(Paired, WaitingThatThereIsNoTimeToMeasureIsNoPass) {
  Simulation simulation(1);
  simulation.options.budget = 7;
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{.sleep_ns =
                             process.is_new() && process.request.window > 0.1 ? 500.0 : 0.0};
  };
  const Comparison comparison = simulation.run();
  EXPECT_EQ(comparison.outcome(), Outcome::undecided);
  simulation.options.budget = comparison.budget_needed;
  EXPECT_EQ(simulation.run().outcome(), Outcome::failed);
}

TEST(Paired, AStraySleepLeavesABenchmarkItsPlace) {
  int processes = 0;
  const auto compared = verdict_on_loop([&](const SimulatedProcess&) {
    return SimulatedLoop{.sleep_ns = ++processes % 25 == 1 ? 500.0 : 0.0};
  });
  EXPECT_EQ(compared.verdict, Verdict::same);
  EXPECT_EQ(compared.method, "together");
}

TEST(Paired, LosingItsThreadsIsASlowdownThatOneCoreWouldHide) {
  const auto compared = verdict_on_loop([](const SimulatedProcess& process) {
    return SimulatedLoop{.threads = process.is_new() ? 1.0 : 2.0};
  });
  EXPECT_EQ(compared.verdict, Verdict::slower);
  EXPECT_NEAR(compared.estimate.value_or(Estimate{}).ratio, 2, 1e-6);
}

TEST(Paired, AProgramThatCannotRunTwiceAtOnceRunsAlone) {
  const auto compared = verdict_on_loop([](const SimulatedProcess& process) {
    return SimulatedLoop{.crashes = process.together() && process.is_new()};
  });
  EXPECT_EQ(compared.verdict, Verdict::same);
  EXPECT_THAT(compared.note, HasSubstr("beside another process"));
}

TEST(Paired, ACrashThatComesLateIsStillAFailure) {
  int processes = 0;
  const auto compared = verdict_on_loop([&](const SimulatedProcess& process) {
    return SimulatedLoop{.crashes = process.is_new() && ++processes % 9 == 0};
  });
  EXPECT_EQ(compared.verdict, Verdict::failed);
}

TEST(Paired, OneCrashThatNoConflictExplainsIsAFailure) {
  int processes = 0;
  const auto compared = verdict_on_loop([&](const SimulatedProcess& process) {
    return SimulatedLoop{.crashes = process.is_new() && ++processes == 3};
  });
  EXPECT_EQ(compared.verdict, Verdict::failed);
}

TEST(Paired, AnOldSideThatGivesOutLaterExcusesNoSlowdown) {
  Simulation simulation(1);
  int processes = 0;
  simulation.loop = [&](const SimulatedProcess& process) {
    return SimulatedLoop{.cpu_ns = process.is_new() ? 4e3 : 1e3,
                         .crashes = !process.is_new() && ++processes > 4};
  };
  EXPECT_EQ(simulation.run().outcome(), Outcome::undecided);
}

TEST(Paired, ASlowStartDoesNotHideWaiting) {
  Simulation simulation(1);
  simulation.start_up = 1;
  simulation.options.budget = 25;
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{.sleep_ns = process.is_new() ? 500.0 : 0.0};
  };
  EXPECT_EQ(simulation.run().benchmarks.at(0).verdict, Verdict::slower);
}

TEST(Paired, ASlowdownMustHoldOverLayouts) {
  const auto with_real_factor = [](double factor) {
    return [=](const SimulatedProcess& process) {
      const double as_built = process.is_new() ? 1.15 : 1;
      const double luck = process.request.layout ? 1 + 0.03 * process.normal() : as_built;
      return 1000 * luck * (process.is_new() ? factor : 1);
    };
  };
  const auto moved = verdict_on(with_real_factor(1), 512);
  EXPECT_EQ(moved.verdict, Verdict::same);
  EXPECT_THAT(moved.note, ::testing::ContainsRegex("\\+1[45].[0-9]% as built.*moves it by [345]"));

  const auto real = verdict_on(with_real_factor(1.05), 512);
  EXPECT_EQ(real.verdict, Verdict::slower);
  EXPECT_NEAR(real.estimate.value_or(Estimate{}).ratio, 1.15 * 1.05, 0.01);

  Simulation hurried(1);
  hurried.layouts = 512;
  hurried.options.budget = 0.45;
  hurried.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{process.is_new() && !process.request.layout ? 850.0 : 1000.0};
  };
  const ComparedBenchmark unconfirmed = hurried.run().benchmarks.at(0);
  EXPECT_EQ(unconfirmed.verdict, Verdict::inconclusive);
  EXPECT_THAT(unconfirmed.note, HasSubstr("not confirmed over code layouts"));

  const auto unlinkable = verdict_on(with_real_factor(1), 1);
  EXPECT_EQ(unlinkable.verdict, Verdict::slower);
  EXPECT_THAT(unlinkable.note, HasSubstr("could not be tried"));
}

TEST(Paired, AnAddedBenchmarkHasItsTime) {
  Simulation simulation(1);
  simulation.counts[kNew] = 2;
  const Comparison comparison = simulation.run();
  EXPECT_EQ(comparison.benchmarks.at(0).verdict, Verdict::added);
  EXPECT_EQ(comparison.benchmarks.at(0).new_ns, 1e3);
  EXPECT_EQ(comparison.outcome(), Outcome::passed);
}

TEST(Paired, APassNeedsEveryBenchmarkUnderTheTolerance) {
  Simulation simulation(3);
  simulation.options.budget = 10;
  simulation.loop = [](const SimulatedProcess& process) {
    return SimulatedLoop{1000 * std::exp(process.benchmark == 1 ? 0.1 * process.normal() : 0)};
  };
  EXPECT_EQ(simulation.run().outcome(), Outcome::passed);
  simulation.options.given_tolerance_percent = 0.1;
  const Comparison comparison = simulation.run();
  EXPECT_EQ(comparison.outcome(), Outcome::undecided);
  EXPECT_EQ(comparison.benchmarks[0].name, "1");
  EXPECT_EQ(std::ranges::count(comparison.benchmarks, true, &ComparedBenchmark::undecided), 1);
}

}  // namespace gradus::track
