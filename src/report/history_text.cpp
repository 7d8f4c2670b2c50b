#include "report/history_text.hpp"

#include <format>
#include <map>
#include <print>
#include <set>

#include "report/text.hpp"
#include "track/results/comparison.hpp"
#include "track/vcs/ancestry.hpp"

namespace gradus::report {
namespace {

std::string run_name(const track::Run& run) {
  if (run.commit.empty()) return "the run of " + run.date;
  return track::looks_like_commit_id(run.commit) ? run.commit.substr(0, 12) : printable(run.commit);
}

std::string with_plural(std::size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string commit_heading(const track::History& history, const track::Change& change) {
  const track::Run& run = history.runs[change.run];
  return std::format("{}  {:.10}  {}(after {})\n", run_name(run), printable(run.date),
                     run.subject.empty() ? "" : printable(run.subject) + "  ",
                     run_name(history.runs[change.previous_run]));
}

std::string change_line(const track::History& history, const track::Change& change) {
  const track::Series& series = history.series[change.series];
  const track::Setup& setup = history.setups[series.setup];
  const auto level = [&](double value) {
    return setup.holds_ratios ? std::format("{:.3f}x", value) : format_nanoseconds(value);
  };
  return std::format(
      "  {} {:>7}  {:>8} -> {:<8}  {}{}\n", change.step.ratio() > 1 ? "slower" : "faster",
      track::format_change(change.step.ratio()), level(change.step.before),
      level(change.step.after), printable(series.name),
      history.setups.size() > 1 ? std::format("  ({})", printable(setup.description)) : "");
}

const char* unit_of(const track::Setup& setup) { return setup.holds_ratios ? "ratio" : "ns"; }

// A spreadsheet would run a cell that starts like a formula, so an apostrophe goes before it.
std::string csv_cell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string history_text(const track::History& history) {
  std::string text;
  bool together = false;
  const std::vector<track::Change>& changes = history.changes;
  for (auto change = changes.begin(); change != changes.end(); ++change) {
    if (change == changes.begin() || change[-1].run != change->run) {
      text += commit_heading(history, *change);
      together = false;
    }
    text += change_line(history, *change);
    together = together || change->together;
    if (change + 1 == changes.end() || change[1].run != change->run) {
      text +=
          together ? "  Most benchmarks moved together: the machine may have changed.\n\n" : "\n";
    }
  }
  if (!history.runs.empty()) {
    for (const std::string& failure : history.runs.back().failures) {
      text += std::format("Failed in the last run: {}\n", printable(failure));
    }
  }
  if (history.setups.size() > 1) {
    text +=
        std::format("The runs have {} machines, builds or baselines; each has its own series.\n",
                    history.setups.size());
  }
  std::set<std::string_view> names;
  for (const track::Series& series : history.series) names.insert(series.name);
  return text + std::format("{} in {} of {}.\n", with_plural(changes.size(), "change"),
                            with_plural(history.runs.size(), "run"),
                            with_plural(names.size(), "benchmark"));
}

Json::Value history_json(const track::History& history) {
  Json::Value json;
  json["runs"] = Json::UInt64{history.runs.size()};
  json["series"] = Json::UInt64{history.series.size()};
  json["skipped"] = Json::arrayValue;
  for (const std::string& problem : history.skipped) json["skipped"].append(printable(problem));
  json["changes"] = Json::arrayValue;
  for (const track::Change& change : history.changes) {
    const track::Series& series = history.series[change.series];
    Json::Value& row = json["changes"].append({});
    row["name"] = series.name;
    row["commit"] = history.runs[change.run].commit;
    row["ratio"] = change.step.ratio();
    row["previous_commit"] = history.runs[change.previous_run].commit;
    row["date"] = history.runs[change.run].date;
    row["before"] = change.step.before;
    row["after"] = change.step.after;
    row["unit"] = unit_of(history.setups[series.setup]);
    row["setup"] = history.setups[series.setup].description;
    row["together"] = change.together;
  }
  return json;
}

void write_history_csv(const track::History& history, std::FILE* out) {
  std::map<std::pair<std::size_t, std::size_t>, double> steps;
  for (const track::Change& change : history.changes) {
    steps[{change.series, change.run}] = change.step.ratio();
  }
  std::vector<std::string> run_cells;
  run_cells.reserve(history.runs.size());
  for (const track::Run& run : history.runs) {
    run_cells.push_back(csv_cell(run.commit) + ',' + csv_cell(run.date));
  }
  std::print(out, "name,commit,date,value,unit,low,high,change,setup\n");
  for (std::size_t index = 0; index < history.series.size(); ++index) {
    const track::Series& series = history.series[index];
    const track::Setup& setup = history.setups[series.setup];
    const std::string name = csv_cell(series.name);
    const std::string description = csv_cell(setup.description);
    for (const track::Point& point : series.points) {
      const bool bounded = setup.holds_ratios && point.high < track::kUnbounded;
      const auto step = steps.find({index, point.run});
      std::print(out, "{},{},{},{},{},{},{}\n", name, run_cells[point.run],
                 format_number(point.value), unit_of(setup),
                 bounded ? std::format("{},{}", point.low, point.high) : ",",
                 step == steps.end() ? "" : std::format("{}", step->second), description);
    }
  }
}

}  // namespace gradus::report
