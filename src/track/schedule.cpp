#include "track/schedule.hpp"

#include <algorithm>

#include "track/pace.hpp"

namespace gradus::track {
namespace {

// What an ordinary benchmark takes to rehearse, and to decide.
constexpr double kRehearsalSeconds = 0.002;
constexpr double kDecisionSeconds = 0.5;
// Of the budget. Even in a huge suite, every benchmark must get its rehearsal.
constexpr double kShareForRehearsalStarts = 0.05;
// The filter is one argument, and the library's regular expressions have a limit on their size.
constexpr std::size_t kMostNameBytes = 16'000;
constexpr std::size_t kLargestBatch = 256;

class BatchBuilder {
 public:
  bool add(Contender& contender) {
    name_bytes_ += contender.registered_name.size();
    if (!batch_.empty() && (name_bytes_ > kMostNameBytes || batch_.size() == kLargestBatch)) {
      return false;
    }
    batch_.push_back(&contender);
    return true;
  }

  std::size_t size() const { return batch_.size(); }

  Batch take() {
    std::sort(batch_.begin(), batch_.end());
    return std::move(batch_);
  }

 private:
  Batch batch_;
  std::size_t name_bytes_ = 0;
};

// A long window would be forced on the whole batch.
bool windows_mix(const Contender& one, const Contender& other) {
  return std::max(one.pace.window, other.pace.window) <= kThreadedWindow;
}

// A like overhead suggests a common cause, such as data that the first of them to run makes.
bool may_join(const Contender& leader, const Contender& other) {
  const bool same_errand = leader.needs_check() ? other.needs_check() : other.needs_samples();
  return same_errand && windows_mix(leader, other) &&
         other.overhead > std::max(kCheapOverhead, leader.overhead / 4) &&
         other.overhead < leader.overhead * 4 && other.repetition < leader.overhead;
}

}  // namespace

Pace pace_of(const Batch& batch) {
  Pace pace = batch.front()->pace;
  for (const Contender* contender : batch) {
    pace.window = std::max(pace.window, contender->pace.window);
    pace.repetitions = std::min(pace.repetitions, contender->pace.repetitions);
  }
  return pace;
}

Schedule::Schedule(double start_up, std::size_t benchmarks, double budget, std::size_t fewest_pairs)
    : fewest_pairs_(fewest_pairs),
      short_of_time_(static_cast<double>(benchmarks) * kDecisionSeconds > budget) {
  const double starts = 2 * start_up * static_cast<double>(benchmarks);
  const double for_budget = starts / (kShareForRehearsalStarts * budget);
  const double for_start_up = start_up > kCheapOverhead ? 2 * start_up / kRehearsalSeconds : 1;
  smallest_rehearsal_ =
      static_cast<std::size_t>(std::clamp(for_budget, 1.0, double{kLargestBatch}));
  rehearsal_size_ = std::max(smallest_rehearsal_, static_cast<std::size_t>(for_start_up));
}

Batch Schedule::next_rehearsal(std::vector<Contender>& contenders) const {
  BatchBuilder builder;
  for (Contender& contender : contenders) {
    if (!contender.needs_rehearsal()) continue;
    if (builder.size() == rehearsal_size_ || !builder.add(contender)) break;
  }
  return builder.take();
}

// Batches double for as long as that makes each benchmark cheaper.
void Schedule::note_rehearsal(std::size_t benchmarks, double seconds, double overhead) {
  const double seconds_each = seconds / static_cast<double>(benchmarks);
  if (overhead <= kCheapOverhead) {
    rehearsal_size_ = smallest_rehearsal_;
  } else if (benchmarks == 1 || seconds_each < 0.75 * seconds_each_) {
    rehearsal_size_ = std::max(smallest_rehearsal_, 2 * benchmarks);
  }
  seconds_each_ = seconds_each;
}

std::pair<double, double> Schedule::place_in_queue(const Contender& contender,
                                                   double time_left) const {
  if (contender.needs_check()) {
    // Checks wait for the end where they would cost other benchmarks their verdicts.
    return {short_of_time_ || contender.overhead > kCheapOverhead ? 1 : -1, contender.spent};
  }
  const std::size_t to_go = fewest_pairs_ - std::min(fewest_pairs_, contender.evidence.pairs());
  const bool in_reach = static_cast<double>(to_go) * contender.share_of_pair < time_left;
  return {in_reach ? -contender.suspected_ratio : 0, contender.spent};
}

Batch Schedule::next_sample(std::vector<Contender>& contenders, double time_left) const {
  const auto is_ahead = [&](const Contender* one, const Contender* other) {
    return place_in_queue(*one, time_left) < place_in_queue(*other, time_left);
  };
  Contender* leader = nullptr;
  for (Contender& contender : contenders) {
    if (!contender.needs_samples() && !contender.needs_check()) continue;
    if (contender.last_pair > time_left) continue;
    if (leader == nullptr || is_ahead(&contender, leader)) leader = &contender;
  }
  if (leader == nullptr) return {};
  if (leader->overhead <= kCheapOverhead ||
      (leader->suspected_ratio > 0 && leader->company_costs)) {
    return {leader};
  }

  Batch others;
  for (Contender& other : contenders) {
    if (&other != leader && other.last_pair <= time_left && may_join(*leader, other)) {
      others.push_back(&other);
    }
  }
  std::stable_sort(others.begin(), others.end(), is_ahead);
  BatchBuilder builder;
  builder.add(*leader);
  const auto seconds_of = [](const Contender* one) {
    return one->needs_check() ? kLongWindow : one->repetition * one->pace.repetitions;
  };
  double timed = seconds_of(leader);
  for (Contender* other : others) {
    if (timed > 3 * leader->overhead || !builder.add(*other)) break;
    timed += seconds_of(other);
  }
  return builder.take();
}

}  // namespace gradus::track
