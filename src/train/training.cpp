#include "train/training.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <random>

#include <gradus/gradus.hpp>

#include "support/error.hpp"
#include "train/dataset.hpp"

namespace gradus::train {
namespace {

// Moves a random share of the rows to the end, and returns how many are left before them.
template <class T>
std::size_t hold_out(Dataset<T>& dataset, const TrainOptions& options) {
  const data::Table<T>& table = dataset.table;
  if (options.holdout == 0) return table.rows;
  const auto held =
      static_cast<std::size_t>(std::round(options.holdout * static_cast<double>(table.rows)));
  if (held == 0 || held >= table.rows) {
    fail("--holdout {} of {} rows leaves none to {}", options.holdout, table.rows,
         held == 0 ? "score" : "learn from");
  }
  // Not std::shuffle, whose order differs between standard libraries.
  std::mt19937_64 random(options.seed);
  const std::span<T> targets = dataset.targets.values.values();
  for (std::size_t last = table.rows - 1; last >= table.rows - held; --last) {
    const std::size_t picked = random() % (last + 1);
    if (picked == last) continue;
    T* row = table.features + picked * table.row_stride;
    std::swap_ranges(row, row + table.columns(), table.features + last * table.row_stride);
    std::swap(targets[picked], targets[last]);
  }
  return table.rows - held;
}

template <class T>
Score score_of(const Perceptron<T>& perceptron, const Dataset<T>& dataset, std::size_t first,
               std::size_t end) {
  constexpr std::size_t kRowsAtOnce = 64 << 10;
  const std::optional<Classes>& classes = dataset.targets.classes;
  const std::span<const T> targets = dataset.targets.values.values();
  Score score{.rows = end - first};
  std::size_t right = 0;
  double errors = 0;
  double sum = 0;  // Of the targets' distances from the first, as are the squares.
  double squares = 0;
  std::vector<T> outputs;
  for (std::size_t row = first; row < end;) {
    outputs.resize(std::min(kRowsAtOnce, end - row));
    perceptron.output(dataset.samples(row, outputs.size()), outputs);
    for (const double output : outputs) {
      const double target = targets[row++];
      errors += (output - target) * (output - target);
      sum += target - targets[first];
      squares += (target - targets[first]) * (target - targets[first]);
      if (!classes) continue;
      right += classes->is_positive(output) == classes->is_positive(target) ? 1 : 0;
      score.positives += classes->is_positive(target) ? 1 : 0;
    }
  }
  const auto rows = static_cast<double>(score.rows);
  score.loss = errors / rows / 2;
  if (classes) score.right = right;
  const double variation = squares - sum * sum / rows;
  if (!dataset.targets.are_labels && variation > 0) score.r_squared = 1 - errors / variation;
  return score;
}

Model model_without_weights(const data::Origin& origin, Activation activation) {
  Model model{
      .activation = activation, .columns = origin.columns, .target = *origin.selection.target};
  const std::vector<std::size_t> candidates = model.features();
  std::ranges::set_difference(candidates, origin.selection.features,
                              std::back_inserter(model.dropped));
  return model;
}

void note_scales(const Standardiser& columns, bool fit_used_them, Training& training) {
  for (std::size_t place = 0; place < columns.means().size(); ++place) {
    const double factor = columns.factors()[place];
    if (factor == 0 && fit_used_them) {
      training.constant.push_back(training.origin.selection.features[place]);
    }
    if (training.model.dropped.empty()) continue;
    training.model.means.push_back(columns.means()[place]);
    training.model.deviations.push_back(factor == 0 ? 0 : 1 / factor);
  }
}

void refuse_runaway(const Training& training) {
  // At a stable rate the loss never rises at all; `step` and the sigmoids cannot rise this far.
  constexpr double kMostGrowth = 100;
  constexpr std::size_t kFewestEpochs = 5;  // Fewer are someone following the rule by hand.
  const FitResult& fit = training.fit;
  const Activation activation = training.model.activation;
  const bool unbounded = activation == Activation::linear || activation == Activation::relu;
  if (unbounded && fit.epochs >= kFewestEpochs && fit.loss > kMostGrowth * fit.first_loss) {
    throw Divergence(fit.epochs, std::format("the loss has grown from {:.3g} to {:.3g}, because "
                                             "the learning rate is too large for this data",
                                             fit.first_loss, fit.loss));
  }
  if (!std::ranges::all_of(training.model.weights, [](double x) { return std::isfinite(x); })) {
    throw Divergence(fit.epochs, "a weight overflows in the units of the file");
  }
}

template <class T>
Training train_as(data::Input& input, const TrainOptions& options) {
  FitOptions<T> fit{.learning_rate = options.learning_rate,
                    .epochs = options.epochs,
                    .standardise = options.standardise};
  const bool scaled = options.standardise || !options.learning_rate;
  Dataset<T> dataset = load_dataset<T>(input, options.data, options.activation,
                                       scaled ? Purpose::training : Purpose::exact_rule);
  const data::Table<T>& table = dataset.table;
  const Samples<T> samples = dataset.samples(0, hold_out(dataset, options));
  Training training{.origin = table.origin,
                    .model = model_without_weights(table.origin, options.activation),
                    .classes = dataset.targets.classes};
  Model& model = training.model;
  if (dataset.targets.are_labels) model.classes = training.classes;

  Standardiser standardiser(samples);
  note_scales(standardiser, scaled, training);
  // The table is ours to overwrite, which spares `fit` a copy and keeps the weights in double.
  if (scaled) standardiser.prepare(dataset.samples(), table.features, table.row_stride);
  model.weights.resize(table.columns() + 1);
  const auto take_weights = [&](std::span<const T> weights) {
    standardiser.to_own_units<T, double>(weights, model.weights);
  };

  fit.on_epoch = [&](std::size_t epoch, double loss, std::span<const T> weights) {
    if (options.on_epoch) options.on_epoch(epoch, loss);
    if (options.on_weights) {
      take_weights(weights);
      options.on_weights(model.weights);
    }
    return true;
  };
  Perceptron<T> perceptron(table.columns(), options.activation);
  training.fit = perceptron.fit(samples, fit);
  take_weights(perceptron.weights());
  refuse_runaway(training);

  training.score = score_of(perceptron, dataset, 0, samples.rows());
  if (samples.rows() < table.rows) {
    training.holdout = score_of(perceptron, dataset, samples.rows(), table.rows);
  }
  return training;
}

}  // namespace

Training train_model(data::Input& input, const TrainOptions& options) {
  return options.in_float ? train_as<float>(input, options) : train_as<double>(input, options);
}

}  // namespace gradus::train
