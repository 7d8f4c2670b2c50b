#include "report/comparison_summary.hpp"

#include <algorithm>
#include <format>
#include <vector>

#include "report/text.hpp"
#include "support/text.hpp"

namespace gradus::report {
namespace {

using track::ComparedBenchmark;
using track::Comparison;
using track::Verdict;
using Quote = std::string (*)(std::string_view);

std::string counted_benchmarks(std::size_t count) {
  return std::format("{} benchmark{}", count, count == 1 ? "" : "s");
}

std::string why_it_failed(const Comparison& comparison) {
  std::vector<std::string> parts;
  for (const Verdict verdict :
       {Verdict::failed, Verdict::slower, Verdict::inconclusive, Verdict::removed}) {
    const std::size_t count = std::ranges::count_if(comparison.benchmarks, [&](const auto& one) {
      return one.verdict == verdict && comparison.is_finding(one);
    });
    if (count == 0) continue;
    parts.push_back(std::format("{} {}{}", count, to_string(verdict),
                                verdict > Verdict::slower ? " under --strict" : ""));
  }
  return std::format("{}, of {}.", join(parts, ", "),
                     counted_benchmarks(comparison.benchmarks.size()));
}

std::string why_it_is_undecided(const Comparison& comparison, Quote quote) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> names;
  std::size_t open = 0;
  for (const ComparedBenchmark& benchmark : comparison.benchmarks) {
    if (benchmark.undecided && benchmark.verdict == Verdict::failed) {
      return std::format("neither side can run {}: {}", quote(benchmark.name),
                         quote(benchmark.note));
    }
    if (benchmark.undecided && ++open <= kMostNamed) names.push_back(quote(benchmark.name));
  }
  if (open == 0) return "the comparison did not finish.";
  if (open > kMostNamed) names.push_back(std::format("and {} more", open - kMostNamed));
  return std::format("{} may be over the tolerance of {:g}%: {}.", counted_benchmarks(open),
                     comparison.tolerance_percent.value_or(track::kDefaultTolerancePercent),
                     join(names, ", "));
}

std::string why_it_passed(const Comparison& comparison) {
  if (!comparison.geometric_mean()) return "no benchmark was timed on both sides.";
  if (!comparison.tolerance_percent) return "no benchmark was shown to be slower.";
  return std::format(
      "every benchmark is under the tolerance of {:g}%, and none was shown to be slower.",
      *comparison.tolerance_percent);
}

std::string figures_of_suite(const Comparison& comparison, Quote quote) {
  const std::optional<double> mean = comparison.geometric_mean();
  const ComparedBenchmark* worst = comparison.worst_possible();
  if (!mean || worst == nullptr) return "There is no ratio to report.";
  const double highest = worst->highest_ratio();
  const std::size_t timed = std::ranges::count_if(
      comparison.benchmarks, [](const auto& one) { return one.estimate.has_value(); });
  return std::format("Geometric mean {} over {}. Worst change still possible: {}, in {}.",
                     track::format_change(*mean), counted_benchmarks(timed),
                     highest < track::kUnbounded ? track::format_change(highest) : "any",
                     quote(worst->name));
}

std::string advice_on(const Comparison& comparison) {
  if (comparison.interrupted) return "Interrupted: this is what was known by then.";
  if (comparison.budget_needed) {
    return std::format("The budget was too small to decide everything. Try --budget {:.0f}",
                       *comparison.budget_needed);
  }
  if (comparison.paired || comparison.outcome() != track::Outcome::undecided) return "";
  return "Result files cannot be measured further. Compare the programs themselves.";
}

}  // namespace

Summary summarise(const Comparison& comparison, Quote quote) {
  Summary summary{"Passed", why_it_passed(comparison), figures_of_suite(comparison, quote),
                  advice_on(comparison)};
  if (comparison.outcome() == track::Outcome::failed) {
    summary.word = "Failed";
    summary.outcome = why_it_failed(comparison);
  } else if (comparison.outcome() == track::Outcome::undecided) {
    summary.word = "Undecided";
    summary.outcome = why_it_is_undecided(comparison, quote);
  }
  summary.outcome.insert(0, summary.word + ": ");
  return summary;
}

}  // namespace gradus::report
