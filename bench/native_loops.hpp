#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>

#include <gradus/gradient.hpp>

#include "native/native.hpp"

namespace gradus::bench {

#define GRADUS_ISA(isa)                  \
  namespace isa {                        \
  extern const NativeLoops kNativeLoops; \
  }
#include "isas.inc"
#undef GRADUS_ISA

// For the instruction set that the kernels use under the same cap.
inline const NativeLoops& native_loops(std::string_view cap) {
  const std::string_view wanted = cap.empty() ? instruction_sets().back() : cap;
#define GRADUS_ISA(isa) \
  if (wanted == #isa) return isa::kNativeLoops;
#include "isas.inc"
#undef GRADUS_ISA
  throw std::invalid_argument("no peers or ceilings are built for " + std::string(wanted));
}

template <class T, template <class> class Loops>
const Loops<T>& for_type(const ForBothTypes<Loops>& both) {
  return std::get<const Loops<T>&>(std::tie(both.for_float, both.for_double));
}

}  // namespace gradus::bench
