// Limited-memory BFGS: how the gradient changed over the last steps tells how the loss curves, and
// so which way its minimum lies. Correlated columns would take plain descent millions of epochs.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gradus::fitting {

double inner_product(std::span<const double> left, std::span<const double> right);

class Lbfgs {
 public:
  // `first_rate` scales the gradient until a step has been seen.
  explicit Lbfgs(double first_rate) : first_rate_(first_rate), rate_(first_rate) {}

  void learn(std::span<const double> from, std::span<const double> to,
             std::span<const double> gradient_from, std::span<const double> gradient_to);
  void forget();

  // The step that would reach the minimum if the loss were quadratic.
  void step_for(std::span<const double> gradient, std::span<double> step);

 private:
  struct Pair {
    std::vector<double> move, change;  // Of the weights and of the gradient.
    double inverse_product = 0;
    double share = 0;  // Scratch for step_for().
  };

  std::vector<Pair> pairs_;  // The oldest first.
  Pair spare_;
  std::size_t steps_seen_ = 0;
  double first_rate_, rate_;
};

}  // namespace gradus::fitting
