// Training reads the same data again and again. When it is a little larger than a cache, always
// starting from the top is the worst order: each line is evicted just before it is wanted. So every
// other call visits the chunks from the last to the first, and begins with what is still cached.
// Each chunk's sums, and the order in which they are added, stay as they were.

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Zigzag {
  static constexpr bool kKeepsMethod = true;

  static void sum_share(const Share& share) {
    const bool backwards = share.calls_so_far % 2 == 1;
    for (size_t i = 0; i < share.end - share.begin; ++i) {
      share.sum_chunk(share, backwards ? share.end - 1 - i : share.begin + i);
    }
  }
};

}  // namespace

Kernel zigzag_kernel() {
  return improve<Zigzag>(openmp_kernel(), "zigzag", "a call starts on what the last one cached");
}

}  // namespace gradus::ladder::GRADUS_ISA
