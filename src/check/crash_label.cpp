#include "check/crash_label.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

namespace gradus::check {
namespace {

std::atomic<const std::string*> current_label{nullptr};
std::array<struct sigaction, NSIG> former_actions{};

void report_crash(int signal) {
  const std::string* label = current_label;
  if (label != nullptr) {
    for (const char* part : {label->c_str(), sigdescr_np(signal), "\n"}) {
      if (write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
    }
    if (former_actions[signal].sa_handler == SIG_DFL) _exit(1);
  }
  sigaction(signal, &former_actions[signal], nullptr);
  if (signal == SIGABRT) std::raise(signal);  // The others come again by themselves.
}

bool install_handlers() {
  static std::array<char, 64 << 10> spare_stack;  // The crash may be an overflow of the usual one.
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  stack_t present{};
  sigaltstack(nullptr, &present);
  if ((present.ss_flags & SS_DISABLE) != 0) sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = report_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    sigaction(signal, &action, &former_actions[signal]);
  }
  return true;
}

}  // namespace

CrashLabel::CrashLabel(const std::string& kernel, const std::string& input)
    : message_('\n' + kernel + " crashed on " + input + ": "),
      outer_(current_label.exchange(&message_)) {
  [[maybe_unused]] static const bool installed = install_handlers();
}

CrashLabel::~CrashLabel() { current_label = outer_; }

}  // namespace gradus::check
