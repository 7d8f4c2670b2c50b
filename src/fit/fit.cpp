#include <gradus/fit.hpp>

#include <algorithm>
#include <cmath>

#include <gradus/standardiser.hpp>

#include "core/arguments.hpp"
#include "fit/descent.hpp"
#include "platform/float_mode.hpp"
#include "platform/memory.hpp"

namespace gradus {
namespace {

template <class T>
FitResult descend_on_a_standardised_copy(const Samples<T>& samples, Standardiser& standardiser,
                                         Activation activation, const FitOptions<T>& options,
                                         std::vector<T>& weights) {
  const platform::Buffer<T> features(samples.rows() * samples.columns());
  const Samples<T> copy = standardiser.prepare(samples, features.data(), samples.columns());
  const fitting::Scales scales{standardiser.means(), standardiser.factors()};
  const std::vector<double> start = scales.weights_to_standard<T>(weights);
  std::vector<T> standard(start.begin(), start.end());

  // The caller's weights follow each epoch, so that they are right however the fit ends.
  FitOptions<T> following = options;
  std::vector<T> next = weights;
  following.on_epoch = [&](std::size_t epoch, double loss, std::span<const T> latest) {
    standardiser.to_own_units<T, T>(latest, next);
    if (!std::ranges::all_of(next, [](T weight) { return std::isfinite(weight); })) {
      throw Divergence(epoch, "a weight overflows, because its column's values are so small");
    }
    std::ranges::copy(next, weights.begin());
    return !options.on_epoch || options.on_epoch(epoch, loss, weights);
  };
  const std::vector<double> zeros(samples.columns());
  std::vector<double> ones = standardiser.factors();
  std::ranges::replace_if(ones, [](double factor) { return factor != 0; }, 1);
  return fitting::descend(copy, {zeros, ones}, activation, following, standard);
}

template <class T>
FitResult fit_in_default_mode(const Samples<T>& samples, Activation activation,
                              const FitOptions<T>& options, std::vector<T>& weights) {
  if (options.learning_rate && !options.standardise) {
    return fitting::descend(samples, {}, activation, options, weights);
  }
  Standardiser standardiser(samples, options.threads);
  if (standardiser.must_rewrite()) {
    return descend_on_a_standardised_copy(samples, standardiser, activation, options, weights);
  }
  return fitting::descend(samples, {standardiser.means(), standardiser.factors()}, activation,
                          options, weights);
}

}  // namespace

template <class T>
FitResult fit_weights(const Samples<T>& samples, Activation activation,
                      const FitOptions<T>& options, std::vector<T>& weights) {
  core::require_size("weights (one for each column, and the bias)", weights.size(),
                     samples.columns() + 1);
  std::optional<platform::DefaultFloatMode> mode(std::in_place);
  FitOptions<T> own = options;
  if (options.on_epoch) {
    // The callback is the caller's code, and runs in the caller's mode.
    own.on_epoch = [&](std::size_t epoch, double loss, std::span<const T> latest) {
      mode.reset();
      const bool goes_on = options.on_epoch(epoch, loss, latest);
      mode.emplace();
      return goes_on;
    };
  }
  return fit_in_default_mode(samples, activation, own, weights);
}

template FitResult fit_weights(const Samples<float>&, Activation, const FitOptions<float>&,
                               std::vector<float>&);
template FitResult fit_weights(const Samples<double>&, Activation, const FitOptions<double>&,
                               std::vector<double>&);

}  // namespace gradus
