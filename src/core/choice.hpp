// Which kernel runs, and on how many threads. The rules never time anything, so results repeat.
#pragma once

#include <gradus/gradient.hpp>

#include "kernels/backend.hpp"

namespace gradus::core {

template <class T>
struct Choice {
  ladder::Kernel kernel;
  ladder::Method<T> method;
  int threads;
};

template <class T>
Choice<T> choose(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                 const GradientOptions& options);

// As many threads as one pass over the rows keeps busy.
int threads_worth_starting(std::size_t rows, std::size_t row_bytes, bool repacked = false);

}  // namespace gradus::core
