#include <memory>
#include <print>

#include "cli/commands.hpp"
#include "data/command_line.hpp"
#include "train/prediction.hpp"

namespace gradus::cli {
namespace {

struct PredictFlags {
  std::string model, file;
  train::PredictOptions options;
};

void run_predict(const PredictFlags& flags) {
  const train::Model model = train::read_model(flags.model);
  data::Input input(flags.file);
  const data::Origin origin = train::predict(model, input, flags.options, stdout);
  if (origin.title_lines > 0) {
    std::print(stderr, "gradus: lines left out above the data: {}\n", origin.title_lines);
  }
  if (origin.rows_dropped > 0) {
    std::print(stderr, "gradus: rows left out for a missing cell: {}\n", origin.rows_dropped);
  }
}

}  // namespace

void add_predict(CLI::App& app, ExitStatus& /*status*/) {
  const auto flags = std::make_shared<PredictFlags>();
  CLI::App& predict = *app.add_subcommand("predict", "Print a model's prediction for each row");
  predict.footer("Example:\n  gradus predict model.json new-patients.csv > outcomes.txt");
  predict.add_option("MODEL", flags->model, "From gradus train -o")->required();
  predict
      .add_option("FILE", flags->file, "The rows, with or without the target; - is standard input")
      ->required();
  predict.add_flag("--raw", flags->options.raw, "Print the activation's outputs, not labels");
  data::add_drop_option(predict, flags->options.drop);
  data::add_read_options(predict, flags->options.read);
  predict.callback([flags] { run_predict(*flags); });
}

}  // namespace gradus::cli
