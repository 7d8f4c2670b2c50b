#include "train/model.hpp"

#include <bit>
#include <cmath>
#include <cstdint>

#include "helpers/properties.hpp"
#include "helpers/tables.hpp"
#include "support/files.hpp"

namespace gradus::testing {
namespace {

using ::testing::ElementsAre;

const std::string kVersionOne = GRADUS_SOURCE_DIR "/tests/fixtures/model-v1.json";

TEST(Model, VersionOneOpensWhole) {
  const train::Model model = train::read_model(kVersionOne);
  EXPECT_EQ(model.activation, Activation::tanh);
  EXPECT_THAT(model.weights, ElementsAre(-3, 0.1, 2.5));
  EXPECT_THAT(model.columns.names, ElementsAre("", "id", "age", "outcome", "dose"));
  EXPECT_THAT(model.features(), ElementsAre(2, 4));
  EXPECT_EQ(model.classes, (train::Classes{{"no", -1}, {"yes", 1}}));
  EXPECT_THAT(model.means, ElementsAre(40, 0.5));
  EXPECT_THAT(model.deviations, ElementsAre(10, 0.25));
}

TEST(Model, WeightsAndNamesReadBackBitForBit) {
  EXPECT_TRUE(holds([](const std::string& name) {
    const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
    RC_PRE(std::isfinite(std::bit_cast<double>(bits)));
    const train::Model model{.weights = {std::bit_cast<double>(bits), -0.0, 5e-324},
                             .columns = {.count = 3, .names = {"\"\\", name, "y"}},
                             .target = 2};
    const train::Model read = train::parse_model(train::model_text(model), "model");
    for (std::size_t at = 0; at < model.weights.size(); ++at) {
      RC_ASSERT(std::bit_cast<std::uint64_t>(read.weights[at]) ==
                std::bit_cast<std::uint64_t>(model.weights[at]));
    }
    RC_ASSERT(read.columns.names == model.columns.names);
  }));
}

TEST(Model, DamagedAndLaterOnesAreRefused) {
  const std::string whole = read_file(kVersionOne, 1 << 20);
  const auto refusal = [&](const std::string& part, const std::string& replacement) {
    std::string text = whole;
    text.replace(text.find(part), part.size(), replacement);
    return message_of([&] { train::parse_model(text, "m.json"); });
  };
  EXPECT_THAT(refusal("\"version\": 1", "\"version\": 2"), Mentions("version 2", "later"));
  EXPECT_THAT(refusal("gradus-model", "other"), Mentions("not a Gradus model"));
  EXPECT_THAT(refusal(", 2.5", ""), Mentions("damaged", "weights"));
  EXPECT_THAT(refusal("2.5", "NaN"), Mentions("damaged", "weights"));
  EXPECT_THAT(refusal("2.5", "true"), Mentions("damaged", "weights"));
  EXPECT_THAT(refusal("tanh", "sine"), Mentions("damaged", "activation"));
  EXPECT_THAT(refusal("\"classes\"", "\"glasses\""), Mentions("damaged", "classes"));
  EXPECT_THAT(refusal("[2]", "[9]"), Mentions("damaged", "dropped"));
  EXPECT_THAT(refusal(whole.substr(100), ""), Mentions("m.json", "cut off"));
}

}  // namespace
}  // namespace gradus::testing
