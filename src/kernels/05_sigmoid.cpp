// On short rows the activation is most of the work. A library's exp must serve every argument and
// deliver e^x itself; we need only x <= 0, and only inside a fraction. parts/fast_curves.hpp spends
// both facts. The loop is the one from the step before.

#include "kernels/parts/fast_curves.hpp"
#include "kernels/parts/row_block.hpp"

namespace gradus::ladder::GRADUS_ISA {

Kernel sigmoid_kernel() {
  return improve<InBlocks<FastCurves>>(xsimd_kernel(), "sigmoid",
                                       "a sigmoid and a tanh built for this job");
}

}  // namespace gradus::ladder::GRADUS_ISA
