#include <format>

#include "helpers/tables.hpp"
#include "support/text.hpp"

namespace gradus::testing {
namespace {

using ::testing::ElementsAre;
using train::Classes;
using train::Purpose;

train::Targets<double> targets_of(const std::vector<std::string>& labels, Activation activation,
                                  const std::optional<std::string>& positive = {},
                                  Purpose purpose = Purpose::training) {
  const std::string text = std::format("x,y\n5,{}\n", join(labels, "\n5,"));
  return dataset_of(text, {.positive = positive}, activation, purpose).targets;
}

std::vector<double> values_of(const train::Targets<double>& targets) {
  return {targets.values.values().begin(), targets.values.values().end()};
}

TEST(Targets, TwoLabelsBecomeTheEndsWithTheGreaterPositive) {
  for (const auto& [low, high] : std::vector<std::pair<std::string, std::string>>{
           {"0", "1"}, {"-1", "+1"}, {"2", "4"}, {"9", "10"}, {"M", "R"}, {"no", "Yes"}}) {
    for (const Activation activation : {Activation::logit, Activation::tanh, Activation::step}) {
      const double bottom = activation == Activation::tanh ? -1 : 0;
      const auto targets = targets_of({high, low, high}, activation);
      EXPECT_THAT(values_of(targets), ElementsAre(1, bottom, 1)) << low;
      EXPECT_EQ(targets.classes, (Classes{{low, bottom}, {high, 1}}));
    }
  }
}

TEST(Targets, SpellingsOfOneLabelAreOneClass) {
  EXPECT_THAT(values_of(targets_of({"1", "1.0", "+1", "2"}, Activation::logit)),
              ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(values_of(targets_of({"Yes", "no", "YES"}, Activation::logit)), ElementsAre(1, 0, 1));
}

TEST(Targets, PositivePicksOneClassAgainstTheRest) {
  const auto words = targets_of({"a", "b", "c"}, Activation::tanh, "b");
  EXPECT_THAT(values_of(words), ElementsAre(-1, 1, -1));
  EXPECT_EQ(words.classes->negative.label, "not b");
  EXPECT_THAT(values_of(targets_of({"1", "2", "3", "4.0"}, Activation::logit, "4")),
              ElementsAre(0, 0, 0, 1));
  EXPECT_EQ(targets_of({"M", "R"}, Activation::linear, "M").classes, (Classes{{"R", 0}, {"M", 1}}));
}

TEST(Targets, ReachableQuantitiesStayAsTheyAre) {
  EXPECT_THAT(values_of(targets_of({"0.25", "0.5", "1"}, Activation::logit)),
              ElementsAre(0.25, 0.5, 1));
  EXPECT_THAT(values_of(targets_of({"2", "4"}, Activation::linear)), ElementsAre(2, 4));
  EXPECT_THAT(values_of(targets_of({"0", "1"}, Activation::tanh, {}, Purpose::exact_rule)),
              ElementsAre(0, 1));
  EXPECT_THAT(values_of(targets_of({"2", "4"}, Activation::tanh, {}, Purpose::exact_rule)),
              ElementsAre(-1, 1));
}

TEST(Targets, WhatCannotBeReachedIsRefusedWithAWayOut) {
  const auto refusal = [](const std::vector<std::string>& labels, Activation activation,
                          const std::optional<std::string>& positive = {}) {
    return message_of([&] { targets_of(labels, activation, positive); });
  };
  EXPECT_THAT(refusal({"3", "5", "8"}, Activation::logit), Mentions("3 to 8", "linear"));
  EXPECT_THAT(refusal({"0", "0.5", "1"}, Activation::step), Mentions("linear"));
  EXPECT_THAT(refusal({"-1", "1"}, Activation::relu), Mentions("linear"));
  EXPECT_THAT(refusal({"M", "R"}, Activation::linear), Mentions("logit"));
  EXPECT_THAT(refusal({"a", "b", "c"}, Activation::logit), Mentions("3 classes", "--positive"));
  EXPECT_THAT(refusal({"a", "b"}, Activation::logit, "z"), Mentions("\"z\"", "\"a\", \"b\""));
  EXPECT_THAT(refusal({"1", "1"}, Activation::logit), Mentions("one class"));
  EXPECT_THAT(refusal({"1", "2", "3x"}, Activation::linear), Mentions("line 4", "\"3x\""));
}

}  // namespace
}  // namespace gradus::testing
