#pragma once

#include <gtest/gtest.h>

#include <string>

#include "helpers/programs.hpp"

namespace gradus::testing {

// Runs shell scripts in a scratch folder, with this build's programs and a git of known settings.
class GitShell : public ::testing::Test {
 protected:
  Outcome attempt(const std::string& script) const {
    return run_shell("set -e; cd " + shell_quoted(scratch.path()) +
                     "\nexport PATH=" + shell_quoted(GRADUS_BIN_DIR) + R"(:"$PATH"
      export XDG_CACHE_HOME="$PWD/cache" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
      git() { command git -c user.name=test -c user.email=test@localhost -c init.defaultBranch=main "$@"; }
      )" + script);
  }

  // The standard output, less its last newline, of a script that must succeed.
  std::string sh(const std::string& script) const {
    Outcome outcome = attempt(script);
    EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
    if (outcome.out.ends_with('\n')) outcome.out.pop_back();
    return outcome.out;
  }

  Scratch scratch;
};

}  // namespace gradus::testing
