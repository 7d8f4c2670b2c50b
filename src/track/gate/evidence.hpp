#pragma once

#include "track/gate/conditions.hpp"

namespace gradus::track {

// What the pairs so far say about one benchmark: the samples that its verdict rests on, and three
// checks of them under conditions that are truer to a plain run but cost more. A check that
// contradicts the samples takes their place.
class Evidence {
 public:
  explicit Evidence(const Conditions& conditions) : conditions_(&conditions) {}

  const Trial& samples() const { return samples_; }
  const Trial& long_loops() const { return long_loops_; }

  // The trial whose verdict counts: that over layouts, once it has enough of them.
  const Trial& deciding() const { return has_enough_layouts() ? layouts_ : samples_; }

  // Some benchmarks are fast or slow by the luck of their addresses, and would need thousands of
  // pairs. If both sides get the same addresses, most of that luck is shared. But the program's own
  // address is then fixed, so such pairs can only turn `inconclusive` into `same`, and only under
  // the tolerance.
  bool wants_matched() const;
  bool is_same_when_matched() const;

  bool wants_alone() const;
  bool wants_long_loops() const;
  bool wants_layouts() const;

  bool lacks_long_loops() const;

  // Forgets all that it has, and goes on from these pairs.
  void start_over(Trial samples);

  void add_sample(const BothSides<double>& ns);
  void add_matched(const BothSides<double>& ns);
  void add_alone(const BothSides<double>& ns);
  void add_long_loops(double window, const BothSides<double>& ns);
  void add_layout(const BothSides<double>& ns);

  // Its processes are so large that they may crowd each other out of the caches.
  void note_large() { large_ = true; }
  // Its loops are as long as those of a plain run.
  void note_long_loops() { loops_are_long_ = true; }
  void note_fixed_addresses() { fixed_addresses_ = true; }
  void note_no_more_layouts() { no_more_layouts_ = true; }
  bool has_more_layouts() const { return !no_more_layouts_; }

  // It needs a sample.
  ComparedBenchmark conclusion() const;

 private:
  bool may_use_matched() const;
  bool has_enough_layouts() const;
  bool looks_crowded() const;
  bool contradicts(const Trial& check) const;
  void add_to_check(Trial& check, Placement placement, double window, const BothSides<double>& ns);
  void apply_check(ComparedBenchmark& compared, const Trial& check, const char* how) const;
  void apply_layouts(ComparedBenchmark& compared) const;

  const Conditions* conditions_;
  Trial samples_{Placement::together, kShortWindow};
  Trial matched_;
  Trial alone_;
  Trial long_loops_;
  Trial layouts_;
  bool large_ = false;
  bool fixed_addresses_ = false;
  bool loops_are_long_ = false;
  bool no_more_layouts_ = false;
};

// A process in five that is far slower than the rest is missed 7 times in 100 with so many pairs.
inline constexpr std::size_t kSomePairs = 12;
// And less than once in 1,000 with so many.
inline constexpr std::size_t kAmplePairs = 32;

}  // namespace gradus::track
