#include <gmock/gmock.h>

#include <cmath>

#include "helpers/git_shell.hpp"

namespace gradus::testing {
namespace {

class Predict : public GitShell {
 protected:
  void learn(const std::string& table, const std::string& flags = "") {
    scratch.write("old", table);
    sh("gradus train old -o model " + flags);
  }

  // The predictions, or the message.
  std::string predicted(const std::string& table, const std::string& flags = "") {
    scratch.write("new", table);
    const Outcome outcome = attempt("cat new | gradus predict model - " + flags);
    EXPECT_EQ(outcome.status, outcome.out.empty() ? 2 : 0);
    return outcome.out.empty() ? outcome.err : outcome.out;
  }
};

TEST_F(Predict, ColumnsAreMatchedByNameOrElseByPosition) {
  learn("id,a,b,y\n901,1,5,no\n902,2,3,no\n903,8,4,yes\n904,9,5,yes\n", "--drop id");
  for (const char* table : {"id,a,b,y\n1,1,4,?\n2,9,4,maybe\n", "B;note;A\n4;x;1,0\n4;z;9,0\n",
                            "\"\",a,b\nr,1,4\ns,9,4\n", "1,4\n9,4\n", "905,1,4,no\n906,9,4,no\n",
                            "905,1,4\n906,9,4\n", "1,4,no\n9,4,no\n"}) {
    EXPECT_EQ(predicted(table), "no\nyes\n") << table;
  }
  EXPECT_THAT(predicted("a,c\n1,4\n"), ::testing::HasSubstr("no column \"b\""));
  EXPECT_THAT(predicted("1,2,3,4,5\n"), ::testing::HasSubstr("has 5 columns"));
  EXPECT_THAT(predicted("1,4\n9,\n"), ::testing::HasSubstr("--missing drop"));
  EXPECT_EQ(predicted("1,4\n9,\n", "--missing drop"), "no\n");
}

TEST_F(Predict, AnAmbiguousLayoutIsRefused) {
  learn("1,2,4\n2,1,2\n3,3,6\n", "--drop 1 --activation linear");
  EXPECT_THAT(predicted("1,2\n"), ::testing::HasSubstr("--drop COL"));
  EXPECT_NEAR(std::stod(predicted("1,2\n", "--drop 1")), 4, 1e-12);
}

TEST_F(Predict, AColumnOfTwoLabelsIsTheTargetEvenInTheFeaturesRange) {
  learn("1,1,2\n2,3,2\n3,7,4\n4,9,4\n", "--drop 1");
  std::string table;
  std::string expected;
  for (int pair = 0; pair < 8; ++pair) {
    table += "1,4\n9,2\n";
    expected += "2\n4\n";
  }
  EXPECT_EQ(predicted(table), expected);
}

TEST_F(Predict, LabelsAreTheFilesOwn) {
  learn("+1 1:1 3:1\n-1 2:1\n");
  EXPECT_EQ(predicted("0 2:1\n1:1 7:5\n"), "-1\n+1\n");
  EXPECT_EQ(predicted("0 2:1\n"), "-1\n");
  EXPECT_EQ(predicted("0,1,0\n1,0,1\n"), "-1\n+1\n");
  learn("1,a\n2,b\n3,c\n", "--positive c --activation step");
  EXPECT_EQ(predicted("1\n3\n"), "not c\nc\n");
}

TEST_F(Predict, RawOutputsComeFromAVersionOneModel) {
  sh("cp " + shell_quoted(GRADUS_SOURCE_DIR "/tests/fixtures/model-v1.json") + " model");
  EXPECT_NEAR(std::stod(predicted("dose,age\n0.5,20\n", "--raw")), std::tanh(0.25), 1e-15);
}

TEST_F(Predict, ManyRowsKeepTheirOrder) {
  scratch.write("model", R"({"format": "gradus-model", "version": 1, "activation": "linear",
    "weights": [0, 1], "classes": null, "columns": {"count": 2, "names": [], "row_names": false,
    "first_index": null, "target": 2, "dropped": []}})");
  sh("seq -f %.1f 0.5 200000 > x; gradus predict model x | cmp - x");
}

}  // namespace
}  // namespace gradus::testing
