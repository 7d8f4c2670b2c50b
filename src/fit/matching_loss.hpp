// The loss whose gradient is the mean of (output - target) * x, without the factor f'(z); for logit
// it is the cross-entropy. It is convex, and a row that is far on its wrong side still pulls.
// No kernel computes it, so it takes two passes over the data.
#pragma once

#include <span>
#include <vector>

#include <gradus/gradient.hpp>

namespace gradus::fitting {

template <class T>
class MatchingLoss {
 public:
  // For relu, or for logit and tanh with targets at their two ends.
  MatchingLoss(const Samples<T>& samples, Activation activation, int threads);

  double operator()(std::span<const T> weights, std::span<T> gradient);
  // The usual loss, at the weights of the last call.
  double squared_loss() const { return squared_loss_; }

 private:
  const Samples<T>& samples_;
  Activation activation_;
  int threads_;

  std::vector<T> by_row_;
  double squared_loss_ = 0;
};

}  // namespace gradus::fitting
