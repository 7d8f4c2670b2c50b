#include "track/history/history.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <format>

#include "helpers/git_shell.hpp"
#include "helpers/public_data.hpp"
#include "helpers/results.hpp"
#include "track/history/recording.hpp"
#include "track/results/comparison.hpp"

namespace gradus::track {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::results_json;

class HistoryTest : public testing::GitShell {
 protected:
  StoredFile record(const Json::Value& results, const RecordOptions& how) const {
    return store_run(options.folder, run_document(results, "results.json", how));
  }

  // Runs c<first> to c<end - 1>, a minute apart.
  void record_runs(int first, int end, const std::map<std::string, double>& times,
                   const Json::Value& context = {}) const {
    for (int run = first; run < end; ++run) {
      Json::Value results = results_json(run, times);
      for (const auto& key : context.getMemberNames()) results["context"][key] = context[key];
      record(results, {.commit = std::format("c{}", run)});
    }
  }

  void record_ratios(int first, int end, double ratio, const std::string& baseline) const {
    for (int run = first; run < end; ++run) {
      const Json::Value context = results_json(run, {})["context"];
      Comparison comparison{.old_side = {.commit = baseline},
                            .new_side = {.commit = std::format("c{}", run)},
                            .date = context["date"].asString(),
                            .context = context};
      comparison.context["num_cpus"] = run;
      comparison.benchmarks = {
          {"a", Verdict::same, Estimate{ratio, 0.5, 2}, 100.0 * run, 7.0 * run}};
      record(to_json(comparison), {});
    }
  }

  std::vector<std::string> changes() const {
    const History history = load_history(options);
    std::vector<std::string> lines;
    for (const Change& change : history.changes) {
      lines.push_back(std::format("{} {} {:.2f}", history.series[change.series].name,
                                  history.runs[change.run].commit, change.step.ratio()));
    }
    return lines;
  }

  std::vector<std::string> commits() const {
    std::vector<std::string> names;
    for (const auto& run : load_history(options).runs) names.push_back(run.commit);
    return names;
  }

  // "name:points" for each series.
  std::vector<std::string> lengths() const {
    std::vector<std::string> lines;
    for (const Series& series : load_history(options).series) {
      lines.push_back(std::format("{}:{}", series.name, series.points.size()));
    }
    return lines;
  }

  HistoryOptions options{.folder = scratch / "history"};
};

TEST_F(HistoryTest, ListsAStepWithItsCommitAndSizeWhateverTheHostsNameAndClock) {
  record_runs(8, 16, {{"a", 125}, {"b", 7}});
  record_runs(0, 8, {{"a", 100}, {"b", 7}});
  EXPECT_THAT(changes(), ElementsAre("a c8 1.25"));
  EXPECT_FALSE(load_history(options).changes.at(0).together);
}

TEST_F(HistoryTest, SaysWhenMostBenchmarksMoveTogether) {
  record_runs(0, 6, {{"a", 100}, {"b", 10}});
  record_runs(6, 12, {{"a", 120}, {"b", 12}});
  EXPECT_TRUE(load_history(options).changes.at(0).together);
}

TEST_F(HistoryTest, AnotherMachineOrBuildIsAnotherSeries) {
  record_runs(0, 6, {{"a", 100}});
  record_runs(6, 12, {{"a", 200}}, parse_json(R"({"num_cpus": 8})", ""));
  record_runs(12, 18, {{"a", 300}}, parse_json(R"({"cpu_model": "other"})", ""));
  record_runs(18, 24, {{"a", 400}}, parse_json(R"({"library_build_type": "debug"})", ""));
  record(results_json(30, {{"a", 500}}), {.commit = "c30", .label = "clang"});
  EXPECT_THAT(lengths(), ElementsAre("a:1", "a:6", "a:6", "a:6", "a:6"));
  EXPECT_THAT(changes(), IsEmpty());
}

TEST_F(HistoryTest, PairedRatiosAreOneSeriesOnAnyMachineButNotAcrossBaselines) {
  record_ratios(0, 6, 1.0, "v1");
  record_ratios(6, 12, 1.1, "v1");
  record_ratios(12, 18, 1.0, "v2");
  EXPECT_THAT(lengths(), ElementsAre("a:6", "a:12"));
  EXPECT_THAT(changes(), ElementsAre("a c6 1.10"));
}

TEST_F(HistoryTest, ABenchmarkThatTheBaselineLacksIsKeptAsATime) {
  Comparison comparison{.benchmarks = {{.name = "new", .verdict = Verdict::added, .new_ns = 5}}};
  record(to_json(comparison), {});
  EXPECT_THAT(lengths(), ElementsAre("new:1"));
}

TEST_F(HistoryTest, TheResultsOwnCommitIsUsedAndUncommittedChangesAreMarked) {
  Json::Value results = results_json(0, {{"a", 1}});
  results["context"]["commit"] = "abcdef012";
  record(results, {});
  record(to_json(Comparison{.new_side = {.commit = "abcdef012", .uncommitted = true},
                            .benchmarks = {{.name = "a", .estimate = Estimate{}}}}),
         {});
  EXPECT_THAT(commits(), ElementsAre("abcdef012", "abcdef012-dirty"));
}

TEST_F(HistoryTest, ShardsOfACommitAreOneRunAndARepeatIsAnother) {
  record(results_json(0, {{"a", 1}}), {.commit = "one"});
  record(results_json(1, {{"a", 1}}), {.commit = "two"});
  record(results_json(2, {{"b", 1}}), {.commit = "two"});
  record(results_json(3, {{"b", 1}}), {.commit = "one"});
  EXPECT_THAT(commits(), ElementsAre("one", "two"));
  EXPECT_EQ(load_history(options).series.at(1).points.at(0).run, 0);
  record(results_json(4, {{"a", 1}}), {.commit = "two"});
  EXPECT_THAT(commits(), ElementsAre("one", "two", "two"));
}

TEST_F(HistoryTest, AncestryBeatsDatesAndUnknownCommitsKeepTheirPlace) {
  const auto ids = split_text(sh(R"(git init -q code; cd code
    for year in 2020 2010 2000; do GIT_COMMITTER_DATE="$year-01-01T00:00" git commit -q --allow-empty -m "in $year"; done
    git tag v1 HEAD~1; git rev-parse --short HEAD~2; git rev-parse HEAD)"));
  const Repository code(scratch / "code");
  record(results_json(0, {{"a", 1}}), {.repository = code});
  record(results_json(1, {{"a", 1}}), {.commit = "lost", .repository = code});
  record(results_json(2, {{"a", 1}}), {.commit = "v1", .repository = code});
  record(results_json(3, {{"a", 1}}), {.commit = ids[0], .repository = code});
  record(results_json(4, {{"b", 1}}), {.commit = "main", .repository = code});
  EXPECT_THAT(commits(), ElementsAre(ids[1], "lost", "v1", ids[0]));
  options.repository = code.root();
  EXPECT_THAT(commits(), ElementsAre(ids[0], "lost", "v1", ids[1]));
  EXPECT_EQ(load_history(options).runs[0].subject, "in 2020");
}

TEST_F(HistoryTest, ARenamedFamilyKeepsItsPastThroughAChainOfNames) {
  record_runs(0, 6, {{"old/8", 100}, {"older", 1}});
  record_runs(6, 12, {{"new/8", 150}});
  EXPECT_THAT(changes(), IsEmpty());
  rename_in_history(options, "old", "new");
  rename_in_history(options, "old", "new");
  EXPECT_THAT(changes(), ElementsAre("new/8 c6 1.50"));
  record_runs(12, 14, {{"old/8", 150}});
  rename_in_history(options, "new", "old");
  EXPECT_THAT(lengths(), ElementsAre("old/8:14", "older:6"));
  EXPECT_THROW(rename_in_history(options, "typo", "new"), std::runtime_error);
}

TEST_F(HistoryTest, EachKindOfDamageIsNamedAndCostsOnlyItsOwnFile) {
  record_runs(0, 9, {{"a", 1234}});
  sh(R"(cd history; truncate -s 0 c0-*; truncate -s 90 c1-*; sed -i s/1234/1284/ c2-*
        sed -i 's/"version" : 1/"version" : 2/' c3-*; echo '[1]' >foreign.json; mkfifo pipe.json
        sed -i 's/$/\r/; s/  */ /' c4-*; mkdir copy; cp c5-* copy; echo text >README)");
  EXPECT_THAT(commits(), ElementsAre("c4", "c5", "c6", "c7", "c8"));
  EXPECT_THAT(load_history(options).skipped,
              ElementsAre(HasSubstr("c0-"), HasSubstr("c1-"), HasSubstr("does not match its id"),
                          HasSubstr("newer gradus"), HasSubstr("foreign.json"), HasSubstr("pipe")));
  record_runs(0, 4, {{"a", 1234}});
  EXPECT_THAT(lengths(), ElementsAre("a:9"));
}

TEST_F(HistoryTest, AnyValueOfTheWrongTypeCostsAtMostItsOwnFile) {
  record_runs(0, 1, {{"a", 1}});
  Json::Value run = run_document(results_json(1, {{"b", 1}}), "results.json", {});
  run["ratios"]["b"].append(1);
  for (const char* key : {"baseline", "paired", "clock", "failed"}) run[key] = {};
  for (const std::string& key : run.getMemberNames()) {
    for (const Json::Value& value :
         parse_json(R"([null, -1, "x", [0], {"b": []}, {"b": NaN}])", "")) {
      Json::Value odd = run;
      odd[key] = value;
      store_history_file(options.folder, "odd", odd);
    }
  }
  EXPECT_EQ(lengths().at(0), "a:1");
}

TEST_F(HistoryTest, ATimeThatIsNoNumberIsAFailureAndALibraryUpgradeIsNoStep) {
  Json::Value results = results_json(0, {{"threaded", 25}, {"broken", NAN}});
  results["benchmarks"][1]["threads"] = 4;
  record(results, {});
  results["context"]["library_version"] = "v1.9.1";
  results["benchmarks"][1]["real_time"] = 100;
  record(results, {});
  const History history = load_history(options);
  ASSERT_THAT(lengths(), ElementsAre("threaded:2"));
  EXPECT_EQ(history.series[0].points[0].value, history.series[0].points[1].value);
  EXPECT_THAT(history.runs[0].failures, ElementsAre(HasSubstr("broken")));
}

TEST_F(HistoryTest, VersionOneOpensWhole) {
  options.folder = GRADUS_SOURCE_DIR "/tests/fixtures/history-v1";
  const History history = load_history(options);
  EXPECT_THAT(history.skipped, IsEmpty());
  ASSERT_THAT(lengths(), ElementsAre("BM_parse/64:1", "BM_parse/64:1"));
  EXPECT_EQ(history.series[0].points[0].value, 1.05);
  EXPECT_EQ(history.series[0].points[0].high, 1.06);
  EXPECT_EQ(history.series[1].points[0].value, 1500);
  EXPECT_THAT(history.series[1].former_names, ElementsAre("BM_read/64"));
  EXPECT_EQ(history.runs.at(0).date, "2024-01-01T10:00:00Z");
  EXPECT_THAT(history.runs.at(0).failures, ElementsAre("BM_open: no such file"));
}

TEST(UtcDate, ReadsEveryLayoutOfGoogleBenchmark) {
  for (const char* text :
       {"2024-03-05T08:30:00+01:00", "2024-03-04T23:30:00.25-0800", "2024-03-05T07:30:00Z",
        "2024-03-05 07:30:00", "2024/03/05-07:30:00", "03/05/24 07:30:00"}) {
    EXPECT_EQ(utc_date(text), "2024-03-05T07:30:00Z") << text;
  }
  EXPECT_EQ(utc_date("yesterday"), "");
}

using PublicHistory = testing::PublicData;

TEST_F(PublicHistory, EveryResultFileIsRecordedAndTwoMachinesStayApart) {
  const testing::Scratch scratch;
  std::size_t files = 0;
  for (const auto& file : std::filesystem::directory_iterator(data_file("results"))) {
    store_run(scratch.path(), run_document(read_json(file), "results", {}));
    ++files;
  }
  const History history = load_history({scratch.path()});
  EXPECT_EQ(history.runs.size(), files);
  EXPECT_EQ(std::count_if(history.series.begin(), history.series.end(),
                          [](const Series& one) { return one.name == "double-conversion/d1"; }),
            2);
}

}  // namespace
}  // namespace gradus::track
