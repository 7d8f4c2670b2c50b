// Anything that claims to compute the gradient.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include <gradus/gradient.hpp>

namespace gradus::check {

// Writes the gradient and returns the loss, as Gradient does.
template <class T>
using Evaluate = std::function<double(std::span<const T> weights, std::span<T> out)>;

template <class T>
using Candidate = std::function<Evaluate<T>(const Samples<T>&, Activation, CacheSizes)>;

template <class T>
Candidate<T> kernel_candidate(GradientOptions options) {
  return [options](const Samples<T>& samples, Activation activation, CacheSizes caches) mutable {
    options.caches = caches;
    return [gradient = std::make_shared<Gradient<T>>(samples, activation, options)](
               std::span<const T> weights, std::span<T> out) { return (*gradient)(weights, out); };
  };
}

}  // namespace gradus::check
