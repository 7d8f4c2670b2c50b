#include "core/fit.hpp"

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
FitResult fit_weights(const Samples<T>& samples, Activation activation,
                      const FitOptions<T>& options, std::vector<T>& weights) {
  core::require_size("weights (one for each column, and the bias)", weights.size(),
                     samples.columns() + 1);
  const core::Scales scales =
      core::needs_scales(options) ? core::Scales::of(samples) : core::Scales();
  return scales.can_fold()
             ? core::descend(samples, scales, activation, options, weights)
             : descend_on_a_standardised_copy(samples, scales, activation, options, weights);
}

template FitResult fit_weights(const Samples<float>&, Activation, const FitOptions<float>&,
                               std::vector<float>&);
template FitResult fit_weights(const Samples<double>&, Activation, const FitOptions<double>&,
                               std::vector<double>&);

}  // namespace gradus
