#include "track/gate/evidence.hpp"

#include <algorithm>
#include <format>

#include "track/results/lineup.hpp"

namespace gradus::track {
namespace {

constexpr std::size_t kFewestLayouts = 8;

// Matched addresses are tried for pairs that deviate by this much, and kept if they take out a good
// part of that. They need enough pairs to meet a rare slow process again.
constexpr double kDeviationWorthMatching = 0.025;
constexpr double kMostDeviationLeft = 0.7;
constexpr std::size_t kFewestMatchedPairs = 16;

// Large processes crowd each other if they take this much longer together than alone.
constexpr double kCrowdingFactor = 1.5;

// Short loops that take this much longer an iteration than long ones time a cold start.
constexpr double kColdStartFactor = 3;

// How much longer the iterations of one trial take, on the side where that is most.
double inflation(const Trial& one, const Trial& other) {
  return std::max(one.times.old_ns() / other.times.old_ns(),
                  one.times.new_ns() / other.times.new_ns());
}

void describe(ComparedBenchmark& compared, const Trial& trial) {
  compared.verdict = trial.verdict;
  compared.estimate = trial.estimate;
  compared.old_ns = trial.times.old_ns();
  compared.new_ns = trial.times.new_ns();
  compared.pairs = trial.pairs();
  compared.method = to_string(trial.placement);
}

}  // namespace

bool Evidence::may_use_matched() const {
  return samples_.verdict == Verdict::inconclusive && !samples_.looks_slower &&
         samples_.estimate.high <= conditions_->tolerance;
}

bool Evidence::wants_matched() const {
  if (!may_use_matched() || is_same_when_matched() || fixed_addresses_ ||
      samples_.placement != Placement::together)
    return false;
  const double deviation = samples_.times.deviation();
  if (matched_.pairs() == 0)
    return samples_.pairs() >= kSomePairs && deviation > kDeviationWorthMatching;
  if (matched_.pairs() < kFewestMatchedPairs / 2) return true;
  return matched_.times.deviation() < kMostDeviationLeft * deviation &&
         conditions_->criteria.judge_ratio(matched_.estimate.ratio) == Verdict::same &&
         agrees(matched_, samples_, conditions_->criteria);
}

bool Evidence::is_same_when_matched() const {
  return may_use_matched() && matched_.pairs() >= kFewestMatchedPairs &&
         matched_.verdict == Verdict::same && agrees(matched_, samples_, conditions_->criteria);
}

bool Evidence::wants_alone() const {
  if (samples_.placement != Placement::together) return false;
  if (!is_change(samples_.verdict) && !large_) return false;
  return !agrees(alone_, samples_, conditions_->criteria) || looks_crowded();
}

bool Evidence::lacks_long_loops() const {
  return long_loops_.pairs() == 0 && !loops_are_long_ && samples_.window < conditions_->long_window;
}

bool Evidence::wants_long_loops() const {
  if (long_loops_.pairs() > 0) return !agrees(long_loops_, samples_, conditions_->criteria);
  if (!lacks_long_loops()) return false;
  if (is_change(samples_.verdict)) return true;
  return samples_.pairs() >=
         (samples_.verdict == Verdict::same || is_same_when_matched() ? kSomePairs : kAmplePairs);
}

bool Evidence::wants_layouts() const {
  if (!conditions_->confirms_over_layouts || !is_change(samples_.verdict)) return false;
  if (!has_enough_layouts()) return true;
  return layouts_.verdict == Verdict::inconclusive;
}

bool Evidence::has_enough_layouts() const {
  return is_change(samples_.verdict) && layouts_.pairs() >= kFewestLayouts;
}

bool Evidence::looks_crowded() const {
  return large_ && alone_.pairs() > 0 && inflation(samples_, alone_) > kCrowdingFactor;
}

bool Evidence::contradicts(const Trial& check) const {
  const auto variance = [](const Trial& trial) {
    return trial.times.deviation() * trial.times.deviation() / static_cast<double>(trial.pairs());
  };
  const bool more_precise =
      check.pairs() > samples_.pairs() && variance(check) < variance(samples_);
  return (check.verdict != Verdict::inconclusive || more_precise) &&
         !agrees(check, samples_, conditions_->criteria);
}

void Evidence::start_over(Trial samples) {
  samples_ = std::move(samples);
  if (samples_.pairs() > 0) samples_.update(conditions_->criteria);
  matched_ = alone_ = long_loops_ = layouts_ = {};
}

void Evidence::add_sample(const BothSides<double>& ns) {
  samples_.times.add(ns[kOld], ns[kNew]);
  samples_.update(conditions_->criteria);
}

void Evidence::add_matched(const BothSides<double>& ns) {
  matched_.times.add(ns[kOld], ns[kNew]);
  matched_.update(conditions_->criteria);
}

void Evidence::add_to_check(Trial& check, Placement placement, double window,
                            const BothSides<double>& ns) {
  check.placement = placement;
  check.window = window;
  check.times.add(ns[kOld], ns[kNew]);
  check.update(conditions_->criteria, samples_.times.deviation());
}

void Evidence::add_alone(const BothSides<double>& ns) {
  add_to_check(alone_, Placement::alone, samples_.window, ns);
  if (contradicts(alone_) || (looks_crowded() && alone_.pairs() >= kFirstPairs)) start_over(alone_);
}

void Evidence::add_long_loops(double window, const BothSides<double>& ns) {
  add_to_check(long_loops_, samples_.placement, window, ns);
  if (contradicts(long_loops_) || inflation(samples_, long_loops_) > kColdStartFactor) {
    start_over(long_loops_);
    note_long_loops();
  }
}

void Evidence::add_layout(const BothSides<double>& ns) {
  add_to_check(layouts_, samples_.placement, samples_.window, ns);
}

ComparedBenchmark Evidence::conclusion() const {
  ComparedBenchmark compared;
  describe(compared, is_same_when_matched() ? matched_ : samples_);
  if (is_same_when_matched()) compared.note = "with matched addresses";
  if (wants_alone()) apply_check(compared, alone_, "with each side alone");
  if (wants_long_loops()) apply_check(compared, long_loops_, "with long loops");
  if (conditions_->confirms_over_layouts && is_change(compared.verdict)) apply_layouts(compared);
  return compared;
}

// For a check that is still under way. Only `slower` needs one to have been made.
void Evidence::apply_check(ComparedBenchmark& compared, const Trial& check, const char* how) const {
  if (check.pairs() == 0) {
    if (!is_change(compared.verdict)) return;
    if (compared.verdict == Verdict::slower) compared.verdict = Verdict::inconclusive;
    compared.note = std::format("not confirmed {}", how);
  } else if (!supports(check, samples_, conditions_->criteria)) {
    const double ratio = check.estimate.ratio;
    const Estimate both = compared.estimate.value_or(Estimate{});
    compared.verdict = Verdict::inconclusive;
    compared.estimate = {both.ratio, std::min(both.low, ratio), std::max(both.high, ratio)};
    compared.note = joined_notes(compared.note, std::format("{} {}", format_change(ratio), how));
  }
}

void Evidence::apply_layouts(ComparedBenchmark& compared) const {
  const std::string over_layouts = std::format(
      "{} over {} code layouts", format_change(layouts_.estimate.ratio), layouts_.pairs());
  if (!has_enough_layouts() && no_more_layouts_) {
    compared.note = "as built: other code layouts could not be tried";
  } else if (!has_enough_layouts()) {
    compared.note = "not confirmed over code layouts";
    compared.verdict = Verdict::inconclusive;
  } else if (layouts_.verdict == compared.verdict) {
    compared.note = over_layouts;
  } else if (supports(layouts_, samples_, conditions_->criteria)) {
    describe(compared, layouts_);
    compared.note = std::format("{} as built, and {}, which is not yet proof",
                                format_change(samples_.estimate.ratio), over_layouts);
  } else {
    describe(compared, layouts_);
    compared.note = std::format("{} as built, but {}; layout moves it by {:.1f}%",
                                format_change(samples_.estimate.ratio), over_layouts,
                                100 * layouts_.times.deviation());
  }
}

}  // namespace gradus::track
