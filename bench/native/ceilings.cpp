// Loops that do nothing but read, and nothing but multiply and add.

#include <xsimd/xsimd.hpp>

#include "native/native.hpp"

namespace gradus::bench::GRADUS_ISA {

extern const ForBothTypes<EigenLoops> kEigenLoops;
extern const ForBothTypes<FusedLoop> kFusedLoop;

namespace {

template <class T>
using Vector = xsimd::batch<T, GRADUS_XSIMD_ARCH>;

template <class T>
void keep(T value) {
  asm volatile("" : : "m"(value));
}

template <std::size_t kStreams, bool kPrefetch>
void read_streams(const float* start, std::size_t lines) {
  constexpr std::size_t kLine = kLineBytes / sizeof(float);
  constexpr std::size_t kLinesAtOnce = 8;
  constexpr std::size_t kLinesAhead = 64 / kStreams;
  Vector<float> seen[kLinesAtOnce];
  for (auto& vector : seen) vector = Vector<float>(0);
  const auto read_line = [&](std::size_t line, Vector<float>& bits) __attribute__((always_inline)) {
    if (kPrefetch) __builtin_prefetch(start + (line + kLinesAhead) * kLine);
    for (std::size_t k = 0; k < kLine; k += Vector<float>::size)
      bits |= Vector<float>::load_unaligned(start + line * kLine + k);
  };
  // An odd distance, so that the streams do not compete for the same cache sets.
  const std::size_t rounds = lines < kLinesAtOnce ? 0 : (lines / kLinesAtOnce - 1) | 1;
  const std::size_t length = rounds * (kLinesAtOnce / kStreams);
  for (std::size_t line = 0; line < length; line += kLinesAtOnce / kStreams) {
#pragma GCC unroll 16
    for (std::size_t j = 0; j < kLinesAtOnce; ++j) {
      read_line(j % kStreams * length + line + j / kStreams, seen[j]);
    }
  }
  for (std::size_t line = length * kStreams; line < lines; ++line) read_line(line, seen[0]);
#pragma GCC unroll 16
  for (std::size_t j = 1; j < kLinesAtOnce; ++j) seen[0] |= seen[j];
  keep(seen[0]);
}

template <bool kPrefetch>
void read_with(const float* start, std::size_t lines, int streams) {
  if (streams == 1) read_streams<1, kPrefetch>(start, lines);
  if (streams == 2) read_streams<2, kPrefetch>(start, lines);
  if (streams == 4) read_streams<4, kPrefetch>(start, lines);
  if (streams == 8) read_streams<8, kPrefetch>(start, lines);
}

void read(const std::byte* start, std::size_t lines, int streams, bool prefetch) {
  (prefetch ? read_with<true> : read_with<false>)(reinterpret_cast<const float*>(start), lines,
                                                  streams);
}

template <class T>
void multiply_add(std::size_t bytes) {
  constexpr std::size_t kChains = 12;  // More than latency times units on any current core.
  Vector<T> sums[kChains];
  for (std::size_t j = 0; j < kChains; ++j) sums[j] = Vector<T>(static_cast<T>(bytes + j));
  const Vector<T> half(T(0.5));
  for (std::size_t round = bytes / sizeof(sums); round > 0; --round) {
#pragma GCC unroll 16
    for (auto& sum : sums) sum = sum * half + half;
  }
#pragma GCC unroll 16
  for (std::size_t j = 1; j < kChains; ++j) sums[0] += sums[j];
  keep(sums[0]);
}

}  // namespace

extern constinit const NativeLoops kNativeLoops{
    .isa = GRADUS_ISA_NAME,
#ifdef GRADUS_HAVE_EIGEN
    .eigen = &kEigenLoops,
#endif
    .fused = &kFusedLoop,
    .ceilings = {read, multiply_add<float>, multiply_add<double>}};

}  // namespace gradus::bench::GRADUS_ISA
