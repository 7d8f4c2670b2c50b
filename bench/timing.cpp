#include "timing.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <sstream>

#include "context.hpp"
#include "report/bench_table.hpp"
#include "report/text.hpp"
#include "support/json.hpp"
#include "support/output.hpp"

namespace gradus::bench {
namespace {

using Reporter = benchmark::BenchmarkReporter;

std::unique_ptr<Reporter> reporter_for(const std::string& format, std::ostream& stream) {
  std::unique_ptr<Reporter> reporter;
  if (format == "json") reporter = std::make_unique<benchmark::JSONReporter>();
  if (format == "console")
    reporter = std::make_unique<benchmark::ConsoleReporter>(benchmark::ConsoleReporter::OO_None);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  if (format == "csv") reporter = std::make_unique<benchmark::CSVReporter>();
#pragma GCC diagnostic pop
  reporter->SetOutputStream(&stream);
  if (&stream != &std::cout) reporter->SetErrorStream(&stream);
  return reporter;
}

// Makes several runs of the library look like one to the reporter behind it.
class Relay : public Reporter {
 public:
  explicit Relay(Reporter& target) : target_(target) { SetErrorStream(&complaints_); }

  bool ReportContext(const Context& context) override {
    first_family_ = families_;
    Context widened = context;
    widened.name_field_width = std::max<std::size_t>(context.name_field_width, 64);
    return std::exchange(started_, true) || target_.ReportContext(widened);
  }

  void ReportRuns(const std::vector<Run>& reported) override {
    std::vector<Run> runs = reported;
    for (Run& run : runs) {
      run.family_index += first_family_;
      families_ = std::max(families_, run.family_index + 1);
    }
    target_.ReportRuns(runs);
  }

  void close() {
    if (started_) target_.Finalize();
  }

  // A filter need not match in every workload, so the library's complaints are held back.
  std::string first_complaint() const {
    return complaints_.str().substr(0, complaints_.str().find('\n'));
  }

 private:
  Reporter& target_;
  std::ostringstream complaints_;
  bool started_ = false;
  std::int64_t first_family_ = 0;
  std::int64_t families_ = 0;
};

void show_progress(const std::string& text) {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (on_terminal) std::cerr << "\r\x1b[K" << report::printable(text).substr(0, 79) << std::flush;
}

// Returns how many rows the filter chose.
std::size_t run_workload(const Workload& workload, const std::string& position, Reporter& display,
                         Reporter* file, ExitStatus& status) {
  for (const Row& row : workload.rows) {
    const auto run = [&](benchmark::State& state) {
      show_progress(position + row.name);
      row.time(state);
      show_progress("");
      if (row.check().failure) status = kFinding;
    };
    benchmark::RegisterBenchmark(row.name.c_str(), run)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  }
  const std::size_t chosen = benchmark::RunSpecifiedBenchmarks(&display, file);
  benchmark::ClearRegisteredBenchmarks();
  return chosen;
}

// Prints each workload's table as soon as the library has reported it, from the very JSON that a
// file would hold.
class Tables : public Reporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    runs_.insert(runs_.end(), runs.begin(), runs.end());
  }

  void print_table(const Workload& workload) {
    if (runs_.empty()) return;
    std::ranges::stable_sort(runs_, {}, &Run::family_index);
    std::ostringstream json;
    const auto writer = reporter_for("json", json);
    writer->ReportContext({});
    writer->ReportRuns(std::exchange(runs_, {}));
    writer->Finalize();
    const report::BenchRun run =
        report::parse_bench_run(parse_json(json.str(), "the run"), "the run");
    if (tables_.empty()) std::cout << report::bench_heading(run.context);
    tables_.push_back(run.workloads.at(0));
    std::cout << report::bench_table(tables_.back(), workload.too_slow) << std::flush;
  }

  void Finalize() override { std::cout << report::bench_summary(tables_); }

 private:
  std::vector<Run> runs_;
  std::vector<report::BenchWorkload> tables_;
};

bool may_run_openblas(const std::vector<Workload>& workloads) {
  return std::ranges::any_of(workloads, [](const Workload& workload) {
    return std::ranges::count(workload.rows, "openblas", &Row::contender) > 0;
  });
}

}  // namespace

ExitStatus time_workloads(std::vector<Workload> workloads, const Options& options) {
  for (const auto& [key, value] :
       machine_and_build(!options.list_only && may_run_openblas(workloads))) {
    benchmark::AddCustomContext(key, value);
  }
  benchmark::AddCustomContext("calls", std::to_string(options.calls));
  if (options.shard.count > 1) benchmark::AddCustomContext("shard", to_string(options.shard));

  Tables tables;
  const auto standard =
      options.display_format.empty() ? nullptr : reporter_for(options.display_format, std::cout);
  Relay display(standard ? *standard : tables);
  std::ostringstream file_text;
  const auto file_writer = reporter_for(options.out_format, file_text);
  Relay file(*file_writer);

  ExitStatus status = kFine;
  std::size_t chosen = 0;
  for (std::size_t w = 0; w < workloads.size(); ++w) {
    const Workload workload = std::move(workloads[w]);
    chosen += run_workload(workload, fmt::format("[{}/{}] ", w + 1, workloads.size()), display,
                           options.out_file.empty() ? nullptr : &file, status);
    tables.print_table(workload);
  }
  if (chosen == 0) fail("nothing to run. {}", display.first_complaint());
  display.close();
  file.close();
  if (!options.out_file.empty()) write_output(options.out_file, file_text.str());
  return status;
}

}  // namespace gradus::bench
