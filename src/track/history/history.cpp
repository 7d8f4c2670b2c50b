#include "track/history/history.hpp"

#include <algorithm>
#include <cstring>
#include <format>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "support/error.hpp"
#include "track/vcs/ancestry.hpp"

namespace gradus::track {
namespace {

CommitPlaces places_of(const std::vector<RunFile>& files, const HistoryOptions& options) {
  std::set<std::string> commits;
  for (const RunFile& file : files) commits.insert(file.commit);
  if (!options.repository.empty()) {
    const auto repository = Repository::containing(options.repository);
    if (!repository) fail("{} is not in a git repository", options.repository.string());
    return place_commits(*repository, commits);
  }
  for (const std::filesystem::path& folder : {std::filesystem::path("."), options.folder}) {
    const auto repository = Repository::containing(folder);
    if (!repository) continue;
    if (CommitPlaces places = place_commits(*repository, commits); !places.empty()) return places;
  }
  return {};
}

// By date; then the files whose commits git knows trade places to follow their ancestry.
void order_files(std::vector<RunFile>& files, const CommitPlaces& places) {
  std::stable_sort(files.begin(), files.end(), [](const RunFile& left, const RunFile& right) {
    return std::tie(left.date, left.written) < std::tie(right.date, right.written);
  });
  std::vector<RunFile*> slots;
  std::multimap<std::size_t, RunFile> by_rank;
  for (RunFile& file : files) {
    if (const auto place = places.find(file.commit); place != places.end()) {
      slots.push_back(&file);
      by_rank.emplace(place->second.rank, std::move(file));
    }
  }
  auto slot = slots.begin();
  for (auto& [rank, file] : by_rank) **slot++ = std::move(file);
}

// For each file, the file that starts its run. Files of one commit that share no benchmark are
// shards of one run; a benchmark seen again starts another.
std::vector<std::size_t> first_shards(const HistoryFolder& folder, const CommitPlaces& places) {
  std::map<std::pair<std::size_t, std::string>, std::vector<std::size_t>> by_commit;
  for (std::size_t file = 0; file < folder.files.size(); ++file) {
    const std::string& commit = folder.files[file].commit;
    const auto place = places.find(commit);
    if (place != places.end()) {
      by_commit[{place->second.rank, ""}].push_back(file);
    } else {
      by_commit[{0, commit.empty() ? std::format("\n{}", file) : commit}].push_back(file);
    }
  }
  std::vector<std::size_t> first(folder.files.size());
  std::vector<std::size_t> next_round(folder.names.size());
  for (const auto& [commit, files] : by_commit) {
    std::vector<std::size_t> starts;
    for (const std::size_t file : files) {
      const std::vector<Reading>& readings = folder.files[file].readings;
      std::size_t round = 0;
      for (const Reading& reading : readings) round = std::max(round, next_round[reading.name]);
      for (const Reading& reading : readings) next_round[reading.name] = round + 1;
      if (round == starts.size()) starts.push_back(file);
      first[file] = starts[round];
    }
    for (const std::size_t file : files) {
      for (const Reading& reading : folder.files[file].readings) next_round[reading.name] = 0;
    }
  }
  return first;
}

void gather_series(History& history, HistoryFolder& folder, const CommitPlaces& places) {
  const std::vector<std::size_t> first = first_shards(folder, places);
  std::vector<std::size_t> run_of(first.size());
  std::unordered_map<std::uint64_t, std::size_t> series_of;
  for (std::size_t index = 0; index < first.size(); ++index) {
    const RunFile file = std::move(folder.files[index]);
    const std::size_t run = first[index] == index ? history.runs.size() : run_of[first[index]];
    run_of[index] = run;
    if (run == history.runs.size()) {
      const auto place = places.find(file.commit);
      history.runs.push_back(
          {file.commit, file.date, place == places.end() ? "" : place->second.subject});
    }
    std::vector<std::string>& failures = history.runs[run].failures;
    failures.insert(failures.end(), file.failures.begin(), file.failures.end());
    for (const Reading& reading : file.readings) {
      const auto [place, is_new] = series_of.try_emplace(
          std::uint64_t{reading.setup} << 32 | reading.name, history.series.size());
      if (is_new) history.series.push_back({folder.names[reading.name], reading.setup});
      history.series[place->second].points.push_back(
          {run, reading.value, reading.low, reading.high});
    }
  }
  for (Series& series : history.series) {  // A shard can arrive after a later commit's.
    std::sort(series.points.begin(), series.points.end(),
              [](const Point& left, const Point& right) { return left.run < right.run; });
  }
}

bool in_family(const std::string& name, const std::string& family) {
  return name == family || name.starts_with(family + '/');
}

// Only runs from before the new name appeared move, so the old name can be used again.
void apply_rename(std::vector<Series>& all, const Rename& rename) {
  std::map<std::pair<std::size_t, std::string>, Series*> heirs;
  for (Series& series : all) {
    if (in_family(series.name, rename.to)) heirs[{series.setup, series.name}] = &series;
  }
  for (Series& old : all) {
    const bool already_new = in_family(old.name, rename.to) && in_family(rename.to, rename.from);
    if (!in_family(old.name, rename.from) || already_new) continue;
    std::string name = rename.to + old.name.substr(rename.from.size());
    const auto found = heirs.find({old.setup, name});
    if (found == heirs.end() || found->second->points.empty()) {
      old.former_names.push_back(std::exchange(old.name, std::move(name)));
      continue;
    }
    Series& heir = *found->second;
    const auto end = std::find_if(old.points.begin(), old.points.end(), [&](const Point& point) {
      return point.run >= heir.points.front().run;
    });
    if (end == old.points.begin()) continue;
    heir.points.insert(heir.points.begin(), old.points.begin(), end);
    old.points.erase(old.points.begin(), end);
    heir.former_names = old.former_names;
    heir.former_names.push_back(old.name);
  }
  std::erase_if(all, [](const Series& series) { return series.points.empty(); });
}

void mark_moves_together(History& history) {
  std::map<std::tuple<std::size_t, std::size_t, bool>, std::vector<Change*>> moves;
  for (Change& change : history.changes) {
    const std::size_t setup = history.series[change.series].setup;
    if (history.setups[setup].holds_ratios) continue;
    moves[{setup, change.run, change.step.ratio() > 1}].push_back(&change);
  }
  std::vector<std::size_t> series_count(history.setups.size());
  for (const Series& series : history.series) ++series_count[series.setup];
  for (const auto& [move, changes] : moves) {
    if (changes.size() < 2 || 2 * changes.size() <= series_count[std::get<0>(move)]) continue;
    for (Change* change : changes) change->together = true;
  }
}

void find_changes(History& history, double smallest_change) {
  for (std::size_t series = 0; series < history.series.size(); ++series) {
    const std::vector<Point>& points = history.series[series].points;
    std::vector<double> values(points.size());
    std::transform(points.begin(), points.end(), values.begin(),
                   [](const Point& point) { return point.value; });
    for (const ChangePoint& step : find_change_points(values, smallest_change)) {
      history.changes.push_back({series, points[step.index].run, points[step.index - 1].run, step});
    }
  }
  std::stable_sort(
      history.changes.begin(), history.changes.end(), [](const Change& left, const Change& right) {
        return std::pair(left.run, -left.step.ratio()) < std::pair(right.run, -right.step.ratio());
      });
  mark_moves_together(history);
}

History joined_history(HistoryFolder& folder, const HistoryOptions& options) {
  const CommitPlaces places = places_of(folder.files, options);
  order_files(folder.files, places);
  History history{.setups = folder.setups, .skipped = folder.skipped};
  gather_series(history, folder, places);
  for (const Rename& rename : folder.renames) apply_rename(history.series, rename);
  return history;
}

}  // namespace

History load_history(const HistoryOptions& options) {
  if (!(options.threshold_percent >= 0)) fail("the threshold must be a percentage of 0 or more");
  HistoryFolder folder = read_history_folder(options.folder);
  History history = joined_history(folder, options);
  // The set-up that is still in use comes first. strverscmp puts name/8 before name/64.
  std::stable_sort(
      history.series.begin(), history.series.end(), [](const Series& left, const Series& right) {
        const int order = strverscmp(left.name.c_str(), right.name.c_str());
        return order != 0 ? order < 0 : left.points.back().run > right.points.back().run;
      });
  find_changes(history, options.threshold_percent / 100);
  return history;
}

void rename_in_history(const HistoryOptions& options, const std::string& from,
                       const std::string& to) {
  if (to.empty() || from == to) fail("a benchmark's new name must be another name");
  HistoryFolder folder = read_history_folder(options.folder);
  bool done = false;
  for (const Rename& earlier : folder.renames) {
    if (earlier.to == from) done = false;  // The name came back.
    if (earlier.from == from && earlier.to == to) done = true;
  }
  if (done) return;
  const std::vector<Series> series = joined_history(folder, options).series;
  if (std::none_of(series.begin(), series.end(),
                   [&](const Series& one) { return in_family(one.name, from); })) {
    fail("the history has no benchmark named {}", from);
  }
  const unsigned order = folder.renames.empty() ? 1 : folder.renames.back().order + 1;
  store_rename(options.folder, {order, from, to});
}

}  // namespace gradus::track
