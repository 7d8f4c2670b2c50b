#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "helpers/scratch.hpp"

namespace gradus::testing {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

inline std::string shell_quoted(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

inline Outcome run_shell(const std::string& script, const std::string& input = "") {
  const Scratch streams;
  const std::string command = "(" + script + "\n) <" + shell_quoted(streams.write("in", input)) +
                              " >" + shell_quoted(streams / "out") + " 2>" +
                              shell_quoted(streams / "err");
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  return {WEXITSTATUS(status), streams.read("out"), streams.read("err")};
}

// Runs one of the programs that this build made.
inline Outcome run_program(const std::string& name, const std::vector<std::string>& arguments,
                           const std::string& input = "") {
  std::string command = shell_quoted(GRADUS_BIN_DIR "/" + name);
  for (const std::string& argument : arguments) command += " " + shell_quoted(argument);
  return run_shell(command, input);
}

}  // namespace gradus::testing
