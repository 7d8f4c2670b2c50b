// The scripts of the GitHub Action, run as a job would run them, against a bare repository.
#include <gmock/gmock.h>

#include <format>

#include "helpers/git_shell.hpp"
#include "helpers/results.hpp"

namespace gradus::testing {
namespace {

using ::testing::HasSubstr;

// Speaks Google Benchmark's command line, and reports the time in the file `speed`.
constexpr const char* kPretendBenchmark = R"(#!/bin/sh
read -r time <speed
for flag; do
  case $flag in
    --benchmark_filter=^\$) exit ;;
    --benchmark_list_tests*) listing=yes ;;
    --benchmark_out=*) out=${flag#*=} ;;
    --slowdown=*) time=$((time * ${flag#*=})) ;;
  esac
done
if [ "$listing" ]; then echo BM_work; exit; fi
echo '{"benchmarks": [{"name": "BM_work", "iterations": 1000000, "time_unit": "ns",
       "real_time": '$time', "cpu_time": '$time'}]}' >"$out"
)";

class CiScripts : public GitShell {
 protected:
  void SetUp() override {
    scratch.write("code/bench.sh", kPretendBenchmark);
    sh(R"(ln -s ')" GRADUS_SOURCE_DIR R"(/scripts/ci' ci; git init -q --bare hub.git
          cd code; git init -q; git remote add origin ../hub.git)");
    push_speed(100, "main");
  }

  std::string push_speed(int nanoseconds, const std::string& branch) const {
    return sh(std::format(R"(cd code; git checkout -qB {1}; echo {0} >speed; git add .
                             git commit -q --allow-empty -m 'Take {0} ns'
                             git push -q origin {1}; git rev-parse HEAD)",
                          nanoseconds, branch));
  }

  // A fresh shallow checkout of `ref`, then the action's step.
  Outcome job(const std::string& ref, const std::string& settings = "") const {
    return attempt(std::format(R"(
        rm -rf job summary outputs; top=$PWD; git init -q job; cd job
        git remote add origin "file://$top/hub.git"
        git fetch -q --depth 1 origin {0}; git checkout -q FETCH_HEAD
        export RUNNER_TEMP="$top" GITHUB_STEP_SUMMARY="$top/summary" GITHUB_OUTPUT="$top/outputs"
        export GITHUB_REF={0} GITHUB_BASE_REF= GRADUS_PROGRAM='my bench'
        export GRADUS_BUILD='install bench.sh "my bench"'
        {1} ../ci/github)",
                               ref, settings));
  }

  std::string report() const { return sh(R"sh(cat "$(sed -n 's/^report=//p' outputs)")sh"); }

  Json::Value history_on_hub() const {
    return parse_json(sh(R"(rm -rf read; git clone -q -b gradus-history hub.git read
                            gradus history --history read --repo code --json)"),
                      "history");
  }

  void record_in_clone(const std::string& clone, int run) const {
    scratch.write("run.json", to_json_text(results_json(run, {{"a", 1}})));
    sh(
        std::format("[ -d {0} ] || git clone -q hub.git {0}\n"
                    "gradus record run.json --history {0}/perf --commit c{1}",
                    clone, run));
  }
};

TEST_F(CiScripts, APullRequestIsJudgedAgainstItsMergeBaseAndNotTheTipOfMain) {
  push_speed(100, "harmless");
  push_speed(130, "slow");
  sh("cd code; git checkout -q main");
  push_speed(50, "main");

  const Outcome harmless = job("refs/heads/harmless", "GITHUB_BASE_REF=main");
  EXPECT_EQ(harmless.status, 0) << harmless.err;
  const Outcome slow = job("refs/heads/slow", "GITHUB_BASE_REF=main");
  EXPECT_EQ(slow.status, 1) << slow.err;
  EXPECT_THAT(scratch.read("summary"), ::testing::AllOf(HasSubstr("BM_work"), HasSubstr("+30.0%")));
  EXPECT_THAT(report(), HasSubstr(R"("verdict":"slower")"));
  EXPECT_EQ(sh("git -C hub.git branch --list gradus-history"), "");
}

TEST_F(CiScripts, InputsReachTheProgramAsTextAndABrokenBuildIsNoFinding) {
  push_speed(130, "slow");
  const Outcome lenient = job("refs/heads/slow", R"sh(GRADUS_THRESHOLD=40 GRADUS_LABEL='$(touch x)'
      GRADUS_FILTER='work|$(touch x)' GRADUS_ARGUMENTS='--slowdown=3 ;touch x' GRADUS_SHARD=1/1
      export GRADUS_THRESHOLD GRADUS_LABEL GRADUS_FILTER GRADUS_ARGUMENTS GRADUS_SHARD;)sh");
  EXPECT_EQ(lenient.status, 0) << lenient.err;
  EXPECT_THAT(scratch.read("summary"), HasSubstr("390 ns"));
  EXPECT_EQ(sh("find . -name x; git -C job status --porcelain"), "");
  EXPECT_EQ(job("refs/heads/slow", "GRADUS_BUILD=false").status, 2);
}

TEST_F(CiScripts, AnUndecidedRunFailsAPullRequestButIsStillShownAndRecorded) {
  push_speed(101, "close");
  EXPECT_EQ(job("refs/heads/close", "GRADUS_TOLERANCE=0.5").status, 2);
  EXPECT_THAT(scratch.read("summary"), HasSubstr("Undecided"));
  EXPECT_THAT(report(), HasSubstr("Undecided"));
  EXPECT_EQ(job("refs/heads/main", "GRADUS_BUDGET=0.001").status, 0);
  EXPECT_EQ(history_on_hub()["runs"], 1);
}

TEST_F(CiScripts, MainIsRecordedAgainstTheFirstCommitAndItsStepIsFound) {
  std::vector<std::string> commits;
  for (const int speed : {100, 100, 100, 120, 120, 120}) {
    commits.push_back(push_speed(speed, "main"));
    const Outcome outcome = job("refs/heads/main");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  const Json::Value history = history_on_hub();
  EXPECT_EQ(history["runs"], 6);
  EXPECT_EQ(history["changes"][0]["commit"], commits[3]);
  EXPECT_NEAR(history["changes"][0]["after"].asDouble(), 1.2, 1e-6);
  EXPECT_EQ(scratch.read("read/baseline"), commits[0] + "\n");
  EXPECT_THAT(scratch.read("summary"), HasSubstr("+20.0%"));
  EXPECT_THAT(report(), HasSubstr("Take 120 ns"));
  EXPECT_EQ(sh("git -C job status --porcelain"), "");
}

TEST_F(CiScripts, AFailedJobPinsNoBaselineAndLeavesNoOldResults) {
  EXPECT_EQ(job("refs/heads/main", "GRADUS_BUILD=false").status, 2);
  EXPECT_EQ(sh("git -C hub.git branch --list gradus-history"), "");
  EXPECT_EQ(job("refs/heads/main", "GITHUB_BASE_REF=main GRADUS_STRICT=maybe").status, 2);
  EXPECT_EQ(attempt("cd code; ../ci/record --help").status, 2);
  EXPECT_EQ(sh(R"(cd code; mkdir gradus-out; touch gradus-out/junit.xml
                  GRADUS_BUILD=false GRADUS_PROGRAM=x ../ci/gate main || ls gradus-out)"),
            "");
}

TEST_F(CiScripts, ShardsJoinUpAndOneMayBeEmpty) {
  for (const std::string shard : {"GRADUS_SHARD=1/2", "GRADUS_SHARD=2/2"}) {
    EXPECT_EQ(job("refs/heads/main", shard).status, 0);
    EXPECT_EQ(job("refs/heads/main", shard + " GITHUB_BASE_REF=main").status, 0);
  }
  const Json::Value history = history_on_hub();
  EXPECT_EQ(history["runs"], 1);
  EXPECT_EQ(history["series"], 1);
}

TEST_F(CiScripts, ATagCanBeTheBaseline) {
  sh("cd code; git tag -am first v1; git push -q origin v1");
  push_speed(150, "main");
  const Outcome outcome = job("refs/heads/main", "GRADUS_BASELINE=v1");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  history_on_hub();
  EXPECT_THAT(sh("gradus history --history read --csv"), HasSubstr(",1.5,ratio,"));
}

TEST_F(CiScripts, TheExamplesInTheDocsRun) {
  scratch.write("code/build.sh", "install bench.sh bench");
  push_speed(100, "main");
  const auto run_examples = [&](const std::string& page) {
    return sh(R"(cd code; gradus=')" GRADUS_SOURCE_DIR R"(' page=)" + page + R"sh(
                 eval "$(sed -n '/^```sh/,/^```$/{/^```/!p}' "$gradus/docs/$page")")sh");
  };
  EXPECT_THAT(run_examples("ci.md"), ::testing::EndsWith("0 changes in 1 run of 1 benchmark."));
  sh("cd code; rm -r perf; install bench.sh bench; cp bench pinned");
  EXPECT_THAT(run_examples("history.md"), HasSubstr("0 changes in 2 runs of 1 benchmark."));
  EXPECT_THAT(scratch.read("code/history.html"), HasSubstr("BM_parse"));
}

TEST_F(CiScripts, APushThatLosesARaceIsRetried) {
  record_in_clone("one", 1);
  record_in_clone("two", 2);
  // The other clone's whole push happens after this one has fetched, and before it connects.
  scratch.write("rival",
                R"([ -e ../raced ] || (touch ../raced; cd ../two; ../ci/sync-history perf) >&2
                            exec git receive-pack "$@")");
  const Outcome outcome = attempt(
      "cd one; git config remote.origin.receivepack 'sh ../rival'; ../ci/sync-history perf");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("rejected"));
  EXPECT_EQ(history_on_hub()["runs"], 2);
  EXPECT_EQ(sh("ls one/perf"), sh("ls read"));
}

TEST_F(CiScripts, ClonesPushingAtOnceLoseNothing) {
  for (int run = 0; run < 4; ++run) record_in_clone(std::format("clone{}", run), run);
  sh(R"(for clone in clone*; do (cd $clone; ../ci/sync-history perf) & pushers="$pushers $!"; done
        for pusher in $pushers; do wait $pusher; done)");
  EXPECT_EQ(history_on_hub()["runs"], 4);
}

TEST_F(CiScripts, SyncingOnlyAddsRunsAndNeverToABranchOfCode) {
  record_in_clone("one", 1);
  sh(R"(cd one; ../ci/sync-history perf; truncate -s 9 perf/c1-*
        touch perf/notes.txt perf/.gradus-1.tmp; ../ci/sync-history perf)");
  EXPECT_EQ(history_on_hub()["runs"], 1);
  EXPECT_EQ(sh("git -C read rev-list --count HEAD"), "1");
  const Outcome outcome = attempt("cd one; GRADUS_BRANCH=main ../ci/sync-history perf");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("holds the project's code"));
}

TEST_F(CiScripts, APushThatIsNeverAcceptedFails) {
  record_in_clone("one", 1);
  const Outcome outcome = attempt(R"(cd one; git config remote.origin.receivepack false
                                     GRADUS_PUSH_ATTEMPTS=2 ../ci/sync-history perf)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("could not push"));
}

}  // namespace
}  // namespace gradus::testing
