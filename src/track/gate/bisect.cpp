#include "track/gate/bisect.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <unordered_set>

#include "support/error.hpp"

namespace gradus::track {
namespace {

Side side_of(const std::string& commit) { return {commit.substr(0, 12), commit}; }

std::string explain(const ComparedBenchmark& benchmark) {
  return std::format("{}{}{}", to_string(benchmark.verdict), benchmark.note.empty() ? "" : ": ",
                     benchmark.note);
}

class Search {
 public:
  Search(Builder& builder, Side good, Side bad, std::vector<std::string> arguments,
         PairedOptions options, const std::function<void(const std::string&)>& announce)
      : builder_(builder),
        good_(std::move(good)),
        bad_(std::move(bad)),
        arguments_(std::move(arguments)),
        options_(std::move(options)),
        announce_(announce),
        suspects_(commits({"--ancestry-path", bad_.commit, "^" + good_.commit})) {
    if (suspects_.empty()) fail("{} is not an ancestor of {}", good_.label, bad_.label);
  }

  Bisection run() {
    try {
      const Build baseline = builder_.build(good_);
      if (!find_slowdown(baseline)) return result_;
      while (const std::optional<std::string> commit = next_commit()) test(baseline, *commit);
      confirm();
    } catch (const Interrupted&) {
      result_.reason = "it was interrupted";
    }
    for (const std::string& commit : suspects_) result_.suspects.push_back(describe(commit));
    for (const auto& [commit, cause] : skipped_) result_.skipped.push_back(describe(commit));
    return result_;
  }

 private:
  Comparison compare_builds(const Build& before, const Build& after,
                            const PairedOptions& options) const {
    Comparison comparison =
        compare_programs({program_of(before, arguments_), program_of(after, arguments_)}, options);
    if (comparison.interrupted) throw Interrupted();
    return comparison;
  }

  // Parents before their children.
  std::vector<std::string> commits(std::vector<std::string> range) const {
    range.insert(range.begin(), {"rev-list", "--topo-order", "--reverse"});
    return split_text(builder_.repository().git(range));
  }

  Suspect describe(const std::string& commit) const {
    const auto skipped = skipped_.find(commit);
    return {commit,
            builder_.repository().git({"log", "-1", "--no-show-signature", "--format=%s", commit}),
            skipped == skipped_.end() ? "" : skipped->second};
  }

  bool find_slowdown(const Build& baseline) {
    const Comparison ends = compare_builds(baseline, builder_.build(bad_), options_);
    const auto worst =
        std::ranges::find(ends.benchmarks, Verdict::slower, &ComparedBenchmark::verdict);
    if (worst != ends.benchmarks.end()) {
      result_.benchmark = worst->name;
      result_.overall = worst->estimate;
      options_.only = worst->name;
      options_.always_over_layouts = true;  // A lucky layout must not hide a slow commit.
      announce_(std::format("{} slowed most, by {:.1f}%; {} slowed in all", worst->name,
                            (worst->estimate->ratio - 1) * 100, ends.count(Verdict::slower)));
      return true;
    }
    const bool may_be_slower = std::ranges::any_of(ends.benchmarks, [&](const auto& one) {
      return one.estimate && one.estimate->ratio > ratio_of_percent(options_.threshold_percent);
    });
    if (ends.outcome() == Outcome::passed && ends.geometric_mean() && !may_be_slower) {
      result_.outcome = Bisection::Outcome::no_slowdown;
    } else if (!ends.benchmarks.empty()) {
      result_.reason =
          std::format("the verdict on {} at {}, against {}, is {}", ends.benchmarks[0].name,
                      bad_.label, good_.label, explain(ends.benchmarks[0]));
      if (ends.benchmarks[0].verdict == Verdict::failed)
        result_.reason += "; end at an earlier commit, or leave it out with --filter";
      if (ends.budget_needed) {
        result_.reason += std::format("; try --budget {:.0f}", *ends.budget_needed);
      }
    }
    return false;
  }

  // The untested suspect nearest the middle. The last one is known to be slow.
  std::optional<std::string> next_commit() const {
    std::optional<std::string> nearest;
    double nearest_distance = 0;
    for (std::size_t i = 0; i + 1 < suspects_.size(); ++i) {
      const double distance =
          std::abs(static_cast<double>(i + 1) - static_cast<double>(suspects_.size()) / 2);
      if (skipped_.contains(suspects_[i]) || (nearest && distance >= nearest_distance)) continue;
      nearest = suspects_[i];
      nearest_distance = distance;
    }
    return nearest;
  }

  // The question is only which end a commit is like. The two answers overlap in the middle third
  // of the slowdown, so that every ratio gets one, and the usual ratios get theirs quickly.
  ComparedBenchmark place(const Build& baseline, const std::string& commit) {
    PairedOptions options = options_;
    options.given_tolerance_percent = HUGE_VAL;
    options.decide = [third = std::cbrt(result_.overall->ratio)](const Estimate& estimate) {
      if (estimate.low > third) return Verdict::slower;
      return estimate.high < third * third ? Verdict::same : Verdict::inconclusive;
    };
    try {
      return compare_builds(baseline, builder_.build(side_of(commit)), options).benchmarks.at(0);
    } catch (const Interrupted&) {
      throw;
    } catch (const BuildFailed&) {
      return {.verdict = Verdict::failed, .note = "it does not build"};
    } catch (const std::runtime_error& error) {
      return {.verdict = Verdict::failed, .note = error.what()};
    }
  }

  void test(const Build& baseline, const std::string& commit) {
    const ComparedBenchmark placed = place(baseline, commit);
    const bool slow = placed.verdict == Verdict::slower;
    if (!slow && placed.verdict != Verdict::same) {
      skipped_[commit] = explain(placed);
      announce_(std::format("Skipping {} ({})", side_of(commit).label, skipped_[commit]));
      return;
    }
    const std::vector<std::string> listed = commits({commit, "^" + good_.commit});
    const std::unordered_set<std::string> ancestors(listed.begin(), listed.end());
    std::erase_if(suspects_, [&](const auto& one) { return ancestors.contains(one) != slow; });
    if (!slow) found_good_.insert(commit);
    announce_(std::format("{} is {}; commits left: {}", side_of(commit).label,
                          slow ? "slow" : "good", suspects_.size()));
  }

  // A commit is named only if it is slower than its own parent, which also catches any wrong turn.
  void confirm() {
    if (suspects_.size() > 1) {
      result_.reason = "the commits that would tell these apart had to be skipped";
      return;
    }
    const ComparedBenchmark step = compare_builds(builder_.build(side_of(good_parent())),
                                                  builder_.build(side_of(suspects_[0])), options_)
                                       .benchmarks.at(0);
    result_.step = step.estimate;
    if (step.verdict == Verdict::slower) {
      result_.outcome = Bisection::Outcome::found;
    } else {
      result_.reason = std::format(
          "against its parent this commit is {}, so the slowdown may be spread over several",
          explain(step));
    }
  }

  // Of a merge, the first parent that was found good.
  std::string good_parent() const {
    for (const std::string& parent :
         split_text(builder_.repository().git({"rev-parse", suspects_[0] + "^@"}))) {
      if (found_good_.contains(parent)) return parent;
    }
    return good_.commit;
  }

  Builder& builder_;
  Side good_;
  Side bad_;
  std::vector<std::string> arguments_;
  PairedOptions options_;
  const std::function<void(const std::string&)>& announce_;
  std::unordered_set<std::string> found_good_;
  std::vector<std::string> suspects_;
  std::map<std::string, std::string> skipped_;
  Bisection result_;
};

Json::Value suspects_to_json(const std::vector<Suspect>& suspects) {
  Json::Value list(Json::arrayValue);
  for (const Suspect& suspect : suspects) {
    Json::Value& json = list.append(Json::objectValue);
    json["commit"] = suspect.commit;
    json["subject"] = suspect.subject;
    if (!suspect.note.empty()) json["note"] = suspect.note;
  }
  return list;
}

}  // namespace

Bisection bisect(Builder& builder, const std::string& good, const std::string& bad,
                 const std::vector<std::string>& arguments, const PairedOptions& options,
                 const std::function<void(const std::string&)>& announce) {
  return Search(builder, builder.resolve(good), builder.resolve(bad), arguments, options, announce)
      .run();
}

Json::Value to_json(const Bisection& bisection) {
  const bool found = bisection.outcome == Bisection::Outcome::found;
  const bool undecided = bisection.outcome == Bisection::Outcome::undecided;
  Json::Value json;
  json["outcome"] = found ? "found" : undecided ? "undecided" : "no_slowdown";
  json["commit"] = found ? bisection.suspects[0].commit : Json::Value();
  json["name"] = bisection.benchmark.empty() ? Json::Value() : bisection.benchmark;
  json["ratio"] = bisection.step ? bisection.step->ratio : Json::Value();
  json["low"] = bisection.step ? bisection.step->low : Json::Value();
  json["high"] = bisection.step ? bisection.step->high : Json::Value();
  json["overall_ratio"] = bisection.overall ? bisection.overall->ratio : Json::Value();
  json["suspects"] = suspects_to_json(bisection.suspects);
  json["skipped"] = suspects_to_json(bisection.skipped);
  if (undecided) json["reason"] = bisection.reason;
  return json;
}

}  // namespace gradus::track
