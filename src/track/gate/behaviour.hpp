#pragma once

#include "track/gate/conditions.hpp"

namespace gradus::track {

// CPU time on one core stands for a benchmark's time only if it neither waits nor uses other
// threads. This watches for both in what the kernel counts, which holds however busy the machine
// is.
class BehaviourWatch {
 public:
  enum class Finding { only_computes, doubtful, needs_whole_machine };

  // `window` is the one that was wanted. Rare waits show only in long loops. `shared` says
  // that the processes ran other benchmarks too.
  Finding note(const Pair& pair, const BothSides<const Measurement*>& rows, Placement placement,
               double window, bool shared, const Conditions& conditions);

 private:
  double strikes_ = 0;
  double cleared_window_ = 0;  // Up to this, the loop itself has been seen only to compute.
};

}  // namespace gradus::track
