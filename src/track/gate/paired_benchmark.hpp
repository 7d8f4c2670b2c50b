#pragma once

#include <optional>

#include "track/gate/behaviour.hpp"
#include "track/gate/evidence.hpp"
#include "track/gate/pace.hpp"
#include "track/results/lineup.hpp"

namespace gradus::track {

// What a benchmark's next pair is for.
//
//   pilot --> sampling <--> probe        Can CPU time on one core stand for its time?
//                |     <--> matched      Is it the same, once the luck of addresses is shared?
//                |     <--> alone         Does the verdict hold with each side alone?
//                |     <--> long_loops   Does it hold in steady state?
//                v     <--> layouts      Does it hold wherever the code lies?
//               done
enum class Stage { pilot, sampling, probe, matched, alone, long_loops, layouts, done };

std::string_view to_string(Stage stage);

// Why it wants that pair, from the weakest claim to the strongest.
enum class Need {
  nothing,
  spare_time,    // It has a verdict, which more pairs would make safer.
  verdict,       // It has none, but is under the tolerance.
  leans_slower,  // Likewise, and its ratio so far is above the threshold.
  tolerance,     // It may be over the tolerance.
  proof,         // It is clearly slower, but that is not yet proved for the suite, or confirmed.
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
  const Evidence& evidence() const { return evidence_; }
  Stage stage() const { return stage_; }
  Need need() const { return need_; }
  bool fails_the_gate() const { return fails_the_gate_; }

  // Otherwise its next pair may well end its stage, and a second one beside it would be wasted.
  bool wants_many_pairs() const;

  // After a fault that any benchmark of a shared process could have caused.
  bool needs_own_process() const { return needs_own_process_; }

  // The seconds of the timed loop in its latest sample.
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
  using Rows = BothSides<const Measurement*>;

  void advance();
  bool straddles_tolerance(const Estimate& estimate) const;
  Stage next_stage() const;
  Need next_need(const ComparedBenchmark& compared) const;

  bool take_standings(const Step& step, const Pair& pair, const Rows& rows, bool shared);
  void take_company(const Step& step, const BothSides<Standing>& standing);
  void take_costs(const Step& step, const Pair& pair, const Rows& rows, std::size_t benchmarks);
  bool take_behaviour(const Step& step, const Pair& pair, const Rows& rows, bool shared);
  void take_times(const Step& step, const Rows& rows);
  Clock clock_for(const Step& step) const;

  const Conditions* conditions_;
  Entrant entrant_;
  Stage stage_ = Stage::pilot;
  Need need_ = Need::first_pairs;
  bool fails_the_gate_ = false;

  Pace pace_;
  Evidence evidence_;
  BehaviourWatch behaviour_;
  std::optional<double> probe_window_;  // Set while a probe is due.
  Trial probes_;                        // The samples to be, should it need the whole machine.
  bool must_run_alone_ = false;
  std::optional<Standing> unexplained_fault_;  // Of the new side, beside another process.
  std::size_t pairs_since_fault_ = 0;
  std::size_t shared_faults_ = 0;
  bool needs_own_process_ = false;
  bool was_timed_ = false;
  std::size_t next_layout_ = 0;
  double timed_loop_ = 0;
  std::string remark_;
};

}  // namespace gradus::track
