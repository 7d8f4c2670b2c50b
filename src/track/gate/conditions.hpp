#pragma once

#include "track/gate/trial.hpp"

namespace gradus::track {

// The window of most pairs, in seconds. Processes differ from each other, so many short ones decide
// sooner than a few long ones.
inline constexpr double kShortWindow = 0.01;

// Google Benchmark's default.
inline constexpr double kLongestWindow = 0.5;

// What all benchmarks of a comparison have in common.
struct Conditions {
  Criteria criteria;
  double tolerance;  // As a ratio.
  Clock clock;
  double long_window;
  bool confirms_over_layouts;
  bool samples_over_layouts;
  double memory_for_a_process;  // With a pair on every core.
  BothSides<Ending> idle;       // Of a process that starts up and times nothing.
};

}  // namespace gradus::track
