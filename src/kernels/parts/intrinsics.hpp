// What xsimd lacks: masked and widening loads, a maximum that keeps NaNs, a choice by the sign bit,
// and the floating-point mode.
#pragma once

#include <cstdint>
#include <type_traits>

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
    if (count_ >= kLanes<T>) return load(values);
    return from_lanes<T>([&](size_t lane) GRADUS_LAMBDA {
      return lane + 1 < kLanes<T> && lane < count_ ? values[lane] : T(0);
    });
#endif
  }

 private:
  size_t count_;
  Vector<T>::batch_bool_type mask_;
};

// Takes the place of a PartialLoad for the vectors before a row's tail.
struct WholeLoad {
  template <class T>
  GRADUS_INLINE Vector<T> operator()(const T* values) const {
    return load(values);
  }
};

// Loads one vector of T from 8- or 16-bit integers.
template <class T, class Stored>
GRADUS_INLINE Vector<T> load_as(const Stored* values) {
#if defined(__AVX2__)
  constexpr size_t kBytes = kLanes<T> * sizeof(Stored);
  const auto narrow = [values] {
    const auto* bytes = reinterpret_cast<const __m128i*>(values);
    if constexpr (kBytes == 4) return _mm_loadu_si32(bytes);
    if constexpr (kBytes == 8) return _mm_loadl_epi64(bytes);
    if constexpr (kBytes == 16) return _mm_loadu_si128(bytes);
    if constexpr (kBytes == 32) return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
  }();
#define GRADUS_WIDEN(prefix, bits)                                                           \
  [narrow] {                                                                                 \
    constexpr int kBytesAndSign = int{sizeof(Stored)} * (std::is_signed_v<Stored> ? -1 : 1); \
    if constexpr (kBytesAndSign == 1) return prefix##_cvtepu8_epi##bits(narrow);             \
    if constexpr (kBytesAndSign == -1) return prefix##_cvtepi8_epi##bits(narrow);            \
    if constexpr (kBytesAndSign == 2) return prefix##_cvtepu16_epi##bits(narrow);            \
    if constexpr (kBytesAndSign == -2) return prefix##_cvtepi16_epi##bits(narrow);           \
  }()
#endif
#if defined(__AVX512F__)
  if constexpr (sizeof(T) == 4) return _mm512_cvtepi32_ps(GRADUS_WIDEN(_mm512, 32));
  if constexpr (sizeof(T) == 8) return _mm512_cvtepi32_pd(GRADUS_WIDEN(_mm256, 32));
#elif defined(__AVX2__)
  if constexpr (sizeof(T) == 4) return _mm256_cvtepi32_ps(GRADUS_WIDEN(_mm256, 32));
  if constexpr (sizeof(T) == 8) {
    // Added to the bits of this, a whole number makes their sum. Converting would take longer.
    const Vector<T> offset(0x1.8p52);
    const Vector<std::int64_t> whole(GRADUS_WIDEN(_mm256, 64));
    return same_bits<T>(whole + same_bits<std::int64_t>(offset)) - offset;
  }
#else
  return from_lanes<T>([&](size_t lane) { return static_cast<T>(values[lane]); });
#endif
}

// Unlike xsimd::max, this lets a NaN in `values` through on every instruction set.
template <class T>
GRADUS_INLINE Vector<T> at_least(Vector<T> lowest, Vector<T> values) {
#if defined(__AVX512F__)
  if constexpr (sizeof(T) == 4) return _mm512_max_ps(lowest, values);
  if constexpr (sizeof(T) == 8) return _mm512_max_pd(lowest, values);
#elif defined(__AVX2__)
  if constexpr (sizeof(T) == 4) return _mm256_max_ps(lowest, values);
  if constexpr (sizeof(T) == 8) return _mm256_max_pd(lowest, values);
#else
  return xsimd::select(values < lowest, lowest, values);
#endif
}

// Saves a comparison. For a zero or a NaN it may give either.
template <class T>
GRADUS_INLINE Vector<T> by_sign(Vector<T> z, Vector<T> if_negative, Vector<T> if_positive) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  if constexpr (sizeof(T) == 4) return _mm256_blendv_ps(if_positive, if_negative, z);
  if constexpr (sizeof(T) == 8) return _mm256_blendv_pd(if_positive, if_negative, z);
#else
  return xsimd::select(z < Vector<T>(0), if_negative, if_positive);
#endif
}

#if defined(__x86_64__)
inline std::uint64_t float_mode() { return _mm_getcsr(); }
inline void set_float_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
inline std::uint64_t rounding_to_nearest(std::uint64_t mode) {
  return (mode & _MM_EXCEPT_MASK) | _MM_MASK_MASK;
}
inline constexpr std::uint64_t kFlushToZero = _MM_FLUSH_ZERO_ON;
#else
inline std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
inline void set_float_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
inline std::uint64_t rounding_to_nearest(std::uint64_t /*mode*/) { return 0; }
inline constexpr std::uint64_t kFlushToZero = 1 << 24;
#endif

}  // namespace gradus::ladder::GRADUS_ISA
