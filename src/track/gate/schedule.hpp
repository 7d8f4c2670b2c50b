#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "track/gate/budget.hpp"
#include "track/gate/paired_benchmark.hpp"

namespace gradus::track {

struct Progress {
  double seconds;
  double budget;
  std::size_t decided;
  std::size_t benchmarks;
};

// A pair of processes that has ended.
struct PairEvent {
  const Step& step;
  const Pair& pair;
  double start;
  Progress progress;
};

// The seconds without a result that count as a hang, while nothing is known of a benchmark.
inline constexpr double kFirstTimeout = 30;

// Shares the cores and the budget among the benchmarks. All get their first pairs, in rounds. After
// that the next pair goes to the one whose need is cheapest to meet, for the strength of that need.
class Schedule {
 public:
  Schedule(std::vector<PairedBenchmark>& benchmarks, PairRunner& runner, Budget budget,
           const Conditions& conditions, std::optional<double> timeout);

  // Until no benchmark needs a pair that there is time for. `on_pair` sees each that ends.
  void run(const std::function<void(const PairEvent&)>& on_pair);

  // A budget that would decide all benchmarks which may be over the tolerance, or with `strict`
  // all that are inconclusive.
  double budget_needed(bool strict) const;

 private:
  struct Account {
    double seconds = 0;  // Of one core.
    std::size_t started = 0;
    std::size_t running = 0;
  };

  struct Job {
    std::vector<std::size_t> members;  // They share the processes.
    std::vector<Step> steps;
    double start = 0;
    double end = 0;  // As expected.
  };

  bool start_next();
  double claim_of(std::size_t index) const;
  std::vector<std::size_t> queue() const;
  Job job_led_by(std::size_t leader, const std::vector<std::size_t>& queue) const;
  double pair_seconds(const Pace& pace, double window) const;
  double process_seconds(const Job& job) const;
  double charge_for(const Job& job, double seconds) const;
  void start(std::size_t core, Job job);
  void finish(const Job& job, const Pair& pair);
  Progress progress() const;

  std::vector<PairedBenchmark>& benchmarks_;
  PairRunner& runner_;
  Budget budget_;
  const Conditions& conditions_;
  std::optional<double> timeout_;
  double start_up_;
  std::vector<Account> accounts_;
  std::vector<std::optional<Job>> cores_;
};

}  // namespace gradus::track
