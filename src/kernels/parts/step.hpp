// What every numbered file needs.
#pragma once

#include "kernels/parts/activations.hpp"
#include "kernels/parts/shuffles.hpp"
#include "kernels/parts/summation.hpp"

namespace gradus::ladder::GRADUS_ISA {

// The file NN_name.cpp defines name_kernel(). The build lists the files in steps.inc.
#define GRADUS_STEP(name) Kernel name##_kernel();
#include "steps.inc"
#undef GRADUS_STEP

// A step has either prepare(), or, if there is nothing to prepare, only accumulate().
template <class Step, class T>
Method<T> prepare_step(const Problem<T>& problem) {
  if constexpr (requires { Step::prepare(problem); }) {
    return Step::prepare(problem);
  } else {
    return {.accumulate = Step::template accumulate<T>};
  }
}

// A child of `kernel`, with the loop of `Step`, unless that declares kKeepsMethod. It is threaded
// as its parent is, unless `Step` has a sum_share().
template <class Step>
Kernel improve(Kernel kernel, const char* name, const char* lesson) {
  kernel.improves_on = kernel.name;
  kernel.name = name;
  kernel.lesson = lesson;
  if constexpr (requires { Step::sum_share; }) kernel.sum_share = Step::sum_share;
  if constexpr (!requires { Step::kKeepsMethod; }) {
    kernel.prepare_float = prepare_step<Step, float>;
    kernel.prepare_double = prepare_step<Step, double>;
  }
  return kernel;
}

// Where a step's idea does not apply, it leaves the problem to the best earlier step, which need
// not be its parent. The harness then names that stand-in, and shows no gain.
template <class T>
Method<T> leave_to(const Kernel& other, const Problem<T>& problem) {
  Method<T> method = method_of(other, problem);
  if (method.stand_in == nullptr) method.stand_in = other.name;
  return method;
}

}  // namespace gradus::ladder::GRADUS_ISA
