#include "report/comparison_views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "report/text.hpp"
#include "support/json.hpp"
#include "track/evidence.hpp"

namespace gradus::report {
namespace {

using track::ComparedBenchmark;
using track::Comparison;
using track::Verdict;

// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t kMarkdownBytes = 60'000;

using Figures = std::array<std::string, 5>;

std::string in_brackets(const std::string& remark) {
  return remark.empty() ? "" : fmt::format(" ({})", printable(remark));
}

std::string interval_text(const track::Estimate& estimate) {
  if (!estimate.bounded()) return "too few pairs";
  if (estimate.low == estimate.high) return "";
  return fmt::format("{} to {}", format_change(estimate.low), format_change(estimate.high));
}

Figures figure_titles(const Comparison& comparison) {
  if (!comparison.paired) return {"change", "spread", "old", "new", ""};
  return {"change", "interval", "old", "new", "pairs"};
}

Figures figures_of(const ComparedBenchmark& benchmark) {
  return {benchmark.estimate ? format_change(benchmark.estimate->ratio) : "",
          benchmark.estimate ? interval_text(*benchmark.estimate) : "",
          benchmark.old_ns ? format_nanoseconds(*benchmark.old_ns) : "",
          benchmark.new_ns ? format_nanoseconds(*benchmark.new_ns) : "",
          benchmark.pairs > 0 ? std::to_string(benchmark.pairs) : ""};
}

// "1 slower, 11 same"
std::string verdict_counts(const Comparison& comparison) {
  std::vector<std::string> parts;
  for (int index = 0; index <= static_cast<int>(Verdict::same); ++index) {
    const auto verdict = static_cast<Verdict>(index);
    if (const std::size_t count = comparison.count(verdict)) {
      parts.push_back(fmt::format("{} {}", count, to_string(verdict)));
    }
  }
  return parts.empty() ? "no benchmarks" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string method_text(const Comparison& comparison) {
  std::string text = fmt::format("Threshold {:g}% of {} time", comparison.threshold_percent,
                                 comparison.clock == track::Clock::real ? "wall-clock" : "CPU");
  if (comparison.shard.count > 1) text += ", shard " + to_string(comparison.shard);
  if (!comparison.paired) return text + "; unpaired files cannot show the machine's drift.";
  return text + fmt::format("; {:g}% confidence for the whole suite; {:.1f} s.",
                            100 * (1 - track::kSuiteErrorRate), comparison.seconds);
}

std::string in_colour(const std::string& text, Verdict verdict) {
  if (verdict == Verdict::same) return text;
  const int code = verdict <= Verdict::slower ? 31 : verdict <= Verdict::removed ? 33 : 32;
  return fmt::format("\x1b[{}m{}\x1b[0m", code, text);
}

std::string markdown_header(const Comparison& comparison) {
  return fmt::format("| benchmark | verdict | {} |\n| --- | --- | --: | --: | --: | --: | --: |\n",
                     fmt::join(figure_titles(comparison), " | "));
}

std::string markdown_row(const Comparison& comparison, const ComparedBenchmark& benchmark) {
  return fmt::format(
      "| {0} | {1}{2}{1}{3} | {4} |\n", markdown_code(benchmark.name),
      comparison.fails_on(benchmark.verdict) ? "**" : "", to_string(benchmark.verdict),
      benchmark.note.empty() ? "" : fmt::format(" {}", markdown_code(benchmark.note)),
      fmt::join(figures_of(benchmark), " | "));
}

// "+3.1% (+2.6% to +3.5%)"
std::string estimate_text(const track::Estimate& estimate) {
  return format_change(estimate.ratio) + in_brackets(interval_text(estimate));
}

std::string junit_case(const Comparison& comparison, const ComparedBenchmark& benchmark) {
  std::string message(to_string(benchmark.verdict));
  if (benchmark.estimate) message += ": " + estimate_text(*benchmark.estimate);
  if (!benchmark.note.empty()) message += ": " + benchmark.note;
  std::string body = fmt::format("<system-out>{}</system-out>", xml_text(message));
  if (comparison.fails_on(benchmark.verdict)) {
    body = fmt::format(R"(<failure type="{0}" message="{1}">{1}</failure>)",
                       to_string(benchmark.verdict), xml_text(message));
  } else if (benchmark.verdict < Verdict::faster) {
    body = fmt::format(R"(<skipped message="{}"/>)", xml_text(message));
  }
  return fmt::format("    <testcase classname=\"gradus.compare\" name=\"{}\">{}</testcase>\n",
                     xml_text(benchmark.name), body);
}

std::string suspect_lines(const std::vector<track::Suspect>& suspects) {
  std::string text;
  for (const track::Suspect& suspect : suspects) {
    text += fmt::format("  {} {}{}\n", suspect.commit, printable(suspect.subject),
                        in_brackets(suspect.note));
  }
  return text;
}

}  // namespace

std::string comparison_table(const Comparison& comparison, bool colour) {
  std::vector<Figures> rows = {figure_titles(comparison)};
  std::size_t verdict_width = std::string_view("verdict").size();
  for (const ComparedBenchmark& benchmark : comparison.benchmarks) {
    rows.push_back(figures_of(benchmark));
    verdict_width = std::max(verdict_width, to_string(benchmark.verdict).size());
  }
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < Figures().size(); ++column) {
    std::size_t width = 0;
    for (const Figures& row : rows) width = std::max(width, row[column].size());
    for (std::size_t row = 0; row < rows.size() && width > 0; ++row) {
      lines[row] += fmt::format("  {:>{}}", rows[row][column], width);
    }
  }
  // Names come last, where a long one pushes nothing out of line.
  std::string text = fmt::format("{:{}}{}  benchmark\n", "verdict", verdict_width, lines[0]);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const ComparedBenchmark& benchmark = comparison.benchmarks[row - 1];
    const std::string verdict = fmt::format("{:{}}", to_string(benchmark.verdict), verdict_width);
    text += fmt::format("{}{}  {}{}\n", colour ? in_colour(verdict, benchmark.verdict) : verdict,
                        lines[row], printable(benchmark.name), in_brackets(benchmark.note));
  }
  return text + fmt::format("\n{}. {}\n", verdict_counts(comparison), method_text(comparison));
}

std::string comparison_json(const Comparison& comparison) {
  return valid_utf8(to_json_text(to_json(comparison)));
}

std::string comparison_markdown(const Comparison& comparison) {
  std::string notable;
  std::string unchanged;
  std::size_t left_out = 0;
  for (const ComparedBenchmark& benchmark : comparison.benchmarks) {
    const Verdict verdict = benchmark.verdict;
    const bool dispensable = verdict == Verdict::same || verdict == Verdict::inconclusive;
    if (dispensable && notable.size() + unchanged.size() > kMarkdownBytes) {
      ++left_out;
    } else {
      (verdict == Verdict::same ? unchanged : notable) += markdown_row(comparison, benchmark);
    }
  }
  std::string text =
      fmt::format("### Benchmarks: {}\n\n{} against {}. {}\n", verdict_counts(comparison),
                  markdown_code(comparison.new_side.label),
                  markdown_code(comparison.old_side.label), method_text(comparison));
  if (const std::string advice = comparison_advice(comparison); !advice.empty()) {
    text += fmt::format("\n{}\n", advice);
  }
  if (!notable.empty()) text += fmt::format("\n{}{}", markdown_header(comparison), notable);
  if (!unchanged.empty()) {
    text += fmt::format("\n<details><summary>{} same</summary>\n\n{}{}\n</details>\n",
                        comparison.count(Verdict::same), markdown_header(comparison), unchanged);
  }
  if (left_out > 0) {
    text += fmt::format("\n{} more that are the same or inconclusive are in the JSON.\n", left_out);
  }
  return text;
}

std::string comparison_junit(const Comparison& comparison) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const ComparedBenchmark& benchmark : comparison.benchmarks) {
    cases += junit_case(comparison, benchmark);
    if (comparison.fails_on(benchmark.verdict)) {
      ++failures;
    } else if (benchmark.verdict < Verdict::faster) {
      ++skipped;
    }
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="gradus compare" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}">
{}  </testsuite>
</testsuites>
)",
                     comparison.benchmarks.size(), failures, skipped, comparison.seconds, cases);
}

std::string comparison_advice(const Comparison& comparison) {
  if (comparison.interrupted) return "Interrupted: this is what was known by then.";
  if (!comparison.budget_needed) return "";
  const std::size_t decided = comparison.count(Verdict::slower) + comparison.count(Verdict::same) +
                              comparison.count(Verdict::faster);
  return fmt::format("The budget was too small to decide {}. About {:.0f} s would: --budget {:.0f}",
                     decided == 0 ? "anything" : "everything", *comparison.budget_needed,
                     *comparison.budget_needed);
}

std::string bisection_text(const track::Bisection& bisection) {
  using Outcome = track::Bisection::Outcome;
  if (bisection.outcome == Outcome::no_slowdown) {
    return "No benchmark is slower: there is nothing to find.\n";
  }
  if (bisection.outcome == Outcome::found) {
    return fmt::format("{} was slowed by\n{}{} against its parent; {} over the whole range.\n",
                       printable(bisection.benchmark), suspect_lines(bisection.suspects),
                       estimate_text(*bisection.step), format_change(bisection.overall->ratio));
  }
  std::string text = fmt::format("Cannot decide: {}.\n", printable(bisection.reason));
  if (!bisection.overall) return text;
  return text + fmt::format("{} is {} over the whole range. Suspects:\n{}",
                            printable(bisection.benchmark), estimate_text(*bisection.overall),
                            suspect_lines(bisection.suspects));
}

}  // namespace gradus::report
