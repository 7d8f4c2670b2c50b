// The sigmoid and tanh of 05_sigmoid.hpp, against the standard library in higher precision.

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <vector>

#include <gradus/gradient.hpp>

#include "core/backends.hpp"

namespace gradus {
namespace {

// Relative, in epsilons. Results below the least normal number may be flushed to zero.
constexpr double kCurveErrorBound = 4;

template <class T, class Wide>
double curve_error(Activation activation, Wide z, T found) {
  if (std::isnan(z) || std::isnan(found)) return std::isnan(z) == std::isnan(found) ? 0 : INFINITY;
  // The clamp changes no result, and spares the library its slow paths.
  const Wide right = activation == Activation::tanh
                         ? std::tanh(z)
                         : 1 / (1 + std::exp(-std::clamp<Wide>(z, -1000, 100)));
  const Wide gap = std::abs(found - right);
  if (gap <= std::numeric_limits<T>::min()) return 0;
  return static_cast<double>(gap / std::abs(right) / std::numeric_limits<T>::epsilon());
}

// Over every `step`-th bit pattern.
template <class T, class Bits, class Wide>
double worst_curve_error(std::string_view isa, Activation activation, Bits step) {
  constexpr Bits kBatch = 4096;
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
      const core::KernelFloatMode mode(backend);
      core::operations_of<T>(backend).outputs(
          core::problem_of<T>({z, z, kBatch, 1}, activation, {}), identity, {0, kBatch}, f);
    }
    for (Bits i = 0; i < kBatch; ++i) {
      worst = std::max(worst, curve_error<T, Wide>(activation, z[i], f[i]));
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
