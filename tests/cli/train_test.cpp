#include <gmock/gmock.h>

#include <filesystem>
#include <format>
#include <sstream>

#include "helpers/git_shell.hpp"
#include "helpers/public_data.hpp"
#include "support/display.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace gradus::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// `arguments` is shell text.
Json::Value trained(const std::string& arguments, const std::string& input = "") {
  const Outcome outcome =
      run_shell(shell_quoted(GRADUS_BIN_DIR "/gradus") + " train --json " + arguments, input);
  EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
  return parse_json(outcome.out, arguments);
}

void expect_weights(const Json::Value& weights, const std::vector<double>& expected,
                    double relative, double absolute = 0) {
  ASSERT_EQ(weights.size(), expected.size());
  for (Json::ArrayIndex at = 0; at < weights.size(); ++at) {
    EXPECT_NEAR(weights[at].asDouble(), expected[at], relative * std::abs(expected[at]) + absolute);
  }
}

std::vector<double> doubles_in(const Json::Value& array) {
  std::vector<double> values;
  for (const Json::Value& value : array) values.push_back(value.asDouble());
  return values;
}

using Train = GitShell;

TEST_F(Train, FollowsTheGoldenPaths) {
  const Json::Value golden = read_json(GRADUS_SOURCE_DIR "/tests/golden/model.json");
  std::string table;
  for (const Json::Value& row : golden["table"]) {
    table += std::format("{}\n",
                         join(doubles_in(row) | std::views::transform(format_number<double>), ","));
  }
  ASSERT_EQ(golden["activations"].size(), 5);
  for (const std::string& name : golden["activations"].getMemberNames()) {
    SCOPED_TRACE(name);
    const Json::Value& path = golden["activations"][name]["weights_after_each_epoch"];
    const Json::Value result =
        trained(std::format("- --activation {} --scale none --learning-rate {} --epochs {} --trace",
                            name, golden["learning_rate"].asDouble(), path.size()),
                table);
    for (Json::ArrayIndex epoch = 0; epoch < path.size(); ++epoch) {
      expect_weights(result["weights_after_each_epoch"][epoch], doubles_in(path[epoch]), 0, 1e-14);
    }
    expect_weights(result["weights"], doubles_in(path[path.size() - 1]), 0, 1e-14);
  }
}

TEST_F(Train, WeightsAreInTheFilesUnitsAndAConstantColumnGetsZero) {
  const std::string table = "1000001,14.62,7\n1000002,14.62,9\n1000004,14.62,13\n";
  for (const char* flags : {"", "--type float", "--learning-rate 0.5 --epochs 100"}) {
    const Json::Value result = trained(std::format("- --activation linear {}", flags), table);
    expect_weights(result["weights"], {-1999995, 2, 0}, 1e-6);
    EXPECT_TRUE(result["converged"].asBool());
  }
}

TEST_F(Train, TheSummarySaysWhatWasUsed) {
  scratch.write("t.csv", "Title\n\n,id,k,dose,ill\nr,1,5,1,no\ns,2,5,?,no\nt,3,5,3,yes\n");
  EXPECT_THAT(
      sh("gradus train t.csv --drop id --missing drop"),
      AllOf(HasSubstr("1 line above the data"), HasSubstr("column 5 (\"ill\")"),
            HasSubstr("\"yes\" as 1 (1 row) against \"no\" as 0"), HasSubstr("2 used, 1 left out"),
            HasSubstr("weight 0: \"k\""), HasSubstr("left out: \"id\""), HasSubstr("row names"),
            HasSubstr("classes are separated"), HasSubstr("accuracy 100.00%")));
}

TEST_F(Train, DivergenceIsAFindingAndLeavesTheOldModel) {
  sh("printf '1,2\\n2,5\\n3,9\\n' > t.csv; echo old > m.json");
  for (const int epochs : {20, 2000}) {
    const Outcome outcome = attempt(std::format(
        "gradus train t.csv --activation linear --learning-rate 5 --epochs {} -o m.json", epochs));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("in epoch"), HasSubstr("Lower --learning-rate")));
    EXPECT_EQ(scratch.read("m.json"), "old\n");
  }
}

TEST_F(Train, BadFlagsCannotDoTheJob) {
  scratch.write("t.csv", "1,0\n2,1\n");
  for (const char* flags : {"--epochs -1", "--learning-rate 0", "--learning-rate nan",
                            "--holdout 0.01", "--activation sine", "-o t.csv", "-o no/m.json"}) {
    EXPECT_EQ(attempt(std::format("gradus train t.csv {}", flags)).status, 2) << flags;
  }
  EXPECT_EQ(scratch.read("t.csv"), "1,0\n2,1\n");
}

TEST_F(Train, HeldOutRowsAreSeededShuffledAndNotLearntFrom) {
  std::string table;
  for (int row = 0; row < 100; ++row) table += std::format("{},{}\n", row, row * row);
  const auto with_seed = [&](int seed) {
    return trained(std::format("- --activation linear --holdout 0.25 --seed {}", seed), table);
  };
  const Json::Value result = with_seed(1);
  EXPECT_EQ(result["rows"], 75);
  EXPECT_EQ(result["holdout"]["rows"], 25);
  EXPECT_GT(result["holdout"]["r_squared"].asDouble(), 0.8);
  EXPECT_EQ(with_seed(1)["weights"], result["weights"]);
  EXPECT_NE(with_seed(2)["weights"], result["weights"]);
  double whole = 0;
  for (int x = 0; x < 100; ++x) {
    whole +=
        std::pow(result["weights"][0].asDouble() + result["weights"][1].asDouble() * x - x * x, 2) /
        2;
  }
  EXPECT_NEAR(75 * result["loss"].asDouble() + 25 * result["holdout"]["loss"].asDouble(), whole,
              1e-3);
}

TEST_F(Train, TheManualsExamplesRun) {
  const std::string output = sh(R"sh(eval "$(sed -n '/^```sh/,/^```$/{/^```/!p}' )sh" +
                                shell_quoted(GRADUS_SOURCE_DIR "/docs/training.md") + ")\"");
  EXPECT_THAT(output, HasSubstr("fail\npass\n"));
}

using TrainOnPublicData = PublicData;

TEST_F(TrainOnPublicData, LogitAgreesWithNumpy) {
  struct Answer {
    const char *file, *flags;
    int rows;
    double loss;
    int right;
  };
  for (const Answer& answer : std::initializer_list<Answer>{
           {"sonar.all-data", "", 208, 0.04006276099, 188},
           {"sonar.all-data", "--scale none --learning-rate 2 --epochs 300", 208, 0.07021191042,
            172},
           {"banknote_authentication.csv", "", 1372, 0.01506245495, 1341},
           {"ionosphere.csv", "", 351, 0.03306053243, 321},
           {"breast-cancer-wisconsin.data", "--drop 1 --missing drop", 683, 0.01077798561, 664},
           {"wdbc.data", "--drop 1 --target 2", 569, 0.009474785786, 560},
           {"iris.data", "--positive Iris-virginica", 150, 0.02547554884, 143},
           {"Heart.csv", "--drop ChestPain,Thal --missing drop", 299, 0.06203312664, 246},
           {"heart_scale", "", 270, 0.05127284636, 230}}) {
    SCOPED_TRACE(answer.file);
    const std::string command =
        shell_quoted(data_file("tables/") + answer.file) + " " + answer.flags;
    const bool has_rate = command.contains("--learning-rate");
    const Json::Value result =
        trained(command + (has_rate ? "" : " --learning-rate 1 --epochs 200"));
    EXPECT_EQ(result["rows"], answer.rows);
    EXPECT_NEAR(result["loss"].asDouble(), answer.loss, 1e-11);
    EXPECT_DOUBLE_EQ(result["accuracy"].asDouble() * answer.rows, answer.right);
    if (has_rate) continue;
    const Json::Value by_default = trained(command);
    EXPECT_TRUE(by_default["converged"].asBool());
    EXPECT_LT(by_default["loss"].asDouble(), answer.loss);
  }
}

TEST_F(TrainOnPublicData, FashionMnistAgreesWithNumpy) {
  const std::string maker = data_file("../make-fashion-mnist");
  if (!std::filesystem::exists(maker) ||
      !std::filesystem::exists("/usr/share/datasets/fashion-mnist")) {
    GTEST_SKIP() << "needs make-fashion-mnist and the package dataset-fashion-mnist";
  }
  const Scratch scratch;
  ASSERT_EQ(run_shell(shell_quoted(maker) + " " + shell_quoted(scratch / "f.npy")).status, 0);
  const Json::Value result =
      trained(shell_quoted(scratch / "f.npy") + " --learning-rate 1 --epochs 20");
  EXPECT_NEAR(result["loss"].asDouble(), 0.01361653062, 1e-11);
  EXPECT_DOUBLE_EQ(result["accuracy"].asDouble() * 60000, 58097);
}

TEST_F(TrainOnPublicData, LinearIsLeastSquaresAsNistCertifies) {
  const auto linear = [](const std::string& file, const std::string& flags = "") {
    return trained(shell_quoted(data_file("tables/" + file)) + " --activation linear " + flags);
  };
  expect_weights(linear("Norris.dat", "--skip-rows 60 --target 1")["weights"],
                 {-0.262323073774029, 1.00211681802045}, 1e-10);
  expect_weights(linear("Longley.dat", "--skip-rows 60 --target 1")["weights"],
                 {-3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683,
                  -1.03322686717359, -0.0511041056535807, 1829.15146461355},
                 1e-10);
  expect_weights(linear("Advertising.csv")["weights"], {2.938889, 0.045765, 0.188530, -0.001037}, 0,
                 5e-7);
  const Json::Value wine = linear("winequality-red.csv");
  EXPECT_NEAR(wine["loss"].asDouble(), 0.2083835836, 5e-11);
  EXPECT_NEAR(wine["weights"][0].asDouble(), 21.965208, 5e-7);
}

TEST_F(TrainOnPublicData, LogitFindsNistsCertifiedSigmoid) {
  std::istringstream rows(
      run_shell("tail -n +61 " + shell_quoted(data_file("tables/Rat42.dat"))).out);
  std::string table;
  for (double y = 0, x = 0; rows >> y >> x;) table += std::format("{},{}\n", x, y / 72.462237576);
  expect_weights(trained("-", table)["weights"], {-2.6180768402, 0.067359200066}, 1e-9);
}

TEST_F(TrainOnPublicData, ArraysFromOtherProgramsAreRead) {
  const auto file = [](const std::string& name) { return data_file("tables/" + name + ".npy"); };
  const std::string one_step = " --activation linear --scale none --learning-rate 1 --epochs 1";
  for (const char* name : {"f32LE_2D_c", "f32LE_2D_f", "u64BE_2D_f"}) {
    // The mean of target * x over [[1, 2, 3, 4], [5, 6, 7, 8]].
    expect_weights(trained(shell_quoted(file(name)) + one_step)["weights"], {6, 22, 28, 34}, 0);
  }
  const Json::Value iris = trained(shell_quoted(file("iris_no_species")) + " --activation linear");
  EXPECT_EQ(iris["rows"], 150);
  EXPECT_EQ(iris["weights"].size(), 4);
  EXPECT_THAT(run_program("gradus", {"train", file("linspace")}).err, HasSubstr("(11,)"));
  EXPECT_THAT(run_program("gradus", {"train", file("example_f64_big_endian_fortran")}).err,
              HasSubstr("(2, 3, 4)"));
}

}  // namespace
}  // namespace gradus::testing
