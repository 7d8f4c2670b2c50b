#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <vector>

#include <gradus/gradus.hpp>

#include "check/checker.hpp"

namespace gradus {
namespace {

template <class T>
void expect_right_outputs() {
  for (const check::Recipe& recipe : check::hard_recipes()) {
    check::with_input<T>(recipe, 2, [&](const Samples<T>& samples, std::span<const T> weights) {
      for (const Activation activation : {Activation::logit, Activation::relu}) {
        Perceptron<T> model(samples.columns(), activation);
        model.set_weights(weights);
        std::vector<T> together(samples.rows(), NAN);
        std::vector<T> one_by_one;
        model.output(samples, together);
        for (std::size_t i = 0; i < samples.rows(); ++i)
          one_by_one.push_back(model.output(samples.row(i)));
        for (const std::vector<T>& outputs : {together, one_by_one}) {
          EXPECT_LE(check::worst_output<T>(outputs, samples, activation, weights).error,
                    check::kErrorLimit)
              << check::describe(recipe);
        }
      }
    });
  }
}

TEST(Perceptron, OutputsAreRightOnHardInputs) {
  expect_right_outputs<float>();
  expect_right_outputs<double>();
}

TEST(Perceptron, OneOutputDoesNotFollowTheCallersRoundingMode) {
  Perceptron<float> model(2);
  model.set_weights(std::vector{0.1F, 0.7F, -1.3F});
  const std::vector row{0.3F, 0.9F};
  const float expected = model.output(row);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(mode);
    const float output = model.output(row);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(output, expected);
  }
}

TEST(Perceptron, FollowsTheModelOnAnExampleWorkedByHand) {
  const std::vector<double> table{1, 2, 1, 3, -1, 0};
  const Samples<double> samples(table, 2);
  Perceptron<double> model(2, Activation::linear);
  EXPECT_EQ(model.weights(), std::vector<double>(3, 0));
  model.set_weights(std::vector{0.5, 1.0, 2.0});
  EXPECT_EQ(model.weighted_sum(samples.row(0)), 5.5);
  std::vector<double> outputs(2);
  model.output(std::vector{1.0, 2.0, 3.0, -1.0}, outputs);
  EXPECT_EQ(outputs, (std::vector{5.5, 1.5}));
  EXPECT_EQ(model.loss(samples), (4.5 * 4.5 + 1.5 * 1.5) / 4);
  EXPECT_EQ(model.gradient(samples), (std::vector{3.0, 4.5, 3.75}));
  EXPECT_EQ(model.partial_derivative(samples, 2), 3.75);
  EXPECT_THROW(model.partial_derivative(samples, 3), std::out_of_range);
  EXPECT_THROW(model.set_weights(outputs), std::invalid_argument);
  EXPECT_THROW(model.output(table), std::invalid_argument);
  EXPECT_THROW(Perceptron<double>(5).loss(samples), std::invalid_argument);
}

}  // namespace
}  // namespace gradus
