// The forward pass. The weights have the bias first, and their number is not checked.
#pragma once

#include <span>

#include <gradus/activation.hpp>
#include <gradus/samples.hpp>

namespace gradus::core {

template <class T>
struct Outputs {
  static T weighted_sum(std::span<const T> row, const T* weights);
  static T activate(Activation activation, T z);
  // 0 threads picks.
  static void of_rows(const Samples<T>& samples, Activation activation, const T* weights, T* out,
                      int threads = 0);
};

}  // namespace gradus::core
