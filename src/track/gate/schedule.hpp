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

// The seconds without a result that count as a hang, while nothing is known of a benchmark.
inline constexpr double kFirstTimeout = 30;

// Shares the cores and the budget among the benchmarks. All get their first pairs, in rounds. After
// that the next pair goes to the one that has had the least time for the strength of its need.
class Schedule {
 public:
  Schedule(std::vector<PairedBenchmark>& benchmarks, PairRunner& runner, Budget budget,
           const Conditions& conditions, std::optional<double> timeout);

  // Until no benchmark needs a pair that there is time for. `on_pair` sees each that ends.
  void run(const std::function<void(const Pair&, const Progress&)>& on_pair);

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
    double end = 0;  // As expected.
  };

  bool start_next();
  std::vector<std::size_t> queue() const;
  Job job_led_by(std::size_t leader, const std::vector<std::size_t>& queue) const;
  double process_seconds(const Job& job) const;
  void start(std::size_t core, Job job);
  Pair finish_one();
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
