#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "data/table.hpp"
#include "train/model.hpp"

namespace gradus::train {

struct PredictOptions {
  data::ReadOptions read;
  std::vector<std::string> drop;
  bool raw = false;  // The activation's outputs, even for classes.
};

// Writes one line a row, and nothing unless the whole input is sound.
data::Origin predict(const Model& model, data::Input& input, const PredictOptions& options,
                     std::FILE* out);

}  // namespace gradus::train
