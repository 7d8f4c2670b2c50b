// What xsimd lacks: masked and widening loads, sums across lanes, and the floating-point mode.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "kernels/parts/simd.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Loads `count` values and zeros after them, and touches no memory beyond them.
template <class T>
class PartialLoad {
 public:
  explicit PartialLoad(size_t count) : count_(count), mask_(first_lanes<T>(count)) {}

  GRADUS_INLINE Vector<T> operator()(const T* values) const {
#if defined(__AVX512F__)
    if constexpr (sizeof(T) == 4) return _mm512_maskz_loadu_ps(mask_, values);
    if constexpr (sizeof(T) == 8) return _mm512_maskz_loadu_pd(mask_, values);
#elif defined(__AVX2__)
    if constexpr (sizeof(T) == 4) return _mm256_maskload_ps(values, _mm256_castps_si256(mask_));
    if constexpr (sizeof(T) == 8) return _mm256_maskload_pd(values, _mm256_castpd_si256(mask_));
#else
    return from_lanes<T>([&](size_t lane) { return lane < count_ ? values[lane] : T(0); });
#endif
  }

 private:
  size_t count_;
  typename Vector<T>::batch_bool_type mask_;
};

// Loads one vector of T from values stored as T or as 8- or 16-bit integers.
template <class T, class Stored>
GRADUS_INLINE Vector<T> load_as(const Stored* values) {
  if constexpr (std::is_same_v<T, Stored>) {
    return load(values);
  } else {
#if defined(__AVX2__)
    constexpr size_t kBytes = kLanes<T> * sizeof(Stored);
    const auto narrow = [values] {
      const auto* bytes = reinterpret_cast<const __m128i*>(values);
      if constexpr (kBytes == 4) return _mm_loadu_si32(bytes);
      if constexpr (kBytes == 8) return _mm_loadl_epi64(bytes);
      if constexpr (kBytes == 16) return _mm_loadu_si128(bytes);
      if constexpr (kBytes == 32)
        return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
    }();
#define GRADUS_WIDEN(prefix)                                                                     \
  [narrow] {                                                                                     \
    if constexpr (std::is_same_v<Stored, std::uint8_t>) return prefix##_cvtepu8_epi32(narrow);   \
    if constexpr (std::is_same_v<Stored, std::int8_t>) return prefix##_cvtepi8_epi32(narrow);    \
    if constexpr (std::is_same_v<Stored, std::uint16_t>) return prefix##_cvtepu16_epi32(narrow); \
    if constexpr (std::is_same_v<Stored, std::int16_t>) return prefix##_cvtepi16_epi32(narrow);  \
  }()
#endif
#if defined(__AVX512F__)
    if constexpr (sizeof(T) == 4) return _mm512_cvtepi32_ps(GRADUS_WIDEN(_mm512));
    if constexpr (sizeof(T) == 8) return _mm512_cvtepi32_pd(GRADUS_WIDEN(_mm256));
#elif defined(__AVX2__)
    if constexpr (sizeof(T) == 4) return _mm256_cvtepi32_ps(GRADUS_WIDEN(_mm256));
    if constexpr (sizeof(T) == 8) return _mm256_cvtepi32_pd(GRADUS_WIDEN(_mm));
#else
    return from_lanes<T>([&](size_t lane) { return static_cast<T>(values[lane]); });
#endif
  }
}

// Sums pairs of lanes kApart apart: those of `a` into the lower of each pair, of `b` into the
// upper.
template <size_t kApart, class T, size_t... kLane>
GRADUS_INLINE Vector<T> fold(Vector<T> a, Vector<T> b, std::index_sequence<kLane...> /*lanes*/) {
  using Raw [[gnu::vector_size(sizeof(a))]] = T;
  const auto x = __builtin_bit_cast(Raw, a);
  const auto y = __builtin_bit_cast(Raw, b);
  constexpr size_t kOfB = kLanes<T>;
  const Raw own = __builtin_shufflevector(x, y, (kLane & kApart ? kOfB + kLane : kLane)...);
  const Raw partner =
      __builtin_shufflevector(x, y, (kLane & kApart ? kOfB + kLane - kApart : kLane + kApart)...);
  return __builtin_bit_cast(Vector<T>, own + partner);
}

// Lane i of the result is the sum of the lanes of vectors[i]. xsimd::haddp is meant for this, but
// returns 16 floats out of order (8.1 and 14.2).
template <class T, size_t kCount = kLanes<T>>
GRADUS_INLINE Vector<T> sum_lanes_of_each(const Vector<T>* vectors) {
  if constexpr (kCount == 1) {
    return vectors[0];
  } else {
    Vector<T> folded[kCount / 2];
    GRADUS_UNROLL for (size_t i = 0; i < kCount / 2; ++i) {
      folded[i] = fold<kCount / 2>(vectors[i], vectors[i + kCount / 2],
                                   std::make_index_sequence<kLanes<T>>());
    }
    return sum_lanes_of_each<T, kCount / 2>(folded);
  }
}

#if defined(__x86_64__)
inline std::uint64_t float_mode() { return _mm_getcsr(); }
inline void set_float_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
inline std::uint64_t flushing(std::uint64_t mode) {
  return (mode & _MM_EXCEPT_MASK) | _MM_MASK_MASK | _MM_FLUSH_ZERO_ON;
}
#else
inline std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
inline void set_float_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
inline std::uint64_t flushing(std::uint64_t /*mode*/) { return std::uint64_t{1} << 24; }
#endif

}  // namespace gradus::ladder::GRADUS_ISA
