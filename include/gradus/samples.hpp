#pragma once

#include <cstddef>
#include <span>

namespace gradus {

// A view of the caller's row-major memory, at any alignment. T is float or double.
// `columns` counts features only. Strides count values, not bytes.
template <class T>
class Samples {
 public:
  Samples(const T* features, const T* targets, std::size_t rows, std::size_t columns);
  Samples(const T* features, const T* targets, std::size_t rows, std::size_t columns,
          std::size_t row_stride, std::size_t target_stride = 1);
  // One table of `columns` + 1 values a row, the target last.
  Samples(std::span<const T> table, std::size_t columns);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t row_stride() const { return row_stride_; }
  std::size_t target_stride() const { return target_stride_; }

  std::span<const T> row(std::size_t index) const {
    return {features_ + index * row_stride_, columns_};
  }
  const T& target(std::size_t index) const { return targets_[index * target_stride_]; }

 private:
  const T* features_;
  const T* targets_;
  std::size_t rows_, columns_, row_stride_, target_stride_;
};

}  // namespace gradus
