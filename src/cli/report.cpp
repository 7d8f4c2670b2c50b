#include <memory>

#include "cli/commands.hpp"
#include "cli/history_options.hpp"
#include "report/page.hpp"
#include "support/output.hpp"
#include "track/harness/google_benchmark_json.hpp"

namespace gradus::cli {
namespace {

struct ReportArguments {
  std::string results;
  track::HistoryOptions history;
  std::filesystem::path output;
  std::string title = "Benchmark report";
};

void write_report(const ReportArguments& arguments) {
  if (arguments.results.empty() && arguments.history.folder.empty()) {
    fail("there is nothing to report on: give a results file, --history DIR, or both");
  }
  if (arguments.output.extension() == ".json") {
    fail("-o names the HTML page to write, and {} looks like data", arguments.output.string());
  }
  prepare_outputs({{"-o", arguments.output}}, {{"the results", arguments.results}});
  report::Page page(arguments.title);
  if (!arguments.results.empty())
    page.add_results(track::read_results_json(arguments.results), arguments.results);
  if (!arguments.history.folder.empty()) page.add_history(load_history_aloud(arguments.history));
  write_output(arguments.output, page.html());
}

}  // namespace

void add_report(CLI::App& app, ExitStatus& /*status*/) {
  const auto arguments = std::make_shared<ReportArguments>();
  CLI::App& command = *app.add_subcommand("report", "Write one HTML page that works offline");
  command.add_option("RESULTS", arguments->results,
                     "JSON from gradus compare --json, or from --benchmark_out");
  add_history_options(command, arguments->history);
  command.add_option("-o,--output", arguments->output, "The page to write")
      ->required()
      ->type_name("PAGE.html");
  command.add_option("--title", arguments->title, "The page's heading")->capture_default_str();
  command.footer(
      "Examples:\n"
      "  gradus report --history perf -o history.html\n"
      "  gradus report results.json -o results.html");
  command.callback([arguments] { write_report(*arguments); });
}

}  // namespace gradus::cli
