#include "check/checker.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace gradus::check {
namespace {

enum class Fault {
  none,
  zeros,
  nans,
  last_row,
  last_column,
  no_bias,
  wrong_derivative,
  hides_nan,
  running_sum
};

// The textbook's loop in double, with one fault put in.
struct Faulty {
  Fault fault;
  Samples<float> samples;
  Activation activation;

  std::pair<double, double> respond(double z) const {
    if (fault == Fault::hides_nan && std::isnan(z)) z = 0;
    const double sign = std::isnan(z) ? z : z >= 0 ? 1 : 0;
    const double logit = 1 / (1 + std::exp(-z));
    switch (activation) {
      case Activation::logit:
        return {logit, logit * (1 - logit)};
      case Activation::tanh:
        return {std::tanh(z), 1 - std::tanh(z) * std::tanh(z)};
      case Activation::relu:
        return {z * sign, sign};
      case Activation::step:
        return {sign, 1};
      default:
        return {z, 1};
    }
  }

  double operator()(std::span<const float> weights, std::span<float> out) const {
    const std::size_t rows = samples.rows() - (fault == Fault::last_row ? 1 : 0);
    const std::size_t columns =
        samples.columns() - (fault == Fault::last_column && samples.columns() > 0 ? 1 : 0);
    std::vector<double> sums(out.size() + 1);
    double* const sum = sums.data();
    const auto add = [&](std::size_t k, double term) {
      sum[k] = fault == Fault::running_sum ? static_cast<float>(sum[k] + term) : sum[k] + term;
    };
    for (std::size_t i = 0; i < rows; ++i) {
      const float* x = samples.row(i).data();
      double z = fault == Fault::no_bias ? 0 : weights[0];
      for (std::size_t k = 0; k < columns; ++k) z += static_cast<double>(weights[k + 1]) * x[k];
      auto [f, derivative] = respond(z);
      if (fault == Fault::wrong_derivative) derivative = f * (1 - f);
      const double residual = f - samples.target(i);
      add(0, residual * derivative);
      for (std::size_t k = 0; k < columns; ++k) add(k + 1, residual * derivative * x[k]);
      add(out.size(), residual * residual / 2);
    }
    const auto n = static_cast<double>(samples.rows());
    for (std::size_t k = 0; k < out.size(); ++k) {
      out[k] = fault == Fault::zeros  ? 0
               : fault == Fault::nans ? NAN
                                      : static_cast<float>(sums[k] / n);
    }
    return sums.back() / n;
  }
};

Finding finding_for(Fault fault, const std::vector<Recipe>& recipes) {
  const auto candidate = [fault](const Samples<float>& samples, Activation activation, CacheSizes) {
    return Faulty{fault, samples, activation};
  };
  return check_all<float>({{"faulty", candidate}}, recipes, 3).front();
}

TEST(Checker, PassesTheLoopWithoutAFault) {
  const Finding finding = finding_for(Fault::none, hard_recipes());
  EXPECT_TRUE(finding.passed()) << finding.text();
}

TEST(Checker, RejectsEveryFault) {
  std::vector<Recipe> small = hard_recipes();
  std::erase_if(small, [](const Recipe& recipe) { return recipe.purpose != "a column tail"; });
  for (const Fault fault : {Fault::zeros, Fault::nans, Fault::last_row, Fault::last_column,
                            Fault::no_bias, Fault::wrong_derivative, Fault::hides_nan}) {
    EXPECT_FALSE(finding_for(fault, small).passed()) << static_cast<int>(fault);
  }
  EXPECT_FALSE(finding_for(Fault::running_sum, hard_recipes()).passed());
}

TEST(Large, TheTallInputAloneRejectsOneRunningSum) {
  EXPECT_FALSE(finding_for(Fault::running_sum, {tall_recipe()}).passed());
}

TEST(Oracle, ItsGradientIsTheSlopeOfItsLoss) {
  with_input<double>(
      {"a test", 50, 4}, 4, [](const Samples<double>& samples, std::span<const double> at) {
        constexpr double kStep = 1e-6;
        // `step` is left out: its derivative is a convention.
        for (const Activation activation :
             {Activation::logit, Activation::tanh, Activation::relu, Activation::linear}) {
          for (std::size_t k = 0; k < at.size(); ++k) {
            const auto loss_after = [&](double step) {
              std::vector<double> weights(at.begin(), at.end());
              weights[k] += step;
              return static_cast<double>(expect<double>(samples, activation, weights).loss.value);
            };
            EXPECT_NEAR(static_cast<double>(expect(samples, activation, at).gradient[k].value),
                        (loss_after(kStep) - loss_after(-kStep)) / (2 * kStep), 1e-8);
          }
        }
      });
}

TEST(Oracle, ARowWithinRoundingOfTheCornerMayGoEitherWayButAnExactZeroMayNot) {
  const std::vector<float> table{1, 0};
  const Samples<float> samples(table, 1);
  const std::vector<float> off{0, 0};
  const std::vector<float> on{1, 1};
  const Expected near = expect<float>(samples, Activation::step, std::vector{1.F, -1.0000001F});
  EXPECT_LE(worst_of<float>(0, off, near).error, kErrorLimit);
  EXPECT_LE(worst_of<float>(0.5, on, near).error, kErrorLimit);
  EXPECT_GT(worst_of<float>(0, off, expect<float>(samples, Activation::step, off)).error,
            kErrorLimit);
}

}  // namespace
}  // namespace gradus::check
