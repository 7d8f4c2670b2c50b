#include "train/views.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "data/cells.hpp"
#include "support/display.hpp"
#include "support/json.hpp"

namespace gradus::train {
namespace {

std::string summary_line(std::string_view heading, const std::string& text) {
  return std::format("{:<10}{}\n", heading, text);
}

std::string counted(std::size_t count, std::string_view thing) {
  return std::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string column_list(const data::Columns& columns, const std::vector<std::size_t>& some) {
  return data::short_list(some.size(), [&](std::size_t at) {
    return columns.names.empty() ? columns.handle(some[at])
                                 : data::in_quotes(columns.names[some[at]]);
  });
}

std::string file_text(const data::Origin& origin) {
  std::string text = std::format("{}: {}", printable(origin.name), origin.format);
  if (origin.format.ends_with("separated text")) {
    text += origin.columns.names.empty() ? ", no header" : ", with a header";
  }
  if (origin.title_lines > 0) {
    text += std::format(", {} above the data left out", counted(origin.title_lines, "line"));
  }
  return text;
}

std::string classes_text(const Training& training) {
  const auto one = [](const Class& kind, std::size_t rows) {
    return std::format("{} as {} ({})", data::in_quotes(kind.label), format_number(kind.target),
                       counted(rows, "row"));
  };
  const Score& score = training.score;
  return one(training.classes->positive, score.positives) + " against " +
         one(training.classes->negative, score.rows - score.positives);
}

std::string rows_text(const Training& training) {
  std::string text = std::format("{} used", training.score.rows);
  if (training.holdout) text += std::format(", {} held out", training.holdout->rows);
  if (training.origin.rows_dropped == 0) return text;
  return text + std::format(", {} left out for a missing cell", training.origin.rows_dropped);
}

std::string columns_text(const Training& training) {
  const Model& model = training.model;
  const std::vector<std::size_t>& features = training.origin.selection.features;
  std::string text = summary_line(
      "Columns", std::format("{} used: {}", features.size(), column_list(model.columns, features)));
  const auto add = [&](const std::vector<std::size_t>& some, std::string_view fate) {
    if (some.empty()) return;
    text += summary_line(
        "", std::format("{} {}: {}", some.size(), fate, column_list(model.columns, some)));
  };
  add(training.constant, "of them constant, with weight 0");
  add(model.dropped, "left out");
  if (model.columns.row_names && model.target != 0) {
    text += summary_line("", "the first left out, as row names");
  }
  return text;
}

std::string_view name_of_end(FitEnd end) {
  constexpr std::array kNames{"converged", "separated", "epochs", "cap", "stopped"};
  return kNames.at(static_cast<std::size_t>(end));
}

std::string ending_text(const FitResult& fit) {
  const std::string epochs = counted(fit.epochs, "epoch");
  if (fit.end == FitEnd::converged) return "converged after " + epochs;
  if (fit.end == FitEnd::separated)
    return "converged after " + epochs + ": the classes are separated";
  if (fit.end == FitEnd::epoch_cap) return "stopped at the cap of " + epochs + ", not converged";
  return "ran the " + epochs + " asked for";
}

std::string score_text(const Score& score) {
  std::string text = std::format("loss {:.10g}", score.loss);
  if (score.right) {
    text += std::format(", accuracy {:.2f}% ({} of {})", 100 * score.accuracy(), *score.right,
                        score.rows);
  }
  if (score.r_squared) text += std::format(", R^2 {:.6f}", *score.r_squared);
  return text;
}

std::string loss_curve(std::span<const double> losses) {
  constexpr std::array kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto height = [](double loss) { return std::log(std::max(loss, 1e-300)); };
  const auto [least, most] = std::ranges::minmax(losses);
  const double span = height(most) - height(least);
  std::string curve;
  for (const double loss : losses) {
    const double share = span > 0 ? (height(loss) - height(least)) / span : 0;
    curve += kBars.at(std::lround(share * (kBars.size() - 1)));
  }
  return std::format("{}  (log scale, {:.3g} down to {:.3g})", curve, most, least);
}

std::string kernel_text(const Training& training, bool in_float) {
  const FitResult& fit = training.fit;
  std::string text = std::format("{}, {}, {}, {}", fit.plan.kernel, in_float ? "float" : "double",
                                 fit.plan.isa, counted(fit.plan.threads, "thread"));
  if (fit.epochs == 0) return text;
  const double nanoseconds = 1e9 * fit.seconds / static_cast<double>(fit.epochs);
  return text + std::format(": {} an epoch, {:.1f} GB/s, {:.3g} million rows/s",
                            format_nanoseconds(nanoseconds),
                            static_cast<double>(fit.plan.bytes_read) / nanoseconds,
                            1e3 * static_cast<double>(training.score.rows) / nanoseconds);
}

std::string weights_text(const Training& training) {
  constexpr std::size_t kMostShown = 16;
  const std::vector<double>& weights = training.model.weights;
  std::string text = summary_line("Weights", std::format("{:<17.10g} bias", weights[0]));
  for (std::size_t at = 1; at < std::min(weights.size(), kMostShown); ++at) {
    const std::size_t column = training.origin.selection.features[at - 1];
    text += summary_line(
        "", std::format("{:<17.10g} {}", weights[at], training.model.columns.describe(column)));
  }
  if (weights.size() <= kMostShown) return text;
  return text + summary_line("", std::format("and {} more, which --json and -o give",
                                             weights.size() - kMostShown));
}

Json::Value score_json(const Score& score) {
  Json::Value json;
  json["rows"] = Json::UInt64{score.rows};
  json["loss"] = score.loss;
  if (score.right) json["accuracy"] = score.accuracy();
  if (score.r_squared) json["r_squared"] = *score.r_squared;
  return json;
}

}  // namespace

std::string training_data_text(const Training& training) {
  std::string text = summary_line("File", file_text(training.origin)) +
                     summary_line("Target", training.model.columns.describe(training.model.target));
  if (training.classes) text += summary_line("Classes", classes_text(training));
  return text + summary_line("Rows", rows_text(training)) + columns_text(training);
}

std::string training_result_text(const Training& training, const TrainOptions& options,
                                 std::span<const double> losses) {
  const std::string steps =
      options.learning_rate
          ? std::format("rate {} on {} features", format_number(*options.learning_rate),
                        options.standardise ? "standardised" : "unscaled")
          : "its own steps";
  std::string text = summary_line("Training", std::format("{}, {}; {}", name_of(options.activation),
                                                          steps, ending_text(training.fit)));
  text += summary_line("Result", score_text(training.score));
  if (training.holdout) text += summary_line("Held out", score_text(*training.holdout));
  if (losses.size() > 1) text += summary_line("Loss", loss_curve(losses));
  return text + summary_line("Kernel", kernel_text(training, options.in_float)) +
         weights_text(training);
}

std::string training_warning(const Training& training) {
  const FitResult& fit = training.fit;
  if (fit.loss > fit.first_loss) {
    return "the loss is higher than at the start; try a lower --learning-rate, or none";
  }
  if (fit.end != FitEnd::epoch_cap) return "";
  return std::format("not converged at the cap of {} epochs; --epochs runs more", kEpochCap);
}

Json::Value training_json(const Training& training) {
  const Model& model = training.model;
  const auto name = [&](std::size_t column) {
    return model.columns.names.empty() ? model.columns.describe(column)
                                       : model.columns.names[column];
  };
  Json::Value json = score_json(training.score);
  json["activation"] = std::string(name_of(model.activation));
  json["weights"] = json_array(model.weights);
  json["epochs"] = Json::UInt64{training.fit.epochs};
  json["converged"] = training.fit.converged();
  json["end"] = std::string(name_of_end(training.fit.end));
  json["target"] = name(model.target);
  json["features"] = json_array(training.origin.selection.features, name);
  json["dropped"] = json_array(model.dropped, name);
  json["rows_dropped"] = Json::UInt64{training.origin.rows_dropped};
  if (training.classes) {
    json["classes"] =
        json_array(std::array{training.classes->negative.label, training.classes->positive.label});
  }
  if (training.holdout) json["holdout"] = score_json(*training.holdout);
  json["kernel"] = std::string(training.fit.plan.kernel);
  json["epoch_seconds"] =
      training.fit.seconds / static_cast<double>(std::max<std::size_t>(training.fit.epochs, 1));
  return json;
}

}  // namespace gradus::train
