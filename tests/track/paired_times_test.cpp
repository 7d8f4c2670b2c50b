#include "track/stats/paired_times.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace gradus::track {

TEST(PairedTimes, TheRatioIsThatOfTheMeansAndMirrors) {
  PairedTimes forward;
  PairedTimes backward;
  for (const double time : {100, 100, 500, 100, 100, 100, 100, 500, 100, 100}) {
    forward.add(100, time);
    backward.add(time, 100);
  }
  EXPECT_DOUBLE_EQ(forward.ratio(), 1.8);
  EXPECT_NEAR(forward.estimate(0.025).low * backward.estimate(0.025).high, 1, 1e-12);
}

TEST(PairedTimes, DriftThatBothSidesShareIsNoNoise) {
  PairedTimes times;
  for (const double level : {100, 300, 150, 120, 700, 100}) times.add(level, 1.1 * level);
  EXPECT_NEAR(times.estimate(0.025).low, 1.1, 1e-9);
  EXPECT_LT(times.estimate(0.025, 0.01).low, 1.05);
}

TEST(PairedTimes, TwoPairsBoundNothingAndLoopsOfNoTimeAreEqual) {
  PairedTimes times;
  times.add(0, 1e-7);
  times.add(1e-6, 0);
  EXPECT_EQ(times.ratio(), 1);
  EXPECT_FALSE(times.estimate(0.025).bounded());
}

TEST(Estimate, AChangeIsAPercentageOrAFactor) {
  EXPECT_EQ(format_change(1.031), "+3.1%");
  EXPECT_EQ(format_change(100), "100.0x");
}

TEST(PairedTimes, TheSignTestHoldsItsRateWhenLookedAtAfterEveryPair) {
  constexpr int kRuns = 1000;
  std::mt19937 random(1);
  std::lognormal_distribution<> noise(0, 0.1);
  for (const double median : {1.02, 1 / 1.02}) {
    int misses = 0;
    for (int run = 0; run < kRuns; ++run) {
      PairedTimes times;
      while (times.pairs() < 200 && !times.median_is_beyond(median, 0.025)) {
        times.add(100, 100 * median * noise(random));
      }
      misses += times.pairs() < 200 ? 1 : 0;
    }
    EXPECT_LE(misses, 0.025 * kRuns);
    EXPECT_GE(misses, 0.005 * kRuns) << "the test is needlessly weak";
  }
}

// A fixed-size t interval, looked at like this, misses about ten times as often.
TEST(ConfidenceRadius, HoldsItsRateWhenLookedAtAfterEverySample) {
  constexpr int kRuns = 4000;
  std::mt19937 random(1);
  std::normal_distribution<> noise;
  int misses = 0;
  for (int run = 0; run < kRuns; ++run) {
    double sum = 0;
    double squares = 0;
    bool missed = false;
    for (int n = 1; n <= 300 && !missed; ++n) {
      const double sample = noise(random);
      sum += sample;
      squares += sample * sample;
      missed = sum / n > confidence_radius(n, squares - sum * sum / n, 0.025);
    }
    misses += missed ? 1 : 0;
  }
  EXPECT_LE(misses, 0.025 * kRuns);
  EXPECT_GE(misses, 0.008 * kRuns) << "the interval is needlessly wide";
}

}  // namespace gradus::track
