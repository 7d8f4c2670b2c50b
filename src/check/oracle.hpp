// The right answer in higher precision, and how far from it rounding alone can lead.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <gradus/activation.hpp>
#include <gradus/samples.hpp>

namespace gradus::check {

// In epsilons, for any number of rows.
inline constexpr double kErrorLimit = 16;

struct Exact {
  long double value = 0;
  // The summed absolute terms, each widened by what one rounding of z and of the activation does
  // to it. Unlike the value, this does not shrink when terms cancel.
  long double scale = 0;
  // What rows within rounding of the corner of `relu` or `step` can change by going the other way.
  long double slack = 0;
};

struct Expected {
  Exact loss;
  std::vector<Exact> gradient;
};

// Works in double for float, and in long double for double. Shares no code with the kernels.
template <class T>
Expected expect(const Samples<T>& samples, Activation activation, std::span<const T> weights);

// In epsilons of T times the scale. A NaN or an infinity is infinitely wrong.
template <class T>
double error_of(double value, const Exact& exact);

// The component of a result that is furthest from the truth.
struct Discrepancy {
  double error = 0;
  std::string component;  // Such as "the loss" or "gradient[0], for the bias,".
  double actual = 0, expected = 0;
};

// "the loss is 0.25 and should be 0.5"
std::string describe_values(const Discrepancy& discrepancy);
// The same, with the error.
std::string describe(const Discrepancy& discrepancy);

// Among the loss and the gradient's components.
template <class T>
Discrepancy worst_of(double loss, std::span<const T> gradient, const Expected& expected);

// Among the rows' outputs.
template <class T>
Discrepancy worst_output(std::span<const T> outputs, const Samples<T>& samples,
                         Activation activation, std::span<const T> weights);

}  // namespace gradus::check
