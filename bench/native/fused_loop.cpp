// The loop that a careful programmer writes by hand, built with -O3 -ffast-math.

#include "native/native.hpp"

namespace gradus::bench::GRADUS_ISA {
namespace {

// Built-ins, because <cmath>'s inline wrappers would be shared among instruction sets.
float exp_of(float x) { return __builtin_expf(x); }
double exp_of(double x) { return __builtin_exp(x); }

template <class T>
T logit_of(T z) {
  constexpr T kLargestExponent = sizeof(T) == 4 ? 88 : 709;
  return 1 / (1 + exp_of(z < -kLargestExponent ? kLargestExponent : -z));
}

template <class T>
double fused(const Slab<T>& slab) {
  const T* __restrict const weights = slab.weights + 1;
  T* __restrict const sums = slab.sums + 1;
  const std::size_t columns = slab.columns;
  double squares = 0;
  double bias_sum = 0;
  for (std::size_t i = 0; i < slab.rows; ++i) {
    const T* __restrict const row = slab.features + i * slab.stride;
    T z = slab.weights[0];
    for (std::size_t k = 0; k < columns; ++k) z += weights[k] * row[k];
    T output = z;
    T derivative = 1;
    if (slab.activation == Activation::logit) {
      output = logit_of(z);
      derivative = output * (1 - output);
    } else if (slab.activation == Activation::tanh) {
      output = 2 * logit_of(2 * z) - 1;
      derivative = 1 - output * output;
    } else if (slab.activation == Activation::relu) {
      derivative = z >= 0;
      output = z * derivative;
    } else if (slab.activation == Activation::step) {
      output = z >= 0;
    }
    const T residual = output - slab.targets[i];
    const T delta = residual * derivative;
    squares += residual * residual;
    bias_sum += delta;
    for (std::size_t k = 0; k < columns; ++k) sums[k] += delta * row[k];
  }
  slab.sums[0] += static_cast<T>(bias_sum);
  return squares;
}

}  // namespace

extern constinit const ForBothTypes<FusedLoop> kFusedLoop{fused<float>, fused<double>};

}  // namespace gradus::bench::GRADUS_ISA
