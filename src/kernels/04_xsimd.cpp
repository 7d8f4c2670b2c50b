// Several rows at a time, one for each lane of a vector. Their dot products run side by side, so
// the multiply-adds overlap; the results are gathered into one vector, so the activation runs once
// for the whole block; and the sums are loaded and stored once a block instead of once a row.
//
// The loop is InBlocks, in parts/row_block.hpp. The data stays where it is.

#include "kernels/parts/row_block.hpp"

namespace gradus::ladder::GRADUS_ISA {

Kernel xsimd_kernel() {
  return improve<InBlocks<LibraryCurves>>(autovec_kernel(), "xsimd",
                                          "a block of rows at a time, with a vector activation");
}

}  // namespace gradus::ladder::GRADUS_ISA
