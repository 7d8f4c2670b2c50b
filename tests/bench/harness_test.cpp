#include <gmock/gmock.h>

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

TEST(Harness, PrintsOneTableAWorkload) {
  const Outcome run = bench({"--shape", "300x5,40x2000-bytes"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("gradient of 300x5, f32, logit"), HasSubstr("of 40x2000-bytes"),
                    ContainsRegex("scalar .* 1\\.00x"), ContainsRegex("naive +not run"),
                    ContainsRegex("[mun]s +1 "), ContainsRegex("narrow .* kB in "),
                    HasSubstr("fused-loop"), HasSubstr("read-narrow")));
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
  EXPECT_THAT(run.out, AllOf(ContainsRegex("xsimd +wrong"), Not(HasSubstr(" ns "))));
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
  EXPECT_THAT(run.out, AllOf(HasSubstr("f64, step"), HasSubstr("auto/threads:1")));
}

using HarnessOnPublicData = testing::PublicData;

TEST_F(HarnessOnPublicData, RunsOnSonar) {
  const Outcome run = bench({"--data", data_file("tables/sonar.all-data")});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("sonar.all-data, f32, logit (208 x 60"));
}

}  // namespace
}  // namespace gradus
