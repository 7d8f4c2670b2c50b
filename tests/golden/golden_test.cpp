// model.json was computed with PyTorch's autograd, in double.

#include <gtest/gtest.h>

#include <vector>

#include <gradus/gradus.hpp>

#include "check/checker.hpp"
#include "support/json.hpp"

namespace gradus {
namespace {

template <class T>
std::vector<T> numbers_in(const Json::Value& array) {
  std::vector<T> numbers;
  for (const Json::Value& value : array) {
    const std::vector<T> more =
        value.isArray() ? numbers_in<T>(value) : std::vector{static_cast<T>(value.asDouble())};
    numbers.insert(numbers.end(), more.begin(), more.end());
  }
  return numbers;
}

template <class T>
class Golden : public ::testing::Test {
 protected:
  static constexpr double kTolerance = 16 * std::numeric_limits<T>::epsilon();

  void expect_near(const std::vector<T>& values, const Json::Value& right) const {
    ASSERT_EQ(values.size(), right.size());
    for (Json::ArrayIndex k = 0; k < right.size(); ++k)
      EXPECT_NEAR(values[k], right[k].asDouble(), kTolerance);
  }
  const Json::Value& right_for(Activation activation) const {
    return file["activations"][std::string(name_of(activation))];
  }

  const Json::Value file = read_json(GRADUS_SOURCE_DIR "/tests/golden/model.json");
  const std::vector<T> table = numbers_in<T>(file["table"]);
  const std::vector<T> weights = numbers_in<T>(file["weights"]);
  const Samples<T> samples{table, weights.size() - 1};
};

using BothTypes = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Golden, BothTypes, );

TYPED_TEST(Golden, TheOracleAgrees) {
  for (const Activation activation : kActivations) {
    const Json::Value& right = this->right_for(activation);
    const check::Expected expected =
        check::expect<TypeParam>(this->samples, activation, this->weights);
    EXPECT_LE(check::worst_of<TypeParam>(right["loss"].asDouble(),
                                         numbers_in<TypeParam>(right["gradient"]), expected)
                  .error,
              2);
  }
}

TYPED_TEST(Golden, EveryKernelAgreesOnEveryInstructionSet) {
  for (const Activation activation : kActivations) {
    for (const KernelInfo& kernel : kernels()) {
      for (const std::string_view isa : instruction_sets()) {
        SCOPED_TRACE(std::string(kernel.name) + " " + std::string(isa) + " " +
                     std::string(name_of(activation)));
        Gradient<TypeParam> gradient(this->samples, activation,
                                     {.kernel = std::string(kernel.name), .isa = std::string(isa)});
        std::vector<TypeParam> out(this->weights.size());
        EXPECT_NEAR(gradient(this->weights, out), this->right_for(activation)["loss"].asDouble(),
                    this->kTolerance);
        this->expect_near(out, this->right_for(activation)["gradient"]);
      }
    }
  }
}

TYPED_TEST(Golden, OutputsAndTrainingPathsAgree) {
  for (const Activation activation : kActivations) {
    const Json::Value& path = this->right_for(activation)["weights_after_each_epoch"];
    Perceptron<TypeParam> model(this->samples.columns(), activation);
    const auto check_epoch = [&](std::size_t epoch, double /*loss*/,
                                 std::span<const TypeParam> reached) {
      this->expect_near({reached.begin(), reached.end()}, path[static_cast<int>(epoch - 1)]);
      return true;
    };
    model.fit(this->samples, {.learning_rate = this->file["learning_rate"].asDouble(),
                              .epochs = path.size(),
                              .on_epoch = check_epoch});
    this->expect_near(model.weights(), path[path.size() - 1]);

    std::vector<TypeParam> outputs(this->samples.rows());
    model.set_weights(this->weights);
    model.output(this->samples, outputs);
    this->expect_near(outputs, this->right_for(activation)["outputs"]);
  }
}

}  // namespace
}  // namespace gradus
