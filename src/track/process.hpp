#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace gradus::track {

struct Command {
  std::vector<std::string> words;  // The program, found on PATH, and its arguments. No shell.
  std::filesystem::path directory;
  std::vector<std::string> environment;  // "NAME=value" sets a variable, and "NAME" unsets it.
  std::string input;
  bool keep_output = true;
  // Asked many times a second, with the seconds so far. True ends the process and its children.
  // Time during which this program was itself suspended does not count.
  std::function<bool(double)> should_stop;
};

struct Finished {
  int status = 0;  // The exit status, unless a signal ended it.
  int signal = 0;
  bool stopped = false;  // By `should_stop`.
  double seconds = 0;
  std::string output;
  std::string errors;  // The end of its standard error.

  bool ok() const { return status == 0 && signal == 0 && !stopped; }
  // "exited with status 3", "crashed (Segmentation fault)"
  std::string ending() const;
};

// Fails if the program cannot be started.
Finished run_process(const Command& command);

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// From now on Ctrl-C, SIGTERM and SIGHUP make run_process end its child and throw Interrupted,
// so that destructors clean up. It throws once a signal, so processes can be run afterwards.
void catch_interrupts();

}  // namespace gradus::track
