#include "track/history/recording.hpp"

#include <chrono>
#include <cmath>
#include <cstring>
#include <ctime>
#include <format>

#include "support/error.hpp"
#include "track/harness/google_benchmark_json.hpp"
#include "track/harness/google_benchmark_threads.hpp"
#include "track/results/comparison.hpp"
#include "track/stats/averages.hpp"
#include "track/vcs/ancestry.hpp"

namespace gradus::track {
namespace {

// Only known keys: a program's other context may differ in every run, and would split its series.
Json::Value with_context_keys(Json::Value part, const Json::Value& context,
                              std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (context[key].isString()) part[key] = context[key];
  }
  return part;
}

void describe_setup(Json::Value& run, const Json::Value& context) {
  run["machine"] = with_context_keys(hardware_of(context), context, {"machine", "os"});
  run["build"] = with_context_keys(
      Json::objectValue, context,
      {"library_build_type", "build_type", "compiler", "flags", "instruction_set"});
  run["fingerprint"] = digest_of(run["machine"]) + digest_of(run["build"]);
}

// It may end in -dirty, as `git describe` marks uncommitted changes, and is then kept so.
std::string commit_in_context(const Json::Value& context) {
  for (const char* key : {"commit", "git_commit", "commit_hash"}) {
    if (context[key].isString() && looks_like_commit_id(context[key].asString().substr(0, 7))) {
      return context[key].asString();
    }
  }
  return "";
}

// A branch or HEAD~1 will name another commit tomorrow. An id, a tag or a label is kept as typed.
std::string lasting_name(const std::string& name, const std::optional<Repository>& repository) {
  if (!repository || name.find_first_not_of("0123456789abcdef") == std::string::npos ||
      repository->resolve("refs/tags/" + name)) {
    return name;
  }
  return repository->resolve(name).value_or(name);
}

void add_time_reading(Json::Value& run, const std::string& name, double nanoseconds) {
  if (std::isfinite(nanoseconds) && nanoseconds > 0) {
    run["times"][name] = nanoseconds;
  } else {
    run["failed"][name] = "its time is not a positive number";
  }
}

Json::Value run_of_results(Results results, const RecordOptions& options) {
  undo_thread_division(results);  // So that an upgrade of the library is no step in a series.
  Json::Value run;
  describe_setup(run, results.context);
  run["commit"] = commit_in_context(results.context);
  run["date"] = results.context["date"].isString() ? results.context["date"] : "";
  for (const Measurement& benchmark : results.benchmarks) {
    if (benchmark.error) {
      run["failed"][benchmark.name] = *benchmark.error;
    } else if (!benchmark.skipped) {
      add_time_reading(run, benchmark.name,
                       benchmark.real_ns.empty() ? 0 : median(benchmark.real_ns));
      if (options.on_remark && !benchmark.remark.empty())
        options.on_remark(benchmark.name, benchmark.remark);
    }
  }
  return run;
}

Json::Value run_of_comparison(const Comparison& comparison, const RecordOptions& options) {
  const Side& old = comparison.old_side;
  const Side& now = comparison.new_side;
  Json::Value run;
  describe_setup(run, comparison.context);
  run["commit"] = now.commit.empty() ? commit_in_context(comparison.context)
                                     : now.commit + (now.uncommitted ? "-dirty" : "");
  run["date"] = comparison.date;
  const std::string& own_baseline = old.commit.empty() ? old.label : old.commit;
  run["baseline"] = options.baseline.empty() ? own_baseline : options.baseline;
  if (comparison.shard.count > 1) run["shard"] = to_string(comparison.shard);
  run["paired"] = comparison.paired;
  run["clock"] = comparison.clock == Clock::real ? "real" : "cpu";
  for (const ComparedBenchmark& benchmark : comparison.benchmarks) {
    if (benchmark.verdict == Verdict::failed) {
      run["failed"][benchmark.name] = benchmark.note;
    } else if (const auto& estimate = benchmark.estimate) {
      for (const double number : {estimate->ratio, estimate->low, estimate->high}) {
        run["ratios"][benchmark.name].append(std::isfinite(number) ? number : kUnbounded);
      }
    } else if (benchmark.new_ns) {
      add_time_reading(run, benchmark.name, *benchmark.new_ns);  // Newer than the baseline.
    }
  }
  return run;
}

}  // namespace

Json::Value run_document(const Json::Value& results, std::string_view source,
                         const RecordOptions& options) {
  Json::Value run = is_comparison(results)
                        ? run_of_comparison(parse_comparison(results, source), options)
                        : run_of_results(parse_results(results, source), options);
  // One shard of a small suite may well be empty.
  if (!run.isMember("times") && !run.isMember("ratios") && !run.isMember("failed") &&
      !run.isMember("shard")) {
    fail("{} holds no times to record", source);
  }
  if (!options.baseline.empty() && !run.isMember("baseline")) {
    fail("--baseline is for the results of gradus compare, and {} holds times", source);
  }
  if (!options.commit.empty()) {
    run["commit"] = lasting_name(options.commit, options.repository);
  } else if (run["commit"].asString().empty() && options.repository) {
    run["commit"] = options.repository->resolve("HEAD").value_or("");
  }
  run["format"] = kRunFormat;
  run["date"] = utc_date(run["date"].asString());
  run["label"] = options.label;
  run["source"] = digest_of(results);  // Two runs stay two although their medians agree.
  return run;
}

StoredFile store_run(const std::filesystem::path& folder, const Json::Value& run) {
  const std::string commit = run["commit"].asString();
  return store_history_file(folder, commit.empty() ? "run" : commit, run);
}

std::string utc_date(const std::string& text) {
  for (const char* layout : {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y/%m/%d-%T", "%m/%d/%y %T", "%F"}) {
    std::tm parts{};
    const char* rest = strptime(text.c_str(), layout, &parts);
    if (rest == nullptr) continue;
    std::tm zone{};  // Stays UTC if the text names none.
    strptime(rest + std::strspn(rest, ".0123456789"), "%z", &zone);
    const std::chrono::seconds since_1970(timegm(&parts) - zone.tm_gmtoff);
    return std::format("{:%FT%TZ}", std::chrono::sys_seconds(since_1970));
  }
  return "";
}

}  // namespace gradus::track
