#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace gradus {

// Gives up on the job. The tools print the message and exit with status 2.
template <class... Arguments>
[[noreturn]] void fail(std::format_string<Arguments...> message, Arguments&&... arguments) {
  throw std::runtime_error(std::format(message, std::forward<Arguments>(arguments)...));
}

enum ExitStatus : int { kFine = 0, kFinding = 1, kCouldNotRun = 2 };

}  // namespace gradus
