#include "kernels/04_xsimd.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Xsimd {
  template <class T>
  static Method<T> prepare(const Problem<T>& /*problem*/) {
    return {.accumulate = accumulate_in_blocks<LibraryCurves, T>};
  }
};

}  // namespace

Kernel xsimd_kernel() {
  return improve<Xsimd>(autovec_kernel(), "xsimd", "a block of rows shares one vector activation");
}

}  // namespace gradus::ladder::GRADUS_ISA
