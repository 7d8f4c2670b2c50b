#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <gradus/samples.hpp>

namespace gradus {

// Brings columns to mean 0 and deviation 1. `fit` does so by itself, mostly by rescaling the
// weights, and otherwise in a copy of the features. A caller that can spare its features avoids the
// copy: prepare() them in place, fit, and convert the weights with to_own_units().
class Standardiser {
 public:
  // 0 threads picks.
  template <class T>
  explicit Standardiser(const Samples<T>& samples, int threads = 0);

  const std::vector<double>& means() const { return means_; }
  // One over each column's population deviation, or 0 for a constant column.
  const std::vector<double>& factors() const { return factors_; }

  // Rescaling the weights would lose digits, because a mean is over 8 deviations from zero, or
  // would overflow.
  bool must_rewrite() const;

  // Returns rows that `fit` need not copy. They are `samples` unless it must_rewrite(). Then the
  // standardised features are written to `room`, which may be where the features are now.
  template <class T>
  Samples<T> prepare(const Samples<T>& samples, T* room, std::size_t row_stride);

  // Turns weights for what prepare() returned into weights for the original columns.
  template <class From, class To>
  void to_own_units(std::span<const From> fitted, std::span<To> own) const;

 private:
  std::vector<double> means_, factors_;
  int threads_;
  bool rewritten_ = false;
};

}  // namespace gradus
