#include "check/census.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "check/checker.hpp"
#include "check/crash_label.hpp"

namespace gradus::check {
namespace {

using ::testing::ContainsRegex;
using ::testing::Optional;

using Change = std::function<double(const Samples<float>&, Activation, std::vector<float>& weights,
                                    std::span<float> out)>;

Candidate<float> candidate_of(const Change& change) {
  return [=](const Samples<float>& samples, Activation activation, CacheSizes) {
    return [=](std::span<const float> weights, std::span<float> out) {
      std::vector<float> own(weights.begin(), weights.end());
      return change(samples, activation, own, out);
    };
  };
}

// `auto`, but with one row counted `times` times, in everything or in the columns alone.
Candidate<float> miscounting(std::size_t row, float times, bool columns_alone = false) {
  return candidate_of([=](const Samples<float>& samples, Activation activation, auto& weights,
                          std::span<float> out) {
    const Samples<float> one(samples.row(row).data(), &samples.target(row), 1, samples.columns());
    const float share = (times - 1) / static_cast<float>(samples.rows());
    std::vector<float> own(out.size());
    const double own_loss = Gradient<float>(one, activation)(weights, own);
    const double loss = Gradient<float>(samples, activation)(weights, out);
    for (std::size_t k = columns_alone ? 1 : 0; k < out.size(); ++k) out[k] += share * own[k];
    return loss + (columns_alone ? 0 : share * own_loss);
  });
}

// `auto`, but with one column counted `times` times in one of the two passes.
Candidate<float> miscounting_column(std::size_t column, float times, bool in_dot_product) {
  return candidate_of([=](const Samples<float>& samples, Activation activation, auto& weights,
                          std::span<float> out) {
    if (in_dot_product) weights[column + 1] *= times;
    const double loss = Gradient<float>(samples, activation)(weights, out);
    if (!in_dot_product) out[column + 1] *= times;
    return loss;
  });
}

void expect_every_miscount_to_show(const Recipe& recipe) {
  with_input<float>(recipe, 1, [&](const Samples<float>& samples, std::span<const float>) {
    for (const Activation activation : recipe.activations) {
      SCOPED_TRACE(describe(recipe) + ", " + std::string(name_of(activation)));
      const Census<float> census(samples, activation);
      EXPECT_EQ(census.fault_of(miscounting(0, 1)), std::nullopt);
      for (const float times : {0.F, 2.F}) {
        EXPECT_TRUE(census.fault_of(miscounting(recipe.rows - 1, times)));
        EXPECT_TRUE(census.fault_of(miscounting(recipe.rows / 3, times, true)));
        EXPECT_TRUE(census.fault_of(miscounting_column(recipe.columns - 1, times, true)));
        EXPECT_TRUE(census.fault_of(miscounting_column(recipe.columns / 3, times, false)));
      }
    }
  });
}

TEST(Census, ShowsOneRowOrColumnUnderEveryActivation) {
  expect_every_miscount_to_show({"a test", 3001, 7});
  expect_every_miscount_to_show({"a test", 5, 40'000});
}

// The tallest and widest shapes that the sweep can draw are smaller than these.
TEST(Large, TheCensusShowsOneRowOrColumnAtFullSize) {
  for (const auto& [rows, columns] :
       {std::pair<std::size_t, std::size_t>{20'000'003, 4}, {67, 300'000}}) {
    expect_every_miscount_to_show({.purpose = "pixels",
                                   .rows = rows,
                                   .columns = columns,
                                   .lowest = 0,
                                   .highest = 255,
                                   .whole_numbers = true,
                                   .activations = {Activation::logit}});
  }
}

TEST(Census, PassesRightKernelsOnColumnsOfAnySize) {
  constexpr std::size_t kRows = 4001;
  const std::vector<float> sizes{0, 1e-42F, 1e-30F, 1e-18F, 1, 1e17F, 1e30F};
  std::vector<float> table;
  for (std::size_t i = 0; i < kRows; ++i) {
    for (const float size : sizes) table.push_back(size * static_cast<float>(i % 7) / 3);
    table.insert(table.end(), {i == 9 ? 1e9F : 0.F, 2024.1F, 1});
  }
  const Census<float> census({table, sizes.size() + 2}, Activation::logit);
  for (const KernelInfo& kernel : kernels()) {
    EXPECT_EQ(census.fault_of(kernel_candidate<float>({.kernel = std::string(kernel.name)})),
              std::nullopt)
        << kernel.name;
  }
}

TEST(Census, NamesTheComponentAndBothValues) {
  const std::vector<float> table{1, 2, 0, 3, 5, 0, 4, 4, 0};
  const Census<float> census({table, 2}, Activation::linear);
  EXPECT_THAT(census.fault_of(miscounting_column(1, 0, false)),
              Optional(ContainsRegex(
                  "gradient\\[2\\], for column 2 .* is -?0 and should be -?[0-9]\\.[0-9]+")));
}

TEST(CrashLabel, ACrashNamesTheKernelAndItsInput) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto reads_too_far = candidate_of([](const Samples<float>& samples, auto&&...) {
    return (&samples.target(samples.rows() - 1))[1];
  });
  EXPECT_DEATH(check_all<float>({{"mine", reads_too_far, "avx2"}}, {{"a row tail", 5, 3}}, 7),
               "mine for avx2 crashed on 5 x 3, a row tail, f32, logit, seed 7: Segmentation");
}

}  // namespace
}  // namespace gradus::check
