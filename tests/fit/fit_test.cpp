#include <gmock/gmock.h>

#include <cfenv>
#include <cmath>
#include <filesystem>
#include <functional>
#include <random>

#include <gradus/gradus.hpp>

namespace gradus {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

using Row = std::vector<double>;

// Rows from make_row(noise), which returns the features and then the target. Noise is in [-1, 1).
template <class T = double>
class MadeUp {
 public:
  template <class MakeRow>
  MadeUp(std::size_t rows, MakeRow make_row) {
    std::mt19937_64 random(1);
    const auto noise = [&] { return std::ldexp(static_cast<double>(random() >> 11), -52) - 1; };
    for (std::size_t index = 0; index < rows; ++index) {
      const Row row = make_row(noise);
      columns_ = row.size() - 1;
      table_.insert(table_.end(), row.begin(), row.end());
    }
  }

  Samples<T> samples() const { return {table_, columns_}; }
  T* values() { return table_.data(); }

 private:
  std::vector<T> table_;
  std::size_t columns_ = 0;
};

template <class T = double>
MadeUp<T> overlapping_classes(double offset = 0) {
  return {300, [=](auto noise) {
            const double a = noise();
            const double b = noise();
            return Row{a + offset, 3 * b + 1, a - b + noise() > 0 ? 1.0 : 0.0};
          }};
}

template <class T>
void expect_the_plain_rule() {
  const MadeUp<T> data = overlapping_classes<T>();
  for (const Activation activation : kActivations) {
    Perceptron<T> by_hand(2, activation);
    Perceptron<T> model(2, activation);
    std::size_t epochs_seen = 0;
    const auto compare = [&](std::size_t epoch, double loss, std::span<const T> weights) {
      std::vector<T> next = by_hand.weights();
      const std::vector<T> gradient = by_hand.gradient(data.samples());
      for (std::size_t at = 0; at < next.size(); ++at) next[at] -= T(0.25) * gradient[at];
      constexpr double kRounding = 16 * std::numeric_limits<T>::epsilon();
      EXPECT_THAT(weights, Pointwise(DoubleNear(kRounding), next));
      by_hand.set_weights(weights);
      EXPECT_NEAR(loss, by_hand.loss(data.samples()), kRounding);
      EXPECT_EQ(epoch, ++epochs_seen);
      return true;
    };
    model.fit(data.samples(), {.learning_rate = 0.25, .epochs = 20, .on_epoch = compare});
    EXPECT_EQ(epochs_seen, 20);
    EXPECT_EQ(model.weights(), by_hand.weights());
  }
}

TEST(Fit, ARateAndACountAreThePlainRule) {
  expect_the_plain_rule<float>();
  expect_the_plain_rule<double>();
}

TEST(Fit, TheCallbackStopsItAndASecondFitGoesOn) {
  for (const double offset : {0.0, 1000.0}) {
    const MadeUp<> data = overlapping_classes(offset);
    Perceptron<double> whole(2);
    whole.fit(data.samples(), {.learning_rate = 1, .epochs = 10, .standardise = true});
    Perceptron<double> parts(2);
    const auto until_three = [](std::size_t epoch, double, auto) { return epoch < 3; };
    const FitResult first = parts.fit(
        data.samples(), {.learning_rate = 1, .on_epoch = until_three, .standardise = true});
    EXPECT_EQ(first.end, FitEnd::stopped);
    EXPECT_EQ(first.epochs, 3);
    parts.fit(data.samples(), {.learning_rate = 1, .epochs = 7, .standardise = true});
    EXPECT_THAT(parts.weights(), Pointwise(DoubleNear(1e-9), whole.weights()));
  }
}

TEST(Fit, DivergenceNamesTheEpochAndKeepsTheLastFiniteWeights) {
  const MadeUp<float> data = overlapping_classes<float>();
  Perceptron<float> model(2, Activation::linear);
  std::size_t last_epoch = 0;
  std::vector<float> last_weights;
  const auto note = [&](std::size_t epoch, double, std::span<const float> weights) {
    last_epoch = epoch;
    last_weights.assign(weights.begin(), weights.end());
    return true;
  };
  try {
    model.fit(data.samples(), {.learning_rate = 50, .epochs = 1000, .on_epoch = note});
    FAIL() << "it did not diverge";
  } catch (const Divergence& error) {
    EXPECT_THAT(error.what(), HasSubstr("epoch " + std::to_string(last_epoch + 1) + ":"));
  }
  EXPECT_GT(last_epoch, 2);
  EXPECT_EQ(model.weights(), last_weights);
  EXPECT_TRUE(std::isfinite(model.loss(data.samples())));
}

TEST(Fit, BadArgumentsThrowAndLeaveTheWeights) {
  const Row table{1, 0, NAN, 1};
  Perceptron<double> model(1);
  EXPECT_THROW(model.fit({table, 1}), Divergence);
  EXPECT_THROW(model.fit({table, 1}, {.learning_rate = 1}), Divergence);
  EXPECT_THROW(model.fit({table, 1}, {.learning_rate = -1}), std::invalid_argument);
  EXPECT_THROW(model.fit({table, 3}), std::invalid_argument);
  EXPECT_EQ(model.weights(), (Row{0, 0}));
}

TEST(Fit, OwnStepsRecoverWeightsFromCorrelatedBadlyScaledColumns) {
  const Row truth{-1999.5, 2, -3e-200, 1e200, 0};
  for (const Activation activation :
       {Activation::logit, Activation::tanh, Activation::relu, Activation::linear}) {
    Perceptron<double> teacher(4, activation);
    teacher.set_weights(truth);
    const MadeUp<> data(200, [&](auto noise) {
      const double shared = noise();
      Row row{1000 + shared, 1e200 * (shared + 1e-3 * noise()), 1e-200 * noise(), 14.62};
      row.push_back(teacher.output(row));
      return row;
    });
    Perceptron<double> model(4, activation);
    EXPECT_EQ(model.fit(data.samples()).end, FitEnd::converged);
    for (std::size_t at = 0; at < truth.size(); ++at) {
      EXPECT_NEAR(model.weights()[at], truth[at], 1e-7 * std::abs(truth[at]))
          << name_of(activation);
    }
  }
}

TEST(Fit, OwnStepsSeparateClassesThatAPlaneSeparates) {
  for (const Activation activation : {Activation::logit, Activation::tanh, Activation::step}) {
    const MadeUp<> data(500, [&](auto noise) {
      Row row{noise()};
      double side = 0;
      for (int column = 1; column < 20; ++column) {
        const double own = noise();
        row.push_back(row.back() + own * std::pow(0.7, column));
        side += own;
      }
      row.push_back(side > 0 ? 1 : activation == Activation::tanh ? -1 : 0);
      return row;
    });
    Perceptron<double> model(20, activation);
    EXPECT_EQ(model.fit(data.samples()).end, FitEnd::separated);
    EXPECT_LT(model.loss(data.samples()), 1e-6);
  }
}

TEST(Fit, OwnStepsBringBackRowsThatReluHasCutOff) {
  const Row table{-1, 0, 0, 0, 1, 1, 2, 3};
  Perceptron<double> model(1, Activation::relu);
  model.set_weights(Row{-1, 0});  // Every output is 0, and so is the gradient.
  model.fit({table, 1});
  EXPECT_THAT(model.weights(), Pointwise(DoubleNear(1e-9), Row{-1, 2}));
}

TEST(Fit, ACountIsRunInFullAndDoesNoHarmAfterConvergence) {
  const MadeUp<> data(100, [](auto noise) {
    const double x = noise();
    return Row{x, x, 2 * x + noise()};
  });
  Perceptron<double> converged(2, Activation::linear);
  EXPECT_LT(converged.fit(data.samples()).epochs, 100);
  Perceptron<double> model(2, Activation::linear);
  const FitResult result = model.fit(data.samples(), {.epochs = 2000});
  EXPECT_EQ(result.epochs, 2000);
  EXPECT_TRUE(result.converged());
  EXPECT_THAT(model.weights(), Pointwise(DoubleNear(1e-12), converged.weights()));
}

TEST(Fit, ARateAloneRunsToConvergenceOrToTheCap) {
  const MadeUp<> data = overlapping_classes();
  Perceptron<double> best(2, Activation::linear);
  best.fit(data.samples());
  Perceptron<double> model(2, Activation::linear);
  EXPECT_EQ(model.fit(data.samples(), {.learning_rate = 1e-18}).end, FitEnd::epoch_cap);
  EXPECT_EQ(model.fit(data.samples(), {.learning_rate = 0.2}).end, FitEnd::converged);
  EXPECT_THAT(model.weights(), Pointwise(DoubleNear(1e-6), best.weights()));
}

TEST(Fit, OneThreadStartsNoOther) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_threads_started = [] {
    const auto threads = [] {
      return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    };
    const auto before = threads();
    // The offset makes it copy, and relu makes it start again on the matching loss.
    const MadeUp<> data(100'000, [](auto noise) { return Row{noise() + 1000, noise(), noise()}; });
    Perceptron<double>(2, Activation::relu).fit(data.samples(), {.threads = 1});
    std::exit(static_cast<int>(threads() - before));
  };
  EXPECT_EXIT(exit_with_threads_started(), ::testing::ExitedWithCode(0), "");
}

TEST(Fit, OnlyTheCallbackFollowsTheCallersRoundingMode) {
  for (const double offset : {0.0, 1000.0}) {
    const MadeUp<> data = overlapping_classes(offset);
    Perceptron<double> expected(2);
    expected.fit(data.samples());
    Perceptron<double> model(2);
    std::fesetround(FE_UPWARD);
    const FitResult result = model.fit(
        data.samples(), {.on_epoch = [](auto...) { return std::fegetround() == FE_UPWARD; }});
    const int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(mode, FE_UPWARD);
    EXPECT_TRUE(result.converged());
    EXPECT_EQ(model.weights(), expected.weights());
  }
}

TEST(Fit, AWeightThatOverflowsIsADivergence) {
  const MadeUp<float> data(100, [](auto noise) {
    const double x = noise();
    return Row{1e-40 * x, x > 0 ? 1.0 : 0.0};
  });
  Perceptron<float> model(1);
  EXPECT_THAT([&] { model.fit(data.samples()); },
              ::testing::ThrowsMessage<Divergence>(HasSubstr("overflows")));
  EXPECT_TRUE(std::isfinite(model.weights()[0]) && std::isfinite(model.weights()[1]));
}

TEST(Standardiser, InPlaceGivesTheWeightsOfAFitThatCopies) {
  for (const double offset : {0.0, 1000.0}) {
    MadeUp<> data = overlapping_classes(offset);
    Perceptron<double> copying(2, Activation::linear);
    copying.fit(data.samples());

    Standardiser standardiser(data.samples());
    EXPECT_EQ(standardiser.must_rewrite(), offset > 0);
    Perceptron<double> model(2, Activation::linear);
    model.fit(standardiser.prepare(data.samples(), data.values(), 3));
    Row weights(3);
    standardiser.to_own_units<double, double>(model.weights(), weights);
    EXPECT_THAT(weights, Pointwise(DoubleNear(1e-9), copying.weights()));
  }
}

TEST(Fit, TheThreadCountChangesNoBit) {
  const MadeUp<float> data(20'000, [](auto noise) {
    const Row row{noise(), noise() + 2, noise(), noise()};
    return Row{row[0], row[1], row[2], row[3], row[0] + noise() > 0 ? 1.0 : 0.0};
  });
  Perceptron<float> one(4);
  Perceptron<float> three(4);
  one.fit(data.samples(), {.threads = 1});
  three.fit(data.samples(), {.threads = 3});
  EXPECT_EQ(one.weights(), three.weights());
}

}  // namespace
}  // namespace gradus
