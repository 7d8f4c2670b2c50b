#include <format>
#include <memory>

#include "cli/commands.hpp"
#include "data/command_line.hpp"
#include "support/display.hpp"
#include "support/json.hpp"
#include "support/output.hpp"
#include "support/text.hpp"
#include "train/progress.hpp"
#include "train/training.hpp"
#include "train/views.hpp"

namespace gradus::cli {
namespace {

struct TrainFlags {
  std::string file, model;
  std::string activation = "logit", type = "double", scale = "standard";
  bool json = false, trace = false;
  train::TrainOptions options;
};

// Before the work, so that none is lost.
void check_train_flags(const TrainFlags& flags) {
  const std::optional<double> rate = flags.options.learning_rate;
  if (rate && !(*rate > 0 && std::isfinite(*rate))) fail("--learning-rate must be above 0");
  if (!(flags.options.holdout >= 0 && flags.options.holdout < 1)) {
    fail("--holdout is a share of the rows, such as 0.2");
  }
  if (flags.model.empty()) return;
  prepare_outputs({{"-o", flags.model}},
                  {{"the data", flags.file == "-" ? "/dev/stdin" : flags.file}});
}

void train_and_report(const TrainFlags& flags) {
  train::TrainOptions options = flags.options;
  options.activation = activation_named(flags.activation);
  options.in_float = flags.type == "float" || flags.type == "f32";
  options.standardise = flags.scale == "standard";
  train::TrainingProgress progress(options.epochs);
  options.on_epoch = [&](std::size_t epoch, double loss) { progress.note(epoch, loss); };
  Json::Value path(Json::arrayValue);
  std::size_t epoch = 0;
  if (flags.trace) {
    options.on_weights = [&](std::span<const double> weights) {
      if (flags.json) {
        path.append(json_array(weights));
      } else {
        ProgressLine::erase();
        print_to(stdout, "epoch {}: {}\n", ++epoch,
                 join(weights | std::views::transform(format_number<double>), " "));
      }
    };
  }
  data::Input input(flags.file);
  const train::Training training = train::train_model(input, options);
  ProgressLine::erase();

  print_to(flags.json ? stderr : stdout, "{}", train::training_data_text(training));
  if (flags.json) {
    Json::Value json = train::training_json(training);
    if (flags.trace) json["weights_after_each_epoch"] = std::move(path);
    print_to(stdout, "{}", to_json_text(json));
  } else {
    print_to(stdout, "{}", train::training_result_text(training, options, progress.losses()));
  }
  const std::string warning = train::training_warning(training);
  if (!warning.empty()) print_to(stderr, "gradus: {}\n", warning);
  if (!flags.model.empty()) write_output(flags.model, train::model_text(training.model));
}

ExitStatus run_train(const TrainFlags& flags) {
  check_train_flags(flags);
  try {
    train_and_report(flags);
    return kFine;
  } catch (const Divergence& divergence) {
    ProgressLine::erase();
    print_to(stderr, "gradus: {}. {}. No model was saved.\n", divergence.what(),
             flags.options.learning_rate
                 ? "Lower --learning-rate, or leave it out to have the steps picked"
                 : "Rescale the values that are extreme");
    return kFinding;
  }
}

}  // namespace

void add_train(CLI::App& app, ExitStatus& status) {
  const auto flags = std::make_shared<TrainFlags>();
  train::TrainOptions& options = flags->options;
  CLI::App& command = *app.add_subcommand("train", "Fit a perceptron to a table");
  command.footer("Example:\n  gradus train patients.csv --target outcome --drop id -o model.json");
  command
      .add_option("FILE", flags->file, "Delimited text, .npy or LIBSVM text; - is standard input")
      ->required();
  command.add_option("-o,--output", flags->model, "Save the model")->type_name("MODEL");
  command
      .add_option("--activation", flags->activation, "logit, tanh, relu, linear or step (logit)")
      ->type_name("NAME");
  data::add_data_options(command, options.data);
  command.add_option("--scale", flags->scale, "What the learning rate applies to (standard)")
      ->check(CLI::IsMember({"standard", "none"}));
  command.add_option_function<double>(
      "--learning-rate", [&options](double rate) { options.learning_rate = rate; },
      "Take plain steps of this size (picks its own)");
  command
      .add_option_function<std::size_t>(
          "--epochs", [&options](std::size_t epochs) { options.epochs = epochs; },
          std::format("Run this many (until converged, at most {})", kEpochCap))
      ->transform(data::whole_number());
  command.add_option("--type", flags->type, "The precision to train in (double)")
      ->check(CLI::IsMember({"float", "double", "f32", "f64"}));
  command
      .add_option("--holdout", options.holdout,
                  "Score this share of the rows, and learn from the rest")
      ->type_name("SHARE");
  command.add_option("--seed", options.seed, "Picks the rows to hold out (0)")
      ->transform(data::whole_number());
  command.add_flag("--trace", flags->trace, "Print the weights after each epoch");
  command.add_flag("--json", flags->json, "Print the result as JSON");
  command.callback([flags, &status] { status = run_train(*flags); });
}

}  // namespace gradus::cli
