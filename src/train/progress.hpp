#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "support/progress.hpp"

namespace gradus::train {

// Follows a fit: keeps its loss curve, and draws a bar if standard error is a terminal.
class TrainingProgress {
 public:
  explicit TrainingProgress(std::optional<std::size_t> epochs) : epochs_(epochs) {}

  void note(std::size_t epoch, double loss);

  // At evenly spaced epochs from the first on; few, however long the fit.
  const std::vector<double>& losses() const { return losses_; }

 private:
  std::optional<std::size_t> epochs_;
  ProgressLine line_;
  std::vector<double> losses_;
  std::size_t epochs_per_loss_ = 1;
};

}  // namespace gradus::train
