// `transpose` turns the same rows again in every call. Turn them once, into a copy, and the loop is
// left with nothing but multiply-adds and the activation. That also pays on longer rows, where
// turning them each time did not.
//
// A tile grows with the number of columns, so on wide data it outgrows the cache and loses.

#include "kernels/parts/tile_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Tiles {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    return PackedTiles<T>::method(problem);
  }
};

}  // namespace

Kernel tiles_kernel() {
  return improve<Tiles>(aligned_kernel(), "tiles", "rows are turned once, into a copy");
}

}  // namespace gradus::ladder::GRADUS_ISA
