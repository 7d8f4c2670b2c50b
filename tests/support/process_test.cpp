#include "support/process.hpp"

#include <gtest/gtest.h>

#include <csignal>

namespace gradus {

TEST(Process, PassesInputEnvironmentAndDirectory) {
  const Finished finished =
      run_process({.words = {"sh", "-c", "cat; echo $A ${HOME-unset} $(pwd); echo no >&2; exit 3"},
                   .directory = "/",
                   .environment = {"A=b", "HOME"},
                   .input = "in "});
  EXPECT_EQ(finished.output, "in b unset /\n");
  EXPECT_EQ(finished.errors, "no\n");
  EXPECT_EQ(finished.ending(), "exited with status 3");
}

TEST(Process, TellsACrashFromAStop) {
  EXPECT_EQ(run_process({.words = {"sh", "-c", "kill -KILL $$"}}).ending(), "crashed (Killed)");
  EXPECT_TRUE(run_process({.words = {"sleep", "600"}, .timeout = 0.01}).timed_out);
  EXPECT_THROW(run_process({.words = {"/no/such/program"}}), std::runtime_error);
}

TEST(Process, NothingThatItStartedOutlivesIt) {
  const Finished finished = run_process({{"sh", "-c", "setsid sh -c 'sleep 600 & echo $!'"}});
  EXPECT_TRUE(finished.ok());
  EXPECT_NE(kill(std::stoi(finished.output), 0), 0);
}

TEST(Process, OneThatIgnoresTheTimeoutIsKilled) {
  const Finished finished =
      run_process({.words = {"sh", "-c", "trap '' TERM; sleep 600"}, .timeout = 0.2});
  EXPECT_TRUE(finished.timed_out);
}

TEST(Process, OnlyTheEndOfAFloodOfErrorsIsKept) {
  const Finished finished =
      run_process({{"sh", "-c", "exec >&2; yes | head -c 20000000; stat -Lc %F /dev/stderr"}});
  EXPECT_LE(finished.errors.size(), 1 << 14);
  EXPECT_TRUE(finished.errors.ends_with("y\nfifo\n"));  // So none of it went to a disk.
}

TEST(Process, RunsOnTheCoreThatItIsGiven) {
  const int core = sched_getcpu();
  const Finished finished =
      run_process({.words = {"grep", "Cpus_allowed_list", "/proc/self/status"}, .cores = {core}});
  EXPECT_EQ(finished.output, "Cpus_allowed_list:\t" + std::to_string(core) + "\n");
}

}  // namespace gradus
