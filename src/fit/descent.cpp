// The loop over epochs, and when it ends.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>

#include "fit/descent.hpp"
#include "fit/fixed_steps.hpp"
#include "fit/lbfgs_steps.hpp"

namespace gradus::fitting {
namespace {

template <class T, class Steps>
FitResult run_epochs(Steps steps, const Samples<T>& samples, Activation activation,
                     const FitOptions<T>& options, std::vector<T>& weights) {
  if (!std::isfinite(steps.loss())) {
    throw Divergence(1,
                     "the loss is not finite from the start; look for NaN, infinite or huge "
                     "values in the data and the weights");
  }
  const double separating_loss = Steps::kSquaredErrorOnceSeparated / 2 / samples.rows();
  std::optional<bool> two_classes;  // Looked up only when it matters.
  const auto is_separated = [&] {
    if (steps.loss() >= separating_loss) return false;
    if (!two_classes) two_classes = targets_are_two_ends(samples, activation);
    return *two_classes;
  };

  const auto started = std::chrono::steady_clock::now();
  FitResult result{.end = options.epochs ? FitEnd::epochs_done : FitEnd::epoch_cap,
                   .first_loss = steps.loss()};
  const std::size_t last_epoch = options.epochs.value_or(kEpochCap);
  try {
    while (result.epochs < last_epoch && result.end != FitEnd::stopped) {
      if (!options.epochs && (steps.has_converged() || is_separated())) break;
      if (!steps.step(++result.epochs)) {
        throw Divergence(result.epochs,
                         "the loss or a weight is no longer finite, because the "
                         "learning rate is too large for this data");
      }
      if (options.on_epoch && !options.on_epoch(result.epochs, steps.loss(), steps.weights())) {
        result.end = FitEnd::stopped;
      }
    }
  } catch (...) {
    std::ranges::copy(steps.weights(), weights.begin());
    throw;
  }
  std::ranges::copy(steps.weights(), weights.begin());
  result.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  result.loss = steps.loss();
  if (result.end != FitEnd::stopped && steps.has_converged()) result.end = FitEnd::converged;
  if (result.end != FitEnd::stopped && is_separated()) result.end = FitEnd::separated;
  return result;
}

template <class T>
FitResult descend_with(Gradient<T>& kernel, const Samples<T>& samples, Scales scales,
                       Activation activation, const FitOptions<T>& options,
                       std::vector<T>& weights) {
  const auto run = [&](auto steps) {
    return run_epochs(std::move(steps), samples, activation, options, weights);
  };
  const std::optional<double> rate = options.learning_rate;
  if (!rate) return run(LbfgsSteps<T>(kernel, samples, scales, activation, weights, options));
  if (options.standardise) return run(FixedSteps<T, true>(kernel, scales, weights, *rate));
  return run(FixedSteps<T, false>(kernel, scales, weights, *rate));
}

}  // namespace

template <class T>
FitResult descend(const Samples<T>& samples, Scales scales, Activation activation,
                  const FitOptions<T>& options, std::vector<T>& weights) {
  if (const auto rate = options.learning_rate; rate && !(*rate > 0 && std::isfinite(*rate))) {
    throw std::invalid_argument("the learning rate must be a finite number above 0");
  }
  constexpr std::size_t kUsualEpochs = 100;  // Until convergence.
  const GradientOptions kernel_options{
      .kernel = options.kernel,
      .threads = options.threads,
      .calls = std::min(options.epochs.value_or(kUsualEpochs), SIZE_MAX - 1) + 1};
  // The loss of `step` is flat between its jumps, and so shows a search no way down.
  const bool smoothed = activation == Activation::step && !options.learning_rate;
  const Activation descended = smoothed ? Activation::logit : activation;
  const std::vector<T> start = smoothed ? weights : std::vector<T>();

  Gradient<T> kernel(samples, descended, kernel_options);
  FitResult result = descend_with(kernel, samples, scales, descended, options, weights);
  result.plan = kernel.plan();
  if (smoothed) {
    Gradient<T> sharp(samples, activation, {.threads = options.threads});
    std::vector<T> unused(weights.size());
    result.first_loss = sharp(start, unused);
    result.loss = sharp(weights, unused);
  }
  return result;
}

template FitResult descend(const Samples<float>&, Scales, Activation, const FitOptions<float>&,
                           std::vector<float>&);
template FitResult descend(const Samples<double>&, Scales, Activation, const FitOptions<double>&,
                           std::vector<double>&);

}  // namespace gradus::fitting
