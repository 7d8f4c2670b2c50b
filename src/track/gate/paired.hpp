#pragma once

#include <functional>
#include <optional>

#include "track/gate/program.hpp"
#include "track/gate/schedule.hpp"
#include "track/results/lineup.hpp"

namespace gradus::track {

struct PairedOptions : CompareOptions {
  std::optional<double> budget;      // In seconds. By default it follows from the suite.
  std::optional<double> timeout;     // Seconds without a result that count as a hang.
  bool always_over_layouts = false;  // And not only to confirm a change.
  std::function<void(const PairEvent&)> on_pair;
  std::function<Verdict(const Estimate&)> decide;  // In place of the threshold.
};

// Runs pairs of processes until no benchmark needs more, the budget is spent, or the user
// interrupts.
Comparison compare_programs(const BothSides<Program>& programs, const PairedOptions& options);

// The same, for programs that have been listed.
Comparison compare_in_pairs(PairRunner& runner, const BothSides<std::string>& labels,
                            const BothSides<Listing>& listings, const PairedOptions& options);

}  // namespace gradus::track
