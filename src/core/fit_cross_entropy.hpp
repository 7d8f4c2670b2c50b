// The loss of logistic regression. Unlike the squared error it is convex, and a row that is far on
// its wrong side still pulls. No kernel computes it, so it takes two passes: it is for emergencies.
#pragma once

#include <span>
#include <vector>

#include <gradus/perceptron.hpp>

namespace gradus::core {

template <class T>
class CrossEntropy {
 public:
  // The targets are the two ends of `activation`, which is logit or tanh.
  CrossEntropy(const Samples<T>& samples, Activation activation, int threads);

  double operator()(std::span<const T> weights, std::span<T> gradient);
  // The usual loss, at the weights of the last call.
  double squared_loss() const { return squared_loss_; }

 private:
  const Samples<T>& samples_;
  double span_;  // Between the ends. tanh is logit, stretched by 2 in both directions.
  int threads_;
  Perceptron<T> sums_;
  std::vector<T> by_row_;
  double squared_loss_ = 0;
};

}  // namespace gradus::core
