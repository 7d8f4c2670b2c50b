// Short rows fit vectors badly: lanes go empty, and each dot product must be summed across lanes.
// Copy the data once so that a vector holds one column of many rows, and both costs vanish: the
// weighted sums come out one to a lane, ready for the activation. The loop is the same pipeline;
// parts/tile_layout.hpp says where the values lie.
//
// A tile grows with the number of columns, so on wide data it outgrows the cache and loses.

#include "kernels/parts/tile_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Tiles {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    return TileLayout<T, T>::method(problem);
  }
};

}  // namespace

Kernel tiles_kernel() {
  return improve<Tiles>(aligned_kernel(), "tiles", "repacked so that a lane stays with one row");
}

}  // namespace gradus::ladder::GRADUS_ISA
