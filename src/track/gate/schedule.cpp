#include "track/gate/schedule.hpp"

#include <algorithm>
#include <cmath>

namespace gradus::track {
namespace {

// Benchmarks share a process only if it would otherwise spend most of its time on starting.
constexpr double kMostInOneProcess = 16;

// Without --timeout, a hang is this many times what a process is expected to take.
constexpr double kHangFactor = 20;
constexpr double kShortestTimeout = 10;

// For the advice on a budget.
constexpr double kUnknownDeviation = 0.03;
constexpr double kSafetyFactor = 2;

double weight_of(Need need) {
  return need >= Need::leans_slower ? 200 : need == Need::verdict ? 40 : 1;
}

bool is_exclusive(const Step& step) { return step.placement != Placement::together; }

bool can_share(const Step& one, const Step& other) {
  return one.stage == other.stage && one.stage != Stage::probe &&
         one.placement == other.placement && one.window == other.window &&
         one.new_side_only == other.new_side_only &&
         one.layout.has_value() == other.layout.has_value();
}

}  // namespace

Schedule::Schedule(std::vector<PairedBenchmark>& benchmarks, PairRunner& runner, Budget budget,
                   const Conditions& conditions, std::optional<double> timeout)
    : benchmarks_(benchmarks),
      runner_(runner),
      budget_(budget),
      conditions_(conditions),
      timeout_(timeout),
      start_up_(std::max(conditions.idle[kOld].seconds, conditions.idle[kNew].seconds)),
      accounts_(benchmarks.size()),
      cores_(runner.cores()) {}

void Schedule::run(const std::function<void(const PairEvent&)>& on_pair) {
  while (true) {
    while (start_next()) continue;
    if (std::ranges::none_of(cores_, &std::optional<Job>::has_value)) return;
    const auto [core, pair] = runner_.wait();
    const Job job = std::exchange(cores_.at(core), std::nullopt).value_or(Job{});
    finish(job, pair);
    on_pair({job.steps.at(0), pair, job.start, progress()});
  }
}

// The least claim goes first.
double Schedule::claim_of(std::size_t index) const {
  const PairedBenchmark& benchmark = benchmarks_[index];
  const Account& account = accounts_[index];
  if (benchmark.need() == Need::first_pairs) return static_cast<double>(account.started);
  const double next_pair = pair_seconds(benchmark.pace(), benchmark.next_step().window);
  const double growth = benchmark.need() >= Need::tolerance || benchmark.stage() == Stage::matched
                            ? 1
                            : growth_needed(benchmark.evidence().deciding(), conditions_.criteria);
  return (account.seconds * growth + next_pair) / weight_of(benchmark.need());
}

// Those that could use a pair now, with the strongest claim first.
std::vector<std::size_t> Schedule::queue() const {
  const bool early = runner_.seconds() < budget_.start_of_spare_pairs();
  std::vector<std::tuple<int, double, std::size_t>> claims;
  for (std::size_t i = 0; i < benchmarks_.size(); ++i) {
    const Need need = benchmarks_[i].need();
    const Account& account = accounts_[i];
    if (need == Need::nothing) continue;
    const bool first = need == Need::first_pairs;
    // First pairs that are under way will do.
    const bool served =
        first && benchmarks_[i].evidence().samples().pairs() + account.running >= kFirstPairs;
    if (account.running > 0 && (!benchmarks_[i].wants_many_pairs() || served)) continue;
    const int rank = first ? 0 : early && need == Need::spare_time ? 2 : 1;
    claims.emplace_back(rank, claim_of(i), i);
  }
  std::ranges::sort(claims);
  std::vector<std::size_t> order(claims.size());
  std::ranges::transform(claims, order.begin(), [](const auto& one) { return std::get<2>(one); });
  return order;
}

Schedule::Job Schedule::job_led_by(std::size_t leader,
                                   const std::vector<std::size_t>& queue) const {
  const PairedBenchmark& benchmark = benchmarks_[leader];
  const Step step = benchmark.next_step();
  const double loops = 2 * std::max({step.window, kShortWindow, benchmark.timed_loop()});
  const double overhead = start_up_ + benchmark.pace().first_cost();
  const auto room = static_cast<std::size_t>(
      benchmark.needs_own_process() ? 1 : std::min(overhead / (2 * loops), kMostInOneProcess));
  Job job{{leader}, {step}};
  for (auto other = queue.begin(); other != queue.end() && job.members.size() < room; ++other) {
    const PairedBenchmark& companion = benchmarks_[*other];
    if (*other == leader || companion.needs_own_process() || companion.need() != benchmark.need() ||
        !can_share(step, companion.next_step())) {
      continue;
    }
    job.members.push_back(*other);
    job.steps.push_back(companion.next_step());
  }
  // The one layout must be new to them all.
  const auto layout = std::ranges::max(job.steps, {}, &Step::layout).layout;
  for (Step& own : job.steps) own.layout = layout;
  job.start = runner_.seconds();
  job.end = job.start + 2 * process_seconds(job);
  return job;
}

double Schedule::pair_seconds(const Pace& pace, double window) const {
  return 2 * (start_up_ + pace.cost_of(window));
}

double Schedule::process_seconds(const Job& job) const {
  double seconds = start_up_;
  for (const std::size_t i : job.members)
    seconds += benchmarks_[i].pace().cost_of(job.steps[0].window);
  return seconds;
}

// Each member is charged the expected time when a job starts, and the difference when it ends.
double Schedule::charge_for(const Job& job, double seconds) const {
  const std::size_t cores = is_exclusive(job.steps[0]) ? cores_.size() : 1;
  return seconds * static_cast<double>(cores) / static_cast<double>(job.members.size());
}

bool Schedule::start_next() {
  double all_end = 0;
  for (const std::optional<Job>& job : cores_) {
    if (job && is_exclusive(job->steps[0])) return false;
    if (job) all_end = std::max(all_end, job->end);
  }
  const auto free_core = std::ranges::find(cores_, false, &std::optional<Job>::has_value);
  if (free_core == cores_.end()) return false;

  const bool failed = std::ranges::any_of(benchmarks_, &PairedBenchmark::fails_the_gate);
  // The first pair runs whatever the budget, to learn what budget is needed.
  const bool first = std::ranges::none_of(accounts_, &Account::started);
  const double now = runner_.seconds();
  const std::vector<std::size_t> order = queue();
  bool draining = false;  // For a pair that needs all cores. Only short ones may slip in first.
  for (const std::size_t leader : order) {
    const double deadline = budget_.deadline(benchmarks_[leader].need(), failed);
    if (now > deadline && !first) continue;
    Job job = job_led_by(leader, order);
    if (job.end > deadline && !first) continue;
    const bool must_wait = is_exclusive(job.steps[0]) && all_end > 0;
    draining = draining || must_wait;
    if (must_wait || (draining && job.end - (job.end - now) / 4 > all_end)) continue;
    start(free_core - cores_.begin(), std::move(job));
    return true;
  }
  return false;
}

void Schedule::start(std::size_t core, Job job) {
  const Step& step = job.steps[0];
  if (step.layout && !runner_.provide_layout(*step.layout)) {
    for (const std::size_t member : job.members) benchmarks_[member].give_up_layouts();
    return;
  }
  const auto members = static_cast<double>(job.members.size());
  const double seconds = process_seconds(job);
  PairRequest request{.placement = step.placement,
                      .window = step.window,
                      .layout = step.layout,
                      .matches_addresses = step.stage == Stage::matched,
                      .new_side_only = step.new_side_only};
  if (timeout_) {
    request.timeout = *timeout_ * members * (is_exclusive(step) ? 1 : 2);
  } else {
    const double least = step.stage == Stage::pilot ? kFirstTimeout * members : kShortestTimeout;
    request.timeout = std::max(least, kHangFactor * seconds);
  }
  for (std::size_t place = 0; place < job.members.size(); ++place) {
    PairedBenchmark& benchmark = benchmarks_[job.members[place]];
    request.names.push_back(benchmark.entrant().registered_name);
    benchmark.start(job.steps[place]);
    Account& account = accounts_[job.members[place]];
    account.seconds += charge_for(job, job.end - job.start);
    ++account.started;
    ++account.running;
  }
  runner_.start(core, request);
  cores_[core] = std::move(job);
}

void Schedule::finish(const Job& job, const Pair& pair) {
  for (const ProcessRun& run : pair) budget_.refund(run.ending.timed_out ? run.ending.seconds : 0);
  for (std::size_t place = 0; place < job.members.size(); ++place) {
    Account& account = accounts_[job.members[place]];
    account.seconds += charge_for(job, runner_.seconds() - job.end);
    --account.running;
    benchmarks_[job.members[place]].take(job.steps[place], pair, job.members.size());
  }
}

Progress Schedule::progress() const {
  const std::size_t decided = std::ranges::count_if(
      benchmarks_, [](const PairedBenchmark& one) { return one.need() <= Need::spare_time; });
  return {runner_.seconds(), budget_.planned(), decided, benchmarks_.size()};
}

// Wherever its true ratio lies, a benchmark is at least half way from the tolerance or from the
// threshold, and either decides the outcome.
double Schedule::budget_needed(bool strict) const {
  const double threshold = std::log(conditions_.criteria.threshold);
  const double tolerance = std::log(conditions_.tolerance);
  double longest_pair = 0;
  for (const PairedBenchmark& benchmark : benchmarks_) {
    longest_pair = std::max(longest_pair, pair_seconds(benchmark.pace(), kShortWindow));
  }
  double more = 0;
  double least = 0;
  for (const PairedBenchmark& benchmark : benchmarks_) {
    if (benchmark.need() < (strict ? Need::verdict : Need::tolerance)) continue;
    const Trial& samples = benchmark.evidence().deciding();
    const double change = std::abs(std::log(samples.estimate.ratio));
    const double gap = std::abs(change - threshold);
    const double radius = strict ? gap : std::max(gap / 2, (tolerance - threshold) / 2);
    const double deviation =
        samples.pairs() < kFirstPairs ? kUnknownDeviation : samples.times.deviation();
    const std::size_t pairs =
        pairs_needed(deviation, std::max(radius, threshold / 4), conditions_.criteria);
    const Pace& pace = benchmark.pace();
    const auto pair_of = [&](double window) {
      return pace.known() ? pair_seconds(pace, pace.window_for(window)) : longest_pair;
    };
    // As though each pair needed the whole machine, with one more of long loops.
    more += static_cast<double>(pairs) * pair_of(samples.window);
    if (change > threshold) more += pair_of(kLongestWindow);
    if (benchmark.stage() == Stage::probe || benchmark.stage() == Stage::long_loops) {
      more += static_cast<double>(pairs) * pair_of(kLongestWindow);  // They may become its samples.
    }
    if (!pace.known()) least = budget_.longest_default();  // It could cost anything.
  }
  const double spent = std::max(runner_.seconds(), budget_.planned());
  return std::ceil(std::max(least, kSafetyFactor * (spent + more)));
}

}  // namespace gradus::track
