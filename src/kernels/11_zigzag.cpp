// Training reads the same data again and again. When it is a little larger than a cache, always
// starting from the top is the worst order: each line is evicted just before it is wanted. So every
// other call visits the chunks from the last to the first, and begins with what is still cached.
// Each chunk's sums, and the order in which they are added, stay as they were.

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {

Kernel zigzag_kernel() {
  Kernel kernel = improve<SameLoop>(openmp_kernel(), "zigzag",
                                    "each call starts on what the last one left in cache");
  kernel.zigzag = true;
  return kernel;
}

}  // namespace gradus::ladder::GRADUS_ISA
