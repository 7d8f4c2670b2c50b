// Which kernel runs, and on how many threads. The rules never time anything, so results repeat.
#pragma once

#include <gradus/gradient.hpp>

#include "kernels/backend.hpp"
#include "platform/team.hpp"

namespace gradus::core {

template <class T>
struct Choice {
  ladder::Kernel kernel;
  ladder::Method<T> method;
  int threads;  // Unless the caller gives a number.
};

template <class T>
Choice<T> choose(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                 const GradientOptions& options);

template <class T>
int threads_for_a_pass(const ladder::Problem<T>& problem, bool repacked) {
  const std::size_t activation_as_bytes = repacked ? 40 : 128;
  return platform::threads_for(problem.rows * (problem.columns * sizeof(T) + activation_as_bytes));
}

}  // namespace gradus::core
