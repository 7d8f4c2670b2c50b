// The same loop on all cores. An OpenMP `reduction` would add the threads' sums in whatever order
// they finish, so instead the rows are cut into chunks that depend on the shape alone, each chunk
// gets sums of its own, and those are added as a tree: the same bits from any number of threads.
// That is core/driver.cpp, and it serves every kernel.

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {

Kernel openmp_kernel() {
  Kernel kernel = improve<SameLoop>(transpose_kernel(), "openmp", "all cores, on fixed chunks");
  kernel.all_cores = true;
  return kernel;
}

}  // namespace gradus::ladder::GRADUS_ISA
