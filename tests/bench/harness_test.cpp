#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "helpers/programs.hpp"
#include "helpers/public_data.hpp"
#include "support/json.hpp"

namespace gradus {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Outcome;

Outcome bench(std::vector<std::string> arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {"--benchmark_min_time=0.0001", "--benchmark_repetitions=2"});
  return testing::run_program("gradus-bench", arguments, input);
}

TEST(Harness, LeadsWithAShortTableAndThenTheTreeOfSteps) {
  const Outcome run = bench({"--shape", "300x5,40x2000-bytes", "--benchmark_repetitions=4"});
  EXPECT_EQ(run.status, 0) << run.err;
  const std::string ratio = "[0-9.]+x \\([0-9.]+-[0-9.]+\\)";
  EXPECT_THAT(run.out,
              ContainsRegex("\\(f32, logit\\)\n +input +size +scalar +xsimd +openmp +auto +"
                            "best peer[^\n]*\n  300x5 [^\n]*" +
                            ratio));
  EXPECT_THAT(run.out, ContainsRegex("\\+- unrolled +" + ratio + " +sigmoid +300x5 +short rows"));
  EXPECT_THAT(run.out, ContainsRegex("all peers: " + ratio + ", on the one input of whole"));
  EXPECT_LT(std::ranges::count(run.out, '\n'), 45);
}

TEST(Harness, DetailsShowEveryRow) {
  EXPECT_THAT(bench({"--shape", "300x5,40x2000-bytes", "--details"}).out,
              AllOf(HasSubstr("gradient of 300x5, f32, logit"), HasSubstr("of 40x2000-bytes"),
                    ContainsRegex("naive +not run"), ContainsRegex("narrow [^\n]* kB in "),
                    HasSubstr("runs as tiles"), HasSubstr("fused-loop"), HasSubstr("read-narrow")));
}

TEST(Harness, RatesAndSharesOfTheCeilingMeanTheSameInEveryRow) {
  const Outcome run = bench({"--shape", "300x40-bytes", "--json"});
  const Json::Value table = parse_json(run.out, "output")["tables"][0];
  double ceiling = 0;
  for (const Json::Value& row : table["rows"]) {
    if (row["name"] == "read" || row["name"] == "fma") {
      ceiling = std::max(ceiling, row["seconds"].asDouble());
    }
  }
  ASSERT_GT(table["rows"].size(), 20U);
  for (const Json::Value& row : table["rows"]) {
    const double seconds = row["seconds"].asDouble();
    EXPECT_NEAR(row["gigabytes_a_second"].asDouble() * seconds * 1e9, 300 * 41 * 4, 1e-3);
    EXPECT_NEAR(row["of_ceiling"]["ratio"].asDouble() * seconds / ceiling, 1, 1e-9);
  }
}

TEST(Harness, SaysSoWhenOtherProgramsHaveTheCores) {
  const Outcome run = testing::run_shell(
      "taskset -cp $(cut -d' ' -f39 /proc/self/stat) $$ >/dev/null; while :; do :; done "
      "& " GRADUS_BIN_DIR "/gradus-bench --shape 300x5 --only auto,read; kill $!");
  EXPECT_THAT(run.out, AllOf(HasSubstr("The cores were busy"), Not(HasSubstr("of ceiling"))));
}

TEST(Harness, TakesTheNamesThatItPrints) {
  EXPECT_EQ(bench({"--shape=9x2", "--only=auto", "--type=f64,double", "--activation=sigmoid,logit",
                   "--benchmark_list_tests"})
                .out,
            "gradient/9x2/f64/logit/auto/real_time\n");
}

TEST(Harness, WritesAllWorkloadsAsOneFileThatComparePyReads) {
  const testing::Scratch scratch;
  const std::string file = scratch / "run.json";
  ASSERT_EQ(
      bench({"--shape", "100x3,200x3", "--only", "scalar,xsimd", "--benchmark_out=" + file}).status,
      0);
  const Json::Value root = read_json(file);
  for (const char* key :
       {"cpu_model", "instruction_set", "threads", "compiler", "flags", "commit"}) {
    EXPECT_NE(root["context"][key].asString(), "") << key;
  }
  std::set<std::pair<int, std::string>> families;
  for (const Json::Value& row : root["benchmarks"])
    families.emplace(row["family_index"].asInt(), row["run_name"].asString());
  ASSERT_EQ(families.size(), 4U);
  EXPECT_EQ(*families.rbegin(),
            std::pair(3, std::string("gradient/200x3/f32/logit/xsimd/real_time")));

  if (!std::filesystem::exists("/usr/share/benchmark/compare.py")) GTEST_SKIP() << "no compare.py";
  const Outcome compared = testing::run_shell(
      "/usr/bin/python3 -B /usr/share/benchmark/compare.py benchmarks " + file + " " + file);
  EXPECT_EQ(compared.status, 0) << compared.err;
  EXPECT_THAT(compared.out, HasSubstr("gradient/100x3/f32/logit/scalar"));
}

TEST(Harness, StandardFlagsWork) {
  const Outcome listed = bench({"--benchmark_list_tests", "--benchmark_filter=500x4.*/scalar"});
  EXPECT_EQ(listed.out, "gradient/500x4/f32/logit/scalar/real_time\n");
  const Outcome json = bench({"--benchmark_filter=500x4.*/auto/", "--benchmark_format=json"});
  EXPECT_EQ(parse_json(json.out, "output")["benchmarks"][0]["rows"].asDouble(), 500);
  EXPECT_THAT(bench({"--shape", "9x2", "--benchmark_format=csv"}).out,
              HasSubstr("name,iterations"));
}

TEST(Harness, ShardsSplitTheSuite) {
  const auto listed = [](const char* shard) {
    return bench({"--benchmark_list_tests", "--shard", shard}).out.size();
  };
  EXPECT_GT(listed("1/2"), 0U);
  EXPECT_GT(listed("2/2"), 0U);
  EXPECT_EQ(listed("1/2") + listed("2/2"), listed("1/1"));
}

TEST(Harness, WhatCannotBeRunExitsWithTwo) {
  for (const char* argument :
       {"--benchmark_filter=nothing", "--benchmark_filter=(", "--benchmark_format=xml",
        "--benchmark_typo", "--shape=0x4", "--shape=999999999999x99999", "--only=fast",
        "--data=/no/such/file", "--benchmark_out=/no/such/folder/out.json"}) {
    const Outcome run = bench({argument});
    EXPECT_EQ(run.status, 2) << argument;
    EXPECT_THAT(run.err, HasSubstr("gradus-bench: ")) << argument;
  }
}

// The squares overflow a float, so no kernel can give the oracle's loss.
TEST(Harness, AWrongResultGetsAnErrorRowNoTimeAndStatusOne) {
  const std::vector<std::string> arguments{"--data", "-",      "--activation",
                                           "linear", "--only", "xsimd"};
  const std::string table = "1,1e30\n2,2e30\n3,5e30\n";
  const Outcome run = bench(arguments, table);
  EXPECT_EQ(run.status, 1) << run.err;
  EXPECT_THAT(run.out, AllOf(ContainsRegex("xsimd +wrong"), Not(HasSubstr(" ns ")),
                             HasSubstr("the loss is "), HasSubstr(" and should be 5e+60")));
  std::vector<std::string> checking = arguments;
  checking.emplace_back("--check");
  EXPECT_EQ(bench(checking, table).status, 1);
}

TEST(Harness, OtherJobsAndSettingsAreCheckedAndTimed) {
  EXPECT_THAT(bench({"--shape", "99x70", "--job", "output"}).out, ContainsRegex("auto +[0-9]"));
  EXPECT_THAT(bench({"--shape", "99x70", "--job", "fit"}).out, ContainsRegex("epoch +[0-9]"));
  const Outcome run =
      bench({"--shape", "99x7-stride9-saturated", "--type", "float,double", "--threads", "1",
             "--activation", "logit,tanh,relu,linear,step", "--only", "auto,fused-loop"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_THAT(run.out, HasSubstr("f64, step, threads:1"));
}

using HarnessOnPublicData = testing::PublicData;

TEST_F(HarnessOnPublicData, RunsOnSonar) {
  const Outcome run = bench({"--data", data_file("tables/sonar.all-data")});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("sonar.all-data, f32, logit (208 x 60"));
}

}  // namespace
}  // namespace gradus
