// From a file to a scored model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include <gradus/fit.hpp>

#include "data/options.hpp"
#include "data/table.hpp"
#include "train/model.hpp"

namespace gradus::train {

struct TrainOptions {
  data::DataOptions data;
  Activation activation = Activation::logit;
  bool in_float = false;
  bool standardise = true;
  std::optional<double> learning_rate;
  std::optional<std::size_t> epochs;
  double holdout = 0;  // The share of the rows to score instead of learning from.
  std::uint64_t seed = 0;
  std::function<void(std::size_t epoch, double loss)> on_epoch;
  // After each epoch, in the file's own units.
  std::function<void(std::span<const double> weights)> on_weights;
};

struct Score {
  std::size_t rows = 0;
  double loss = 0;
  std::optional<std::size_t> right;  // For two classes.
  std::size_t positives = 0;
  std::optional<double> r_squared;  // For a quantity that varies.

  double accuracy() const { return static_cast<double>(*right) / static_cast<double>(rows); }
};

struct Training {
  data::Origin origin;
  Model model;
  std::optional<Classes> classes;     // Also for a quantity that takes only two values.
  std::vector<std::size_t> constant;  // Columns that standardising gave weight 0.
  FitResult fit;
  Score score;
  std::optional<Score> holdout;
};

// Throws Divergence, also for a loss that has run away without yet overflowing.
Training train_model(data::Input& input, const TrainOptions& options);

}  // namespace gradus::train
