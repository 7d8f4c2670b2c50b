// A load that straddles two cache lines costs two, and with 64-byte vectors every load from a row
// that does not start on a line straddles. Copy the rows once so that each starts on a whole vector
// and is padded with zeros to the next. Main memory is too slow for this to show; in cache it does.

#include "kernels/parts/row_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Aligned {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    return RowLayout<T>::packing(method_of(unrolled_kernel(), problem), problem);
  }
};

}  // namespace

Kernel aligned_kernel() {
  return improve<Aligned>(zigzag_kernel(), "aligned",
                          "repacked so that no load straddles a cache line");
}

}  // namespace gradus::ladder::GRADUS_ISA
