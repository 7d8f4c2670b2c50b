#include "support/progress.hpp"

#include <unistd.h>

#include <utility>

#include "support/display.hpp"
#include "support/output.hpp"

namespace gradus {
namespace {

bool line_is_drawn = false;

}  // namespace

ProgressLine::ProgressLine(bool in_logs)
    : on_terminal_(isatty(STDERR_FILENO) != 0), in_logs_(in_logs) {}

bool ProgressLine::is_due() const {
  return (on_terminal_ || in_logs_) && std::chrono::steady_clock::now() >= next_;
}

void ProgressLine::show(std::string_view text) {
  constexpr std::size_t kWidth = 79;  // A line that wraps cannot be erased.
  if (!is_due()) return;
  next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(on_terminal_ ? 100 : 5000);
  erase();
  print_to(stderr, "{:.{}}{}", printable(text), kWidth, on_terminal_ ? "" : "\n");
  line_is_drawn = on_terminal_;
}

void ProgressLine::erase() {
  if (std::exchange(line_is_drawn, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace gradus
