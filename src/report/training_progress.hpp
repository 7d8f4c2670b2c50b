#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <vector>

namespace gradus::report {

// Follows a fit: keeps its loss curve, and draws a bar if standard error is a terminal.
class TrainingProgress {
 public:
  explicit TrainingProgress(std::optional<std::size_t> epochs);
  TrainingProgress(const TrainingProgress&) = delete;
  TrainingProgress& operator=(const TrainingProgress&) = delete;
  ~TrainingProgress() { erase(); }

  void note(std::size_t epoch, double loss);
  void erase();

  // At evenly spaced epochs from the first on; few, however long the fit.
  const std::vector<double>& losses() const { return losses_; }

 private:
  void draw(std::size_t epoch, double loss);

  std::optional<std::size_t> epochs_;
  bool on_terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_drawing_;
  std::vector<double> losses_;
  std::size_t epochs_per_loss_ = 1;
};

}  // namespace gradus::report
