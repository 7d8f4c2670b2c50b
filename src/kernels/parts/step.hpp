// What every numbered file needs.
#pragma once

#include "kernels/parts/activations.hpp"
#include "kernels/parts/sums.hpp"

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

// A step that changes the loop. It is threaded as the step that it improves on is.
template <class Step>
Kernel improve(Kernel kernel, const char* name, const char* lesson) {
  kernel.improves_on = kernel.name;
  kernel.name = name;
  kernel.lesson = lesson;
  if constexpr (!std::is_void_v<Step>) {
    kernel.prepare_float = prepare_step<Step, float>;
    kernel.prepare_double = prepare_step<Step, double>;
  }
  return kernel;
}

using SameLoop = void;

// For a step that leaves some problems to an earlier one.
template <class T>
Method<T> method_of(const Kernel& kernel, const Problem<T>& problem) {
  if constexpr (std::is_same_v<T, float>) {
    return kernel.prepare_float(problem);
  } else {
    return kernel.prepare_double(problem);
  }
}

}  // namespace gradus::ladder::GRADUS_ISA
