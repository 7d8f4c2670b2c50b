#include <memory>
#include <print>

#include "cli/commands.hpp"
#include "cli/history_options.hpp"
#include "report/history_text.hpp"
#include "support/display.hpp"
#include "support/json.hpp"
#include "support/output.hpp"

namespace gradus::cli {
namespace {

struct HistoryArguments {
  track::HistoryOptions options;
  std::vector<std::string> rename;
  bool json = false;
  bool csv = false;
};

void show_history(const HistoryArguments& arguments) {
  if (!arguments.rename.empty()) {
    track::rename_in_history(arguments.options, arguments.rename[0], arguments.rename[1]);
  }
  const track::History history = load_history_aloud(arguments.options);
  if (arguments.csv) {
    report::write_history_csv(history, stdout);
  } else {
    std::print("{}", arguments.json ? to_json_text(report::history_json(history))
                                    : report::history_text(history));
  }
}

}  // namespace

CLI::Option* add_history_options(CLI::App& command, track::HistoryOptions& options) {
  CLI::Option* const folder =
      command.add_option("--history", options.folder, "The folder that gradus record writes")
          ->type_name("DIR");
  command
      .add_option("--repo", options.repository,
                  "The git repository that orders the commits (default: the current one)")
      ->type_name("DIR")
      ->needs(folder);
  command.add_option("--threshold", options.threshold_percent, "The smallest change to list")
      ->type_name("PERCENT")
      ->capture_default_str()
      ->needs(folder);
  return folder;
}

track::History load_history_aloud(const track::HistoryOptions& options) {
  track::History history = track::load_history(options);
  for (const std::string& problem : history.skipped) {
    print_to(stderr, "gradus: skipped: {}\n", printable(problem));
  }
  return history;
}

void add_history(CLI::App& app, ExitStatus& /*status*/) {
  const auto arguments = std::make_shared<HistoryArguments>();
  CLI::App& command =
      *app.add_subcommand("history", "List the commits at which a benchmark's level changed");
  add_history_options(command, arguments->options)->required();
  CLI::Option* const json =
      command.add_flag("--json", arguments->json, "Print the changes as JSON");
  command.add_flag("--csv", arguments->csv, "Print every reading as CSV")->excludes(json);
  command
      .add_option("--rename", arguments->rename,
                  "Give a renamed benchmark its past. The history remembers it.")
      ->expected(2)
      ->option_text("OLD NEW");
  command.footer(
      "Examples:\n"
      "  gradus history --history perf\n"
      "  gradus history --history perf --csv > readings.csv\n"
      "  gradus history --history perf --rename BM_sort BM_stable_sort");
  command.callback([arguments] { show_history(*arguments); });
}

}  // namespace gradus::cli
