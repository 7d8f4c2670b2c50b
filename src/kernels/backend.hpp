// Everything that is compiled for one instruction set, as the driver sees it.
#pragma once

#include <cstdint>

#include "kernels/kernel.hpp"

namespace gradus::ladder {

template <class T>
struct Operations {
  // Zeroes the accumulators, runs the method, and leaves the chunk's whole sums in them.
  void (*sum_chunk)(const Method<T>&, const Problem<T>&, Weights<T>, Rows, Accumulators<T>&);
  void (*add)(T* sums, const T* more, size_t size);
  // Divides by the rows, writes the gradient, and returns the loss.
  double (*means)(const Problem<T>&, const Accumulators<T>&, T* gradient);

  T (*weighted_sum)(const T* row, size_t columns, const T* weights);
  T (*activate)(Activation, T z);
  void (*outputs)(const Problem<T>&, const T* weights, Rows, T* out);
};

inline constexpr std::uint64_t kSameFloatMode = ~std::uint64_t{0};

struct Backend {
  const char* isa;
  size_t vector_bytes;
  size_t kernel_count;
  Kernel (*kernel)(size_t step);

  Operations<float> for_float;
  Operations<double> for_double;
  // Rounds to nearest on this thread. Returns the mode to restore, or kSameFloatMode.
  std::uint64_t (*enter_float_mode)(bool flush_subnormals);
  void (*restore_float_mode)(std::uint64_t);
};

}  // namespace gradus::ladder
