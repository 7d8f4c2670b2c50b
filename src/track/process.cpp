#include "track/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>

#include "support/error.hpp"

namespace gradus::track {
namespace {

constexpr double kPollSeconds = 0.05;
// A build tool needs a moment to end the compilers that it started.
constexpr int kPollsBeforeKill = 20;
constexpr off_t kKeptOutputBytes = off_t{1} << 30;
constexpr off_t kKeptErrorBytes = off_t{1} << 14;

volatile std::sig_atomic_t interrupt_pending = 0;

void throw_if_interrupted() {
  if (interrupt_pending == 0) return;
  interrupt_pending = 0;
  throw Interrupted();
}

// A nameless file. Unlike a pipe, it does not wake this process while the child is being timed.
class Stream {
 public:
  explicit Stream(std::string_view content = "") : file_(std::tmpfile()) {
    if (file_ == nullptr || fcntl(descriptor(), F_SETFD, FD_CLOEXEC) != 0 ||
        pwrite(descriptor(), content.data(), content.size(), 0) != std::ssize(content)) {
      fail("cannot write a temporary file: {}", std::strerror(errno));
    }
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { std::fclose(file_); }

  int descriptor() const { return fileno(file_); }

  std::string last(off_t bytes) const {
    const off_t size = lseek(descriptor(), 0, SEEK_END);
    const off_t start = std::max(off_t{0}, size - bytes);
    std::string text(size - start, '\0');
    text.resize(std::max(ssize_t{0}, pread(descriptor(), text.data(), text.size(), start)));
    return text;
  }

 private:
  std::FILE* file_;
};

std::vector<std::string> changed_environment(const std::vector<std::string>& changes) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + '=';
    std::erase_if(variables, [&](const std::string& old) { return old.starts_with(prefix); });
    if (change.starts_with(prefix)) variables.push_back(change);
  }
  return variables;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::transform(strings.begin(), strings.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

// The child leads a process group of its own, so that its children can be ended with it.
pid_t spawn(const Command& command, const Stream& input, const Stream& output,
            const Stream& errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  if (command.keep_output) {
    posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  }
  if (!command.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> words = command.words;
  std::vector<std::string> variables = changed_environment(command.environment);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.at(0).c_str(), &actions, &attributes,
                                 c_strings(words).data(), c_strings(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("cannot run {}: {}", words[0], std::strerror(error));
  return child;
}

// The child's wait status, if it ends within one poll.
std::optional<int> poll_child(pid_t child) {
  sigset_t child_ended;
  sigset_t previous;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &child_ended, &previous);
  int status = 0;
  bool ended = waitpid(child, &status, WNOHANG) != 0;
  if (!ended) {
    const timespec patience{0, static_cast<long>(kPollSeconds * 1e9)};
    sigtimedwait(&child_ended, nullptr, &patience);
    ended = waitpid(child, &status, WNOHANG) != 0;
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return ended ? std::optional(status) : std::nullopt;
}

void end_group(pid_t child) {
  kill(-child, SIGTERM);
  bool ended = false;
  for (int poll = 0; poll < kPollsBeforeKill && !ended; ++poll) {
    ended = poll_child(child).has_value();
  }
  kill(-child, SIGKILL);
  if (!ended) waitpid(child, nullptr, 0);
}

Finished wait_for(pid_t child, const std::function<bool(double)>& should_stop) {
  Finished finished;
  std::optional<int> status;
  auto before = std::chrono::steady_clock::now();
  while (!status && !finished.stopped) {
    status = poll_child(child);
    const auto now = std::chrono::steady_clock::now();
    finished.seconds +=
        std::min(std::chrono::duration<double>(now - before).count(), 4 * kPollSeconds);
    before = now;
    finished.stopped =
        !status && (interrupt_pending != 0 || (should_stop && should_stop(finished.seconds)));
  }
  if (!status) {
    end_group(child);
  } else if (WIFSIGNALED(*status)) {
    finished.signal = WTERMSIG(*status);
    kill(-child, SIGKILL);
  } else {
    finished.status = WEXITSTATUS(*status);
  }
  return finished;
}

}  // namespace

std::string Finished::ending() const {
  if (stopped) return fmt::format("was stopped after {:.0f} s", seconds);
  if (signal != 0) return fmt::format("crashed ({})", strsignal(signal));
  return fmt::format("exited with status {}", status);
}

Finished run_process(const Command& command) {
  throw_if_interrupted();
  std::signal(SIGCHLD, SIG_DFL);  // If it was inherited as ignored, exit statuses would be lost.
  const Stream input(command.input);
  const Stream output;
  const Stream errors;
  Finished finished = wait_for(spawn(command, input, output, errors), command.should_stop);
  throw_if_interrupted();
  finished.output = output.last(kKeptOutputBytes);
  finished.errors = errors.last(kKeptErrorBytes);
  return finished;
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto previous = std::signal(signal, [](int) { interrupt_pending = 1; });
    if (signal == SIGHUP && previous == SIG_IGN) std::signal(signal, SIG_IGN);  // Under nohup.
  }
}

}  // namespace gradus::track
