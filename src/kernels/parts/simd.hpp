// xsimd for the instruction set being compiled, and every difference between xsimd's versions.
#pragma once

#include <utility>

#include <xsimd/xsimd.hpp>

#include "kernels/kernel.hpp"

// Small helpers must vanish into the loops that call them, or their vectors go through memory.
#define GRADUS_INLINE [[gnu::always_inline]] inline
#define GRADUS_LAMBDA __attribute__((always_inline))
#ifndef GRADUS_UNROLL  // The sanitize preset empties it: instrumenting every copy takes minutes.
#define GRADUS_UNROLL _Pragma("GCC unroll 16")
#endif
#define GRADUS_NO_UNROLL _Pragma("GCC unroll 1")

namespace gradus::ladder::GRADUS_ISA {

template <class T>
using Vector = xsimd::batch<T, GRADUS_XSIMD_ARCH>;

template <class T>
inline constexpr size_t kLanes = Vector<T>::size;

// The compiler's own vector type, which has the constant shuffles that xsimd 8 lacks.
template <class T, size_t kCount = kLanes<T>>
struct Native {
  using Type [[gnu::vector_size(kCount * sizeof(T))]] = T;
};

constexpr size_t divide_up(size_t count, size_t size) { return (count + size - 1) / size; }
constexpr size_t round_up(size_t count, size_t size) { return divide_up(count, size) * size; }
constexpr size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

template <class T>
GRADUS_INLINE Vector<T> load(const T* values) {
  return Vector<T>::load_unaligned(values);
}

template <class T>
GRADUS_INLINE void store(T* values, Vector<T> vector) {
  vector.store_unaligned(values);
}

template <class T>
GRADUS_INLINE void store_first(T* values, Vector<T> vector, size_t count) {
  if (count >= kLanes<T>) return store(values, vector);
  T lanes[kLanes<T>];
  store(lanes, vector);
  __builtin_memcpy(values, lanes, count * sizeof(T));
}

template <class T>
GRADUS_INLINE void add_to(T* values, Vector<T> vector) {
  store(values, load(values) + vector);
}

// Otherwise g++ carries the address of every row from block to block, and runs out of registers.
template <class PointerOrStride>
GRADUS_INLINE void forget_origin(PointerOrStride& value) {
  asm volatile("" : "+r"(value));
}

// The vector whose lane i is value_of(i). Going through an array would stall the load from it.
template <class T, class Function>
GRADUS_INLINE Vector<T> from_lanes(Function value_of) {
  return [&]<size_t... kLane>(std::index_sequence<kLane...>) GRADUS_LAMBDA {
    return __builtin_bit_cast(Vector<T>, typename Native<T>::Type{value_of(kLane)...});
  }(std::make_index_sequence<kLanes<T>>());
}

// True in the first `count` lanes.
template <class T>
GRADUS_INLINE auto first_lanes(size_t count) {
  static constexpr T kLaneNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(kLaneNumbers) < Vector<T>(static_cast<T>(lesser(count, kLanes<T>)));
}

template <class T>
GRADUS_INLINE T sum_lanes(Vector<T> vector) {
#if XSIMD_VERSION_MAJOR >= 9
  return xsimd::reduce_add(vector);
#else
  return xsimd::hadd(vector);
#endif
}

template <class To, class From>
GRADUS_INLINE Vector<To> same_bits(Vector<From> vector) {
#if XSIMD_VERSION_MAJOR >= 11
  return xsimd::bitwise_cast<To>(vector);
#else
  return xsimd::bitwise_cast<Vector<To>>(vector);
#endif
}

}  // namespace gradus::ladder::GRADUS_ISA
