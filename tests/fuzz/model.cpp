// Fuzzes the model reader. A model that it accepts must write back the same, and be safe to match.

#include "train/model.hpp"

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "train/matching.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace gradus::data;
  using namespace gradus::train;
  Model model;
  try {
    model = parse_model({reinterpret_cast<const char*>(bytes), size}, "model");
  } catch (const std::runtime_error&) {
    return 0;
  }
  const std::string text = model_text(model);
  if (model_text(parse_model(text, "model")) != text) std::abort();

  const std::size_t count = model.weights.size();
  for (const Columns& columns :
       {model.columns, Columns{.count = count}, Columns{.count = count, .first_index = 1}}) {
    try {
      const Preview preview{std::vector<double>(columns.count)};
      if (match_columns(model, columns, preview, {}, "file").features.size() != count - 1) {
        std::abort();
      }
    } catch (const std::runtime_error&) {
      continue;  // A refusal is a fair answer.
    }
  }
  return 0;
}
