#include <gmock/gmock.h>

#include "support/json.hpp"
#include "track/harness/google_benchmark_json.hpp"
#include "track/results/comparison.hpp"

namespace gradus::track {
namespace {

using ::testing::ElementsAre;

std::vector<Measurement> measurements_in(const std::string& rows) {
  return parse_results(parse_results_json("{\"benchmarks\": [" + rows + "]}", "rows"), "rows")
      .benchmarks;
}

}  // namespace

TEST(Results, RepetitionsJoinInNanosecondsAndOutrankAggregates) {
  const auto read = measurements_in(R"(
    {"name": "a", "real_time": 2, "time_unit": "us", "rate": NaN},
    {"name": "a", "real_time": 3, "time_unit": "ms", "rate": -Infinity},
    {"name": "a_median", "run_name": "a", "aggregate_name": "median", "real_time": 7},
    {"name": "a_BigO", "run_name": "a", "aggregate_name": "BigO", "real_coefficient": 1},
    {"name": "b_mean", "run_name": "b", "aggregate_name": "mean", "real_time": 5},
    {"name": "b_median", "run_name": "b", "aggregate_name": "median", "real_time": 4},
    {"name": "b_cv", "run_name": "b", "aggregate_name": "cv", "real_time": 0.1})");
  ASSERT_EQ(read.size(), 2);
  EXPECT_THAT(read[0].real_ns, ElementsAre(2e3, 3e6));
  EXPECT_THAT(read[1].real_ns, ElementsAre(4));
}

TEST(Results, InTheOldFormatAMeanHasADeviation) {
  const auto read = measurements_in(R"(
    {"name": "rolling", "real_time": 1}, {"name": "rolling_mean", "real_time": 2},
    {"name": "a_mean", "real_time": 3}, {"name": "a_stddev", "real_time": 4})");
  ASSERT_EQ(read.size(), 3);
  EXPECT_EQ(read[1].name, "rolling_mean");
  EXPECT_EQ(read[2].name, "a");
  EXPECT_THAT(read[2].real_ns, ElementsAre(3));
}

TEST(Results, ANameRegisteredTwiceIsTwoBenchmarks) {
  const auto read = measurements_in(R"(
    {"name": "a", "family_index": 0, "repetition_index": 0, "real_time": 1},
    {"name": "a", "family_index": 0, "repetition_index": 1, "real_time": 2},
    {"name": "a", "family_index": 1, "repetition_index": 0, "real_time": 3})");
  ASSERT_EQ(read.size(), 2);
  EXPECT_THAT(read[0].real_ns, ElementsAre(1, 2));
  EXPECT_EQ(read[1].name, "a #2");
}

TEST(Results, ErrorsSkipsAndNaNAreNoTimes) {
  const auto read = measurements_in(R"(
    {"name": "a", "error_occurred": true, "error_message": "wrong", "real_time": 0},
    {"name": "b", "skipped": true, "skip_message": "no GPU", "real_time": 0},
    {"name": "c", "real_time": NaN})");
  EXPECT_EQ(read.at(0).error, "wrong");
  EXPECT_EQ(read.at(1).skipped, "no GPU");
  EXPECT_EQ(read.at(2).error, "its time is nan");
  for (const Measurement& one : read) EXPECT_TRUE(one.real_ns.empty());
}

TEST(Results, ACounterNeverTakesThePlaceOfARowsOwnKey) {
  const auto read = measurements_in(R"(
    {"name": "a\":{", "threads": 1, "iterations": 9, "real_time": 2, "time_unit": "us",
     "error_occurred": 1.0, "iterations": 5.0, "name": 1.0, "real_time": 7.0, "skipped": 3.0,
     "threads": 8.0, "time_unit": 1.0, "aggregate_name": 1.0},
    {"name": "b", "skipped": true, "skip_message": "no GPU", "real_time": 0, "skipped": 0.0})");
  EXPECT_EQ(read.at(0).name, "a\":{");
  EXPECT_THAT(read[0].real_ns, ElementsAre(2e3));
  EXPECT_EQ(read[0].threads, 1);
  EXPECT_EQ(read[0].iterations, 9);
  EXPECT_EQ(read.at(1).skipped, "no GPU");
}

TEST(Results, ALocalesNumbersAreNamedAsTheCause) {
  for (const std::string number : {"450,040", "1,5e+02", "1.450.040", "450'040", "450\u202f040"}) {
    EXPECT_THAT([&] { measurements_in(R"({"name": "a", "iterations": )" + number + "}"); },
                ::testing::ThrowsMessage<std::exception>(::testing::HasSubstr("digit grouping")))
        << number;
  }
}

TEST(StoredComparison, VersionOneOpensWhole) {
  Json::Value stored = read_json(GRADUS_SOURCE_DIR "/tests/track/comparison_v1.json");
  const Comparison comparison = parse_comparison(stored, "the sample");
  EXPECT_EQ(comparison.shard, (Shard{2, 4}));
  EXPECT_EQ(comparison.benchmarks.at(1).verdict, Verdict::slower);
  const Json::Value written = to_json(comparison);
  for (const std::string& key : stored.getMemberNames()) {
    EXPECT_EQ(to_json_text(written[key]), to_json_text(stored[key])) << key;
  }
  EXPECT_FALSE(comparison.tolerance_percent);
  stored["version"] = 2;
  EXPECT_THROW(parse_comparison(stored, "the sample"), std::runtime_error);
}

}  // namespace gradus::track
