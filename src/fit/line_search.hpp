// A line search along the directions of L-BFGS. It proposes weights, and is told the loss and the
// gradient there. Weights are those of standardised columns.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <gradus/activation.hpp>

#include "fit/lbfgs.hpp"

namespace gradus::fitting {

class LineSearch {
 public:
  // `epsilon` is that of the type in which the loss and gradient are computed.
  LineSearch(std::vector<double> start, Activation activation, double epsilon);

  const std::vector<double>& position() const { return position_.weights; }
  std::span<const double> trial() const { return trial_.weights; }
  std::span<double> trial_gradient() { return trial_.gradient; }

  // Call it once trial_gradient() is filled in. Returns whether the trial is the new position.
  bool take_trial(double trial_loss);

  // More steps would change nothing but rounding.
  bool has_converged() const { return converged_; }

 private:
  struct Point {
    std::vector<double> weights, gradient;
    double loss = 0;
  };
  // A point on the line from the position along `direction_`.
  struct Probe {
    double length, loss, slope;
  };

  bool gains(const Probe& probe) const;
  void move_to_trial();
  void start_line();
  void narrow_line(const Probe& probe, bool too_far);
  void propose(double length);
  void watch_progress(bool moved);
  double loss_noise() const;

  bool saturates_;
  double epsilon_;
  Lbfgs lbfgs_;
  Point position_, trial_;
  double weights_size_ = 0;
  bool started_ = false;

  std::vector<double> direction_;
  double slope_ = 0, length_ = 0, longest_ = 0;
  Probe near_{}, far_{};  // A good step lies between them. far_.length is 0 until one is found.
  std::size_t probes_ = 0;

  double marked_loss_, marked_gradient_;  // When there last was progress.
  std::size_t idle_epochs_ = 0;
  bool converged_ = false;
};

}  // namespace gradus::fitting
