#include "check/census.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "check/checker.hpp"

namespace gradus::check {
namespace {

template <class T>
constexpr double kEpsilonOf = std::numeric_limits<T>::epsilon();

// The mean of `rows` terms whose sum may be off by `tolerance`.
template <class T>
Exact mean_within(double sum, double tolerance, double rows) {
  const double least = std::numeric_limits<T>::min();  // Kernels flush what is smaller.
  return {sum / rows, (tolerance / rows + least) / (kErrorLimit * kEpsilonOf<T>)};
}

}  // namespace

template <class T>
Census<T>::Census(const Samples<T>& samples, Activation activation)
    : given_(samples), activation_(activation), targets_(samples.rows()) {
  probe_columns(probe_rows());
}

template <class T>
Samples<T> Census<T>::samples() const {
  return {given_.row(0).data(), targets_.data(), given_.rows(), given_.columns(),
          given_.row_stride()};
}

// With zero weights every output is f(0). Each target lies one above or below that, at random. So
// the loss counts the rows exactly, the bias's sum is exact too, and a column's terms cancel so far
// that its rounding errors stay well under one term. Returns each column's root mean square.
template <class T>
std::vector<double> Census<T>::probe_rows() {
  const double output = activation_ == Activation::logit ? 0.5 : activation_ == Activation::step;
  const double derivative = activation_ == Activation::logit ? 0.25 : 1;
  const std::size_t columns = given_.columns();
  std::minstd_rand random(1);
  std::bernoulli_distribution is_above;
  double bias = 0;
  std::vector<double> sums(columns);
  std::vector<double> squares(columns);
  for (std::size_t i = 0; i < given_.rows(); ++i) {
    const double residual = is_above(random) ? 1 : -1;
    targets_[i] = static_cast<T>(output - residual);
    bias += residual;
    const T* row = given_.row(i).data();
    for (std::size_t k = 0; k < columns; ++k) {
      sums[k] += residual * row[k];
      squares[k] += static_cast<double>(row[k]) * row[k];
    }
  }

  const auto rows = static_cast<double>(given_.rows());
  const bool counts_exactly = rows <= 2 / kEpsilonOf<T>;
  of_rows_.weights.resize(columns + 1);
  Expected& expected = of_rows_.expected;
  expected.loss =
      mean_within<T>(rows / 2, counts_exactly ? 0.25 : kErrorLimit * kEpsilonOf<T> * rows, rows);
  expected.gradient = {mean_within<T>(bias * derivative, derivative / 2, rows)};
  std::vector<double> sizes;
  for (std::size_t k = 0; k < columns; ++k) {
    constexpr double kShareOfATerm = 1.0 / 32;
    // A column whose squares leave the range of T is left to the ordinary check.
    const bool in_range = std::isnormal(static_cast<T>(squares[k]));
    sizes.push_back(in_range ? std::sqrt(squares[k] / rows) : 0);
    const double tolerance =
        sizes[k] * (kShareOfATerm + kErrorLimit * kEpsilonOf<T> * std::sqrt(rows));
    expected.gradient.push_back(
        mean_within<T>(sums[k] * derivative, in_range ? tolerance * derivative : HUGE_VAL, rows));
  }
  return sizes;
}

// A column that the dot product leaves out changes its own component of the gradient by about one
// part in the number of columns that have a weight. That holds for `linear`, which hides nothing.
template <class T>
void Census<T>::probe_columns(const std::vector<double>& sizes) {
  const auto at_once = static_cast<std::size_t>(1 / (32 * kErrorLimit * kEpsilonOf<T>));
  for (std::size_t first = 0; first < sizes.size(); first += at_once) {
    std::vector<T> weights(sizes.size() + 1);
    for (std::size_t k = first; k < std::min(first + at_once, sizes.size()); ++k) {
      if (sizes[k] > 0) weights[k + 1] = static_cast<T>((k % 2 == 0 ? 1 : -1) / sizes[k]);
    }
    of_columns_.push_back({weights, expect<T>(samples(), Activation::linear, weights)});
  }
}

template <class T>
std::optional<std::string> Census<T>::fault_of(const Candidate<T>& candidate) const {
  const Discrepancy of_rows =
      measure_error<T>(candidate(samples(), activation_, {}), of_rows_.weights, of_rows_.expected);
  if (of_rows.error > kErrorLimit) {
    return "it skips or repeats some data: with zero weights and residuals of 1 or -1, " +
           describe_values(of_rows);
  }
  const Evaluate<T> linear = candidate(samples(), Activation::linear, {});
  for (const Probe& probe : of_columns_) {
    const Discrepancy worst = measure_error<T>(linear, probe.weights, probe.expected, 1);
    if (worst.error > kErrorLimit) {
      return "with `linear` and a like weight on each column, " + describe(worst);
    }
  }
  return std::nullopt;
}

template class Census<float>;
template class Census<double>;

}  // namespace gradus::check
