#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "data/model.hpp"
#include "data/table.hpp"

namespace gradus::data {

struct PredictOptions {
  ReadOptions read;
  std::vector<std::string> drop;
  bool raw = false;  // The activation's outputs, even for classes.
};

// Writes one line a row, and nothing unless the whole input is sound.
Origin predict(const Model& model, Input& input, const PredictOptions& options, std::FILE* out);

}  // namespace gradus::data
