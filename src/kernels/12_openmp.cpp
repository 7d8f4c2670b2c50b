// The same loops on all cores. An OpenMP `reduction` would add the threads' sums in whatever order
// they finish, and the last bits would change from call to call. So the rows are cut into chunks
// that depend on the shape alone, each chunk gets accumulators of its own, and those are added as
// a fixed binary tree. Any number of threads then gives the same bits.
//
//   #pragma omp parallel                                              platform/team.hpp
//     share = the chunks from n * t / threads to n * (t + 1) / threads    core/chunk_plan.hpp
//     sum_share(share)                                                below
//     add those subtrees that lie wholly within the share             core/reduction.hpp
//   add the other subtrees, and divide by the number of rows
//
// A share is a range of neighbouring chunks, and the same in every call. So a thread finds its rows
// in its own cache, and few lines move between cores.

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Openmp {
  static void sum_share(const Share& share) {
    for (size_t chunk = share.begin; chunk < share.end; ++chunk) share.sum_chunk(share, chunk);
  }

  // Whichever earlier step has the best loop for these rows, threads apply: that is no stand-in.
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    Method<T> method = method_of(transpose_kernel(), problem);
    method.stand_in = nullptr;
    return method;
  }
};

}  // namespace

Kernel openmp_kernel() {
  return improve<Openmp>(transpose_kernel(), "openmp", "all cores share fixed chunks of rows");
}

}  // namespace gradus::ladder::GRADUS_ISA
