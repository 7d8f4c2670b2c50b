#pragma once

#include <json/value.h>

#include <span>
#include <string>

#include "train/training.hpp"

namespace gradus::train {

// What was learnt from: the file, the target, the classes, and the rows and columns in and out.
std::string training_data_text(const Training& training);

// How it went. `losses` are from evenly spaced epochs.
std::string training_result_text(const Training& training, const TrainOptions& options,
                                 std::span<const double> losses);

// Empty if nothing is amiss.
std::string training_warning(const Training& training);

Json::Value training_json(const Training& training);

}  // namespace gradus::train
