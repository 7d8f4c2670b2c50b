#pragma once

#include <string_view>
#include <type_traits>

#include "core/backends.hpp"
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
  const std::string_view wanted = core::widest_backend(cap).isa;
#define GRADUS_ISA(isa) \
  if (wanted == #isa) return isa::kNativeLoops;
#include "isas.inc"
#undef GRADUS_ISA
  throw std::invalid_argument("no peers or ceilings are built for " + std::string(wanted));
}

}  // namespace gradus::bench
