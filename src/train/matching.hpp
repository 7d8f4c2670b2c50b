// Finds a model's features among the columns of a file to predict for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/table.hpp"
#include "train/model.hpp"

namespace gradus::train {

// `drop` names columns of the file to disregard. Fails unless there is just one way to match.
data::Selection match_columns(const Model& model, const data::Columns& columns,
                              const data::Preview& preview, const std::vector<std::string>& drop,
                              std::string_view source);

}  // namespace gradus::train
