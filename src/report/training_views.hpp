#pragma once

#include <json/value.h>

#include <span>
#include <string>

#include "data/training.hpp"

namespace gradus::report {

// What was learnt from: the file, the target, the classes, and the rows and columns in and out.
std::string training_data_text(const data::Training& training);

// How it went. `losses` are from evenly spaced epochs.
std::string training_result_text(const data::Training& training, const data::TrainOptions& options,
                                 std::span<const double> losses);

// Empty if nothing is amiss.
std::string training_warning(const data::Training& training);

Json::Value training_json(const data::Training& training);

}  // namespace gradus::report
