// The memory that a call writes, and how it is laid out. Every part is whole cache lines.
//
//   for each chunk:   gradient | bias | loss
//   for each thread:  weights | zeros | Kahan totals | the kernel's scratch | a gap
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "kernels/kernel.hpp"
#include "platform/memory.hpp"

namespace gradus::core {

template <class T>
class Workspace {
 public:
  Workspace(std::size_t columns, std::size_t scratch_values, std::size_t chunks,
            std::size_t threads)
      : row_(in_lines(columns)),
        sums_size_(row_ + 2 * kLine),
        totals_start_(row_ + 2 * kLine),
        scratch_start_(totals_start_ + 2 * sums_size_),
        thread_size_(scratch_start_ + in_lines(scratch_values) + 2 * kLine),
        of_chunks_(chunks * sums_size_),
        of_threads_(threads * thread_size_) {
    std::fill_n(of_threads_.data(), of_threads_.size(), T(0));
  }

  std::size_t bytes() const { return of_chunks_.bytes() + of_threads_.bytes(); }

  // A chunk's gradient, bias and loss, as one run of values.
  std::span<T> sums_of(std::size_t chunk) const {
    return {of_chunks_.data() + chunk * sums_size_, sums_size_};
  }

  ladder::Accumulators<T> accumulators(std::size_t chunk, std::size_t thread) const {
    T* const sums = sums_of(chunk).data();
    return {.gradient = sums,
            .bias = sums + row_,
            .loss = sums + row_ + kLine,
            .scratch = of_thread(thread) + scratch_start_,
            .size = sums_size_,
            .totals = of_thread(thread) + totals_start_};
  }

  // Each thread has its own aligned copy, so that few lines move between cores.
  ladder::Weights<T> copy_weights(std::span<const T> weights, std::size_t thread) const {
    std::copy(weights.begin() + 1, weights.end(), of_thread(thread));
    return {weights[0], of_thread(thread)};
  }

 private:
  static constexpr std::size_t kLine = ladder::kLineBytes / sizeof(T);

  static std::size_t in_lines(std::size_t values) { return (values + kLine - 1) / kLine * kLine; }
  T* of_thread(std::size_t thread) const { return of_threads_.data() + thread * thread_size_; }

  std::size_t row_, sums_size_, totals_start_, scratch_start_, thread_size_;
  platform::Buffer<T> of_chunks_, of_threads_;
};

}  // namespace gradus::core
