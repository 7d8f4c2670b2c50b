#include <gmock/gmock.h>

#include <csignal>

#include "helpers/subject.hpp"
#include "support/text.hpp"

namespace gradus::testing {

using ::testing::HasSubstr;
using ::testing::Not;

class ComparePrograms : public ::testing::Test {
 protected:
  Outcome compare(const std::string& before, const std::string& after,
                  std::vector<std::string> flags = {"--json"}) const {
    flags.insert(flags.begin(), {"compare", write_program(scratch, "old", subject_script(before)),
                                 write_program(scratch, "new", subject_script(after))});
    return run_program("gradus", flags);
  }

  Scratch scratch;
};

TEST_F(ComparePrograms, GivesEachBenchmarkItsVerdict) {
  const Outcome outcome = compare("run 100 a\nrun 100 b\nrun 100 c\nrun 100 gone",
                                  "run 101 a\nrun 103 b\nrun 90 c\nrun 100 fresh");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(verdicts_of(outcome), (Verdicts{{"a", "same"},
                                            {"b", "slower"},
                                            {"c", "faster"},
                                            {"gone", "removed"},
                                            {"fresh", "added"}}));
  const Json::Value worst = parse_json(outcome.out, "")["benchmarks"][0];
  for (const char* key : {"ratio", "high"}) EXPECT_NEAR(worst[key].asDouble(), 1.03, 1e-6);
  EXPECT_GT(worst["low"].asDouble(), 1.02);
  EXPECT_THAT(outcome.err, HasSubstr("benchmarks decided"));
}

TEST_F(ComparePrograms, OnlyStrictFailsOnARemovedBenchmark) {
  EXPECT_EQ(compare("run 100 a\nrun 100 b", "run 100 a").status, 0);
  EXPECT_EQ(compare("run 100 a\nrun 100 b", "run 100 a", {"--strict"}).status, 1);
}

TEST_F(ComparePrograms, AFailureCostsOnlyItsOwnBenchmark) {
  const Outcome outcome =
      compare("run 100 a\nrun 100 b\nrun 100 c\nrun 100 d\nrun 100 e\ncrash 100 repaired",
              "error 100 a\ncrash 100 b\nhang 100 c\nquit 100 d\nrun 100 e\nerror 100 fresh\n"
              "run 100 repaired",
              {"--json", "--timeout", "1"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(verdicts_of(outcome), (Verdicts{{"a", "failed"},
                                            {"b", "failed"},
                                            {"c", "failed"},
                                            {"d", "failed"},
                                            {"e", "same"},
                                            {"fresh", "failed"},
                                            {"repaired", "inconclusive"}}));
  for (const char* cause : {"wrong answer", "crashed (Killed)", "hung"}) {
    EXPECT_THAT(outcome.out, HasSubstr(cause));
  }
}

TEST_F(ComparePrograms, ACrashInASharedProcessIsLaidAtTheRightDoor) {
  const auto slow_starter = [&](const std::string& name, const std::string& benchmarks) {
    return write_program(scratch, name, subject_script(benchmarks).insert(10, "sleep 0.1\n"));
  };
  const Outcome outcome =
      run_program("gradus", {"compare", slow_starter("old", "run 100 a\nrun 100 b\nrun 100 c"),
                             slow_starter("new", "run 100 a\ncrash 100 b\nrun 100 c"), "--json"});
  EXPECT_EQ(verdicts_of(outcome), (Verdicts{{"a", "same"}, {"b", "failed"}, {"c", "same"}}));
}

TEST_F(ComparePrograms, NamesStayTextAndMayRepeat) {
  const std::string odd = R"x(<b>[a|b]{2}(*+?)^$.\ "é" & `x`)x";
  const std::string before = "run 100 " + odd + "\nrun 100 twice\nrun 200 twice";
  const std::string after = "run 150 " + odd + "\nrun 100 twice\nrun 300 twice";
  EXPECT_EQ(verdicts_of(compare(before, after)),
            (Verdicts{{odd, "slower"}, {"twice", "same"}, {"twice #2", "slower"}}));
  EXPECT_EQ(verdicts_of(compare(before, after, {"--json", "--filter", odd})),
            (Verdicts{{odd, "slower"}}));
}

TEST_F(ComparePrograms, ANameMayHoldNewlines) {
  EXPECT_EQ(verdicts_of(compare("run 100 a\nrun 100 two~~lines\nrun 100 ~b",
                                "run 100 a\nrun 200 two~~lines\nrun 200 ~b")),
            (Verdicts{{"a", "same"}, {"two\n\nlines", "slower"}, {"\nb", "slower"}}));
}

TEST_F(ComparePrograms, FindsOutWhichBenchmarksNeedTheWholeMachine) {
  const Outcome outcome =
      compare("really-spin 0 computes\nreally-spin 0 sleeps\nreally-spin 0 threads",
              "really-spin 0 computes\nreally-sleep 0 sleeps\nreally-use-threads 0 threads",
              {"--json", "--threshold=1e6", "--", "--benchmark_min_time=0.002"});
  const Json::Value json = parse_json(outcome.out, outcome.err);
  Verdicts methods;
  for (const Json::Value& row : json["benchmarks"])
    methods[row["name"].asString()] = row["method"].asString();
  EXPECT_EQ(methods, (Verdicts{{"computes", "together"},
                               {"sleeps", "whole_machine"},
                               {"threads", "whole_machine"}}));
}

TEST_F(ComparePrograms, WhatNeitherSideCanRunIsNoRegression) {
  for (const char* both : {"quit 100 a\nrun 100 b", "error 100 a"}) {
    const Outcome outcome = compare(both, both);
    EXPECT_EQ(outcome.status, 2) << both;
    EXPECT_THAT(outcome.err, HasSubstr("neither side can run a"));
  }
  EXPECT_THAT(compare("error 100 a", "error 100 a").err, HasSubstr("wrong answer"));
  EXPECT_EQ(compare("quit 100 a\nrun 100 b", "quit 100 a\nrun 200 b").status, 1);
}

// As Google Benchmark 1.9.5 does with a Complexity() family.
TEST_F(ComparePrograms, ASkippedBenchmarkThatCrashesWithoutItsFamilyIsOnlySkipped) {
  const std::string program = write_program(scratch, "program", R"sh(#!/bin/sh
    for flag; do
      case $flag in
        --benchmark_filter=*) filter=${flag#*=} ;;
        --benchmark_list_tests*) listing=yes ;;
        --benchmark_out=*) out=${flag#*=} ;;
      esac
    done
    if [ "$listing" ]; then [ "$filter" ] || printf 'sort/1\nsort/2\n'; exit 0; fi
    [ "$filter" != '^(sort/2)$' ] || kill -KILL $$
    echo '{"benchmarks": [{"name": "sort/1", "real_time": 1, "cpu_time": 1},
           {"name": "sort/2", "skipped": true, "skip_message": "too large"}]}' >"$out")sh");
  const Outcome outcome = run_program("gradus", {"compare", program, program, "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(verdicts_of(outcome), (Verdicts{{"sort/1", "same"}, {"sort/2", "inconclusive"}}));
}

TEST_F(ComparePrograms, MemoryLayoutsMatchWithinAPairAndVaryBetweenPairs) {
  const auto logging = [&](const std::string& name) {
    const std::string log =
        "echo ${#0} ${#4} ${#GRADUS_PADDING} >>" + shell_quoted(scratch / (name + ".log"));
    return write_program(scratch, name,
                         subject_script("run 100 a").insert(10, "[ $# = 5 ] && " + log + "\n"));
  };
  EXPECT_EQ(run_program("gradus", {"compare", logging("a"), logging("a-much-longer-name")}).status,
            0);
  EXPECT_EQ(scratch.read("a.log"), scratch.read("a-much-longer-name.log"));
  EXPECT_GT(std::stoi(run_shell("sort -u | wc -l", scratch.read("a.log")).out), 5);
}

TEST_F(ComparePrograms, PassesArgumentsOn) {
  const std::string two = "run 100 a\nrun 100 b";
  EXPECT_EQ(verdicts_of(compare(two, two, {"--json", "--", "--benchmark_filter=^b"})),
            (Verdicts{{"b", "same"}}));
  const Outcome refused = compare(two, two, {"--", "--no-such-flag"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--no-such-flag"));
}

TEST_F(ComparePrograms, AnUndecidedRunNamesItsBenchmarksAndABudgetThatIsEnough) {
  const Outcome outcome = compare("run 100 a", "run 200 a", {"--budget", "0.001"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out,
              ::testing::StartsWith("Undecided: 1 benchmark may be over the tolerance of 10%: a/"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b")));
  const std::string advised = split_text(outcome.err, ' ').back();
  EXPECT_EQ(compare("run 100 a", "run 200 a", {"--budget", split_text(advised)[0]}).status, 1);
  EXPECT_EQ(compare("run 100 a", "run 200 a", {"--budget", "0.001", "--strict"}).status, 1);
}

TEST_F(ComparePrograms, WritesEveryPair) {
  compare("run 100 a", "run 200 a", {"--pairs-out", scratch / "pairs"});
  const std::vector<std::string> lines = split_text(scratch.read("pairs"));
  ASSERT_GT(lines.size(), 32);
  EXPECT_EQ(parse_json(lines[0], "")["stage"], "pilot");
  EXPECT_NEAR(parse_json(lines.back(), "")["new"]["real_ns"].asDouble(), 2e5, 1);
}

TEST_F(ComparePrograms, NothingOutlivesAKill) {
  write_program(scratch, "hangs", subject_script("hang 100 a"));
  for (const std::string signal : {"KILL", "QUIT"}) {
    const Outcome outcome = run_shell("cd " + shell_quoted(scratch.path()) + R"(
        rm -f pid; mkdir -p tmp; ulimit -c 0
        TMPDIR=tmp SUBJECT_PID=pid env --default-signal=QUIT )" +
                                      shell_quoted(GRADUS_BIN_DIR "/gradus") +
                                      R"( compare hangs hangs --timeout 600 &
        until [ -s pid ] || ! kill -0 $!; do sleep 0.02; done
        kill -)" + signal + R"sh( $!
        timeout 60 sh -c 'while kill -0 "$(cat pid)" || [ "$(ls tmp)" ]; do sleep 0.02; done')sh");
    EXPECT_EQ(outcome.status, 0) << signal;
  }
}

TEST_F(ComparePrograms, AnInterruptEndsTheChildAndPrintsWhatIsKnown) {
  write_program(scratch, "old", subject_script("run 100 a\nrun 100 b"));
  write_program(scratch, "new", subject_script("run 200 a\nhang 100 b"));
  const Outcome outcome = run_shell("cd " + shell_quoted(scratch.path()) + "\nSUBJECT_PID=pid " +
                                    shell_quoted(GRADUS_BIN_DIR "/gradus") + R"( compare old new &
      until [ -s pid ] || ! kill -0 $!; do sleep 0.02; done
      kill -INT $!; wait $!)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, HasSubstr("+100.0%"));
  EXPECT_THAT(outcome.err, HasSubstr("Interrupted"));
  EXPECT_NE(kill(std::stoi(scratch.read("pid")), 0), 0);
}

TEST_F(ComparePrograms, RefusesWhatIsNoBenchmarkProgram) {
  const std::string real = write_program(scratch, "real", subject_script("run 100 a"));
  const auto against = [&](const std::string& script) {
    return run_program("gradus", {"compare", real, write_program(scratch, "other", script)});
  };
  EXPECT_EQ(against("#!/bin/sh\n").status, 2);
  EXPECT_EQ(against("#!/bin/sh\necho a/manual_time").status, 2);
  EXPECT_EQ(against("{}").status, 2);
  EXPECT_EQ(against("#!/bin/sh\nkill -KILL $$").status, 1);
}

}  // namespace gradus::testing
