// The data and weights on which contenders are checked and timed.
#pragma once

#include <optional>
#include <vector>

#include <gradus/samples.hpp>

#include "check/census.hpp"
#include "check/oracle.hpp"
#include "platform/memory.hpp"
#include "shapes.hpp"

namespace gradus::bench {

template <class T>
class Input {
 public:
  Input(const Shape& shape, Activation activation);
  // Copies, so that a file's data gets the same alignment and pages as generated data.
  Input(const Samples<T>& samples, Activation activation);

  Samples<T> samples() const;
  Activation activation() const { return activation_; }
  std::span<const T> weights() const { return weights_; }
  // Features and targets, without padding.
  std::size_t data_bytes() const { return shape_.rows * (shape_.columns + 1) * sizeof(T); }
  const std::byte* memory() const { return reinterpret_cast<const std::byte*>(values_.data()); }

  // These are made on first use.
  const check::Expected& expected();
  const check::Census<T>& census();
  const T* by_column();
  std::size_t column_stride() const;

 private:
  std::size_t targets_start() const;
  void allocate();
  void draw_weights(const std::vector<double>& column_sizes);

  Shape shape_;
  Activation activation_;
  platform::Buffer<T> values_;
  platform::Buffer<T> by_column_;
  std::vector<T> weights_;
  std::optional<check::Expected> expected_;
  std::optional<check::Census<T>> census_;
};

}  // namespace gradus::bench
