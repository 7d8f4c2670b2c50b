// What a kernel is. Only plain data and function pointers cross this line, because the code behind
// it is compiled once for each instruction set and must share no inline function with the rest.
#pragma once

#include <cstddef>

#include <gradus/activation.hpp>

namespace gradus::ladder {

using std::size_t;

// Every buffer that the driver hands out starts on a cache line and is padded to whole lines.
inline constexpr size_t kLineBytes = 64;

// Rows up to this length have a loop of their own (parts/short_rows.hpp).
inline constexpr size_t kMostVectorsInShortRow = 8;

template <class T>
struct Problem {
  const T* features;
  const T* targets;
  size_t rows, columns, row_stride, target_stride;
  Activation activation;
  size_t l1_bytes, l2_bytes;
  bool cached;                  // The last cache can hold a good part of the data.
  std::byte* packed = nullptr;  // The kernel's own copy of the data, if it asked for one.
};

template <class T>
struct Weights {
  T bias;
  const T* slopes;  // One a column, then at least a line of zeros.
};

struct Rows {
  size_t begin, end;
};

// Running sums that start at zero. A kernel calls count_addition() each time it has added to
// `slopes`, which keeps their error from growing with the number of rows (see parts/sums.hpp).
template <class T>
struct Sums {
  T* slopes;   // residual * x, one a column; zeros may be added to the line after them
  T* bias;     // residual; a line, so that a kernel may add to the first value or a whole vector
  T* squares;  // (output - target)^2; a line too
  T* scratch;  // Method::scratch_values values, for this thread alone

  T* settled;
  size_t additions = 0;
};

// How a kernel will work on one problem. The driver calls both functions from several threads, on
// chunks of rows that do not overlap.
template <class T>
struct Method {
  void (*accumulate)(const Problem<T>&, Weights<T>, Rows, Sums<T>&);
  void (*pack)(const Problem<T>&, Rows) = nullptr;  // Once, to fill Problem::packed.
  size_t packed_bytes = 0;                          // How much of that to allocate.
  size_t scratch_values = 0;
  size_t row_multiple = 4;  // Every range of rows starts at a multiple of this.
};

struct Kernel {
  const char* name;
  const char* improves_on;
  const char* lesson;
  Method<float> (*prepare_float)(const Problem<float>&);
  Method<double> (*prepare_double)(const Problem<double>&);
  bool all_cores = false;  // Unless the caller gives a thread count.
  bool zigzag = false;     // Visit the chunks backwards on every other call.
};

}  // namespace gradus::ladder
