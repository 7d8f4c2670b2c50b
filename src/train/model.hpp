// A trained model, and the JSON file that holds it. docs/data-files.md describes the format.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gradus/activation.hpp>

#include "data/columns.hpp"
#include "train/targets.hpp"

namespace gradus::train {

struct Model {
  Activation activation = Activation::logit;
  std::vector<double> weights;  // In the file's own units, the bias first.
  data::Columns columns;        // Of the file that it was trained on.
  std::size_t target = 0;
  std::vector<std::size_t> dropped;  // In order, without the column of row names.
  std::optional<Classes> classes;    // Unset if it predicts a quantity.
  // Of the features, kept only beside dropped columns. A file with no header may lack those or the
  // target, and then only its values show which.
  std::vector<double> means, deviations;

  // The column of each weight after the bias.
  std::vector<std::size_t> features() const;
};

std::string model_text(const Model& model);

// Fails, naming `source`, unless the text is a whole model of a version that this build knows.
Model parse_model(std::string_view text, std::string_view source);

Model read_model(const std::string& path);

}  // namespace gradus::train
