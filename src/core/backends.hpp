// Picks the code for this CPU.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <gradus/gradient.hpp>

#include "kernels/backend.hpp"
#include "platform/machine.hpp"

namespace gradus::core {

// The widest instruction set that this CPU runs and that neither `cap` nor GRADUS_ISA rules out.
const ladder::Backend& widest_backend(std::string_view cap = {});

ladder::Kernel kernel_named(const ladder::Backend& backend, std::string_view name);

template <class T>
const ladder::Operations<T>& operations_of(const ladder::Backend& backend) {
  if constexpr (std::is_same_v<T, float>) {
    return backend.for_float;
  } else {
    return backend.for_double;
  }
}

inline CacheSizes caches_or_own(CacheSizes given) {
  const platform::Caches& own = platform::caches();
  return {given.l1 != 0 ? given.l1 : own.l1, given.l2 != 0 ? given.l2 : own.l2,
          given.l3 != 0 ? given.l3 : own.l3};
}

template <class T>
std::size_t bytes_in_place(std::size_t rows, std::size_t columns) {
  return rows * (columns + 1) * sizeof(T);
}

template <class T>
ladder::Problem<T> problem_of(const Samples<T>& samples, Activation activation, CacheSizes caches) {
  name_of(activation);  // Refuses a number that is no activation.
  return {.features = samples.row(0).data(),
          .targets = &samples.target(0),
          .rows = samples.rows(),
          .columns = samples.columns(),
          .row_stride = samples.row_stride(),
          .target_stride = samples.target_stride(),
          .activation = activation,
          .l1_bytes = caches.l1,
          .l2_bytes = caches.l2,
          .cached = bytes_in_place<T>(samples.rows(), samples.columns()) / 2 <= caches.l3};
}

// Rounds to nearest, and flushes subnormal results to zero: saturated activations give subnormal
// deltas, which cost some CPUs a hundred cycles apiece. The caller's mode is put back.
class KernelFloatMode {
 public:
  explicit KernelFloatMode(const ladder::Backend& backend, bool flush_subnormals = true)
      : backend_(backend), callers_mode_(backend.enter_float_mode(flush_subnormals)) {}
  KernelFloatMode(const KernelFloatMode&) = delete;
  KernelFloatMode& operator=(const KernelFloatMode&) = delete;
  ~KernelFloatMode() {
    if (callers_mode_ != ladder::kSameFloatMode) backend_.restore_float_mode(callers_mode_);
  }

 private:
  const ladder::Backend& backend_;
  std::uint64_t callers_mode_;
};

}  // namespace gradus::core
