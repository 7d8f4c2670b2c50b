#pragma once

#include <optional>

#include "track/gate/pace.hpp"
#include "track/gate/trial.hpp"
#include "track/results/lineup.hpp"

namespace gradus::track {

// The window of most pairs. Noise lies mostly between processes, so many short ones are best.
inline constexpr double kShortWindow = 0.01;

// Google Benchmark's default.
inline constexpr double kLongestWindow = 0.5;

// What all benchmarks of a comparison have in common.
struct Conditions {
  Criteria criteria;
  double tolerance;  // As a ratio.
  Clock clock;
  double long_window;
  bool has_layouts;
  bool starts_over_layouts;
  double memory_for_a_process;  // With a pair on every core.
  BothSides<Ending> idle;       // Of a process that times nothing.
};

// What a benchmark's next pair is for.
//
//   pilot --> sampling <--> probe        Can CPU time on one core stand for its time?
//                ^  <-----> alone        Does the verdict hold with each side alone?
//                |  <-----> long_loops   Does it hold in steady state?
//                v  <-----> layouts      Does it hold wherever the code lies?
//               done
//
// A probe or a check that contradicts the samples takes their place, and sampling goes on its way.
enum class Stage { pilot, sampling, probe, alone, long_loops, layouts, done };

// Why it wants that pair, from the weakest claim to the strongest.
enum class Need {
  nothing,
  spare_time,     // It has a verdict, which more pairs would make safer.
  verdict,        // It has none, but is under the tolerance.
  likely_slower,  // Likewise, and its ratio so far is above the threshold.
  tolerance,      // It may be over the tolerance.
  proof,          // It is clearly slower, but that is not yet proved for the suite, or confirmed.
  first_pairs,
};

struct Step {
  Stage stage;
  Placement placement;
  double wanted_window;
  double window;  // What its pace allows of that.
  std::optional<std::size_t> layout;
  bool new_side_only;
};

// One benchmark's progress through a paired comparison.
class PairedBenchmark {
 public:
  PairedBenchmark(Entrant entrant, bool self_timed, const Conditions& conditions);

  const Entrant& entrant() const { return entrant_; }
  const Pace& pace() const { return pace_; }
  const Trial& samples() const { return samples_; }
  Stage stage() const { return stage_; }
  Need need() const { return need_; }
  bool fails_the_gate() const { return fails_the_gate_; }

  // After a fault that any benchmark of a shared process could have caused.
  bool needs_own_process() const { return needs_own_process_; }

  // Seconds, in the latest pair.
  double timed_loop() const { return timed_loop_; }

  // Unless it needs nothing.
  Step next_step() const;

  void start(const Step& step);

  // The processes ran `benchmarks` in all.
  void take(const Step& step, const Pair& pair, std::size_t benchmarks);

  // There is no layout for its next step.
  void give_up_layouts();

  ComparedBenchmark conclusion() const;

 private:
  bool take_standings(const Step& step, const Pair& pair, bool shared);
  void take_costs(const Step& step, const Pair& pair, std::size_t benchmarks);
  bool take_behaviour(const Step& step, const Pair& pair, bool shared);
  void take_times(const Step& step, const Pair& pair);
  void take_check(Trial& check, bool times_differ);
  void replace_samples(Trial trial);
  const Measurement& row_in(const Pair& pair, SideIndex side) const;

  void advance();
  Stage next_stage() const;
  Need next_need(const ComparedBenchmark& compared) const;
  bool wants_alone() const;
  bool wants_long_loops() const;
  bool wants_layouts() const;
  bool layouts_speak() const;
  double long_window() const;
  void apply_checks(ComparedBenchmark& compared) const;
  void apply_layouts(ComparedBenchmark& compared) const;

  const Conditions* conditions_;
  Entrant entrant_;
  bool self_timed_;
  Pace pace_;
  Stage stage_ = Stage::pilot;
  Need need_ = Need::first_pairs;
  bool fails_the_gate_ = false;

  Trial samples_;
  Trial probes_;
  Trial alone_;
  Trial long_loops_;
  Trial layouts_;

  std::optional<double> probe_window_;  // Set while a probe is due.
  double strikes_ = 0;                  // For waiting or using threads.
  double cleared_window_ = 0;           // Up to this, its loop has been seen only to compute.
  bool failed_in_company_ = false;
  bool needs_own_process_ = false;
  std::size_t next_layout_ = 0;
  bool out_of_layouts_ = false;
  double timed_loop_ = 0;
  std::size_t peak_memory_ = 0;
  std::optional<double> pilot_ratio_;
  std::string remark_;
};

}  // namespace gradus::track
