#include "timing.hpp"

#include <algorithm>
#include <format>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>

#include "context.hpp"
#include "platform/machine.hpp"
#include "support/json.hpp"
#include "support/output.hpp"
#include "support/progress.hpp"
#include "trial.hpp"
#include "views.hpp"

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

// Collects each benchmark's repetitions, for the harness's own tables.
class Collector : public Reporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  // Asked for aggregates only, the library reports no single repetitions.
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      std::vector<double>& own = times_[run.run_name.function_name];
      if (run.run_type == Run::RT_Iteration || (own.empty() && run.aggregate_name == "median")) {
        own.push_back(run.GetAdjustedRealTime() / benchmark::GetTimeUnitMultiplier(run.time_unit));
      }
    }
  }

  std::vector<double> take(const std::string& name) { return std::move(times_[name]); }

 private:
  std::map<std::string, std::vector<double>> times_;
};

// An idle machine takes a core away too, but briefly.
bool has_to_wait_for_cores(const std::function<void()>& work) {
  constexpr double kMostShare = 0.04;
  constexpr double kMostSeconds = 0.01;
  const double before = platform::seconds_waited_for_cores();
  const double seconds = seconds_taken(work);
  return platform::seconds_waited_for_cores() - before > kMostSeconds + kMostShare * seconds;
}

class Timer {
 public:
  explicit Timer(const Options& options)
      : options_(options),
        standard_(options.display_format.empty() ? nullptr
                                                 : reporter_for(options.display_format, std::cout)),
        display_(standard_ ? *standard_ : collector_),
        file_writer_(reporter_for(options.out_format, file_text_)),
        file_(*file_writer_) {}

  void run(Workload workload, const std::string& position) {
    std::vector<bool> has_run(workload.rows.size());
    for (std::size_t r = 0; r < workload.rows.size(); ++r) {
      const Row& row = workload.rows[r];
      const auto time = [&, r](benchmark::State& state) {
        if (!standard_) progress_.show(position + row.name);
        row.time(state);
        has_run[r] = true;
      };
      benchmark::RegisterBenchmark(row.name.c_str(), time)
          ->UseRealTime()
          ->Unit(benchmark::kMicrosecond);
    }
    const bool contended = has_to_wait_for_cores([&] {
      chosen_ += benchmark::RunSpecifiedBenchmarks(&display_,
                                                   options_.out_file.empty() ? nullptr : &file_);
    });
    benchmark::ClearRegisteredBenchmarks();

    for (std::size_t r = 0; r < workload.rows.size(); ++r) {
      if (!has_run[r]) continue;
      const Row& row = workload.rows[r];
      Result& result = workload.tables[row.table].results.emplace_back(row.check());
      if (result.failure) status_ = kFinding;
      if (!result.failure) result.times = collector_.take(row.name);
    }
    for (Table& table : workload.tables) {
      table.contended = contended;
      if (!table.results.empty()) tables_.push_back(std::move(table));
    }
  }

  ExitStatus finish(const Facts& facts) {
    ProgressLine::erase();
    if (chosen_ == 0) fail("nothing to run. {}", display_.first_complaint());
    display_.close();
    file_.close();
    if (!options_.out_file.empty()) write_output(options_.out_file, file_text_.str());
    if (standard_ || options_.json) print_to(stderr, "{}", contention_notice(tables_));
    if (standard_ || tables_.empty()) return status_;
    const bool details = options_.details || !options_.only.empty() || tables_.size() == 1;
    print_to(stdout, "{}",
             options_.json ? to_json_text(tables_as_json(tables_, facts))
                           : tables_as_text(tables_, facts, details));
    return status_;
  }

 private:
  const Options& options_;
  Collector collector_;
  std::unique_ptr<Reporter> standard_;
  Relay display_;
  std::ostringstream file_text_;
  std::unique_ptr<Reporter> file_writer_;
  Relay file_;
  ProgressLine progress_;
  std::vector<Table> tables_;
  std::size_t chosen_ = 0;
  ExitStatus status_ = kFine;
};

bool may_run_openblas(const std::vector<Workload>& workloads) {
  return std::ranges::any_of(workloads, [](const Workload& workload) {
    return std::ranges::contains(workload.rows, "openblas", &Row::contender);
  });
}

}  // namespace

ExitStatus time_workloads(std::vector<Workload> workloads, const Options& options) {
  Facts facts = machine_and_build(!options.list_only && may_run_openblas(workloads));
  facts["calls"] = std::to_string(options.calls);
  if (options.shard.count > 1) facts["shard"] = to_string(options.shard);
  for (const auto& [key, value] : facts) benchmark::AddCustomContext(key, value);

  Timer timer(options);
  for (std::size_t w = 0; w < workloads.size(); ++w) {
    timer.run(std::move(workloads[w]), std::format("[{}/{}] ", w + 1, workloads.size()));
  }
  return timer.finish(facts);
}

}  // namespace gradus::bench
