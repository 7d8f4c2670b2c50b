#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "track/harness/harness.hpp"

namespace gradus::track {

// Where the two processes of a pair run.
enum class Placement {
  // At once on one core, timed by their CPU time. The kernel alternates them every few
  // milliseconds, so both meet the same machine. Each core runs a pair of its own.
  together,
  // One after the other on one core, timed by their CPU time, while nothing else runs.
  alone,
  // One after the other with all cores to themselves, timed by the wall clock.
  whole_machine,
};

inline std::string_view to_string(Placement placement) {
  return std::array{"together", "alone", "whole_machine"}.at(std::to_underlying(placement));
}

struct PairRequest {
  std::vector<std::string> names;
  Placement placement = Placement::whole_machine;
  double window = 0;                  // The least seconds of each timed loop.
  std::optional<std::size_t> layout;  // In place of the programs as they were built.
  bool matches_addresses = false;     // Both get the same random ones, and not each its own.
  bool new_side_only = false;
  double timeout = 0;  // For each process.
};

struct ProcessRun : Report {
  Ending ending;
};

using Pair = BothSides<ProcessRun>;

struct FinishedPair {
  std::size_t core;
  Pair pair;
};

// Runs pairs of processes. The tests simulate it.
class PairRunner {
 public:
  virtual ~PairRunner() = default;

  virtual std::size_t cores() const = 0;
  virtual std::size_t free_memory() const = 0;

  // The time spent so far.
  virtual double seconds() const = 0;

  // Whether the programs can be linked in other layouts at all.
  virtual bool has_layouts() const = 0;

  // Links that layout if need be. False if there is none of that number, counted from 0.
  virtual bool provide_layout(std::size_t layout) = 0;

  // The core is free. Unless the pair runs together, all are.
  virtual void start(std::size_t core, const PairRequest& request) = 0;

  // Waits for one of the pairs that were started.
  virtual FinishedPair wait() = 0;
};

}  // namespace gradus::track
