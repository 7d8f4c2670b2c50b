#include <gradus/perceptron.hpp>

#include <algorithm>

#include "core/arguments.hpp"
#include "core/outputs.hpp"

namespace gradus {

template <class T>
Perceptron<T>::Perceptron(std::size_t columns, Activation activation) : activation_(activation) {
  name_of(activation);  // Refuses a number that is no activation.
  if (columns >= weights_.max_size())
    throw std::invalid_argument("more columns than memory can hold");
  weights_.resize(columns + 1);
}

template <class T>
void Perceptron<T>::set_weights(std::span<const T> weights) {
  core::require_size("weights (one for each column, and the bias)", weights.size(),
                     weights_.size());
  std::ranges::copy(weights, weights_.begin());
}

template <class T>
T Perceptron<T>::weighted_sum(std::span<const T> row) const {
  core::require_size("values in the row", row.size(), columns());
  return core::Outputs<T>::weighted_sum(row, weights_.data());
}

template <class T>
T Perceptron<T>::activate(T z) const {
  return core::Outputs<T>::activate(activation_, z);
}

template <class T>
T Perceptron<T>::output(std::span<const T> row) const {
  return activate(weighted_sum(row));
}

template <class T>
void Perceptron<T>::output(std::span<const T> features, std::span<T> out) const {
  core::require_size("features", features.size(), out.size() * columns());
  if (out.empty()) return;
  // Outputs read no targets, nor any feature where there are no columns; `out` stands in for them.
  output(Samples<T>(features.empty() ? out.data() : features.data(), out.data(), out.size(),
                    columns()),
         out);
}

template <class T>
void Perceptron<T>::output(const Samples<T>& samples, std::span<T> out) const {
  core::require_size("columns", samples.columns(), columns());
  core::require_size("places for the outputs", out.size(), samples.rows());
  core::Outputs<T>::of_rows(samples, activation_, weights_.data(), out.data());
}

template <class T>
double Perceptron<T>::loss(const Samples<T>& samples) const {
  core::require_size("columns", samples.columns(), columns());
  std::vector<T> unused(weights_.size());
  return Gradient<T>(samples, activation_)(weights_, unused);
}

template <class T>
std::vector<T> Perceptron<T>::gradient(const Samples<T>& samples) const {
  core::require_size("columns", samples.columns(), columns());
  std::vector<T> result(weights_.size());
  Gradient<T>(samples, activation_)(weights_, result);
  return result;
}

template <class T>
T Perceptron<T>::partial_derivative(const Samples<T>& samples, std::size_t index) const {
  if (index > columns()) {
    throw std::out_of_range("there is no weight " + std::to_string(index) + "; the last is " +
                            std::to_string(columns()));
  }
  return gradient(samples)[index];
}

template class Perceptron<float>;
template class Perceptron<double>;

}  // namespace gradus
