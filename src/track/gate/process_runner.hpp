#pragma once

#include <memory>
#include <random>

#include "track/gate/fresh_copy.hpp"
#include "track/gate/layouts.hpp"
#include "track/gate/pair_runner.hpp"
#include "track/gate/program.hpp"

namespace gradus::track {

// Runs pairs of real processes.
class ProcessRunner : public PairRunner {
 public:
  struct Side {
    Program program;
    const Harness* harness;
    std::vector<std::filesystem::path> libraries;  // Those that the other side does not load.
  };

  // It keeps its files in `folder`. Time counts from `start`, on the clock of running_seconds.
  ProcessRunner(BothSides<Side> sides, std::filesystem::path folder, double start);

  std::size_t cores() const override { return slots_.size(); }
  std::size_t free_memory() const override;
  double seconds() const override { return running_seconds() - start_; }
  bool has_layouts() const override { return layouts_.has_value(); }
  bool provide_layout(std::size_t layout) override;
  void start(std::size_t core, const PairRequest& request) override;
  FinishedPair wait() override;

  bool linked_any_layout() const { return layouts_ && layouts_->count() > 0; }

 private:
  // One process of a pair.
  struct Launch {
    SideIndex side;
    Command program;
    RunRequest request;
    std::unique_ptr<Process> process;
    std::optional<Finished> finished;
  };

  // What one core is doing.
  struct Slot {
    BothSides<std::optional<FreshCopy>> copies;
    std::vector<Launch> launches;
  };

  Launch prepare(std::size_t core, SideIndex side, const PairRequest& request);
  void pad(std::vector<Launch>& launches, std::size_t most_environment);
  void spawn(Launch& launch) const;
  Pair read_pair(const std::vector<Launch>& launches) const;

  BothSides<Side> sides_;
  std::filesystem::path folder_;
  double start_;
  std::vector<int> allowed_cores_;
  std::mt19937 random_{std::random_device()()};
  BothSides<std::vector<std::filesystem::path>> files_;  // Empty if it is run in place.
  std::optional<Layouts> layouts_;
  std::vector<Slot> slots_;
};

}  // namespace gradus::track
