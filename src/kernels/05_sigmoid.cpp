#include "kernels/05_sigmoid.hpp"

#include "kernels/04_xsimd.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Sigmoid {
  template <class T>
  static Method<T> prepare(const Problem<T>& /*problem*/) {
    return {.accumulate = accumulate_in_blocks<FastCurves, T>};
  }
};

}  // namespace

Kernel sigmoid_kernel() {
  return improve<Sigmoid>(xsimd_kernel(), "sigmoid", "a sigmoid and a tanh built for this job");
}

}  // namespace gradus::ladder::GRADUS_ISA
