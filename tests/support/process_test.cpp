#include "support/process.hpp"

#include <gtest/gtest.h>

namespace gradus::track {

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
  EXPECT_TRUE(
      run_process({.words = {"sleep", "600"}, .should_stop = [](double) { return true; }}).stopped);
  EXPECT_THROW(run_process({.words = {"/no/such/program"}}), std::runtime_error);
}

}  // namespace gradus::track
