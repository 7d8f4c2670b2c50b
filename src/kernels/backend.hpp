// Everything that is compiled for one instruction set, as the driver sees it.
#pragma once

#include <cstdint>

#include "kernels/kernel.hpp"

namespace gradus::ladder {

// The sums of each chunk of rows: `size` values apart, the last two lines being bias and squares.
template <class T>
struct ChunkSums {
  T* values;
  size_t size, chunks;
};

template <class T>
struct Operations {
  // Runs a kernel over `rows`. `workspace` holds 2 * size values and then the kernel's scratch.
  void (*sum_chunk)(const Method<T>&, const Problem<T>&, Weights<T>, Rows, T* sums, size_t size,
                    T* workspace);
  // These add the chunks up in their fixed order and divide by `rows`.
  void (*mean_slopes)(ChunkSums<T>, size_t rows, size_t first_column, size_t end_column, T* slopes);
  double (*mean_loss_and_bias)(ChunkSums<T>, size_t rows, T* bias);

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
