#include "track/stats/change_points.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "helpers/properties.hpp"
#include "helpers/public_data.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace gradus::track {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::size_t> change_places(const std::vector<double>& series) {
  std::vector<std::size_t> places;
  for (const ChangePoint& change : find_change_points(series)) places.push_back(change.index);
  return places;
}

// Stretches of (length, level), with no noise.
std::vector<double> stretches(const std::vector<std::pair<std::size_t, double>>& parts) {
  std::vector<double> series;
  for (const auto& [length, level] : parts) series.insert(series.end(), length, level);
  return series;
}

class SimulatedSeries : public ::testing::Test {
 protected:
  static constexpr int kTrials = 2000;
  static constexpr int kRuns = 300;

  double normal() { return normal_(random); }
  bool chance(double probability) { return std::bernoulli_distribution(probability)(random); }
  // 1% noise, and a 40% spike every 30 runs or so.
  double usual_noise() { return (1 + 0.01 * normal()) * (chance(1.0 / 30) ? 1.4 : 1); }

  static std::vector<double> series_of(const std::function<double(int)>& reading) {
    std::vector<double> series(kRuns);
    for (int run = 0; run < kRuns; ++run) series[run] = reading(run);
    return series;
  }

  static double share_with_changes(const std::function<double(int)>& reading) {
    int alarms = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      alarms += change_places(series_of(reading)).empty() ? 0 : 1;
    }
    return static_cast<double>(alarms) / kTrials;
  }

  std::mt19937_64 random{20240101};

 private:
  std::normal_distribution<double> normal_;
};

TEST_F(SimulatedSeries, AFourPercentStepIsPlacedWithinTwoRunsAndSized) {
  for (const double ratio : {1.04, 0.96}) {
    int right = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const int step = std::uniform_int_distribution(10, kRuns - 10)(random);
      const auto changes = find_change_points(
          series_of([&](int run) { return usual_noise() * (run < step ? 1 : ratio); }));
      right += changes.size() == 1 && std::abs(static_cast<int>(changes[0].index) - step) <= 2 &&
               std::abs(changes[0].ratio() - ratio) < 0.01;
    }
    std::printf("ratio %.2f: %d of %d right\n", ratio, right, kTrials);
    EXPECT_GE(right, 0.95 * kTrials);
  }
}

TEST_F(SimulatedSeries, AtMostOneFlatSeriesInAHundredGetsAChange) {
  const std::vector<std::pair<const char*, std::function<double(int)>>> kinds = {
      {"spikes", [&](int) { return usual_noise(); }},
      {"skewed", [&](int) { return 1 + 0.02 * std::exp(normal()); }},
      {"two speeds", [&](int) { return (1 + 0.005 * normal()) * (chance(0.3) ? 1.15 : 1); }},
      {"coarse timer", [&](int) { return std::round(10.3 + 0.4 * normal()); }},
      {"calm, then restless", [&](int run) { return 1 + (run < 200 ? 0.003 : 0.05) * normal(); }},
      {"autocorrelated",
       [&, past = 0.0](int) mutable { return 1 + 0.02 * (past = past / 2 + normal()); }}};
  for (const auto& [name, reading] : kinds) {
    const double share = share_with_changes(reading);
    std::printf("%s: %.2f%% with a change\n", name, 100 * share);
    EXPECT_LE(share, 0.01) << name;
  }
}

TEST_F(SimulatedSeries, ARiseOverTenRunsIsAChangeAndOneOverThreeHundredIsNot) {
  const auto rise = [&](int start, int length) {
    return share_with_changes([=, this](int run) {
      return usual_noise() * (1 + 0.2 * std::clamp(run - start, 0, length) / length);
    });
  };
  EXPECT_GE(rise(150, 10), 0.99);
  EXPECT_LE(rise(0, kRuns), 0.01);
}

TEST(ChangePoints, ADepartureMustLastFiveRunsOrThreeAtTheEnd) {
  EXPECT_THAT(change_places(stretches({{20, 1}, {4, 2}, {20, 1}})), IsEmpty());
  EXPECT_THAT(change_places(stretches({{20, 1}, {5, 2}, {20, 1}})), ElementsAre(20, 25));
  EXPECT_THAT(change_places(stretches({{20, 1}, {2, 2}})), IsEmpty());
  EXPECT_THAT(change_places(stretches({{20, 1}, {3, 2}})), ElementsAre(20));
  EXPECT_THAT(change_places(stretches({{20, 1}, {3, 2}, {1, 1}})), IsEmpty());
  EXPECT_THAT(change_places(stretches({{2, 2}, {20, 1}})), IsEmpty());
}

TEST(ChangePoints, EveryStepOfAStaircaseIsFoundWithItsSize) {
  const auto changes = find_change_points(stretches({{9, 100}, {9, 110}, {9, 121}, {9, 60.5}}));
  ASSERT_EQ(changes.size(), 3);
  EXPECT_NEAR(changes[1].ratio(), 1.1, 1e-9);
  EXPECT_NEAR(changes[2].before, 121, 1e-9);
  EXPECT_NEAR(changes[2].after, 60.5, 1e-9);
}

TEST(ChangePoints, StepsUnderTheThresholdAreLeftOut) {
  const std::vector<double> series = stretches({{30, 1}, {30, 1.005}});
  EXPECT_THAT(find_change_points(series), IsEmpty());
  EXPECT_EQ(find_change_points(series, 0.004).size(), 1);
}

TEST(ChangePoints, LieInOrderInsideAnySeries) {
  EXPECT_TRUE(testing::holds([](const std::vector<std::pair<std::uint8_t, std::int8_t>>& parts) {
    std::vector<double> series;
    for (const auto& [length, level] : parts)
      series.insert(series.end(), length % 9, std::exp(level));
    std::size_t previous = 0;
    for (const ChangePoint& change : find_change_points(series)) {
      RC_ASSERT(change.index > previous && change.index < series.size());
      RC_ASSERT(std::isfinite(change.ratio()) && change.ratio() > 0);
      previous = change.index;
    }
  }));
}

class PublicSeries : public testing::PublicData {
 protected:
  static std::vector<std::size_t> places_in(const Json::Value& readings, double offset = 0) {
    std::vector<double> series;
    for (const Json::Value& reading : readings) series.push_back(reading.asDouble() + offset);
    return change_places(series);
  }
};

TEST_F(PublicSeries, QualityControl) {
  const auto places = [](const std::string& number) {
    const auto file = read_json(data_file("series/tcpd_quality_control_" + number + ".json"));
    return places_in(file["series"][0]["raw"], 100);
  };
  EXPECT_THAT(places("1"), ElementsAre(146));
  EXPECT_THAT(places("3"), ElementsAre(179));
  EXPECT_THAT(places("5"), IsEmpty());
}

TEST_F(PublicSeries, TigerBeetleHasItsTwoLargeStepsAndNotItsDip) {
  const auto places = places_in(read_json(data_file("series/otava_tigerbeetle.json"))["series"]);
  ASSERT_THAT(places, ::testing::IsSupersetOf({15, 71}));
  EXPECT_EQ(places.front(), 15);
}

// A quarter of these runs are over 5% slower than the one before.
TEST_F(PublicSeries, SharedRunnersShowOnlyTheirLastingShiftsInBothBenchmarksAlike) {
  std::map<std::string, Json::Value> times;
  for (const auto& line :
       split_text(read_file(data_file("series/gha_shared_runner_fib.csv"), 1e6))) {
    const std::vector<std::string> cells = split_text(line, ',');
    if (cells[2] != "name") times[cells[2]].append(std::stod(cells[3]));
  }
  EXPECT_THAT(places_in(times["fib_10"]), ElementsAre(91, 158, 191));
  EXPECT_EQ(places_in(times["fib_20"]), places_in(times["fib_10"]));
}

}  // namespace
}  // namespace gradus::track
