#include "kernels/14_aligned.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Aligned {
  // The parent's own loop runs on the copy.
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    Method<T> method = method_of(zigzag_kernel(), AlignedCopy<T>::as_problem(problem));

    method.pack = AlignedCopy<T>::pack;
    method.packed_bytes = AlignedCopy<T>::bytes(problem);
    method.view = AlignedCopy<T>::as_problem;
    return method;
  }
};

}  // namespace

Kernel aligned_kernel() {
  return improve<Aligned>(zigzag_kernel(), "aligned", "a copy in which no load straddles a line");
}

}  // namespace gradus::ladder::GRADUS_ISA
