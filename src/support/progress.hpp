#pragma once

#include <chrono>
#include <string_view>

namespace gradus {

// News of a long job, on standard error. A terminal gets one line that is rewritten.
class ProgressLine {
 public:
  // Anything but a terminal gets nothing, or with `in_logs` a new line now and then.
  explicit ProgressLine(bool in_logs = false);

  // Asking first spares a caller the making of a text that would not be shown.
  bool is_due() const;
  void show(std::string_view text);

  // Call it before printing anything else.
  static void erase();

 private:
  bool on_terminal_, in_logs_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace gradus
