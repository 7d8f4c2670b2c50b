// A row's residual is the same for every weight, so work it out once and add residual * x to all
// the sums while the row is at hand: n d instead of n d^2. No later step gains as much.
//
// This is the reference that speed-ups are counted from. The build turns the compiler's vectoriser
// off for it.

#include "kernels/parts/one_row.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Scalar {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows, Sums<T>& sums) {
    one_pass(problem, weights, rows, sums, [](const T* row, const T* slopes, size_t columns) {
      return plain_dot(row, slopes, columns);
    });
  }
};

}  // namespace

Kernel scalar_kernel() {
  return improve<Scalar>(naive_kernel(), "scalar", "one pass: each residual is worked out once");
}

}  // namespace gradus::ladder::GRADUS_ISA
