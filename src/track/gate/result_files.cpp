#include "track/gate/result_files.hpp"

#include <algorithm>
#include <unordered_map>

#include "support/error.hpp"
#include "support/text.hpp"
#include "track/harness/google_benchmark_json.hpp"
#include "track/harness/google_benchmark_threads.hpp"
#include "track/stats/averages.hpp"

namespace gradus::track {
namespace {

// Repetitions share one process's luck, so no confidence interval can be had from them. This one
// shows their spread: it sets each side's lower quartile against the other's upper quartile.
Estimate spread_of(const std::vector<double>& before, const std::vector<double>& after) {
  return {time_ratio(quantile(before, 0.5), quantile(after, 0.5)),
          time_ratio(quantile(before, 0.75), quantile(after, 0.25)),
          time_ratio(quantile(before, 0.25), quantile(after, 0.75))};
}

// The wide threshold of files says what cannot be told from drift, and not what is unchanged.
Verdict judge_files(const Estimate& estimate, double threshold_percent) {
  const Verdict verdict = judge(estimate, threshold_percent);
  const bool close = judge(estimate, kDefaultTolerancePercent) == Verdict::same;
  return verdict == Verdict::same && !close ? Verdict::inconclusive : verdict;
}

class ResultFiles {
 public:
  explicit ResultFiles(const BothSides<std::string>& paths)
      : results_{read_results(paths[kOld]), read_results(paths[kNew])} {
    reconcile_thread_times(results_[kOld], results_[kNew]);
    for (const SideIndex side : {kOld, kNew}) {
      for (const Measurement& measurement : results_[side].benchmarks) {
        if (by_name_[side].emplace(measurement.name, &measurement).second) {
          names_[side].push_back(measurement.name);
        }
      }
    }
  }

  const BothSides<std::vector<std::string>>& names() const { return names_; }
  const Json::Value& context(SideIndex side) const { return results_[side].context; }

  ComparedBenchmark compare(Entrant entrant, const CompareOptions& options) const {
    BothSides<std::vector<double>> times;
    std::string remark;
    for (const SideIndex side : {kOld, kNew}) {
      if (!entrant.standing[side].runnable()) continue;
      const Measurement& measurement = *by_name_[side].at(entrant.name);
      entrant.standing[side] = standing_of(measurement, options.clock);
      times[side] = measurement.times(options.clock);
      remark = joined_notes(remark, measurement.remark);
      std::sort(times[side].begin(), times[side].end());
    }
    ComparedBenchmark compared{.name = entrant.name};
    if (entrant.timed_on_both()) {
      compared.estimate = spread_of(times[kOld], times[kNew]);
      compared.verdict = judge_files(*compared.estimate, options.threshold_percent);
      compared.note = remark;
    } else {
      compared = judge_without_ratio(entrant);
    }
    if (!times[kOld].empty()) compared.old_ns = quantile(times[kOld], 0.5);
    if (!times[kNew].empty()) compared.new_ns = quantile(times[kNew], 0.5);
    return compared;
  }

 private:
  BothSides<Results> results_;
  BothSides<std::unordered_map<std::string, const Measurement*>> by_name_;
  BothSides<std::vector<std::string>> names_;
};

}  // namespace

Comparison compare_files(const std::filesystem::path& old_file,
                         const std::filesystem::path& new_file, const CompareOptions& options,
                         bool ignore_hardware) {
  const BothSides<std::string> labels = {old_file, new_file};
  const ResultFiles files(labels);
  const Lineup lineup = line_up(files.names(), labels, options);
  const auto differences = hardware_differences(files.context(kOld), files.context(kNew));
  if (!differences.empty() && !ignore_hardware) {
    fail("{} and {} come from different hardware:\n  {}\nPass --ignore-hardware to compare them.",
         labels[kOld], labels[kNew], join(differences, "\n  "));
  }

  Comparison comparison = begin_comparison(options, labels);
  comparison.paired = false;
  comparison.context = files.context(kNew);
  for (const Entrant& entrant : lineup.entrants) {
    comparison.benchmarks.push_back(files.compare(entrant, options));
  }
  finish_comparison(comparison);
  return comparison;
}

}  // namespace gradus::track
