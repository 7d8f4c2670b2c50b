#include <memory>

#include "cli/commands.hpp"
#include "support/display.hpp"
#include "support/output.hpp"
#include "track/harness/google_benchmark_json.hpp"
#include "track/history/recording.hpp"

namespace gradus::cli {
namespace {

struct RecordArguments {
  std::vector<std::string> results;
  std::string history;
  track::RecordOptions options;
};

void tell_of_recording(const Json::Value& run, const track::StoredFile& file) {
  for (const std::string& name : run["failed"].getMemberNames()) {
    print_to(stderr, "{} failed: {}\n", printable(name), printable(run["failed"][name].asString()));
  }
  if (run["commit"].asString().empty()) {
    print_to(stderr, "No commit is known, so this run goes by its date. --commit names one.\n");
  }
  print_to(stdout, "{} {}\n", file.is_new ? "Recorded" : "Already recorded as", file.path.string());
}

void record_results(RecordArguments& arguments) {
  arguments.options.repository = track::Repository::containing(".");
  arguments.options.on_remark = [](const std::string& name, const std::string& remark) {
    print_to(stderr, "{}: {}\n", printable(name), remark);
  };
  outlast_closed_pipes();
  std::vector<Json::Value> runs;  // All are read first, so that bad input records nothing.
  runs.reserve(arguments.results.size());
  for (const std::string& path : arguments.results) {
    runs.push_back(track::run_document(track::read_results_json(path), path, arguments.options));
  }
  for (const Json::Value& run : runs)
    tell_of_recording(run, track::store_run(arguments.history, run));
}

}  // namespace

void add_record(CLI::App& app, ExitStatus& /*status*/) {
  const auto arguments = std::make_shared<RecordArguments>();
  CLI::App& command = *app.add_subcommand("record", "Add a run to a history folder");
  command
      .add_option("RESULTS", arguments->results,
                  "JSON from --benchmark_out or gradus compare --json; one file a shard")
      ->required();
  command.add_option("--history", arguments->history, "The folder; made if it is not there")
      ->required()
      ->type_name("DIR");
  command
      .add_option("--commit", arguments->options.commit,
                  "The commit measured (default: the one in the results, or else HEAD)")
      ->type_name("ID");
  command.add_option("--label", arguments->options.label,
                     "Keep these runs apart from those with another label, such as a compiler");
  command.add_option("--baseline", arguments->options.baseline,
                     "A lasting name for a comparison's old side (default: its commit or path)");
  command.footer(
      "Examples:\n"
      "  gradus record results.json --history perf\n"
      "  gradus compare ./pinned ./bench --json > ratios.json; gradus record ratios.json "
      "--history perf");
  command.callback([arguments] { record_results(*arguments); });
}

}  // namespace gradus::cli
