#include "report/training_progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include <gradus/fit.hpp>

namespace gradus::report {

TrainingProgress::TrainingProgress(std::optional<std::size_t> epochs)
    : epochs_(epochs), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void TrainingProgress::note(std::size_t epoch, double loss) {
  constexpr std::size_t kMostLosses = 40;
  if (epoch - 1 == losses_.size() * epochs_per_loss_) {
    if (losses_.size() == kMostLosses) {
      for (std::size_t at = 0; at < kMostLosses / 2; ++at) losses_[at] = losses_[2 * at];
      losses_.resize(kMostLosses / 2);
      epochs_per_loss_ *= 2;
    }
    losses_.push_back(loss);
  }
  if (on_terminal_ && std::chrono::steady_clock::now() >= next_drawing_) draw(epoch, loss);
}

void TrainingProgress::draw(std::size_t epoch, double loss) {
  constexpr std::size_t kBarWidth = 24;
  next_drawing_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  const std::size_t last = epochs_.value_or(kEpochCap);
  fmt::print(stderr, "\r[{:{}}] epoch {} of {}{}, loss {:.6g}\x1b[K",
             std::string(kBarWidth * epoch / last, '#'), kBarWidth, epoch,
             epochs_ ? "" : "at most ", last, loss);
  drawn_ = true;
}

void TrainingProgress::erase() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace gradus::report
