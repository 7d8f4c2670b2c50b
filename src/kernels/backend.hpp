// Everything that is compiled for one instruction set, as the driver sees it.
#pragma once

#include <cstdint>

#include "kernels/kernel.hpp"

namespace gradus::ladder {

template <class T>
struct Operations {
  // A chunk's sums are `size` values: one a column, then a line for the bias and one for the
  // squares. `workspace` holds 2 * size values and then the kernel's scratch.
  void (*sum_chunk)(const Method<T>&, const Problem<T>&, Weights<T>, Rows, T* sums, size_t size,
                    T* workspace);
  void (*add)(T* sums, const T* more, size_t size);
  // Divides by the rows, writes the gradient, and returns the loss.
  double (*means)(const Problem<T>&, const T* sums, size_t size, T* gradient);

  T (*weighted_sum)(const T* row, size_t columns, const T* weights);
  T (*activate)(Activation, T z);
  void (*outputs)(const Problem<T>&, const T* weights, Rows, T* out);
};

struct Backend {
  const char* isa;
  size_t vector_bytes;
  size_t kernel_count;
  Kernel (*kernel)(size_t step);
  Operations<float> for_float;
  Operations<double> for_double;
  // Rounds to nearest and flushes subnormal results on this thread; returns the mode to restore.
  std::uint64_t (*enter_float_mode)();
  void (*restore_float_mode)(std::uint64_t);
};

}  // namespace gradus::ladder
