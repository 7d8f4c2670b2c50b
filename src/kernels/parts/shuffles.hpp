// Moves values between lanes, for any vector width.
#pragma once

#include <utility>

#include "kernels/parts/simd.hpp"

namespace gradus::ladder::GRADUS_ISA {

template <class T>
GRADUS_INLINE auto native(Vector<T> vector) {
  return __builtin_bit_cast(typename Native<T>::Type, vector);
}

// One value a row, from a column whose values are `stride` apart. Lanes past `rows` repeat the
// last.
template <class T>
GRADUS_INLINE Vector<T> load_column(const T* top, size_t stride, size_t rows = kLanes<T>) {
  if (rows < kLanes<T>) [[unlikely]] {
    return from_lanes<T>([=](size_t r) GRADUS_LAMBDA { return top[lesser(r, rows - 1) * stride]; });
  }
  if (stride == 1) return load(top);
  return from_lanes<T>([=](size_t r) GRADUS_LAMBDA { return top[r * stride]; });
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
GRADUS_INLINE void load_transposed(const T* top, size_t stride, Vector<T>* columns) {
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

// Adds up lanes that are a multiple of kApart apart.
template <size_t kApart, class T>
GRADUS_INLINE Vector<T> fold_onto_itself(Vector<T> vector) {
  if constexpr (kApart == kLanes<T>) {
    return vector;
  } else {
    constexpr auto kAll = std::make_index_sequence<kLanes<T>>();
    return fold_onto_itself<2 * kApart>(fold<kApart>(vector, vector, kAll));
  }
}

// Like sum_lanes_of_each(), but cheaper where only the first `count` sums matter.
template <size_t kFewest, class T>
GRADUS_INLINE Vector<T> sum_lanes_of_first(const Vector<T>* vectors, size_t count) {
  if constexpr (kFewest >= kLanes<T>) {
    return sum_lanes_of_each(vectors);
  } else {
    if (count > kFewest) return sum_lanes_of_first<2 * kFewest>(vectors, count);
    return fold_onto_itself<kFewest>(sum_lanes_of_each<T, kFewest>(vectors));
  }
}

}  // namespace gradus::ladder::GRADUS_ISA
