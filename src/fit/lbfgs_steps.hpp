// The steps of a fit that has no learning rate.
//
// Except for `linear`, the squared error is not convex. A search can end with a few rows where
// f'(z) is zero and the output is wrong, although other weights fit them all. It then starts again
// on the matching loss, which has no such traps, and goes on from there on the squared error.
// The best weights seen are kept throughout.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <gradus/fit.hpp>

#include "fit/folding.hpp"
#include "fit/line_search.hpp"
#include "fit/matching_loss.hpp"

namespace gradus::fitting {

template <class T>
bool targets_are_two_ends(const Samples<T>& samples, Activation activation) {
  if (activation == Activation::linear || activation == Activation::relu) return false;
  const T low = activation == Activation::tanh ? -1 : 0;
  bool all = true;
  for (std::size_t row = 0; row < samples.rows() && all; ++row) {
    all = (samples.target(row) - low) * (samples.target(row) - 1) == 0;
  }
  return all;
}

template <class T>
class LbfgsSteps {
 public:
  // Every output is within 0.01 of its end. These steps get there in a few more epochs.
  static constexpr double kSquaredErrorOnceSeparated = 1e-4;

  LbfgsSteps(Gradient<T>& kernel, const Samples<T>& samples, Scales scales, Activation activation,
             const std::vector<T>& start, const FitOptions<T>& options)
      : kernel_(kernel),
        samples_(samples),
        activation_(activation),
        threads_(options.threads),
        may_restart_(!options.epochs),
        folding_(scales),
        search_(scales.weights_to_standard<T>(start), activation, kEpsilon) {
    first_loss_ = loss_ = folding_.call(kernel_, search_.trial(), search_.trial_gradient());
    weights_ = folding_.own_weights();
    search_.take_trial(loss_);
  }

  // A trial that is no better leaves the weights where they were.
  bool step(std::size_t epoch) {
    if (convex_) {
      search_.take_trial(folding_.call(*convex_, search_.trial(), search_.trial_gradient()));
      if (convex_->squared_loss() < loss_) keep(convex_->squared_loss());
      if (search_.has_converged() || epoch == restarted_at_ + kMostConvexEpochs) {
        convex_.reset();
        search_ = LineSearch(search_.position(), activation_, kEpsilon);
      }
      return true;
    }
    const double loss = folding_.call(kernel_, search_.trial(), search_.trial_gradient());
    if (search_.take_trial(loss) && (restarted_at_ == 0 || loss < loss_)) keep(loss);
    if (search_.has_converged() && std::exchange(may_restart_, false) && may_be_stuck()) {
      restarted_at_ = epoch;
      convex_.emplace(samples_, activation_, threads_);
      search_ = LineSearch(std::vector<double>(weights_.size()), Activation::linear, kEpsilon);
    }
    return true;
  }

  double loss() const { return loss_; }
  bool has_converged() const { return search_.has_converged() && !may_restart_; }
  std::span<const T> weights() const { return weights_; }

 private:
  static constexpr double kEpsilon = std::numeric_limits<T>::epsilon();
  static constexpr std::size_t kMostConvexEpochs = 1000;

  void keep(double loss) {
    loss_ = loss;
    weights_ = folding_.own_weights();
  }

  bool may_be_stuck() const {
    if (activation_ == Activation::relu) return loss_ > kEpsilon * first_loss_;
    constexpr double kSaturatingWeights = 20;  // A typical row is then within 1e-8 of an end.
    const std::vector<double>& weights = search_.position();
    return 2 * loss_ * static_cast<double>(samples_.rows()) > kSquaredErrorOnceSeparated &&
           inner_product(weights, weights) > kSaturatingWeights * kSaturatingWeights &&
           targets_are_two_ends(samples_, activation_);
  }

  Gradient<T>& kernel_;
  const Samples<T>& samples_;
  Activation activation_;
  int threads_;
  bool may_restart_;  // Not where epochs are counted out, as each should then cost one call.
  Folding<T> folding_;
  LineSearch search_;
  std::optional<MatchingLoss<T>> convex_;  // While the search is on it.
  std::size_t restarted_at_ = 0;
  std::vector<T> weights_;
  double loss_ = 0, first_loss_ = 0;
};

}  // namespace gradus::fitting
