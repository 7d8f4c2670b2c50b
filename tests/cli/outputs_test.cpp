// How every command treats the files that it is told to write.
#include <gmock/gmock.h>

#include "helpers/git_shell.hpp"

namespace gradus::testing {

struct FileCommand {
  const char* name;
  const char* command;  // Up to the path of its output.
  const char* content;  // Part of what it writes.
};

class Outputs : public GitShell, public ::testing::WithParamInterface<FileCommand> {
 protected:
  void SetUp() override {
    scratch.write("table.csv", "x,y\n1,0\n2,1\n3,0\n4,1\n");
    scratch.write("run.json", R"({"benchmarks": [{"name": "a", "real_time": 1}]})");
  }

  const std::string command = GetParam().command;
};

TEST_P(Outputs, AStreamIsAddedToWhereverItLeads) {
  for (const char* redirected : {"/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log"}) {
    sh("echo earlier >log; " + command + redirected + "; echo later >>log");
    EXPECT_THAT(scratch.read("log"),
                ::testing::AllOf(::testing::StartsWith("earlier\n"), ::testing::EndsWith("later\n"),
                                 ::testing::HasSubstr(GetParam().content)));
  }
}

TEST_P(Outputs, AClosedPipeLosesNoFile) {
  sh("mkfifo pipe; exec 4<>pipe 5>pipe 4<&-; " + command + "out >&5 2>&5");
  EXPECT_THAT(scratch.read("out"), ::testing::HasSubstr(GetParam().content));
}

TEST_P(Outputs, ABadPathIsRefusedBeforeTheWork) {
  sh("mkdir folder; ln -s absent/file dangling");
  for (const char* path : {"folder", "absent/file", "dangling", "/proc/file", "table.csv/file",
                           "/dev/stdin", "log >log"}) {
    const Outcome outcome = attempt(command + path);
    EXPECT_EQ(outcome.status, 2) << path;
    EXPECT_EQ(outcome.out + scratch.read("log"), "") << path;
    EXPECT_THAT(outcome.err, ::testing::ContainsRegex("cannot write|name another file")) << path;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Commands, Outputs,
    ::testing::Values(
        FileCommand{"compare", "gradus compare run.json run.json --markdown-out ", "### Passed"},
        FileCommand{"report", "gradus report run.json -o ", "</html>"},
        FileCommand{"train", "gradus train table.csv --trace -o ", "gradus-model"},
        FileCommand{
            "bench",
            "gradus-bench --shape 9x3 --only scalar --benchmark_repetitions=1 --benchmark_out=",
            "\"real_time\""}),
    [](const auto& command) { return command.param.name; });

using DoubledOutputs = GitShell;

TEST_F(DoubledOutputs, AreRefusedUnderAnyName) {
  scratch.write("run.json", R"({"benchmarks": [{"name": "a", "real_time": 1}]})");
  const std::string compare = "gradus compare run.json run.json --json-out out --junit-out ";
  sh("ln -s out link; " + compare + "/dev/null --markdown-out /dev/null; rm out");
  for (const char* other : {"out", "./out", "link"}) {
    const Outcome outcome = attempt(compare + other);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("--json-out and --junit-out both go to"));
  }
}

}  // namespace gradus::testing
