// On short rows the activation is much of the work. A library's exp must serve every argument and
// deliver e^x itself; we need only x <= 0, and only inside a fraction. So here are a sigmoid and a
// tanh with no table, no branch and no long polynomial. The loop is that of 04_xsimd.hpp.
//
// e^x = 2^n e^r with |r| <= ln(2) / 2, and Pade's approximant gives e^r = (even + odd) / (even -
// odd) from two short polynomials in r^2. Both curves are themselves fractions in e^x, so the
// approximant's division is free: it merges with the one that they need anyway.
#pragma once

#include <cstdint>
#include <limits>
#include <numbers>

#include "kernels/parts/activations.hpp"

namespace gradus::ladder::GRADUS_ISA {

// e^x = scale (even + odd) / (even - odd)
template <class T>
struct Exponential {
  Vector<T> scale, even, odd;
};

// `x` comes from falling_exponent(). At its lowest, `scale` is zero.
template <class T>
GRADUS_INLINE Exponential<T> exponential(Vector<T> x) {
  using V = Vector<T>;
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  // Adding this rounds to a whole number and leaves it, biased as an exponent, in the lowest bits.
  constexpr T kRounder =
      T(Bits{3} << (kFractionBits - 1)) + std::numeric_limits<T>::max_exponent - 1;
  // ln 2 in two parts, the first so short that n times it is exact.
  constexpr T kLn2High = sizeof(T) == 4 ? 0x1.62e4p-1 : 0x1.62e42fee00000p-1;
  constexpr T kLn2Low = sizeof(T) == 4 ? 0x1.7f7d1cf79abcap-20 : 0x1.a39ef35793c76p-33;

  const V rounded = x * std::numbers::log2e_v<T> + kRounder;
  const V n = rounded - kRounder;
  const V r = (x - n * kLn2High) - n * kLn2Low;
  const V r2 = r * r;
  const V scale = same_bits<T>(same_bits<Bits>(rounded) << kFractionBits);
  if constexpr (sizeof(T) == 4) {  // Order 3 errs by 6e-9, order 6 by 2e-19.
    return {scale, r2 * T(1. / 10) + T(1), r * (r2 * T(1. / 120) + T(0.5))};
  } else {
    return {scale, ((r2 * (1. / 665280) + 1. / 792) * r2 + 5. / 44) * r2 + 1.,
            r * ((r2 * (1. / 15840) + 1. / 66) * r2 + 0.5)};
  }
}

struct FastCurves {
  template <class T>
  GRADUS_INLINE static Vector<T> logit_tail(Vector<T> z) {
    auto [scale, even, odd] = exponential(falling_exponent(z));
    const Vector<T> sum = even + odd;
    return scale * sum / xsimd::fma(scale, sum, even - odd);  // Neither side waits for the other.
  }

  template <class T>
  GRADUS_INLINE static Activated<Vector<T>> tanh_of(Vector<T> z) {
    auto [scale, even, odd] = exponential(falling_exponent(z + z));
    const Vector<T> above = scale * (even + odd);
    const Vector<T> below = above + (even - odd);
    // Near zero the scale is 1, and grouping the terms so leaves nothing to cancel.
    const Vector<T> size = ((T(1) - scale) * even - (T(1) + scale) * odd) / below;
    const Vector<T> gap_to_one = (above + above) / below;
    return {size | xsimd::bitofsign(z), gap_to_one * (T(1) + size)};
  }
};

}  // namespace gradus::ladder::GRADUS_ISA
