#include <gmock/gmock.h>

#include <format>

#include "helpers/public_data.hpp"
#include "helpers/subject.hpp"

namespace gradus::testing {

using ::testing::HasSubstr;

class CompareFiles : public ::testing::Test {
 protected:
  static std::string results(const std::string& rows, const std::string& context = "") {
    return std::format(R"({{"context": {{{}}}, "benchmarks": [{}]}})", context, rows);
  }

  static std::string row(const std::string& name, double time, const std::string& more = "") {
    return std::format(R"({{"name": "{}", {} "real_time": {}, "cpu_time": 1}})", name, more, time);
  }

  Outcome compare(const std::string& before, const std::string& after,
                  std::vector<std::string> flags = {"--json"}) const {
    flags.insert(flags.begin(),
                 {"compare", scratch.write("old.json", before), scratch.write("new.json", after)});
    return run_program("gradus", flags);
  }

  Scratch scratch;
};

TEST_F(CompareFiles, TheThresholdIsWideUnlessGiven) {
  const std::string before = results(row("a", 100) + "," + row("b", 100));
  const std::string after = results(row("a", 200) + "," + row("b", 108));
  EXPECT_EQ(verdicts_of(compare(before, after)), (Verdicts{{"a", "slower"}, {"b", "same"}}));
  EXPECT_EQ(verdicts_of(compare(before, after, {"--json", "--threshold", "5"}))["b"], "slower");
  EXPECT_EQ(verdicts_of(compare(before, after, {"--json", "--cpu-time"}))["a"], "same");
}

TEST_F(CompareFiles, OnlyOtherHardwareIsRefused) {
  const auto on = [](const char* context) { return results(row("a", 1), context); };
  const std::string before = on(R"("num_cpus": 4, "host_name": "a", "mhz_per_cpu": 2000)");
  EXPECT_EQ(compare(before, on(R"("num_cpus": 4, "host_name": "b", "mhz_per_cpu": 900)")).status,
            0);
  const Outcome refused = compare(before, on(R"("num_cpus": 8)"));
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("num_cpus: 4 against 8"));
  EXPECT_EQ(compare(before, on(R"("num_cpus": 8)"), {"--ignore-hardware"}).status, 0);
}

TEST_F(CompareFiles, SkippedRowsAreListed) {
  const auto skipped = [](const char* name) { return row(name, 0, R"("skipped": true,)"); };
  EXPECT_EQ(verdicts_of(compare(results(row("a", 1) + "," + skipped("b") + "," + skipped("c")),
                                results(skipped("a") + "," + row("b", 1) + "," + skipped("c")))),
            (Verdicts{{"a", "removed"}, {"b", "added"}, {"c", "inconclusive"}}));
}

TEST_F(CompareFiles, ALargeChangeMayPassButIsNotTheSame) {
  const Outcome outcome = compare(results(row("a", 100)), results(row("a", 145)));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(verdicts_of(outcome)["a"], "inconclusive");
  EXPECT_EQ(compare(results(row("a", 100)), results(row("a", 145)), {"--tolerance=20"}).status, 2);
}

TEST_F(CompareFiles, ATimeThatIsNoNumberFails) {
  for (const std::string time : {"NaN", "Infinity", "-1", "null"}) {
    const std::string bad = results(R"({"name": "a", "real_time": )" + time + "}");
    EXPECT_EQ(verdicts_of(compare(results(row("a", 1)), bad))["a"], "failed") << time;
  }
}

TEST_F(CompareFiles, ALibraryUpgradeDoesNotSlowThreadedBenchmarksAndSaysSo) {
  const auto rows = [](double time) {
    return std::format(
        R"({{"name": "a/process_time", "threads": 4, "real_time": {0}, "cpu_time": {0}}},
                          {{"name": "b", "threads": 4, "real_time": {0}, "cpu_time": 100}})",
        time);
  };
  for (const char* upgraded :
       {R"("library_version": "v1.9.1")", R"("library_version": "v7.0", "aslr_enabled": true)"}) {
    for (const char* clock : {"--json", "--cpu-time"}) {
      const Outcome outcome =
          compare(results(rows(25)), results(rows(100), upgraded), {"--json", clock});
      EXPECT_EQ(verdicts_of(outcome), (Verdicts{{"a/process_time", "same"}, {"b", "same"}}));
      EXPECT_THAT(outcome.out, HasSubstr("multiplied by its 4 threads"));
    }
  }
}

TEST_F(CompareFiles, AProjectsOwnTagIsNotTakenForTheLibrarysVersion) {
  const std::string before =
      results(row("a", 10, R"("threads": 8,)"), R"("library_version": "v1.8.0-12-g0a1b2c3d")");
  const Outcome outcome =
      compare(before, results(row("a", 40, R"("threads": 8,)"), R"("library_version": "v2.0.0")"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("taken as written"));
  const Outcome recorded = run_program(
      "gradus", {"record", scratch / "old.json", "--history", scratch / "perf", "--commit=c"});
  EXPECT_THAT(recorded.err, HasSubstr("taken as written"));
  EXPECT_THAT(run_program("gradus", {"history", "--history", scratch / "perf", "--csv"}).out,
              HasSubstr(",10,ns"));
}

TEST_F(CompareFiles, BadInputNamesTheFileAndTheCause) {
  const std::string good = results(row("a", 1));
  for (const auto& [bad, cause] : std::map<std::string, std::string>{
           {"", "is empty"},
           {good.substr(0, 40), "cut off"},
           {std::string(100'000, '['), "nested"},
           {"[1]", "not Google Benchmark's JSON"},
           {results(""), "holds no benchmarks"},
           {results(R"({"name": "a", "real_time": "fast"})"), "not a number"},
           {results(row("a", 1, R"("time_unit": "days",)")), "days"},
           {results(row("other", 1)), "no benchmark in common"}}) {
    const Outcome outcome = compare(good, bad);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("new.json"), HasSubstr(cause)));
  }
  for (const char* flag :
       {"--threshold=-1", "--threshold=nan", "--budget=0", "--tolerance=0", "--shard=3/2"}) {
    EXPECT_EQ(compare(good, good, {flag}).status, 2) << flag;
  }
  EXPECT_EQ(compare(good, good, {"--json-out", scratch / "old.json"}).status, 2);
  EXPECT_EQ(scratch.read("old.json"), good);
}

TEST_F(CompareFiles, ShardsCoverTheSuiteOnce) {
  std::string rows = row("first", 1);
  for (int i = 1; i < 30; ++i) rows += "," + row(std::to_string(i), 1);
  Verdicts all;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    Verdicts part =
        verdicts_of(compare(results(rows), results(rows), {"--json", "--shard", shard}));
    EXPECT_FALSE(part.empty());
    all.merge(part);
    EXPECT_TRUE(part.empty()) << "in two shards";
  }
  EXPECT_EQ(all.size(), 30);
}

TEST_F(CompareFiles, WritesEveryViewAtOnce) {
  const Outcome outcome = compare(
      results(row("a", 1)), results(row("a", 2)),
      {"--json-out", scratch / "j", "--markdown-out", scratch / "m", "--junit-out", scratch / "x"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("1 slower"));
  EXPECT_EQ(verdicts_of({.out = scratch.read("j")})["a"], "slower");
  EXPECT_THAT(scratch.read("m"), HasSubstr("| `a` | **slower** | +100.0% |"));
  EXPECT_THAT(scratch.read("x"), HasSubstr(R"(failures="1")"));
}

class ComparePublicFiles : public PublicData {
 protected:
  static Outcome compare(const std::string& before, const std::string& after) {
    return run_program("gradus", {"compare", data_file("results/" + before + ".json"),
                                  data_file("results/" + after + ".json"), "--json"});
  }
};

TEST_F(ComparePublicFiles, TheLibrarysOwnExamples) {
  Verdicts verdicts = verdicts_of(compare("test1_run1", "test1_run2"));
  EXPECT_EQ(verdicts.size(), 14);
  EXPECT_EQ(verdicts["BM_2xSlower"], "slower");
  EXPECT_EQ(verdicts["BM_2xFaster"], "faster");
  EXPECT_EQ(verdicts["BM_1PercentSlower"], "same");
  EXPECT_EQ(verdicts["BM_DifferentTimeUnit"], "faster");
  EXPECT_EQ(verdicts_of(compare("test3_run0", "test3_run1")).size(), 4);
}

TEST_F(ComparePublicFiles, EveryLayoutGivesPlainNames) {
  for (const char* file : {"dtw_v1.9.1_reps_before", "dtw_v1.9.1_aggregates_only",
                           "scope_2018_no_run_type", "dtoa_v1.9.4_m5"}) {
    const Outcome outcome = compare(file, file);
    EXPECT_EQ(outcome.status, 0) << file;
    for (const auto& [name, verdict] : verdicts_of(outcome)) {
      EXPECT_THAT(name, ::testing::Not(::testing::ContainsRegex("_(mean|median|stddev|BigO)$")));
    }
  }
  EXPECT_EQ(compare("scope_2018_error_excerpt", "scope_2018_error_excerpt").status, 1);
  EXPECT_EQ(compare("dtoa_v1.9.4_epyc", "dtoa_v1.9.4_m5").status, 2);
}

}  // namespace gradus::testing
