#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <gradus/activation.hpp>
#include <gradus/fit.hpp>
#include <gradus/gradient.hpp>
#include <gradus/samples.hpp>

namespace gradus {

// output = f(w[0] + w[1] x[0] + w[2] x[1] + ...), with weights that start at zero.
template <class T>
class Perceptron {
 public:
  explicit Perceptron(std::size_t columns, Activation activation = Activation::logit);

  std::size_t columns() const { return weights_.size() - 1; }
  Activation activation() const { return activation_; }
  const std::vector<T>& weights() const { return weights_; }
  void set_weights(std::span<const T> weights);

  T weighted_sum(std::span<const T> row) const;
  T activate(T z) const;
  T output(std::span<const T> row) const;
  // One output a row. `features` holds out.size() rows, one after another.
  void output(std::span<const T> features, std::span<T> out) const;
  void output(const Samples<T>& samples, std::span<T> out) const;

  double loss(const Samples<T>& samples) const;
  std::vector<T> gradient(const Samples<T>& samples) const;
  // The loss's derivative by weight `index`; 0 is the bias.
  T partial_derivative(const Samples<T>& samples, std::size_t index) const;

  // Full-batch gradient descent from the present weights. Throws Divergence.
  FitResult fit(const Samples<T>& samples, const FitOptions<T>& options = {}) {
    return fit_weights(samples, activation_, options, weights_);
  }

 private:
  Activation activation_;
  std::vector<T> weights_;
};

}  // namespace gradus
