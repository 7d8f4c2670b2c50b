#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <format>
#include <utility>

#include "support/error.hpp"
#include "support/keeper.hpp"

namespace gradus {
namespace {

constexpr int kPollMilliseconds = 100;
constexpr double kLongestPollSeconds = 1;  // A poll that takes longer was suspended.

volatile std::sig_atomic_t interrupt_pending = 0;
double suspended_seconds = 0;

void throw_if_interrupted() {
  if (interrupt_pending == 0) return;
  interrupt_pending = 0;
  throw Interrupted();
}

}  // namespace

std::string Ending::ending() const {
  if (timed_out) return std::format("was stopped after {:.0f} s", seconds);
  if (signal != 0) return std::format("crashed ({})", strsignal(signal));
  return std::format("exited with status {}", status);
}

Process::Process(const Command& command) : program_(command.words.at(0)) {
  throw_if_interrupted();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe: {}", std::strerror(errno));
  keeper_ = fork_keeper(command, ends[1]);
  const int cause = errno;
  close(ends[1]);
  report_ = ends[0];
  if (keeper_ < 0) {
    close(report_);
    fail("cannot run {}: {}", program_, std::strerror(cause));
  }
}

Process::~Process() {
  if (keeper_ != 0) {
    kill(keeper_, SIGTERM);
    read_report();
  }
  close(report_);
}

std::string Process::read_report() {
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  while (const ssize_t count = read(report_, buffer.data(), buffer.size())) {
    if (count > 0) bytes.append(buffer.data(), count);
    if (count < 0 && errno != EINTR) break;
  }
  waitpid(std::exchange(keeper_, 0), nullptr, 0);
  return bytes;
}

Finished Process::finish() {
  wait_for_any(std::array<const Process*, 1>{this});
  return unpack_report(read_report(), program_);
}

std::size_t Process::wait_for_any(std::span<const Process* const> processes) {
  std::vector<pollfd> reports;
  for (const Process* process : processes) reports.push_back({process->report_, POLLIN, 0});
  while (true) {
    const double before = running_seconds();
    poll(reports.data(), reports.size(), kPollMilliseconds);
    if (const double took = running_seconds() - before; took > kLongestPollSeconds) {
      suspended_seconds += took;
    }
    throw_if_interrupted();
    for (std::size_t i = 0; i < reports.size(); ++i) {
      if (reports[i].revents != 0) return i;
    }
  }
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto previous = std::signal(signal, [](int) { interrupt_pending = 1; });
    if (signal == SIGHUP && previous == SIG_IGN) std::signal(signal, SIG_IGN);  // Under nohup.
  }
}

double running_seconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double>(now).count() - suspended_seconds;
}

}  // namespace gradus
