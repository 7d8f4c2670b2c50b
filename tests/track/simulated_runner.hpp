#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <string>

#include "track/gate/paired.hpp"

namespace gradus::track {

// What a simulated benchmark knows of the process that runs it.
struct SimulatedProcess {
  int benchmark;
  SideIndex side;
  const PairRequest& request;
  std::mt19937& random;

  bool is_new() const { return side == kNew; }
  bool together() const { return request.placement == Placement::together; }
  double uniform() const { return std::uniform_real_distribution<>()(random); }
  double normal() const { return std::normal_distribution<>()(random); }
};

struct SimulatedLoop {
  double cpu_ns = 1e3;  // An iteration.
  double sleep_ns = 0;
  double untimed_ns = 0;
  double most_iterations = 1e9;
  double set_up = 0;   // Seconds.
  double threads = 1;  // That share the work, given the cores.
  std::size_t memory = 1 << 20;
  bool crashes = false;
};

// Two programs on two cores, in simulated time. Their benchmarks are called "0", "1" and so on.
class Simulation : public PairRunner {
 public:
  struct Started {
    PairRequest request;
    double time;
  };

  explicit Simulation(int benchmarks, std::uint32_t seed = 1)
      : counts{benchmarks, benchmarks}, random_(seed) {}

  Comparison run() {
    now_ = 0;
    log.clear();
    BothSides<Listing> listings;
    for (const SideIndex side : {kOld, kNew}) {
      listings[side].idle = {.seconds = start_up, .usage = {start_up, start_up}};
      for (int i = 0; i < counts[side]; ++i) listings[side].names.push_back(std::to_string(i));
    }
    return compare_in_pairs(*this, {"old", "new"}, listings, options);
  }

  BothSides<int> counts;
  std::function<SimulatedLoop(const SimulatedProcess&)> loop = [](auto&) {
    return SimulatedLoop{};
  };
  double start_up = 0.003;
  std::size_t layouts = 0;
  PairedOptions options;
  std::vector<Started> log;

 private:
  std::size_t cores() const override { return 2; }
  std::size_t free_memory() const override { return std::size_t{8} << 30; }
  double seconds() const override { return now_; }
  bool has_layouts() const override { return layouts > 0; }
  bool provide_layout(std::size_t layout) override { return layout < layouts; }

  void start(std::size_t core, const PairRequest& request) override {
    const bool exclusive = request.placement != Placement::together;
    if (!running_.empty() && (exclusive || exclusive_)) throw std::logic_error("not alone");
    exclusive_ = exclusive;
    log.push_back({request, now_});
    Pair pair = {request.new_side_only ? ProcessRun{} : process(kOld, request),
                 process(kNew, request)};
    const double end = now_ + pair[kOld].ending.seconds + pair[kNew].ending.seconds;
    running_.emplace(end, FinishedPair{core, std::move(pair)});
  }

  FinishedPair wait() override {
    auto first = running_.extract(running_.begin());
    now_ = first.key();
    return std::move(first.mapped());
  }

  ProcessRun process(SideIndex side, const PairRequest& request) {
    ProcessRun run;
    run.ending = {.seconds = start_up, .usage = {start_up, start_up}};
    Usage& usage = run.ending.usage;
    for (const std::string& name : request.names) {
      const SimulatedLoop one = loop({std::stoi(name), side, request, random_});
      if (one.crashes) return {{.fault = "crashed"}, run.ending};
      const double threads = request.placement == Placement::whole_machine ? one.threads : 1;
      const double cpu_ns = one.cpu_ns / threads;
      const double iterations = std::min(
          one.most_iterations, std::ceil(1.4e9 * request.window / (cpu_ns + one.sleep_ns)));
      const double computing = one.set_up + iterations * (cpu_ns + one.untimed_ns) / 1e9;
      run.ending.seconds += computing + iterations * one.sleep_ns / 1e9;
      usage.main_cpu += computing;
      usage.cpu += computing * threads;
      usage.sleeps += one.sleep_ns > 0 ? std::lround(iterations) : 0;
      usage.peak_memory = std::max(usage.peak_memory, one.memory);
      run.results.benchmarks.push_back({.name = name,
                                        .real_ns = {cpu_ns + one.sleep_ns},
                                        .cpu_ns = {cpu_ns},
                                        .iterations = iterations});
    }
    return run;
  }

  std::mt19937 random_;
  double now_ = 0;
  bool exclusive_ = false;
  std::multimap<double, FinishedPair> running_;
};

}  // namespace gradus::track
