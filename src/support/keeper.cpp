#include "support/keeper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <format>
#include <fstream>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gradus {
namespace {

// A build tool needs a moment to remove the files that it had half written.
constexpr double kSecondsBeforeKill = 1;
constexpr std::size_t kMostOutputBytes = std::size_t{1} << 30;
constexpr std::size_t kKeptErrorBytes = std::size_t{1} << 14;

// A report is this, then standard error, then standard output.
struct ReportHead {
  Ending ending;
  int error_number = 0;  // Why the command could not be run.
  std::size_t error_bytes = 0;
};

std::vector<pid_t> own_children() {
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const auto process =
        static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    std::string line;  // "process (name) state parent ..."
    if (process == 0 || !std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) continue;
    if (std::strtol(line.c_str() + line.rfind(')') + 4, nullptr, 10) == getpid())
      children.push_back(process);
  }
  return children;
}

// Killing a child makes its own children this process's, so it goes one generation at a time.
void end_all_descendants() {
  for (bool any_killed = true; any_killed && waitpid(-1, nullptr, WNOHANG) >= 0;) {
    any_killed = false;
    for (const pid_t child : own_children()) {
      if (kill(child, SIGKILL) != 0) continue;
      waitpid(child, nullptr, 0);
      any_killed = true;
    }
  }
}

// Libraries are mapped below the room for the stack, which is never less than 128 MiB.
void fix_addresses(unsigned library_shift) {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = (rlim_t{128} << 20) + rlim_t{library_shift} * sysconf(_SC_PAGESIZE);
  if (setrlimit(RLIMIT_STACK, &stack) == 0) personality(ADDR_NO_RANDOMIZE);
}

// One of the command's output streams.
struct Capture {
  Capture() {
    if (pipe2(ends.data(), O_CLOEXEC) == 0) fcntl(ends[0], F_SETFL, O_NONBLOCK);
  }

  // False if nothing was waiting.
  bool read_some() {
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(ends[0], buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), count);
    return count > 0;
  }

  void keep_last(std::size_t bytes) { text.erase(0, text.size() - std::min(text.size(), bytes)); }

  std::array<int, 2> ends{-1, -1};
  std::string text;
};

class Keeper {
 public:
  Keeper(const Command& command, const sigset_t& signals)
      : command_(command), signals_(signalfd(-1, &signals, SFD_CLOEXEC)) {}

  void run(int report) {
    head_.error_number = spawn();
    if (head_.error_number == 0) watch();
    end_all_descendants();
    output_.read_some();  // One read empties a pipe.
    errors_.read_some();
    errors_.keep_last(kKeptErrorBytes);
    head_.error_bytes = errors_.text.size();
    write_all(report, {reinterpret_cast<const char*>(&head_), sizeof head_});
    write_all(report, errors_.text);
    write_all(report, output_.text);
  }

 private:
  // The child inherits these. Returns an error number.
  int enter_surroundings() const {
    for (const std::string& change : command_.environment) {
      putenv(const_cast<char*>(change.c_str()));  // Without "=", this unsets the variable.
    }
    if (command_.library_shift) fix_addresses(*command_.library_shift);
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (const int core : command_.cores) CPU_SET(core, &cores);
    if (!command_.cores.empty() && sched_setaffinity(0, sizeof cores, &cores) != 0) return errno;
    return command_.directory.empty() || chdir(command_.directory.c_str()) == 0 ? 0 : errno;
  }

  int spawn() {
    if (const int error = enter_surroundings()) return error;
    const int input = memfd_create("input", MFD_CLOEXEC);
    if (!write_all(input, command_.input) || lseek(input, 0, SEEK_SET) != 0) return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.ends[1], STDERR_FILENO);
    if (command_.keep_output) {
      posix_spawn_file_actions_adddup2(&actions, output_.ends[1], STDOUT_FILENO);
    } else {
      posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    std::vector<std::string> words = command_.words;
    start_ = running_seconds();
    return posix_spawnp(&child_, words[0].c_str(), &actions, &attributes, c_strings(words).data(),
                        environ);
  }

  void watch() {
    double deadline = command_.timeout;
    for (int signal = SIGTERM; !collect_child();) {
      const double left = deadline - (running_seconds() - start_);
      const bool told_to_stop = wait_for_events(std::clamp(left, 0.0, 60.0));
      if (left > 0 && !told_to_stop) continue;
      head_.ending.timed_out = true;
      kill(-child_, signal);
      kill(child_, std::exchange(signal, SIGKILL));  // It may have left its group.
      deadline = running_seconds() - start_ + kSecondsBeforeKill;
    }
  }

  // True if the command must stop.
  bool wait_for_events(double seconds) {
    std::array<pollfd, 3> sources{
        {{signals_, POLLIN, 0}, {output_.ends[0], POLLIN, 0}, {errors_.ends[0], POLLIN, 0}}};
    poll(sources.data(), sources.size(), static_cast<int>(seconds * 1000) + 1);
    if (sources[1].revents != 0) output_.read_some();
    if (sources[2].revents != 0 && errors_.read_some()) errors_.keep_last(kKeptErrorBytes);
    if (output_.text.size() > kMostOutputBytes) {
      output_.text.clear();
      head_.error_number = EFBIG;
      return true;
    }
    signalfd_siginfo signal{};
    return sources[0].revents != 0 && read(signals_, &signal, sizeof signal) > 0 &&
           signal.ssi_signo == SIGTERM;
  }

  // Leaves the child a zombie, whose scheduler statistics can still be read.
  bool collect_child() {
    siginfo_t end{};
    rusage counts{};
    syscall(SYS_waitid, P_PID, child_, &end, WEXITED | WNOHANG | WNOWAIT, &counts);
    if (end.si_pid == 0) return false;
    Ending& ending = head_.ending;
    ending.seconds = running_seconds() - start_;
    (end.si_code == CLD_EXITED ? ending.status : ending.signal) = end.si_status;

    const auto seconds = [](timeval time) {
      return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    };
    const double cpu = seconds(counts.ru_utime) + seconds(counts.ru_stime);
    double running_ns = 0;
    double queued_ns = 0;
    std::ifstream(std::format("/proc/{}/schedstat", child_)) >> running_ns >> queued_ns;
    ending.usage = {.cpu = cpu,
                    .main_cpu = running_ns > 0 ? running_ns / 1e9 : std::min(cpu, ending.seconds),
                    .main_queued = queued_ns / 1e9,
                    .sleeps = counts.ru_nvcsw,
                    .peak_memory = static_cast<std::size_t>(counts.ru_maxrss) << 10};
    return true;
  }

  const Command& command_;
  int signals_;
  Capture output_;
  Capture errors_;
  pid_t child_ = 0;
  double start_ = 0;
  ReportHead head_;
};

}  // namespace

pid_t fork_keeper(const Command& command, int report) {
  std::signal(SIGCHLD, SIG_DFL);  // If it was inherited as ignored, exit statuses would be lost.
  sigset_t signals;
  sigset_t previous;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, &previous);
  const pid_t parent = getpid();
  if (const pid_t keeper = fork(); keeper != 0) {
    sigprocmask(SIG_SETMASK, &previous, nullptr);
    return keeper;
  }
  // With a group and a name of its own, it is spared by signals that are meant for its parent.
  setpgid(0, 0);
  prctl(PR_SET_NAME, "keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  try {
    if (getppid() == parent) Keeper(command, signals).run(report);
  } catch (const std::exception&) {
    _exit(1);  // The parent's stack must not unwind here.
  }
  _exit(0);
}

Finished unpack_report(const std::string& report, const std::string& program) {
  ReportHead head;
  if (report.size() < sizeof head) fail("lost track of {}: its parent process was killed", program);
  std::memcpy(&head, report.data(), sizeof head);
  if (head.error_number == EFBIG) fail("{} prints more than 1 GiB", program);
  if (head.error_number != 0) fail("cannot run {}: {}", program, std::strerror(head.error_number));
  return {head.ending, report.substr(sizeof head + head.error_bytes),
          report.substr(sizeof head, head.error_bytes)};
}

}  // namespace gradus
