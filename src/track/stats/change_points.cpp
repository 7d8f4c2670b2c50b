// Spikes are set aside, a generous search proposes steps, and the least credible step is dropped
// until all that are left pass every test. Each is then dated from the readings around it.
#include "track/stats/change_points.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "track/stats/spikes.hpp"

namespace gradus::track {
namespace {

// Bounds the work for one step. Runs further away say little about it.
constexpr std::size_t kRunsForEvidence = 150;
// A step's size is taken nearer to it, so that drift on either side does not count.
constexpr std::size_t kRunsForSize = 40;

double square(double value) { return value * value; }

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Sums over the deviations of one level's readings from their mean.
struct LevelFit {
  explicit LevelFit(std::span<const double> values)
      : count(static_cast<double>(values.size())), mean(mean_of(values)) {
    double position = -(count - 1) / 2;
    double previous = 0;
    for (const double value : values) {
      const double deviation = value - mean;
      squares += square(deviation);
      with_previous += deviation * previous;
      with_position += deviation * position;
      position_squares += square(position);
      previous = deviation;
      ++position;
    }
  }

  double count;
  double mean;
  double squares = 0;
  double with_previous = 0;
  double with_position = 0;
  double position_squares = 0;
};

// The square of the normal score that is as rare as the step between two levels.
double step_score(const LevelFit& old, const LevelFit& now) {
  const double freedom = old.count + now.count - 2;
  const double pooled = std::max((old.squares + now.squares) / freedom, square(kLeastNoise));
  // A side that looks calm may only be lucky; one that looks restless is believed.
  const auto variance_of_mean = [&](const LevelFit& side) {
    return std::max(pooled, side.squares / (side.count - 1)) / side.count;
  };
  // Neighbouring runs are autocorrelated, so they count as fewer independent ones.
  const double memory =
      std::clamp((old.with_previous + now.with_previous) / (pooled * freedom), 0.0, 0.9);
  const double variance =
      (variance_of_mean(old) + variance_of_mean(now)) * (1 + memory) / (1 - memory);
  // From Student's t to a normal score, which matters in a history of a few runs.
  return (freedom - 0.5) * std::log1p(square(now.mean - old.mean) / variance / freedom);
}

// Whether one slope through both levels explains them about as well as a step does.
bool is_drift(const LevelFit& old, const LevelFit& now) {
  constexpr double kStepErrors = 4;
  constexpr double kSlopeErrors = 1.5;
  const double spread = old.position_squares + now.position_squares;
  const double slope = (old.with_position + now.with_position) / spread;
  const double count = old.count + now.count;
  const double variance = std::max(
      (old.squares + now.squares - square(slope) * spread) / (count - 3), square(kLeastNoise));
  const double step = now.mean - old.mean;
  const double slope_along_step = step > 0 ? slope : -slope;
  const double step_left = std::abs(step) - slope_along_step * count / 2;
  const double step_variance =
      variance * (1 / old.count + 1 / now.count + square(count / 2) / spread);
  return slope_along_step > kSlopeErrors * std::sqrt(variance / spread) &&
         step_left < kStepErrors * std::sqrt(step_variance);
}

// Minus the logarithm of the chance that so many of `few` lie in a band, were they drawn like
// `many` (Chernoff's bound). It assumes no distribution, so it sees through a streak from a
// benchmark that has two speeds.
double streak_surprise(std::span<const double> few, std::span<const double> many,
                       std::pair<double, double> band) {
  const auto share_inside = [&](std::span<const double> values) {
    const auto inside = [&](double value) { return (value > band.first) != (value > band.second); };
    return static_cast<double>(std::count_if(values.begin(), values.end(), inside)) /
           static_cast<double>(values.size());
  };
  const double seen = share_inside(few);
  const double usual = share_inside(many);
  if (seen <= usual) return 0;
  const auto term = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
  return static_cast<double>(few.size()) * (term(seen, usual) + term(1 - seen, 1 - usual));
}

class StepSearch {
 public:
  StepSearch(std::span<const double> series, double smallest_change)
      : smallest_step_(std::log1p(smallest_change)) {
    for (const double value : series) logs_.push_back(std::log(value));
    noise_ = local_noise(logs_);
    runs_ = steady_runs(logs_, noise_);
    for (const std::size_t run : runs_) steady_.push_back(logs_[run]);
    sums_.resize(steady_.size() + 1);
    std::partial_sum(steady_.begin(), steady_.end(), sums_.begin() + 1);
    runs_.push_back(logs_.size());
  }

  std::vector<ChangePoint> changes() {
    propose_cuts();
    drop_doubtful_cuts();
    std::vector<ChangePoint> found;
    for (std::size_t cut = 1; cut + 1 < cuts_.size(); ++cut) {
      const auto [before, after] = levels_around(cut);
      const std::size_t earliest = found.empty() ? 1 : found.back().index + 1;
      found.push_back({first_changed_run(cut, earliest), std::exp(before), std::exp(after)});
    }
    return found;
  }

 private:
  struct Split {
    double gain = 0;  // The fall in the sum of squares.
    std::size_t at = 0;
  };

  double mean(std::size_t begin, std::size_t end) const {
    return (sums_[end] - sums_[begin]) / static_cast<double>(end - begin);
  }

  Split best_split(std::size_t begin, std::size_t end) const {
    Split best;
    for (std::size_t at = begin + kShortestLevel; at + kShortestLevel <= end; ++at) {
      const double gain = square(mean(at, end) - mean(begin, at)) *
                          static_cast<double>((at - begin) * (end - at)) /
                          static_cast<double>(end - begin);
      if (gain > best.gain) best = {gain, at};
    }
    return best;
  }

  // Seeded binary segmentation (Kovacs, Li, Buhlmann and Munk): windows of every scale are tried,
  // since a short-lived level hardly moves the mean of a long stretch.
  Split best_split_of_any_window(std::size_t begin, std::size_t end) const {
    constexpr double kLeastScore = 10;
    Split best;
    for (std::size_t width = end - begin; width >= 2 * kShortestLevel; width /= 2) {
      for (std::size_t start = begin; start + width / 2 < end; start += width / 2) {
        const Split split = best_split(start, std::min(end, start + width));
        if (split.gain > best.gain && split.gain > kLeastScore * square(noise_[runs_[split.at]])) {
          best = split;
        }
      }
    }
    return best;
  }

  void propose_cuts() {
    cuts_ = {0};
    for (std::vector<std::size_t> ends = {steady_.size()}; !ends.empty();) {
      if (const Split split = best_split_of_any_window(cuts_.back(), ends.back()); split.at != 0) {
        ends.push_back(split.at);
      } else {
        cuts_.push_back(ends.back());
        ends.pop_back();
      }
    }
  }

  // Up to `reach` steady runs on each side of a cut, short of the next cuts.
  std::pair<std::size_t, std::size_t> window(std::size_t cut, std::size_t reach) const {
    return {cuts_[cut] - std::min(reach, cuts_[cut] - cuts_[cut - 1]),
            std::min(cuts_[cut] + reach, cuts_[cut + 1])};
  }

  std::pair<double, double> levels_around(std::size_t cut) const {
    const auto [begin, end] = window(cut, kRunsForSize);
    return {mean(begin, cuts_[cut]), mean(cuts_[cut], end)};
  }

  // A reading further than this from the middle of a step belongs to neither level.
  double reach_from_midpoint(std::size_t cut) const {
    const auto [before, after] = levels_around(cut);
    return std::abs(after - before) + kSpikeDeviations * noise_[runs_[cuts_[cut]]];
  }

  // At least 1 if the cut passes every test. Among those that fail, the smaller step ranks lower.
  double credibility(std::size_t cut) const {
    // A longer history has more places for luck to strike, so the bars rise with its length.
    constexpr double kStepOdds = 300;
    constexpr double kStreakOdds = 100;
    const auto places = static_cast<double>(logs_.size());
    const auto [begin, end] = window(cut, kRunsForEvidence);
    const std::size_t at = cuts_[cut];
    const LevelFit old(std::span{steady_}.subspan(begin, at - begin));
    const LevelFit now(std::span{steady_}.subspan(at, end - at));
    const double score = step_score(old, now) / (2 * std::log(kStepOdds * places));

    const auto all_old = std::span{logs_}.subspan(runs_[begin], runs_[at] - runs_[begin]);
    const auto all_new = std::span{logs_}.subspan(runs_[at], runs_[end] - runs_[at]);
    const double midpoint = (old.mean + now.mean) / 2;
    const double onward = std::copysign(reach_from_midpoint(cut), now.mean - old.mean);
    const double surprise = all_new.size() < all_old.size()
                                ? streak_surprise(all_new, all_old, {midpoint, midpoint + onward})
                                : streak_surprise(all_old, all_new, {midpoint, midpoint - onward});
    const auto [before, after] = levels_around(cut);
    const bool passes = score >= 1 && std::abs(after - before) >= smallest_step_ &&
                        surprise >= std::log(kStreakOdds * places) && !is_drift(old, now);
    return passes ? score : score / (1 + score);
  }

  void drop_doubtful_cuts() {
    std::vector<double> credit(cuts_.size(), HUGE_VAL);
    for (std::size_t cut = 1; cut + 1 < cuts_.size(); ++cut) credit[cut] = credibility(cut);
    while (true) {
      const auto weakest = std::min_element(credit.begin(), credit.end()) - credit.begin();
      if (credit[weakest] >= 1) return;
      cuts_.erase(cuts_.begin() + weakest);
      credit.erase(credit.begin() + weakest);
      for (const std::size_t cut : {weakest - 1, weakest}) {
        if (cut > 0 && cut + 1 < cuts_.size()) credit[cut] = credibility(cut);
      }
    }
  }

  // Every reading near the cut votes for a level, those set aside as spikes too. A run is often
  // slow by luck and seldom fast by luck, so a slow reading's vote is capped lower.
  std::size_t first_changed_run(std::size_t cut, std::size_t earliest) const {
    constexpr double kFastestVote = -1;
    constexpr double kSlowestVote = 0.5;
    const auto [begin, end] = window(cut, kRunsForSize);
    const auto [before, after] = levels_around(cut);
    const double noise = noise_[runs_[cuts_[cut]]];
    const double reach = reach_from_midpoint(cut);
    std::size_t best = runs_[cuts_[cut]];
    double votes_for_new = 0;
    double most = 0;
    for (std::size_t run = runs_[end - 1]; run >= std::max(earliest, runs_[begin] + 1); --run) {
      const double offset = logs_[run] - (before + after) / 2;
      if (std::abs(offset) > reach) continue;
      const double slow = std::clamp(offset / noise, kFastestVote, kSlowestVote);
      votes_for_new += after > before ? slow : -slow;
      if (votes_for_new > most) {
        most = votes_for_new;
        best = run;
      }
    }
    return best;
  }

  double smallest_step_;
  std::vector<double> logs_;
  std::vector<double> noise_;
  std::vector<double> steady_;     // logs_ without the spikes.
  std::vector<double> sums_;       // Running sums of steady_, from 0.
  std::vector<std::size_t> runs_;  // Where each of steady_, and its end, is in logs_.
  std::vector<std::size_t> cuts_;  // Where each level starts in steady_, and its end.
};

}  // namespace

std::vector<ChangePoint> find_change_points(std::span<const double> series,
                                            double smallest_change) {
  return StepSearch(series, smallest_change).changes();
}

}  // namespace gradus::track
