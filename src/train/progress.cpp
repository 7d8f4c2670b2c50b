#include "train/progress.hpp"

#include <format>

#include <gradus/fit.hpp>

namespace gradus::train {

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
  if (!line_.is_due()) return;
  constexpr std::size_t kBarWidth = 24;
  const std::size_t last = epochs_.value_or(kEpochCap);
  line_.show(std::format("[{:{}}] epoch {} of {}{}, loss {:.6g}",
                         std::string(kBarWidth * epoch / last, '#'), kBarWidth, epoch,
                         epochs_ ? "" : "at most ", last, loss));
}

}  // namespace gradus::train
