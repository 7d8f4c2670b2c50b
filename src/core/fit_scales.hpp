// Standardising columns to mean 0 and deviation 1. It is linear, so it can be applied to the
// weights instead of the data. That saves a copy, and keeps small integers small for the kernels.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <gradus/samples.hpp>

namespace gradus::core {

struct Scales {
  std::vector<double> means;
  std::vector<double> factors;  // One over the population deviation; 0 for a constant column.

  template <class T>
  static Scales of(const Samples<T>& samples);

  // Whether the data can stay as it is. A mean that is large beside the deviation cancels in the
  // weighted sum and takes digits with it, and extreme sizes overflow.
  bool can_fold() const;

  // Writes the standardised features, possibly over the old ones.
  template <class T>
  void standardise(const Samples<T>& samples, T* features, std::size_t row_stride) const;
  // The scales of what standardise() writes.
  Scales standardised() const;

  // Weights and gradients have the bias first.
  template <class From, class To>
  void weights_to_own_units(std::span<const From> standard, std::span<To> own) const;
  template <class T>
  std::vector<double> weights_to_standard(std::span<const T> own) const;
  template <class T>
  void gradient_to_standard(std::span<const T> own, std::span<double> standard) const;
};

}  // namespace gradus::core
