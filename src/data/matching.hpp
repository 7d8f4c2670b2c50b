// Finds a model's features among the columns of a file to predict for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/model.hpp"
#include "data/table.hpp"

namespace gradus::data {

// `drop` names columns of the file to disregard. Fails unless there is just one way to match.
Selection match_columns(const Model& model, const Columns& columns, const Preview& preview,
                        const std::vector<std::string>& drop, std::string_view source);

}  // namespace gradus::data
