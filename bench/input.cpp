#include "input.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "platform/machine.hpp"
#include "platform/team.hpp"
#include "support/error.hpp"

namespace gradus::bench {
namespace {

constexpr std::size_t kValuesInPart = 1 << 20;  // Each part has its own random numbers.
constexpr std::size_t kLine = 16;               // A whole number of cache lines, in either type.

std::size_t whole_lines(std::size_t values) { return (values + kLine - 1) / kLine * kLine; }

}  // namespace

template <class T>
std::size_t Input<T>::targets_start() const {
  return whole_lines(shape_.rows * shape_.stride);
}

template <class T>
void Input<T>::allocate() {
  shape_.stride = std::max(shape_.stride, shape_.columns);
  const double bytes =
      static_cast<double>(shape_.rows) * static_cast<double>((shape_.stride + 1) * sizeof(T));
  if (bytes > kValuesInPart && bytes > static_cast<double>(platform::free_memory())) {
    fail("{} x {} values need {:.1f} GB, more than is free", shape_.rows, shape_.columns,
         bytes / 1e9);
  }
  values_ = platform::Buffer<T>(targets_start() + whole_lines(shape_.rows));
}

template <class T>
Input<T>::Input(const Shape& shape, Activation activation)
    : shape_(shape), activation_(activation) {
  allocate();
  const std::size_t rows = shape_.rows;
  const std::size_t stride = shape_.stride;
  const std::size_t part_rows = kValuesInPart / stride + 1;
#pragma omp parallel for num_threads(platform::threads_for(data_bytes()))
  for (std::size_t first = 0; first < rows; first += part_rows) {
    std::minstd_rand random(first + 12345);
    std::uniform_real_distribution<T> real(-1, 1);
    std::uniform_int_distribution<int> byte(0, 255);
    for (std::size_t i = first; i < std::min(first + part_rows, rows); ++i) {
      std::generate_n(values_.data() + i * stride, stride,
                      [&] { return shape.bytes ? static_cast<T>(byte(random)) : real(random); });
      values_.data()[targets_start() + i] = real(random) > 0 ? 1 : 0;
    }
  }
  draw_weights(std::vector<double>(shape.columns, shape.bytes ? 255 : 1));
  if (shape.saturated) {
    const T subnormal_from = std::log(std::numeric_limits<T>::min());
    weights_[0] = (subnormal_from - 4) / (activation == Activation::tanh ? 2 : 1);
  }
}

template <class T>
Input<T>::Input(const Samples<T>& samples, Activation activation)
    : shape_{samples.rows(), samples.columns()}, activation_(activation) {
  allocate();
  std::vector<double> sizes(samples.columns());
  for (std::size_t i = 0; i < samples.rows(); ++i) {
    const std::span<const T> row = samples.row(i);
    std::ranges::copy(row, values_.data() + i * shape_.stride);
    values_.data()[targets_start() + i] = samples.target(i);
    for (std::size_t k = 0; k < row.size(); ++k)
      sizes[k] = std::max<double>(sizes[k], std::abs(row[k]));
  }
  draw_weights(sizes);
}

// z comes out near 1 in any units. Saturated outputs would hide a wrong kernel behind zeros.
template <class T>
void Input<T>::draw_weights(const std::vector<double>& column_sizes) {
  std::minstd_rand random(column_sizes.size() + 12345);
  std::normal_distribution<double> normal(
      0, 2 / std::sqrt(static_cast<double>(column_sizes.size() + 1)));
  weights_ = {static_cast<T>(normal(random))};
  for (const double size : column_sizes)
    weights_.push_back(static_cast<T>(normal(random) / (size > 0 ? size : 1)));
}

template <class T>
Samples<T> Input<T>::samples() const {
  return {values_.data(), values_.data() + targets_start(), shape_.rows, shape_.columns,
          shape_.stride};
}

template <class T>
const check::Expected& Input<T>::expected() {
  if (!expected_) expected_ = check::expect(samples(), activation_, weights());
  return *expected_;
}

template <class T>
const check::Census<T>& Input<T>::census() {
  if (!census_) census_.emplace(samples(), activation_);
  return *census_;
}

// Aligned, and an odd number of lines, so that columns do not compete for the same cache sets.
template <class T>
std::size_t Input<T>::column_stride() const {
  constexpr std::size_t kValuesInLine = 64 / sizeof(T);
  return ((shape_.rows + kValuesInLine - 1) / kValuesInLine | 1) * kValuesInLine;
}

template <class T>
const T* Input<T>::by_column() {
  if (by_column_.size() != 0) return by_column_.data();
  const std::size_t stride = column_stride();
  by_column_ = platform::Buffer<T>(stride * shape_.columns);
#pragma omp parallel for num_threads(platform::threads_for(data_bytes()))
  for (std::size_t first = 0; first < shape_.rows; first += kLine) {
    for (std::size_t k = 0; k < shape_.columns; ++k) {
      for (std::size_t i = first; i < std::min(first + kLine, shape_.rows); ++i) {
        by_column_.data()[k * stride + i] = values_.data()[i * shape_.stride + k];
      }
    }
  }
  return by_column_.data();
}

template class Input<float>;
template class Input<double>;

}  // namespace gradus::bench
