// The peers' and ceilings' inner loops. Like the kernels they are compiled once for each
// instruction set, so only plain data and function pointers cross this line.
#pragma once

#include <cstddef>

#include <gradus/activation.hpp>

namespace gradus::bench {

inline constexpr std::size_t kLineBytes = 64;

// One thread's rows.
template <class T>
struct Slab {
  const T* features;
  const T* targets;
  std::size_t rows, columns;
  std::size_t stride;  // Between rows, or between columns if `by_column`.
  bool by_column;
  Activation activation;
  const T* weights;
  T* z;     // Room for one value a row.
  T* sums;  // The bias's first. Added to.
};

// Those that return a double return the sum of (output - target)^2.
template <class T>
struct EigenLoops {
  double (*gradient)(const Slab<T>&, std::size_t block_rows);
  void (*product)(const Slab<T>&);   // z = X w, without the bias
  double (*deltas)(const Slab<T>&);  // Turns such a z into deltas, and sums the bias's share.
};

template <class T>
using FusedLoop = double (*)(const Slab<T>&);

template <template <class> class Loops>
struct ForBothTypes {
  Loops<float> for_float;
  Loops<double> for_double;
};

struct CeilingLoops {
  // Reads `lines` cache lines as 1, 2, 4 or 8 streams.
  void (*read)(const std::byte* start, std::size_t lines, int streams, bool prefetch);
  // Multiply-adds on this many bytes of operands, all in registers.
  void (*multiply_add_float)(std::size_t bytes);
  void (*multiply_add_double)(std::size_t bytes);
};

struct NativeLoops {
  const char* isa;
  const ForBothTypes<EigenLoops>* eigen;  // Null in a build without Eigen.
  const ForBothTypes<FusedLoop>* fused;
  CeilingLoops ceilings;
};

}  // namespace gradus::bench
