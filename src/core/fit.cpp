#include "core/fit.hpp"

#include <algorithm>

#include <gradus/perceptron.hpp>

#include "core/arguments.hpp"
#include "core/buffer.hpp"

namespace gradus {
namespace {

template <class T>
FitResult descend_on_a_standardised_copy(const Samples<T>& samples, const core::Scales& scales,
                                         Activation activation, const FitOptions<T>& options,
                                         std::vector<T>& weights) {
  const core::Buffer<T> features(samples.rows() * samples.columns());
  scales.standardise(samples, features.data(), samples.columns());
  const Samples<T> copy(features.data(), &samples.target(0), samples.rows(), samples.columns(),
                        samples.columns(), samples.target_stride());
  const std::vector<double> start = scales.weights_to_standard<T>(weights);
  std::vector<T> standard(start.begin(), start.end());

  // The caller's weights follow each epoch, so that they are right however the fit ends.
  FitOptions<T> following = options;
  following.on_epoch = [&](std::size_t epoch, double loss, std::span<const T> latest) {
    scales.weights_to_own_units<T, T>(latest, weights);
    return !options.on_epoch || options.on_epoch(epoch, loss, weights);
  };
  return core::descend(copy, scales.standardised(), activation, following, standard);
}

}  // namespace

template <class T>
FitResult Perceptron<T>::fit(const Samples<T>& samples, const FitOptions<T>& options) {
  core::require_size("columns", samples.columns(), columns());
  const core::Scales scales =
      core::needs_scales(options) ? core::Scales::of(samples) : core::Scales();
  return scales.can_fold()
             ? core::descend(samples, scales, activation_, options, weights_)
             : descend_on_a_standardised_copy(samples, scales, activation_, options, weights_);
}

template FitResult Perceptron<float>::fit(const Samples<float>&, const FitOptions<float>&);
template FitResult Perceptron<double>::fit(const Samples<double>&, const FitOptions<double>&);

}  // namespace gradus
