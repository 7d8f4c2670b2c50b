#pragma once

#include <span>
#include <vector>

#include "core/fit_scales.hpp"

namespace gradus::core {

// Gets the gradient by the weights of standardised columns from a kernel that sees the columns as
// they are.
template <class T>
class Folding {
 public:
  explicit Folding(const Scales& scales)
      : scales_(scales), weights_(scales.means.size() + 1), gradient_(weights_) {}

  // Returns the loss.
  template <class Kernel>
  double call(Kernel& kernel, std::span<const double> weights, std::span<double> gradient) {
    scales_.weights_to_own_units<double, T>(weights, weights_);
    const double loss = kernel(weights_, gradient_);
    scales_.gradient_to_standard<T>(gradient_, gradient);
    return loss;
  }

  // What the kernel was given last.
  const std::vector<T>& own_weights() const { return weights_; }

 private:
  const Scales& scales_;
  std::vector<T> weights_, gradient_;
};

}  // namespace gradus::core
