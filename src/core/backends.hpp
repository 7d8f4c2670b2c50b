// Picks the code for this CPU.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <gradus/samples.hpp>

#include "kernels/backend.hpp"
#include "platform/machine.hpp"

namespace gradus::core {

// The widest instruction set that this CPU runs and that neither `cap` nor GRADUS_ISA rules out.
const ladder::Backend& widest_backend(std::string_view cap = {});

ladder::Kernel kernel_named(const ladder::Backend& backend, std::string_view name);

// Picks the member for_float or for_double.
template <class T, class Both>
const auto& for_type(const Both& both) {
  if constexpr (std::is_same_v<T, float>) {
    return both.for_float;
  } else {
    return both.for_double;
  }
}

template <class T>
ladder::Method<T> prepare(const ladder::Kernel& kernel, const ladder::Problem<T>& problem) {
  if constexpr (std::is_same_v<T, float>) {
    return kernel.prepare_float(problem);
  } else {
    return kernel.prepare_double(problem);
  }
}

template <class T>
ladder::Problem<T> problem_of(const Samples<T>& samples, Activation activation) {
  name_of(activation);  // Refuses a number that is no activation.
  const std::size_t bytes = samples.rows() * (samples.columns() + 1) * sizeof(T);
  return {.features = samples.row(0).data(),
          .targets = &samples.target(0),
          .rows = samples.rows(),
          .columns = samples.columns(),
          .row_stride = samples.row_stride(),
          .target_stride = samples.target_stride(),
          .activation = activation,
          .l1_bytes = platform::caches().l1,
          .l2_bytes = platform::caches().l2,
          .cached = bytes <= 2 * platform::caches().last};
}

// Saturated activations give subnormal residuals, which cost some CPUs a hundred cycles apiece.
// The mode belongs to the thread and to the caller, so it is put back.
class FlushSubnormals {
 public:
  explicit FlushSubnormals(const ladder::Backend& backend)
      : backend_(backend), callers_mode_(backend.enter_float_mode()) {}
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;
  ~FlushSubnormals() { backend_.restore_float_mode(callers_mode_); }

 private:
  const ladder::Backend& backend_;
  std::uint64_t callers_mode_;
};

}  // namespace gradus::core
