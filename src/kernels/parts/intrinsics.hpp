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
#define GRADUS_WIDEN(prefix, bits)                                                                 \
  [narrow] {                                                                                       \
    if constexpr (std::is_same_v<Stored, std::uint8_t>) return prefix##_cvtepu8_epi##bits(narrow); \
    if constexpr (std::is_same_v<Stored, std::int8_t>) return prefix##_cvtepi8_epi##bits(narrow);  \
    if constexpr (std::is_same_v<Stored, std::uint16_t>)                                           \
      return prefix##_cvtepu16_epi##bits(narrow);                                                  \
    if constexpr (std::is_same_v<Stored, std::int16_t>)                                            \
        return prefix##_cvtepi16_epi##bits(narrow);                                                \
  }()
#endif
#if defined(__AVX512F__)
    if constexpr (sizeof(T) == 4) return _mm512_cvtepi32_ps(GRADUS_WIDEN(_mm512, 32));
    if constexpr (sizeof(T) == 8) return _mm512_cvtepi32_pd(GRADUS_WIDEN(_mm256, 32));
#elif defined(__AVX2__)
    if constexpr (sizeof(T) == 4) return _mm256_cvtepi32_ps(GRADUS_WIDEN(_mm256, 32));
    // A whole number added to the bits of 1.5 * 2^52 makes their sum. Converting would take longer.
    const Vector<T> offset(T(0x1.8p52));
    if constexpr (sizeof(T) == 8)
      return same_bits<T>(Vector<std::int64_t>(GRADUS_WIDEN(_mm256, 64)) +
                          same_bits<std::int64_t>(offset)) -
             offset;
#else
    return from_lanes<T>([&](size_t lane) { return static_cast<T>(values[lane]); });
#endif
  }
}

// The compiler's own vector type, which has the constant shuffles that xsimd 8 lacks.
template <class T, size_t kCount = kLanes<T>>
struct Native {
  using Type [[gnu::vector_size(kCount * sizeof(T))]] = T;
};

template <class T>
GRADUS_INLINE auto native(Vector<T> vector) {
  return __builtin_bit_cast(typename Native<T>::Type, vector);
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

// Shuffles are cheap within a piece of 16 bytes, and so is loading a vector piece by piece.
template <class T>
inline constexpr size_t kInPiece = 16 / sizeof(T);

template <class T, size_t... kLane>
GRADUS_INLINE auto load_pieces(const T* first, size_t apart,
                               std::index_sequence<kLane...> /*lanes*/) {
  constexpr size_t kCount = sizeof...(kLane);
  if constexpr (kCount == kInPiece<T>) {
    typename Native<T, kCount>::Type piece;
    __builtin_memcpy(&piece, first, sizeof(piece));
    return piece;
  } else {
    constexpr auto kHalf = std::make_index_sequence<kCount / 2>();
    return __builtin_shufflevector(
        load_pieces(first, apart, kHalf),
        load_pieces(first + kCount / 2 / kInPiece<T> * apart, apart, kHalf), kLane...);
  }
}

// Interleaves the lower (0) or upper (1) half of each piece of `a` with that of `b`.
template <size_t kHalf, class T, size_t... kLane>
GRADUS_INLINE Vector<T> zip_pieces(Vector<T> a, Vector<T> b,
                                   std::index_sequence<kLane...> /*lanes*/) {
  constexpr size_t kSize = kInPiece<T>;
  return __builtin_bit_cast(
      Vector<T>,
      __builtin_shufflevector(native(a), native(b),
                              (kLane / kSize * kSize + (kHalf * kSize + kLane % kSize) / 2 +
                               kLane % 2 * kLanes<T>)...));
}

// Lane r of columns[j] becomes top[r * stride + j], for the columns of one piece.
template <class T>
GRADUS_INLINE void load_turned(const T* top, size_t stride, Vector<T>* columns) {
  constexpr auto kAll = std::make_index_sequence<kLanes<T>>();
  constexpr size_t kSize = kInPiece<T>;
  GRADUS_UNROLL
  for (size_t j = 0; j < kSize; ++j) {
    columns[j] = __builtin_bit_cast(Vector<T>, load_pieces(top + j * stride, kSize * stride, kAll));
  }
  GRADUS_UNROLL
  for (size_t round = 1; round < kSize; round *= 2) {
    Vector<T> zipped[kSize];
    GRADUS_UNROLL
    for (size_t j = 0; j < kSize / 2; ++j) {
      zipped[2 * j] = zip_pieces<0>(columns[j], columns[j + kSize / 2], kAll);
      zipped[2 * j + 1] = zip_pieces<1>(columns[j], columns[j + kSize / 2], kAll);
    }
    GRADUS_UNROLL
    for (size_t j = 0; j < kSize; ++j) columns[j] = zipped[j];
  }
}

// Sums pairs of lanes kApart apart: those of `a` into the lower of each pair, of `b` into the
// upper.
template <size_t kApart, class T, size_t... kLane>
GRADUS_INLINE Vector<T> fold(Vector<T> a, Vector<T> b, std::index_sequence<kLane...> /*lanes*/) {
  const auto x = native(a);
  const auto y = native(b);
  constexpr size_t kOfB = kLanes<T>;
  const auto own = __builtin_shufflevector(x, y, (kLane & kApart ? kOfB + kLane : kLane)...);
  const auto partner =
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
    GRADUS_UNROLL
    for (size_t i = 0; i < kCount / 2; ++i) {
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
