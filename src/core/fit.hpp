#pragma once

#include <vector>

#include <gradus/activation.hpp>
#include <gradus/fit.hpp>
#include <gradus/samples.hpp>

#include "core/fit_scales.hpp"

namespace gradus::core {

template <class T>
bool needs_scales(const FitOptions<T>& options) {
  return options.standardise || !options.learning_rate;
}

// The epochs of Perceptron::fit, for a caller that has dealt with the columns' scales: `scales`
// are those of the samples and can be folded. They are not used unless needs_scales(options).
template <class T>
FitResult descend(const Samples<T>& samples, const Scales& scales, Activation activation,
                  const FitOptions<T>& options, std::vector<T>& weights);

}  // namespace gradus::core
