#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace gradus {

struct Command {
  std::vector<std::string> words;  // The program, found on PATH, and its arguments. No shell.
  std::filesystem::path directory;
  std::vector<std::string> environment;  // "NAME=value" sets a variable, and "NAME" unsets it.
  std::string input;
  bool keep_output = true;
  std::vector<int> cores;  // Where it may run. If empty, wherever this process may.
  // In place of the kernel's random addresses, where it allows that: the program lies at a fixed
  // one, and its libraries this many pages from theirs.
  std::optional<unsigned> library_shift;
  double timeout = std::numeric_limits<double>::infinity();
};

// What the kernel counted. Times are in seconds.
struct Usage {
  double cpu = 0;          // Of all threads, and of the children that the process waited for.
  double main_cpu = 0;     // Of its first thread.
  double main_queued = 0;  // That thread was ready to run, but its core was taken.
  long sleeps = 0;         // Voluntary context switches, counted like `cpu`.
  std::size_t peak_memory = 0;
};

struct Ending {
  int status = 0;  // The exit status, unless a signal ended it.
  int signal = 0;
  bool timed_out = false;
  double seconds = 0;
  Usage usage;

  bool ok() const { return status == 0 && signal == 0 && !timed_out; }
  // "exited with status 3", "crashed (Segmentation fault)"
  std::string ending() const;
};

struct Finished : Ending {
  std::string output;
  std::string errors;  // The end of its standard error.
};

// A running command. Nothing that it starts outlives it, this object or this program, however
// they end. Only for a program with one thread, because it forks.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits for the end. Fails if the program could not be started.
  Finished finish();

  // The position of one that has ended.
  static std::size_t wait_for_any(std::span<const Process* const> processes);

 private:
  std::string read_report();

  std::string program_;
  pid_t keeper_ = 0;
  int report_ = -1;
};

inline Finished run_process(const Command& command) { return Process(command).finish(); }

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// From now on Ctrl-C, SIGTERM and SIGHUP make a wait for a process throw Interrupted, so that
// destructors clean up. It throws once a signal, so processes can be run afterwards.
void catch_interrupts();

// Seconds on a clock that stands still while this program is suspended in a wait for a process.
double running_seconds();

}  // namespace gradus
