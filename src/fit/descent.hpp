#pragma once

#include <vector>

#include <gradus/fit.hpp>

#include "fit/folding.hpp"

namespace gradus::fitting {

// The epochs of a fit. `scales` are those of the samples, and can be folded into the weights. Plain
// steps on columns as they are do not use them.
template <class T>
FitResult descend(const Samples<T>& samples, Scales scales, Activation activation,
                  const FitOptions<T>& options, std::vector<T>& weights);

}  // namespace gradus::fitting
