// A load that straddles two cache lines costs two, and with 64-byte vectors every load from a row
// that does not start on a line straddles. So copy the rows once, each starting on a whole vector
// and padded with zeros to the next. Main memory is too slow for this to show; in cache it does.
#pragma once

#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {

// The copy holds the targets, and then the padded rows as values of the type `Stored`.
template <class T, class Stored = T>
struct AlignedCopy {
  static size_t stride(const Problem<T>& problem) { return round_up(problem.columns, kLanes<T>); }
  static size_t targets_bytes(const Problem<T>& problem) {
    return round_up(problem.rows * sizeof(T), kLineBytes);
  }
  static size_t bytes(const Problem<T>& problem) {
    return targets_bytes(problem) + problem.rows * stride(problem) * sizeof(Stored);
  }
  static T* targets(const Problem<T>& problem) { return reinterpret_cast<T*>(problem.packed); }
  static Stored* rows(const Problem<T>& problem) {
    return reinterpret_cast<Stored*>(problem.packed + targets_bytes(problem));
  }

  static void pack(const Problem<T>& shared, Rows chunk) {
    const Problem<T> problem = shared;
    const size_t size = stride(problem);
    for (size_t i = chunk.begin; i < chunk.end; ++i) {
      const T* from = problem.features + i * problem.row_stride;
      Stored* to = rows(problem) + i * size;
      if (size != 0) __builtin_memset(to + size - kLanes<T>, 0, kLanes<T> * sizeof(Stored));
      for (size_t k = 0; k < problem.columns; ++k) to[k] = static_cast<Stored>(from[k]);
      targets(problem)[i] = problem.targets[i * problem.target_stride];
    }
  }

  // The copy, as though it were the caller's data. The padding counts as columns, whose weights are
  // zero, so that no row has a tail.
  static Problem<T> as_problem(Problem<T> problem) {
    if (problem.packed != nullptr) problem.features = reinterpret_cast<const T*>(rows(problem));
    problem.targets = targets(problem);
    problem.columns = problem.row_stride = stride(problem);
    problem.target_stride = 1;
    return problem;
  }
};

}  // namespace gradus::ladder::GRADUS_ISA
