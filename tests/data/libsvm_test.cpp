#include "helpers/tables.hpp"

namespace gradus::testing {
namespace {

TEST(Libsvm, AbsentFeaturesAreZero) {
  const Rows expected{{0.5, 0, -2, 1}, {0, 0, 0, 0}, {0, 7, 0, 0}};
  for (const char* text : {"+1 1:0.5 3:-2 \n-1\n-1 2:7\n",
                           "# made, somehow\n1 qid:4 3:-2 1:+.5 # note\r\n\r\n0\r\n0\t2:7",
                           "b 0:0.5 2:-2\na\na 1:7\n"}) {
    EXPECT_EQ(rows_of(text), expected) << text;
    EXPECT_EQ(rows_of(text, {.read = {.block_bytes = 3}}), expected) << text;
  }
}

TEST(Libsvm, ColumnsAreDroppedByIndex) {
  EXPECT_EQ(rows_of("1 1:5 2:6\n0 2:?\n0 2:8\n", {.read = {.drop_missing = true}, .drop = {"1"}}),
            (Rows{{6, 1}, {8, 0}}));
}

TEST(Libsvm, TimesOfDayAreNotTakenForPairs) {
  EXPECT_EQ(rows_of("2024-01-05 12:30,5,1\n2024-01-06 13:30,7,0\n", {.drop = {"1"}}),
            (Rows{{5, 1}, {7, 0}}));
  EXPECT_EQ(rows_of("Saved 12:30\nx y\n5 1\n7 0\n"), (Rows{{5, 1}, {7, 0}}));
}

TEST(Libsvm, FaultsNameTheirPlaceAndRemedy) {
  EXPECT_THAT(refusal_of("1 1:1\n0 4000000000:1\n"), Mentions("line 2", "memory"));
  EXPECT_THAT(refusal_of("1 4e9:1\n"), Mentions("line 1", "memory"));
  EXPECT_THAT(refusal_of("1 1:1\n0 2:nan\n"), Mentions("line 2, index 2", "--missing drop"));
  EXPECT_THAT(refusal_of("1 1:1\n0 2:inf\n"), Mentions("line 2, index 2", "infinite"));
  EXPECT_THAT(refusal_of("1 1:1\n0 2:1 2:3\n"), Mentions("line 2", "twice"));
  EXPECT_THAT(refusal_of("1 1:1\n0 -2:1\n"), Mentions("line 2", "index:value"));
  EXPECT_THAT(refusal_of("1 1:1\n0 1:2 2:"), Mentions("line 2", "cut off"));
  EXPECT_THAT(refusal_of("1 1:1\n1:2\n"), Mentions("line 2, the label", "missing"));
  std::string tall;
  for (int row = 0; row < 1'000'000; ++row) tall += "1 4000000:1\n";
  EXPECT_THAT(refusal_of(tall), Mentions("do not fit in memory"));
}

}  // namespace
}  // namespace gradus::testing
