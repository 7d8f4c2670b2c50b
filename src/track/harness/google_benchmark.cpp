#include "track/harness/google_benchmark.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <unordered_set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "track/harness/google_benchmark_json.hpp"
#include "track/harness/google_benchmark_threads.hpp"

namespace gradus::track {
namespace {

constexpr double kOneIteration = 1e-9;  // As a window.

// Of two values for one flag, the library takes the later. So the user's flags go between these.
Command with_flags(Command program, const std::vector<std::string>& defaults,
                   const std::vector<std::string>& overrides) {
  std::vector<std::string>& words = program.words;
  const auto first_flag = std::find_if(words.begin() + 1, words.end(), [](const auto& word) {
    return word.starts_with("--benchmark_");
  });
  words.insert(first_flag, defaults.begin(), defaults.end());
  words.insert(words.end(), overrides.begin(), overrides.end());
  // The two sides of a pair must take their benchmarks in the same order.
  std::erase_if(words, [](const std::string& word) {
    return word.starts_with("--benchmark_enable_random_interleaving");
  });
  program.environment.emplace_back("BENCHMARK_ENABLE_RANDOM_INTERLEAVING");
  return program;
}

Command timing_command(const Command& program, const std::string& filter, double window,
                       const std::filesystem::path& report) {
  std::filesystem::remove(report);
  Command command = with_flags(
      program, {std::format("--benchmark_min_time={:.9f}", window), "--benchmark_repetitions=1"},
      {"--benchmark_filter=" + filter, "--benchmark_out=" + report.string(),
       "--benchmark_out_format=json"});
  command.keep_output = false;
  return command;
}

// Such as the text of a failed assertion.
std::string last_words(const Finished& finished) {
  constexpr std::size_t kLongest = 300;
  const std::vector<std::string> lines = split_text(finished.errors);
  if (lines.empty()) return "";
  // The library's own remarks are no cause.
  for (const char* remark : {"***WARNING***", "Load Average", "-- LOG(0)"}) {
    if (lines.back().starts_with(remark)) return "";
  }
  return std::format(": {}", lines.back().substr(0, kLongest));
}

std::string describe_fault(const Finished& finished) {
  if (!finished.timed_out) return finished.ending() + last_words(finished);
  return std::format("hung: no result within {:.0f} s (see --timeout)", finished.seconds);
}

bool is_whole_report(const std::string& text) {
  const std::size_t last = text.find_last_not_of(" \r\n");
  return last != std::string::npos && text[last] == '}' && !text.ends_with("\n    }") &&
         text.contains("\"benchmarks\"");
}

// Takes out of a listing what the program prints even when it lists nothing.
std::vector<std::string> names_in(std::string listing, const std::string& chatter) {
  if (listing.starts_with(chatter) && listing != chatter) listing.erase(0, chatter.size());
  std::vector<std::string> names = split_text(listing);
  const std::vector<std::string> lines = split_text(chatter);
  const std::unordered_set<std::string> stray(lines.begin(), lines.end());
  std::vector<std::string> kept = names;
  std::erase_if(kept, [&](const std::string& name) { return stray.contains(name); });
  return kept.empty() ? names : kept;  // A program that sets its own filter lists the same twice.
}

// Puts `name` in the place of the lines that it was listed as.
void rejoin(std::vector<std::string>& lines, const std::string& name) {
  const std::vector<std::string> parts = split_text(name);
  if (parts.empty()) return;
  const auto found = std::search(lines.begin(), lines.end(), parts.begin(), parts.end());
  if (found == lines.end()) return;
  *found = name;
  lines.erase(found + 1, found + std::ssize(parts));
}

std::string family_of(const std::string& name) { return name.substr(0, name.find('/')); }

}  // namespace

Listing GoogleBenchmark::list(const Command& program, const std::string& label,
                              const std::filesystem::path& scratch) {
  label_ = label;
  Listing listing{.idle = {.seconds = HUGE_VAL}};
  const auto list_with = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--benchmark_list_tests=true", "--benchmark_format=console"});
    Finished finished = run_process(with_flags(program, {}, flags));
    const auto disturbance = [](const Ending& run) {
      return std::pair(run.usage.sleeps, run.seconds);
    };
    if (std::isinf(listing.idle.seconds) || disturbance(finished) < disturbance(listing.idle)) {
      listing.idle = static_cast<const Ending&>(finished);
    }
    return finished;
  };
  const Finished all = list_with({});
  if (all.signal != 0 || all.timed_out) {
    throw BrokenProgram(std::format("{} at start-up {}", label, describe_fault(all)));
  }
  if (!all.ok()) fail("{} cannot list its benchmarks: it {}", label, describe_fault(all));
  const std::string chatter = list_with({"--benchmark_filter=^$"}).output;
  names_ = names_in(all.output, chatter);
  if (names_.empty()) {
    fail("{} lists no benchmarks with --benchmark_list_tests{}", label, last_words(all));
  }
  // A listing cannot show where a name with a newline ends, but a report can.
  if (std::ranges::count(list_with({"--benchmark_filter=\n"}).output, '\n') >
      std::ranges::count(chatter, '\n')) {
    const Report report = run_briefly(program, "\n", scratch);
    if (!report.fault.empty()) throw BrokenProgram(std::format("{} {}", label, report.fault));
    for (const Measurement& row : report.results.benchmarks) rejoin(names_, row.name);
  }
  listing.names = names_;
  for (const std::string& name : names_) {
    if (name.contains("/manual_time")) listing.self_timed.insert(name);
  }
  return listing;
}

Command GoogleBenchmark::command(const Command& program, const RunRequest& request) const {
  return timing_command(program, exact_filter(request.names), request.window, request.report);
}

Report GoogleBenchmark::read(const Command& program, const RunRequest& request,
                             const Finished& finished) const {
  Report report = read_report(request, finished);
  if (finished.signal == 0 || finished.timed_out || request.names.size() > 1) return report;
  // 1.9.5 crashes if all that it runs of a Complexity() family is skipped.
  const std::string& name = request.names[0];
  std::vector<std::string> family = names_;
  std::erase_if(family, [&](const auto& other) { return family_of(other) != family_of(name); });
  if (family.size() < 2) return report;
  const Report whole = run_briefly(program, exact_filter(family), request.report);
  const Measurement* row = whole.results.find(name);
  return row != nullptr && (row->skipped || row->error) ? whole : report;
}

void GoogleBenchmark::reconcile(Results& before, Results& after) const {
  reconcile_thread_times(before, after);
}

Report GoogleBenchmark::read_report(const RunRequest& request, const Finished& finished) const {
  const std::string text = exists(request.report) ? read_file(request.report, kMaxJsonBytes) : "";
  if (finished.ok() && text.empty()) return {};  // The filter matched nothing.
  if (finished.signal == 0 && !finished.timed_out && is_whole_report(text)) {
    const std::string source = "the report of " + label_;
    Results results = parse_results(parse_results_json(text, source), source);
    // Some programs exit with an error because of an error row, which says more.
    const auto has_error = [](const Measurement& row) { return row.error.has_value(); };
    if (finished.ok() || std::ranges::any_of(results.benchmarks, has_error)) {
      return {std::move(results)};
    }
  }
  return {.fault = describe_fault(finished)};
}

Report GoogleBenchmark::run_briefly(const Command& program, const std::string& filter,
                                    const std::filesystem::path& report) const {
  return read_report({.report = report},
                     run_process(timing_command(program, filter, kOneIteration, report)));
}

std::string exact_filter(const std::vector<std::string>& names) {
  // "]" and "}" mean nothing by themselves, and escaping them is an error.
  constexpr std::string_view kSpecial = R"(.[\()*+?{|^$)";
  std::string filter = "^(";
  for (const std::string& name : names) {
    if (&name != names.data()) filter += '|';
    for (const char letter : name) {
      if (kSpecial.contains(letter)) filter += '\\';
      filter += letter;
    }
  }
  return filter + ")$";
}

}  // namespace gradus::track
