#include <gmock/gmock.h>

#include <csignal>
#include <format>

#include "helpers/git_shell.hpp"
#include "helpers/results.hpp"

namespace gradus::testing {
namespace {

class HistoryCommands : public GitShell {
 protected:
  // 0.json, 1.json and so on; the time doubles halfway.
  void write_results(int count, const std::string& name = "a", int other_benchmarks = 0) const {
    for (int run = 0; run < count; ++run) {
      std::map<std::string, double> times{{name, run < count / 2 ? 100 : 200}};
      for (int other = 0; other < other_benchmarks; ++other) times[std::format("b/{}", other)] = 1;
      scratch.write(std::format("{}.json", run), to_json_text(results_json(run, times)));
    }
  }

  Json::Value history() const { return parse_json(sh("gradus history --history h --json"), "out"); }

  void expect_whole_runs(int count) const {
    const Json::Value json = history();
    EXPECT_EQ(json["runs"], count);
    EXPECT_EQ(json["skipped"].size(), 0);
  }
};

TEST_F(HistoryCommands, ChangesComeAsTextJsonAndCsvWithNamesKeptAsText) {
  const std::string name = "=f<int, \"x\">\x1b";
  write_results(10, name);
  sh("for i in $(seq 0 9); do gradus record $i.json --history h --commit c$i; done");
  const Json::Value change = history()["changes"][0];
  EXPECT_EQ(change["name"], name);
  EXPECT_EQ(change["commit"], "c5");
  EXPECT_EQ(change["previous_commit"], "c4");
  EXPECT_NEAR(change["ratio"].asDouble(), 2, 1e-9);
  EXPECT_EQ(sh("gradus history --history h"),
            "c5  2024-01-01  (after c4)\n"
            "  slower +100.0%    100 ns -> 200 ns    =f<int, \"x\">\\x1b\n\n"
            "1 change in 10 runs of 1 benchmark.");
  EXPECT_THAT(
      sh("gradus history --history h --csv"),
      ::testing::StartsWith("name,commit,date,value,unit,low,high,change,setup\n"
                            "\"'=f<int, \"\"x\"\">\x1b\",c0,2024-01-01T00:00:00Z,100,ns,,,,"));
}

TEST_F(HistoryCommands, RecordingTwiceChangesNothing) {
  write_results(1);
  const std::string script =
      "gradus record 0.json --history h --commit ../a >&2; ls -liA --full-time h";
  const std::string first = sh(script);
  EXPECT_EQ(sh(script), first);
  expect_whole_runs(1);
}

TEST_F(HistoryCommands, EightWritersAtOnceLoseNothing) {
  write_results(32, "a", 50);
  sh(R"(for writer in $(seq 0 7); do
          for i in 0 $(seq $writer 8 31); do gradus record $i.json --history h --commit c$i; done &
          writers="$writers $!"
        done
        for writer in $writers; do wait $writer; done)");
  expect_whole_runs(32);
  EXPECT_EQ(sh("ls -A h | wc -l"), "32");
}

// A limit on file size stops the writer at a known byte: by a signal, or as a full disk does.
TEST_F(HistoryCommands, AWriterKilledMidWriteOrOutOfSpaceDamagesNothing) {
  write_results(2, "a", 500);
  sh("gradus record 0.json --history h --commit c0");
  const std::string limited =
      "ulimit -c 0; ulimit -f 2; gradus record 1.json --history h --commit c1";
  const Outcome full = attempt("trap '' XFSZ; " + limited);
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, ::testing::HasSubstr("cannot write h/c1-"));
  EXPECT_EQ(sh("ls -A h | wc -l"), "1");

  EXPECT_EQ(sh(limited + " || echo $?"), std::to_string(128 + SIGXFSZ));
  EXPECT_EQ(sh("ls -A h | wc -l"), "2");  // Its hidden draft.
  expect_whole_runs(1);
  sh("gradus record 1.json --history h --commit c1");
  expect_whole_runs(2);
}

TEST_F(HistoryCommands, BranchesMergeEvenIfBothRecordedTheSameRun) {
  write_results(3);
  sh(R"(git init -q; git commit -q --allow-empty -m start; git branch other
        add() { for i; do gradus record $i.json --history h --commit c$i; done; git add h; git commit -qm "$*"; }
        add 0 1; git checkout -q other; add 1 2; git merge -q main -m merge)");
  expect_whole_runs(3);
}

TEST_F(HistoryCommands, MistakesAreRefusedWithTheirCauseAndChangeNothing) {
  write_results(1);
  scratch.write("cut.json", R"({"benchmarks": [)");
  scratch.write("none.json", R"({"benchmarks": []})");
  const std::string before = sh("cksum *");
  for (const auto& [command, cause] : std::map<std::string, std::string>{
           {"record 0.json cut.json --history h", "cut.json is cut off"},
           {"record none.json --history h", "none.json holds no times"},
           {"record 0.json --history cut.json", "cannot create the folder"},
           {"history --history h", "no history folder"},
           {"history --history . --threshold=-1", "threshold"},
           {"history --history . --repo .", "not in a git repository"},
           {"report -o page.html", "nothing to report"},
           {"report none.json -o page.html", "holds no benchmarks"},
           {"report 0.json -o 0.json", "looks like data"}}) {
    const Outcome outcome = attempt("gradus " + command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(cause));
  }
  EXPECT_EQ(sh("cksum *"), before);
}

}  // namespace
}  // namespace gradus::testing
