// Plain gradient descent: weights -= rate * gradient.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>
#include <vector>

#include <gradus/gradient.hpp>

#include "fit/folding.hpp"

namespace gradus::fitting {

// Returns whether all of `next` is finite.
template <class T>
bool take_step(std::span<const T> weights, T rate, std::span<const T> gradient, std::span<T> next) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  Bits any = 0;
#pragma omp simd reduction(| : any)
  for (std::size_t index = 0; index < next.size(); ++index) {
    const T value = weights[index] - rate * gradient[index];
    next[index] = value;
    any |= std::bit_cast<Bits>(value * 0);  // A signed zero, unless the value is not finite.
  }
  return any << 1 == 0;
}

// If kStandardised, the steps are taken on the weights of standardised columns.
template <class T, bool kStandardised>
class FixedSteps {
 public:
  // No row's output is further than halfway from its end.
  static constexpr double kSquaredErrorOnceSeparated = 0.25;

  FixedSteps(Gradient<T>& kernel, Scales scales, const std::vector<T>& start, double rate)
      : kernel_(kernel), folding_(scales), rate_(static_cast<Weight>(rate)) {
    if constexpr (kStandardised) {
      next_ = scales.weights_to_standard<T>(start);
    } else {
      next_ = start;
    }
    weights_ = gradient_ = next_;
    marked_loss_ = evaluate_next();
    move_to_next(marked_loss_);
    first_gradient_ = gradient_size();
  }

  // False, and no step, if anything would be infinite or NaN.
  bool step(std::size_t epoch) {
    constexpr std::size_t kEpochsBetweenChecks = 32;
    if (!take_step<Weight>(weights_, rate_, gradient_, next_)) return false;
    const double loss = evaluate_next();
    if (!std::isfinite(loss)) return false;
    move_to_next(loss);
    if (epoch % kEpochsBetweenChecks == 0) check_progress();
    return true;
  }

  double loss() const { return loss_; }
  bool has_converged() const { return converged_; }
  std::span<const T> weights() const {
    if constexpr (kStandardised) {
      return own_weights_;
    } else {
      return weights_;
    }
  }

 private:
  using Weight = std::conditional_t<kStandardised, double, T>;

  double evaluate_next() {
    if constexpr (kStandardised) {
      return folding_.call(kernel_, next_, gradient_);
    } else {
      return kernel_(next_, gradient_);
    }
  }

  void move_to_next(double loss) {
    loss_ = loss;
    weights_.swap(next_);
    if (kStandardised) own_weights_ = folding_.own_weights();
  }

  double gradient_size() const {
    Weight size = 0;
#pragma omp simd reduction(+ : size)
    for (std::size_t at = 0; at < gradient_.size(); ++at) size += std::abs(gradient_[at]);
    return size;
  }

  // A tiny rate, or one that bounces to and fro, also leaves the loss level; but not the gradient.
  void check_progress() {
    constexpr double kEpsilon = std::numeric_limits<T>::epsilon();
    const bool level = std::abs(marked_loss_ - loss_) <= std::max(1e-12, kEpsilon) * loss_;
    marked_loss_ = loss_;
    converged_ = gradient_size() <= (level ? 1e-3 : 4 * kEpsilon) * first_gradient_;
  }

  Gradient<T>& kernel_;
  Folding<T> folding_;
  Weight rate_;
  std::vector<Weight> weights_, next_, gradient_;
  std::vector<T> own_weights_;
  double loss_ = 0, marked_loss_ = 0, first_gradient_ = 0;
  bool converged_ = false;
};

}  // namespace gradus::fitting
