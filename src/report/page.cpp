#include "report/page.hpp"

#include <algorithm>
#include <format>
#include <iterator>

#include "report/bench_run.hpp"
#include "report/comparison_summary.hpp"
#include "report/page_template.hpp"
#include "report/text.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "track/harness/google_benchmark_json.hpp"
#include "track/results/comparison.hpp"
#include "track/stats/averages.hpp"

namespace gradus::report {
namespace {

Json::Value page_lines(const std::vector<std::string>& lines) {
  Json::Value list(Json::arrayValue);
  for (const std::string& line : lines) list.append(printable(line));
  return list;
}

// The points travel as text, which is a third of the size and is parsed only when it is drawn.
Json::Value series_data(const track::Series& series, const track::Setup& setup) {
  std::string gaps;
  std::string values;
  std::size_t previous = 0;
  for (const track::Point& point : series.points) {
    std::format_to(std::back_inserter(gaps), " {}", point.run - previous);
    std::format_to(std::back_inserter(values), " {:.5g}", point.value);
    previous = point.run;
  }
  Json::Value data;
  data["name"] = printable(series.name);
  data["formerNames"] = page_lines(series.former_names);
  data["kind"] = setup.holds_ratios ? "ratios" : "times";
  data["setup"] = Json::UInt64{series.setup};
  data["gaps"] = gaps.substr(1);
  data["values"] = values.substr(1);
  return data;
}

Json::Value change_data(const track::Change& change) {
  Json::Value data;
  data["series"] = Json::UInt64{change.series};
  data["index"] = Json::UInt64{change.step.index};
  data["run"] = Json::UInt64{change.run};
  data["previous"] = Json::UInt64{change.previous_run};
  data["before"] = change.step.before;
  data["after"] = change.step.after;
  data["together"] = change.together;
  return data;
}

// What is worth publishing of a context: no host name and no path.
Json::Value context_facts(const Json::Value& context) {
  Json::Value facts = track::hardware_of(context);
  for (const std::string& key : context.getMemberNames()) {
    if (context[key].isString() && key != "host_name" && key != "executable") {
      facts[key] = printable(context[key].asString());
    }
  }
  return facts;
}

Json::Value times_data(const track::Results& results) {
  Json::Value rows(Json::arrayValue);
  for (const track::Measurement& benchmark : results.benchmarks) {
    Json::Value& row = rows.append({});
    row["name"] = printable(benchmark.name);
    if (const std::vector<double>& times = benchmark.real_ns; benchmark.error || times.empty()) {
      row["failed"] = benchmark.error.has_value();
      row["note"] = printable(benchmark.error.value_or(benchmark.skipped.value_or("no time")));
    } else {
      row["median"] = track::median(times);
      row["least"] = *std::min_element(times.begin(), times.end());
      row["most"] = *std::max_element(times.begin(), times.end());
    }
  }
  return rows;
}

}  // namespace

Page::Page(const std::string& title) { data_["title"] = printable(title); }

void Page::add_history(const track::History& history) {
  Json::Value& data = data_["history"];
  for (const char* list : {"runs", "setups", "series", "changes"}) data[list] = Json::arrayValue;
  for (const track::Run& run : history.runs) {
    Json::Value& entry = data["runs"].append({});
    entry["commit"] = printable(run.commit);
    entry["date"] = printable(run.date);
    entry["subject"] = printable(run.subject);
  }
  for (const auto& setup : history.setups) data["setups"].append(printable(setup.description));
  for (const track::Series& series : history.series) {
    data["series"].append(series_data(series, history.setups[series.setup]));
  }
  for (const track::Change& change : history.changes) data["changes"].append(change_data(change));
  data["skipped"] = page_lines(history.skipped);
  data["failing"] =
      history.runs.empty() ? page_lines({}) : page_lines(history.runs.back().failures);
}

void Page::add_results(const Json::Value& results, std::string_view source) {
  if (track::is_comparison(results)) {
    track::Comparison comparison = track::parse_comparison(results, source);
    track::sort_worst_first(comparison.benchmarks);
    comparison.context = context_facts(comparison.context);
    data_["comparison"] = track::to_json(comparison);
    const Summary summary = summarise(comparison, printable);
    data_["comparison"]["headline"] = summary.outcome;
    data_["comparison"]["figures"] = summary.figures;
    data_["comparison"]["advice"] = summary.advice;
    return;
  }
  const track::Results parsed = track::parse_results(results, source);
  if (parsed.benchmarks.empty()) fail("{} holds no benchmarks", source);
  data_["results"]["facts"] = context_facts(parsed.context);
  data_["results"]["times"] = times_data(parsed);
  const Json::Value bench = bench_run_data(results, parsed);
  if (!bench.isNull()) data_["bench"] = bench;
}

std::string Page::html() const {
  constexpr std::string_view kPlace = "{{data}}";
  const std::size_t place = kPageTemplate.find(kPlace);
  std::string page(kPageTemplate.substr(0, place));
  // With no "<" in it, nothing in the data can close its script element.
  for (const char letter : to_json_text(data_, JsonLayout::one_line)) {
    if (letter == '<') {
      page += "\\u003c";
    } else {
      page += letter;
    }
  }
  return page.append(kPageTemplate.substr(place + kPlace.size()));
}

}  // namespace gradus::report
