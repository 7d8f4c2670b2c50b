#include "report/comparison_views.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <vector>

#include "report/comparison_summary.hpp"
#include "report/text.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "track/stats/averages.hpp"

namespace gradus::report {
namespace {

using track::ComparedBenchmark;
using track::Comparison;
using track::Verdict;

// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t kMarkdownBytes = 60'000;
constexpr std::size_t kUnfoldedRows = 10;

using Figures = std::array<std::string, 5>;

std::string in_brackets(const std::string& remark) {
  return remark.empty() ? "" : std::format(" ({})", printable(remark));
}

std::string interval_text(const track::Estimate& estimate) {
  if (!estimate.bounded()) return "too few pairs";
  if (estimate.low == estimate.high) return "";
  return std::format("{} to {}", track::format_change(estimate.low),
                     track::format_change(estimate.high));
}

Figures figure_titles(const Comparison& comparison) {
  if (!comparison.paired) return {"change", "spread", "old", "new", ""};
  return {"change", "interval", "old", "new", "pairs"};
}

Figures figures_of(const ComparedBenchmark& benchmark) {
  return {benchmark.estimate ? track::format_change(benchmark.estimate->ratio) : "",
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
      parts.push_back(std::format("{} {}", count, to_string(verdict)));
    }
  }
  return parts.empty() ? "no benchmarks" : join(parts, ", ");
}

std::string method_text(const Comparison& comparison) {
  std::string text = std::format("Threshold {:g}% of {} time", comparison.threshold_percent,
                                 comparison.clock == track::Clock::real ? "wall-clock" : "CPU");
  if (comparison.shard.count > 1) text += ", shard " + to_string(comparison.shard);
  if (!comparison.paired) return text + "; unpaired files cannot show the machine's drift.";
  return text + std::format("; {:g}% intervals; at most {:g}% risk of any false change; {:.1f} s.",
                            100 * (1 - 2 * track::kIntervalErrorRate), 100 * track::kSuiteErrorRate,
                            comparison.seconds);
}

std::string in_colour(const std::string& text, Verdict verdict) {
  if (verdict == Verdict::same) return text;
  const int code = verdict <= Verdict::slower ? 31 : verdict <= Verdict::removed ? 33 : 32;
  return std::format("\x1b[{}m{}\x1b[0m", code, text);
}

std::string markdown_header(const Comparison& comparison) {
  return std::format("| benchmark | verdict | {} |\n| --- | --- | --: | --: | --: | --: | --: |\n",
                     join(figure_titles(comparison), " | "));
}

bool blocks(const Comparison& comparison, const ComparedBenchmark& benchmark) {
  return comparison.is_finding(benchmark) || benchmark.undecided;
}

std::string markdown_row(const Comparison& comparison, const ComparedBenchmark& benchmark) {
  return std::format(
      "| {0} | {1}{2}{1}{3} | {4} |\n", markdown_excerpt(benchmark.name),
      blocks(comparison, benchmark) ? "**" : "", to_string(benchmark.verdict),
      benchmark.note.empty() ? "" : std::format(" {}", markdown_excerpt(benchmark.note)),
      join(figures_of(benchmark), " | "));
}

// "+3.1% (+2.6% to +3.5%)"
std::string estimate_text(const track::Estimate& estimate) {
  return track::format_change(estimate.ratio) + in_brackets(interval_text(estimate));
}

// The element that says how a test case went.
std::string_view junit_kind(const Comparison& comparison, const ComparedBenchmark& benchmark) {
  if (comparison.is_finding(benchmark)) return "failure";
  if (benchmark.undecided) return "error";
  return benchmark.verdict < Verdict::faster ? "skipped" : "system-out";
}

std::string junit_case(const Comparison& comparison, const ComparedBenchmark& benchmark) {
  std::string message(to_string(benchmark.verdict));
  if (benchmark.estimate) message += ": " + estimate_text(*benchmark.estimate);
  if (!benchmark.note.empty()) message += ": " + benchmark.note;
  const std::string_view kind = junit_kind(comparison, benchmark);
  std::string body = std::format(R"(<{0} type="{1}" message="{2}">{2}</{0}>)", kind,
                                 to_string(benchmark.verdict), xml_text(message));
  if (kind == "skipped") body = std::format(R"(<skipped message="{}"/>)", xml_text(message));
  if (kind == "system-out") body = std::format("<{0}>{1}</{0}>", kind, xml_text(message));
  return std::format("    <testcase classname=\"gradus.compare\" name=\"{}\">{}</testcase>\n",
                     xml_text(benchmark.name), body);
}

std::string suspect_lines(const std::vector<track::Suspect>& suspects) {
  std::string text;
  for (const track::Suspect& suspect : suspects) {
    text += std::format("  {} {}{}\n", suspect.commit, printable(suspect.subject),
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
      lines[row] += std::format("  {:>{}}", rows[row][column], width);
    }
  }
  // Names come last, where a long one pushes nothing out of line.
  const Summary summary = summarise(comparison, printable);
  std::string text = std::format("{}\n{}\n\n{:{}}{}  benchmark\n", summary.outcome, summary.figures,
                                 "verdict", verdict_width, lines[0]);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const ComparedBenchmark& benchmark = comparison.benchmarks[row - 1];
    const std::string verdict = std::format("{:{}}", to_string(benchmark.verdict), verdict_width);
    text += std::format("{}{}  {}{}\n", colour ? in_colour(verdict, benchmark.verdict) : verdict,
                        lines[row], printable(benchmark.name), in_brackets(benchmark.note));
  }
  // A long table has scrolled the outcome out of sight.
  return text + std::format("\n{}: {}. {}\n", summary.word, verdict_counts(comparison),
                            method_text(comparison));
}

// The library sorts the keys, so the opening ones are written apart.
std::string comparison_json(const Comparison& comparison) {
  Json::Value json = to_json(comparison);
  std::string opening = "{";
  for (const char* key : {"outcome", "geometric_mean", "worst_possible"}) {
    opening += std::format("\n  \"{}\" : {}", key, to_json_text(json[key]));
    opening.back() = ',';
    json.removeMember(key);
  }
  return opening + valid_utf8(to_json_text(json)).substr(1);
}

std::string comparison_markdown(const Comparison& comparison) {
  const Summary summary = summarise(comparison, markdown_excerpt);
  std::string text = std::format("### {}\n\n{}\n", summary.outcome, summary.figures);
  for (const std::string& notice : comparison.notices)
    text += std::format("\n{}\n", markdown_excerpt(notice));
  if (!summary.advice.empty()) text += std::format("\n{}\n", summary.advice);

  std::string unfolded;
  std::string folded;
  std::size_t shown = 0;
  std::size_t unfolded_rows = 0;
  for (const ComparedBenchmark& benchmark : comparison.benchmarks) {
    const std::string row = markdown_row(comparison, benchmark);
    if (text.size() + unfolded.size() + folded.size() + row.size() > kMarkdownBytes) break;
    const bool in_sight = blocks(comparison, benchmark) && ++unfolded_rows <= kUnfoldedRows;
    (in_sight ? unfolded : folded) += row;
    ++shown;
  }
  if (!unfolded.empty()) text += std::format("\n{}{}", markdown_header(comparison), unfolded);
  text += std::format("\n<details><summary>{}</summary>\n\n{} against {}. {}\n",
                      verdict_counts(comparison), markdown_excerpt(comparison.new_side.label),
                      markdown_excerpt(comparison.old_side.label), method_text(comparison));
  if (!folded.empty()) text += std::format("\n{}{}", markdown_header(comparison), folded);
  if (shown < comparison.benchmarks.size()) {
    text += std::format("\n{} more are in the JSON.\n", comparison.benchmarks.size() - shown);
  }
  return text + "\n</details>\n";
}

std::string comparison_junit(const Comparison& comparison) {
  std::string cases;
  std::map<std::string_view, std::size_t> counts;
  for (const ComparedBenchmark& benchmark : comparison.benchmarks) {
    cases += junit_case(comparison, benchmark);
    ++counts[junit_kind(comparison, benchmark)];
  }
  const Summary summary = summarise(comparison, printable);
  return std::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="gradus compare" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">
    <properties>
      <property name="outcome" value="{}"/>
      <property name="figures" value="{}"/>
    </properties>
{}  </testsuite>
</testsuites>
)",
                     comparison.benchmarks.size(), counts["failure"], counts["error"],
                     counts["skipped"], comparison.seconds, xml_text(summary.outcome),
                     xml_text(summary.figures), cases);
}

std::string pair_lines(const track::PairEvent& event) {
  std::string lines;
  for (const track::Measurement& after : event.pair[track::kNew].results.benchmarks) {
    const track::Measurement* before = event.pair[track::kOld].results.find(after.name);
    if (before == nullptr) continue;
    Json::Value json;
    json["name"] = after.name;
    json["stage"] = std::string(to_string(event.step.stage));
    json["method"] = std::string(to_string(event.step.placement));
    json["window"] = event.step.window;
    json["start"] = event.start;
    json["end"] = event.progress.seconds;
    for (const auto& [side, row] : {std::pair{"old", before}, {"new", &after}}) {
      if (!row->real_ns.empty()) json[side]["real_ns"] = track::mean(row->real_ns);
      if (!row->cpu_ns.empty()) json[side]["cpu_ns"] = track::mean(row->cpu_ns);
      json[side]["iterations"] = row->iterations;
    }
    lines += to_json_text(json, JsonLayout::one_line);
  }
  return valid_utf8(lines);
}

std::string bisection_text(const track::Bisection& bisection) {
  using Outcome = track::Bisection::Outcome;
  if (bisection.outcome == Outcome::no_slowdown) {
    return "No benchmark is slower: there is nothing to find.\n";
  }
  if (bisection.outcome == Outcome::found) {
    return std::format("{} was slowed by\n{}{} against its parent; {} over the whole range.\n",
                       printable(bisection.benchmark), suspect_lines(bisection.suspects),
                       estimate_text(*bisection.step),
                       track::format_change(bisection.overall->ratio));
  }
  std::string text = std::format("Cannot decide: {}.\n", printable(bisection.reason));
  if (!bisection.overall) return text;
  return text + std::format("{} is {} over the whole range. Suspects:\n{}",
                            printable(bisection.benchmark), estimate_text(*bisection.overall),
                            suspect_lines(bisection.suspects));
}

}  // namespace gradus::report
