#include <gradus/samples.hpp>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace gradus {
namespace {

std::size_t rows_in_table(std::size_t values, std::size_t columns) {
  if (values != 0 && (columns >= values || values % (columns + 1) != 0)) {
    throw std::invalid_argument("a table of " + std::to_string(values) +
                                " values is not whole rows of " + std::to_string(columns) +
                                " features and a target");
  }
  return values == 0 ? 0 : values / (columns + 1);
}

}  // namespace

template <class T>
Samples<T>::Samples(const T* features, const T* targets, std::size_t rows, std::size_t columns)
    : Samples(features, targets, rows, columns, columns) {}

template <class T>
Samples<T>::Samples(const T* features, const T* targets, std::size_t rows, std::size_t columns,
                    std::size_t row_stride, std::size_t target_stride)
    : features_(features),
      targets_(targets),
      rows_(rows),
      columns_(columns),
      row_stride_(row_stride),
      target_stride_(target_stride) {
  if (rows == 0) throw std::invalid_argument("the samples have no rows");
  if (features == nullptr) throw std::invalid_argument("the features are a null pointer");
  if (targets == nullptr) throw std::invalid_argument("the targets are a null pointer");
  if (target_stride == 0) throw std::invalid_argument("the target stride is 0");
  if (row_stride < columns) {
    throw std::invalid_argument("the row stride, " + std::to_string(row_stride) +
                                ", is less than the number of columns, " + std::to_string(columns));
  }
  if (rows > PTRDIFF_MAX / sizeof(T) / std::max(row_stride, target_stride)) {
    throw std::invalid_argument(std::to_string(rows) + " rows of " + std::to_string(row_stride) +
                                " values are more than memory can hold");
  }
}

template <class T>
Samples<T>::Samples(std::span<const T> table, std::size_t columns)
    : Samples(table.data(), table.data() + (columns < table.size() ? columns : 0),
              rows_in_table(table.size(), columns), columns, columns + 1, columns + 1) {}

template class Samples<float>;
template class Samples<double>;

}  // namespace gradus
