// Standardising is linear, so it can be applied to the weights instead of the data. That saves a
// copy, and keeps small integers small for the kernels.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gradus::fitting {

// Weights and gradients have the bias first.
struct Scales {
  std::span<const double> means;
  std::span<const double> factors;

  template <class From, class To>
  void weights_to_own_units(std::span<const From> standard, std::span<To> own) const {
    double shift = 0;
#pragma omp simd reduction(+ : shift)
    for (std::size_t column = 0; column < means.size(); ++column) {
      // Adding zero turns the -0 of a constant column into 0.
      const To weight = static_cast<To>(standard[column + 1] * factors[column] + 0.0);
      own[column + 1] = weight;
      shift += weight * means[column];
    }
    own[0] = static_cast<To>(standard[0] - shift);
  }

  template <class T>
  std::vector<double> weights_to_standard(std::span<const T> own) const {
    std::vector<double> standard{own[0]};
    for (std::size_t column = 0; column < means.size(); ++column) {
      standard[0] += own[column + 1] * means[column];
      standard.push_back(factors[column] == 0 ? 0 : own[column + 1] / factors[column]);
    }
    return standard;
  }

  template <class T>
  void gradient_to_standard(std::span<const T> own, std::span<double> standard) const {
    const double by_bias = own[0];
    standard[0] = by_bias;
#pragma omp simd
    for (std::size_t column = 0; column < means.size(); ++column) {
      standard[column + 1] = (own[column + 1] - means[column] * by_bias) * factors[column];
    }
  }
};

// Gets the gradient by the weights of standardised columns from a kernel that sees the columns as
// they are.
template <class T>
class Folding {
 public:
  explicit Folding(Scales scales)
      : scales_(scales), weights_(scales.means.size() + 1), gradient_(weights_) {}

  // Returns the loss.
  template <class Kernel>
  double call(Kernel& kernel, std::span<const double> weights, std::span<double> gradient) {
    scales_.weights_to_own_units<double, T>(weights, weights_);
    const double loss = kernel(weights_, gradient_);
    scales_.gradient_to_standard<T>(gradient_, gradient);
    return loss;
  }

  // What the kernel was given last.
  const std::vector<T>& own_weights() const { return weights_; }

 private:
  Scales scales_;
  std::vector<T> weights_, gradient_;
};

}  // namespace gradus::fitting
