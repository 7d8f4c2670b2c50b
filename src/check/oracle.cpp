#include "check/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <type_traits>
#include <utility>

#include "platform/team.hpp"

namespace gradus::check {
namespace {

template <class T>
using Wide = std::conditional_t<std::is_same_v<T, float>, double, long double>;

template <class T>
constexpr Wide<T> kEpsilon = std::numeric_limits<T>::epsilon();

// Kernels flush what is below the least normal number; this is that much, in epsilons.
template <class T>
constexpr Wide<T> kUnderflow = std::numeric_limits<T>::min() / kEpsilon<T>;

// An activation at one point. A `_doubt` is what rounding can change, in epsilons.
template <class W>
struct Point {
  W output, derivative;
  W output_doubt, derivative_doubt;
};

template <class W>
Point<W> point_at(Activation activation, W z, W z_doubt) {
  switch (activation) {
    case Activation::logit: {
      const W power = std::exp(-std::abs(z));
      const W f = (z < 0 ? power : 1) / (1 + power);
      const W derivative = power / ((1 + power) * (1 + power));
      const W doubt = f + derivative * z_doubt;
      return {f, derivative, doubt, derivative + std::abs(1 - 2 * f) * doubt};
    }
    case Activation::tanh: {
      const W f = std::tanh(z);
      const W derivative = (1 - f) * (1 + f);
      const W doubt = std::abs(f) + derivative * z_doubt;
      return {f, derivative, doubt, derivative + 2 * std::abs(f) * doubt};
    }
    case Activation::relu:
      return z < 0 ? Point<W>{0, 0, 0, 0} : Point<W>{z, 1, z_doubt, 0};
    case Activation::step:
      return {z < 0 ? W(0) : W(1), 1, 0, 0};
    case Activation::linear:
      break;
  }
  return {z, 1, z_doubt, 0};
}

// `other_side` differs from `here` only for a row within rounding of a corner.
template <class W>
struct RowResponse {
  Point<W> here, other_side;
};

template <class T, class W = Wide<T>>
RowResponse<W> response_of(std::span<const T> row, Activation activation,
                           std::span<const T> weights) {
  W z = weights[0];
  W z_doubt = std::abs(z);
#pragma omp simd reduction(+ : z, z_doubt)
  for (std::size_t k = 0; k < row.size(); ++k) {
    const W term = static_cast<W>(weights[k + 1]) * row[k];
    z += term;
    z_doubt += std::abs(term);
  }
  const Point<W> here = point_at(activation, z, z_doubt);
  const W reach = kErrorLimit * kEpsilon<T> * z_doubt;
  const bool has_corner = activation == Activation::relu || activation == Activation::step;
  if (!has_corner || std::abs(z) >= reach) return {here, here};
  return {here, point_at(activation, z < 0 ? z + reach : z - reach, z_doubt)};
}

// One array for each field of Exact: the loss, the bias, then the columns.
template <class W>
struct Totals {
  std::vector<W> value, scale, slack;
  explicit Totals(std::size_t columns) : value(columns + 2), scale(value), slack(value) {}

  template <class T>
  Exact mean(std::size_t k, long double rows) const {
    return {value[k] / rows, scale[k] / rows + kUnderflow<T>, slack[k] / rows};
  }

  void take_from(Totals& other) {
    for (std::size_t k = 0; k < value.size(); ++k) {
      value[k] += std::exchange(other.value[k], 0);
      scale[k] += std::exchange(other.scale[k], 0);
      slack[k] += std::exchange(other.slack[k], 0);
    }
  }
};

template <class T, class W = Wide<T>>
void add_row(std::span<const T> row, W target, RowResponse<W> response, Totals<W>& totals) {
  const auto [f, derivative, f_doubt, derivative_doubt] = response.here;
  const W residual = f - target;
  const W other_residual = response.other_side.output - target;
  totals.value[0] += residual * residual / 2;
  totals.scale[0] += residual * residual / 2 +
                     (std::abs(residual) + kEpsilon<T> * f_doubt) * f_doubt + kUnderflow<T>;
  totals.slack[0] += std::abs(residual * residual - other_residual * other_residual) / 2;

  const W delta = residual * derivative;
  const W scale = std::abs(delta) + f_doubt * derivative + std::abs(residual) * derivative_doubt +
                  (1 + std::abs(residual)) * kUnderflow<T>;
  const W slack = std::abs(delta - other_residual * response.other_side.derivative);
  totals.value[1] += delta;
  totals.scale[1] += scale;
  totals.slack[1] += slack;
  for (std::size_t k = 0; k < row.size(); ++k) {
    totals.value[k + 2] += delta * row[k];
    totals.scale[k + 2] += scale * std::abs(row[k]);
  }
  if (slack == 0) return;
  for (std::size_t k = 0; k < row.size(); ++k) totals.slack[k + 2] += slack * std::abs(row[k]);
}

template <class T>
void keep_worse(Discrepancy& worst, double value, const Exact& exact, auto name) {
  const double error = error_of<T>(value, exact);
  if (error > worst.error) worst = {error, name(), value, static_cast<double>(exact.value)};
}

}  // namespace

template <class T>
Expected expect(const Samples<T>& samples, Activation activation, std::span<const T> weights) {
  using W = Wide<T>;
  // Long double has only 11 bits to spare, so the sum has three levels: run, part and whole.
  constexpr std::size_t kRunRows = 1024;
  constexpr std::size_t kPartRows = 256 * kRunRows;
  const std::size_t rows = samples.rows();
  const std::size_t part_rows = std::min(kPartRows, std::max(kRunRows, (rows + 7) / 8));
  Totals<W> whole(samples.columns());
  const int threads = platform::threads_for(rows * samples.columns());
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads)
  for (std::size_t first = 0; first < rows; first += part_rows) {
    Totals<W> part(samples.columns());
    Totals<W> run(samples.columns());
    for (std::size_t i = first; i < std::min(first + part_rows, rows); ++i) {
      add_row<T, W>(samples.row(i), samples.target(i),
                    response_of(samples.row(i), activation, weights), run);
      if ((i + 1) % kRunRows == 0) part.take_from(run);
    }
    part.take_from(run);
#pragma omp ordered
    whole.take_from(part);
  }
  Expected expected{.loss = whole.template mean<T>(0, rows)};
  for (std::size_t k = 1; k < whole.value.size(); ++k)
    expected.gradient.push_back(whole.template mean<T>(k, rows));
  return expected;
}

template <class T>
double error_of(double value, const Exact& exact) {
  const long double beyond_slack = std::abs(value - exact.value) - exact.slack;
  if (!std::isfinite(beyond_slack)) return std::numeric_limits<double>::infinity();
  return static_cast<double>(std::max(beyond_slack, 0.0L) / (kEpsilon<T> * exact.scale));
}

std::string describe_values(const Discrepancy& discrepancy) {
  const auto& [error, component, actual, expected] = discrepancy;
  // As many digits as it takes to tell the two apart.
  const double closeness = std::abs(expected / (actual - expected));
  const auto digits =
      closeness > 1e4 ? static_cast<int>(std::min(std::log10(closeness) + 3, 17.0)) : 6;
  return std::format("{0} is {1:.{3}g} and should be {2:.{3}g}", component, actual, expected,
                     digits);
}

std::string describe(const Discrepancy& discrepancy) {
  return std::format("{} (off by {:.3g} epsilons)", describe_values(discrepancy),
                     discrepancy.error);
}

template <class T>
Discrepancy worst_of(double loss, std::span<const T> gradient, const Expected& expected) {
  Discrepancy worst{error_of<T>(loss, expected.loss), "the loss", loss,
                    static_cast<double>(expected.loss.value)};
  for (std::size_t k = 0; k < expected.gradient.size(); ++k) {
    keep_worse<T>(worst, gradient[k], expected.gradient[k], [k] {
      return k == 0 ? "gradient[0], for the bias,"
                    : std::format("gradient[{0}], for column {0} (counted from 1),", k);
    });
  }
  return worst;
}

template <class T>
Discrepancy worst_output(std::span<const T> outputs, const Samples<T>& samples,
                         Activation activation, std::span<const T> weights) {
  Discrepancy worst;
  for (std::size_t i = 0; i < samples.rows(); ++i) {
    const auto [here, other_side] = response_of(samples.row(i), activation, weights);
    const Exact exact{here.output, here.output_doubt + kUnderflow<T>,
                      std::abs(here.output - other_side.output)};
    keep_worse<T>(worst, outputs[i], exact, [i] { return std::format("output[{}]", i); });
  }
  return worst;
}

template Expected expect(const Samples<float>&, Activation, std::span<const float>);
template Expected expect(const Samples<double>&, Activation, std::span<const double>);
template Discrepancy worst_output(std::span<const float>, const Samples<float>&, Activation,
                                  std::span<const float>);
template Discrepancy worst_output(std::span<const double>, const Samples<double>&, Activation,
                                  std::span<const double>);
template double error_of<float>(double, const Exact&);
template double error_of<double>(double, const Exact&);
template Discrepancy worst_of(double, std::span<const float>, const Expected&);
template Discrepancy worst_of(double, std::span<const double>, const Expected&);

}  // namespace gradus::check
