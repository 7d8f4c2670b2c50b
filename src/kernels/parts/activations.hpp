// The five activations and a row's terms, for scalars and vectors alike. Every comparison is
// written so that a NaN passes through it; min and max would swallow one.
#pragma once

#include <cmath>
#include <type_traits>

#include "kernels/parts/intrinsics.hpp"

namespace gradus::ladder::GRADUS_ISA {

template <class V>
struct Activated {
  V output;
  V derivative;
};

template <class V>
GRADUS_INLINE V choose(bool condition, V if_true, V if_false) {
  return condition ? if_true : if_false;
}

template <class Mask, class T>
GRADUS_INLINE Vector<T> choose(Mask condition, Vector<T> if_true, Vector<T> if_false) {
  return xsimd::select(condition, if_true, if_false);
}

template <class T>
GRADUS_INLINE T minus_abs(T z) {
  return static_cast<T>(-__builtin_fabs(z));
}

template <class T>
GRADUS_INLINE Vector<T> minus_abs(Vector<T> z) {
  return z | Vector<T>(T(-0.0));
}

template <class T>
GRADUS_INLINE T at_least(T lowest, T value) {
  return lowest > value ? lowest : value;
}

template <class T>
GRADUS_INLINE T by_sign(T z, T if_negative, T if_positive) {
  return z < 0 ? if_negative : if_positive;
}

// -|z|, but no lower than where e^x stops being a normal number.
template <class V>
GRADUS_INLINE V falling_exponent(V z) {
  const V lowest(std::is_same_v<V, float> || std::is_same_v<V, Vector<float>> ? -88 : -709);
  return at_least(lowest, minus_abs(z));
}

// curve(-|z|). xsimd's functions convert their argument to an integer, so no NaN may reach them.
template <class V, class Curve>
GRADUS_INLINE V on_falling_side(V z, Curve curve) {
  const V x = falling_exponent(z);
  const auto is_number = x <= V(0);
  return choose(is_number, curve(choose(is_number, x, V(0))), x);
}

// The two curves by the standard library's functions, or xsimd's for vectors.
struct LibraryCurves {
  // logit(-|z|), which cannot overflow and keeps its relative accuracy in the tail.
  template <class V>
  GRADUS_INLINE static V logit_tail(V z) {
    using std::exp;
    const V power = on_falling_side(z, [](V x) GRADUS_LAMBDA { return exp(x); });
    return power / (V(1) + power);
  }

  template <class V>
  GRADUS_INLINE static Activated<V> tanh_of(V z) {
    using std::tanh;
    const V negative = on_falling_side(z, [](V x) GRADUS_LAMBDA { return tanh(x); });
    const V output = choose(z < V(0), negative, -negative);
    return {output, (V(1) - output) * (V(1) + output)};
  }
};

template <class Curves, class V>
GRADUS_INLINE Activated<V> activate(Activation activation, V z) {
  const V zero(0);
  const V one(1);
  switch (activation) {
    case Activation::logit: {
      const V tail = Curves::logit_tail(z);
      return {by_sign(z, tail, one - tail), tail * (one - tail)};
    }
    case Activation::tanh:
      return Curves::tanh_of(z);
    case Activation::relu:
      return {choose(z < zero, zero, z), choose(z < zero, zero, one)};
    case Activation::step:
      return {choose(z < zero, zero, choose(z >= zero, one, z)), one};
    case Activation::linear:
      break;
  }
  return {z, one};
}

// Calls use.template operator()<activation>().
template <class Use>
GRADUS_INLINE auto with_constant(Activation activation, Use use) {
  switch (activation) {
    case Activation::logit:
      return use.template operator()<Activation::logit>();
    case Activation::tanh:
      return use.template operator()<Activation::tanh>();
    case Activation::relu:
      return use.template operator()<Activation::relu>();
    case Activation::step:
      return use.template operator()<Activation::step>();
    case Activation::linear:
      break;
  }
  return use.template operator()<Activation::linear>();
}

// What a row adds: `loss` to the loss, and delta * x to the gradient. With the residual
// f(z) - target, they are residual^2, which the driver halves, and residual * f'(z).
template <class V>
struct Terms {
  V loss;
  V delta;
};

template <class Curves, class V>
GRADUS_INLINE Terms<V> terms_of(Activation activation, V z, V target) {
  auto [output, derivative] = activate<Curves>(activation, z);
  const V residual = output - target;
  return {residual * residual, residual * derivative};
}

// Zeroes all lanes but those of the first `rows` rows.
template <class T>
GRADUS_INLINE Terms<Vector<T>> first_terms(size_t rows, Terms<Vector<T>> terms) {
  if (rows >= kLanes<T>) return terms;
  const auto live = first_lanes<T>(rows);
  return {choose(live, terms.loss, Vector<T>(0)), choose(live, terms.delta, Vector<T>(0))};
}

}  // namespace gradus::ladder::GRADUS_ISA
