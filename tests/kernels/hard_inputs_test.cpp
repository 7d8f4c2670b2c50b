#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "check/checker.hpp"

namespace gradus {
namespace {

template <class T>
void expect_all_pass(const std::vector<check::Recipe>& recipes, std::string_view isa) {
  std::vector<check::Entry<T>> entries;
  for (const KernelInfo& kernel : kernels()) {
    const std::string name(kernel.name);
    entries.push_back(
        {name, check::kernel_candidate<T>({.kernel = name, .calls = 1000, .isa = std::string(isa)}),
         std::string(isa)});
  }
  // Fixed, unless --gtest_random_seed asks for other inputs. A finding names its seed.
  const auto findings = check::check_all(entries, recipes, GTEST_FLAG_GET(random_seed));
  for (std::size_t e = 0; e < entries.size(); ++e) {
    EXPECT_TRUE(findings[e].passed()) << entries[e].kernel << ": " << findings[e].text();
  }
}

class EveryKernel : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (std::ranges::count(instruction_sets(), GetParam()) == 0) {
      GTEST_SKIP() << GetParam() << " does not run here";
    }
  }
};

TEST_P(EveryKernel, PassesHardInputsInFloat) {
  expect_all_pass<float>(check::hard_recipes(), GetParam());
}

TEST_P(EveryKernel, PassesHardInputsInDouble) {
  expect_all_pass<double>(check::hard_recipes(), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Isa, EveryKernel,
                         ::testing::Values("sse2", "avx2", "avx512", "neon", "emulated512"),
                         [](const auto& test) { return test.param; });

// The sums' code is the same for every instruction set; the narrowest makes the longest chains.
TEST(Large, TallDataInFloat) {
  expect_all_pass<float>({check::tall_recipe()}, instruction_sets().front());
  expect_all_pass<float>({check::tall_recipe()}, instruction_sets().back());
}

TEST(Large, TallDataInDouble) {
  expect_all_pass<double>({check::tall_recipe()}, instruction_sets().back());
}

}  // namespace
}  // namespace gradus
