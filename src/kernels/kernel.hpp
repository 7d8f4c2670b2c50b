// What a kernel is. Only plain data and function pointers cross this line, because the code behind
// it is compiled once for each instruction set and must share no inline function with the rest.
#pragma once

#include <cstddef>

#include <gradus/activation.hpp>

namespace gradus::ladder {

using std::size_t;

// Every buffer that the driver hands out starts on a cache line and is padded to whole lines.
inline constexpr size_t kLineBytes = 64;

template <class T>
struct Problem {
  const T* features;
  const T* targets;
  size_t rows, columns, row_stride, target_stride;
  Activation activation;
  size_t l1_bytes, l2_bytes;
  bool cached;                  // L3 can hold a good part of the data.
  std::byte* packed = nullptr;  // The kernel's own copy of the data, if it asked for one.
};

template <class T>
struct Weights {
  T bias;
  const T* values;  // One for each column, then at least a line of zeros.
};

struct Rows {
  size_t begin, end;
};

// Running sums over a chunk of rows, which start at zero. A kernel calls count_addition() each time
// it has added to them, which keeps their error from growing with the rows (parts/summation.hpp).
template <class T>
struct Accumulators {
  T* gradient;  // Of delta * x, for each column. Zeros may be added up to the end of the last line.
  T* bias;      // Of delta. A line, so that a kernel may add to the first value or a whole vector.
  T* loss;      // A line too.
  T* scratch;   // Method::scratch_values values for this thread alone, zero before the first call.

  // These are for count_addition().
  size_t size;  // Of the first three, which lie side by side.
  T* totals;    // Twice as many values.
  size_t additions = 0;
};

// How a kernel will work on one problem. The driver calls both functions from several threads, on
// chunks of rows that do not overlap.
template <class T>
struct Method {
  void (*accumulate)(const Problem<T>&, Weights<T>, Rows, Accumulators<T>&);
  void (*pack)(const Problem<T>&, Rows) = nullptr;  // Once, to fill Problem::packed.
  size_t packed_bytes = 0;                          // How much of that to allocate.
  Problem<T> (*view)(Problem<T>) = nullptr;         // Makes the problem that `accumulate` gets.
  size_t scratch_values = 0;
  size_t row_multiple = 4;         // Every chunk starts at a multiple of this.
  const char* stand_in = nullptr;  // The step whose method this is, if not the kernel's own.
};

// The chunks that one thread sums in one call.
struct Share {
  size_t begin, end;
  size_t calls_so_far;
  void (*sum_chunk)(const Share&, size_t chunk);
};

struct Kernel {
  const char* name;
  const char* improves_on;
  const char* lesson;
  Method<float> (*prepare_float)(const Problem<float>&);
  Method<double> (*prepare_double)(const Problem<double>&);
  // A thread's loop. A kernel without one runs on one thread, unless the caller asks for more.
  void (*sum_share)(const Share&) = nullptr;
};

// Static, so that each instruction set has its own copy.
template <class T>
static Method<T> method_of(const Kernel& kernel, const Problem<T>& problem) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return kernel.prepare_float(problem);
  } else {
    return kernel.prepare_double(problem);
  }
}

}  // namespace gradus::ladder
