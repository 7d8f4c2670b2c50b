#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "track/comparison.hpp"
#include "track/lineup.hpp"
#include "track/program.hpp"

namespace gradus::track {

struct Progress {
  double seconds;
  std::size_t settled;
  std::size_t benchmarks;
};

struct PairedOptions : CompareOptions {
  double budget = 60;
  std::optional<double> timeout;      // Seconds without a result that count as a hang.
  std::optional<std::uint32_t> seed;  // For the order within pairs.
  std::function<void(const Progress&)> on_progress;
  std::function<Verdict(const Estimate&)> decide;  // In place of the threshold.
};

// Runs pairs of processes until every benchmark has a verdict, the budget is spent, or the user
// interrupts.
Comparison compare_programs(Program& old_program, Program& new_program,
                            const PairedOptions& options);

}  // namespace gradus::track
