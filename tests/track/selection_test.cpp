#include "track/results/selection.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "support/shard.hpp"
#include "track/harness/google_benchmark.hpp"

namespace gradus::track {

TEST(Filter, IsTextIfANameHoldsItAndElseAnExpression) {
  const std::vector<std::string> names = {"sort<int[4]>", "a|b", "b"};
  EXPECT_EQ(apply_filter("int[4]", names), (std::vector{true, false, false}));
  EXPECT_EQ(apply_filter("a|b", names), (std::vector{false, true, false}));
  EXPECT_EQ(apply_filter("^(sort|b)", names), (std::vector{true, false, true}));
  EXPECT_EQ(apply_filter("-sort", names), (std::vector{false, true, true}));
  EXPECT_THROW(apply_filter("(", names), std::runtime_error);
  EXPECT_THROW(apply_filter("absent", names), std::runtime_error);
}

TEST(Filter, AnExactFilterPicksItsNameAlone) {
  const auto any_name = rc::gen::nonEmpty(
      rc::gen::container<std::string>(rc::gen::elementOf(std::string(R"(ab.[]\()*+?{}|^$-1,)"))));
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    const std::string name = any_name(rc::Random(seed), 12).value();
    EXPECT_EQ(apply_filter(exact_filter({name}), {name, name + 'a', "x"}),
              (std::vector{true, false, false}))
        << name;
  }
}

// Shards recorded by different releases must agree.
TEST(Shard, NeverChanges) {
  std::string shards;
  for (const char* name : {"a", "b", "c", "d", "e", "f"}) {
    for (unsigned index = 1; index <= 4; ++index) {
      if (Shard{index, 4}.contains(name)) shards += std::to_string(index);
    }
  }
  EXPECT_EQ(shards, "133323");
  for (const char* bad : {"", "1", "0/2", "3/2", "1/0", "1/2x", "-1/2", "1/99999999999"}) {
    EXPECT_THROW(parse_shard(bad), std::runtime_error) << bad;
  }
}

}  // namespace gradus::track
