// The shortest rows fit vectors badly: lanes go empty, and each dot product must be summed across
// lanes. Turn each few rows on their side as they are read, so that a vector holds one column of
// many rows, and both costs vanish: the weighted sums come out one to a lane, ready for the
// activation. The turned rows pass through a few kilobytes of scratch, and the data stays where it
// is.
//
// The loop is the pipeline of `streams`; parts/tile_layout.hpp says where the values lie.

#include "kernels/parts/tile_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Transpose {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    return is_worth_turning(problem) ? PassingTiles<T>::method(problem)
                                     : method_of(unrolled_kernel(), problem);
  }
};

}  // namespace

Kernel transpose_kernel() {
  return improve<Transpose>(unrolled_kernel(), "transpose",
                            "the shortest rows are turned, so that a lane stays with one row");
}

}  // namespace gradus::ladder::GRADUS_ISA
