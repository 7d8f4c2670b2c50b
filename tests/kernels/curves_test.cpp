// The sigmoid and tanh of parts/fast_curves.hpp, against the standard library in higher precision.

#include <gtest/gtest.h>
#include <gradus/gradient.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <vector>

#include "core/backends.hpp"

namespace gradus {
namespace {

// Relative, in epsilons. Results below the least normal number may be flushed to zero.
constexpr double kCurveErrorBound = 4;

// Over every `step`-th bit pattern.
template <class T, class Bits, class Wide>
double worst_curve_error(std::string_view isa, Activation activation, Bits step) {
  constexpr Bits kBatch = 4096;
  constexpr Wide kEpsilon = std::numeric_limits<T>::epsilon();
  constexpr Wide kLeast = std::numeric_limits<T>::min();
  const ladder::Backend& backend = core::widest_backend(isa);
  const Bits batches = std::numeric_limits<Bits>::max() / step / kBatch + 1;
  double worst = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(max : worst)
  for (Bits batch = 0; batch < batches; ++batch) {
    T z[kBatch];
    T f[kBatch];
    for (Bits i = 0; i < kBatch; ++i) z[i] = __builtin_bit_cast(T, (batch * kBatch + i) * step);
    const T identity[] = {0, 1};
    {
      const core::FlushSubnormals flush(backend);
      core::for_type<T>(backend).outputs(core::problem_of<T>({z, z, kBatch, 1}, activation),
                                         identity, {0, kBatch}, f);
    }
    for (Bits i = 0; i < kBatch; ++i) {
      const Wide x = z[i];
      const Wide right = activation == Activation::tanh ? std::tanh(x)
                                                        : 1 / (1 + std::exp(x < -1000 ? 1000
                                                                            : x > 100 ? -100
                                                                                      : -x));
      const Wide gap = f[i] > right ? f[i] - right : right - f[i];
      const Wide size = right < 0 ? -right : right;
      if (__builtin_isnan(z[i]) != __builtin_isnan(f[i])) worst = INFINITY;
      if (gap > kLeast && gap > worst * kEpsilon * size)
        worst = static_cast<double>(gap / (kEpsilon * size));
    }
  }
  return worst;
}

template <class T, class Bits, class Wide>
void expect_curves_within_bound(Bits step) {
  for (const std::string_view isa : instruction_sets()) {
    for (const Activation activation : {Activation::logit, Activation::tanh}) {
      const double worst = worst_curve_error<T, Bits, Wide>(isa, activation, step);
      std::printf("%s, %s: %.2f epsilons\n", isa.data(), name_of(activation).data(), worst);
      EXPECT_LE(worst, kCurveErrorBound) << isa << " " << name_of(activation);
    }
  }
}

TEST(Curves, SampledFloats) { expect_curves_within_bound<float, std::uint32_t, double>(4099); }

TEST(Curves, SampledDoubles) {
  expect_curves_within_bound<double, std::uint64_t, long double>(0x400000000001 + 0x9e3779b9);
}

// Minutes: run it with --gtest_also_run_disabled_tests after any change to the curves.
TEST(Large, DISABLED_CurvesOnEveryFloat) {
  expect_curves_within_bound<float, std::uint32_t, double>(1);
}

}  // namespace
}  // namespace gradus
