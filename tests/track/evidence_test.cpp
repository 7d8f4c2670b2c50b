#include "track/stats/evidence.hpp"

#include <gtest/gtest.h>

namespace gradus::track {

// No sampling here: this follows every sequence of coin tosses at once.
TEST(SignTest, TheExactChanceOfEverMissingTheMedianIsWithinTheRate) {
  for (const double rate : {0.01, 0.01 / 12, 0.01 / 500}) {
    SignTest test(rate);
    std::vector<double> chance_of_below = {1};  // Of the sequences that have not missed yet.
    double missed = 0;
    for (std::size_t samples = 1; samples <= 2000; ++samples) {
      chance_of_below.push_back(0);
      for (std::size_t below = samples; below > 0; --below) {
        chance_of_below[below] = (chance_of_below[below] + chance_of_below[below - 1]) / 2;
      }
      chance_of_below[0] /= 2;
      for (std::size_t below = test.rank(samples); below-- > 0;) {
        missed += 2 * std::exchange(chance_of_below[below], 0);  // On either side.
      }
    }
    EXPECT_LE(missed, rate);
    EXPECT_GT(missed, rate / 3) << "needlessly cautious";
  }
}

TEST(SignTest, AClearCaseTakesFewPairs) {
  EXPECT_EQ(SuiteTests(1, 0.9).fastest.fewest_samples(), 10);
  EXPECT_EQ(SuiteTests(12, 0.9).fastest.fewest_samples(), 13);
  EXPECT_EQ(SuiteTests(500, 0.9).fastest.fewest_samples(), 19);
}

TEST(Evidence, SeesWorkThatTheFastestRepetitionLacks) {
  SuiteTests tests(1, 1);
  Evidence evidence;
  const std::vector<double> steady = {100, 100, 100};
  const std::vector<double> with_a_flush = {100, 100, 140};
  while (evidence.pairs() < 20) {
    evidence.add(steady, with_a_flush);
    EXPECT_NE(judge(evidence.estimate(tests), 2), Verdict::same);
  }
  EXPECT_EQ(judge(evidence.estimate(tests), 2), Verdict::slower);
  EXPECT_DOUBLE_EQ(evidence.estimate(tests).ratio, 1.2);
}

TEST(Verdict, NeedsTheWholeInterval) {
  EXPECT_EQ(judge({1.05, 1.021, 1.2}, 2), Verdict::slower);
  EXPECT_EQ(judge({1.05, 1.019, 1.2}, 2), Verdict::inconclusive);
  EXPECT_EQ(judge({1, 0.99, 1.019}, 2), Verdict::same);
  EXPECT_EQ(judge({1, 0.97, 1.019}, 2), Verdict::inconclusive);
  EXPECT_EQ(judge({0.9, 0.8, 0.97}, 2), Verdict::faster);
  EXPECT_EQ(judge({.ratio = 5}, 2), Verdict::inconclusive);
}

}  // namespace gradus::track
