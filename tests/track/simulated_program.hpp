#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <string>

#include "track/gate/paired.hpp"

namespace gradus::track {

enum class Noise { none, skewed, spikes, drift, order, everything };

// What the two sides of a simulated comparison share.
struct SimulatedMachine {
  Noise noise = Noise::none;
  std::minstd_rand random{1};
  double level = 1;
  std::size_t processes = 0;

  bool has(Noise kind) const { return noise == kind || noise == Noise::everything; }
  double uniform() { return static_cast<double>(random()) / std::minstd_rand::modulus; }

  void start_process() {
    ++processes;
    if (has(Noise::drift)) level *= 0.995 + 0.012 * uniform();
  }

  double luck() {
    double factor = level;
    if (has(Noise::skewed)) factor *= 1 - 0.01 * std::log(uniform());
    if (has(Noise::spikes)) factor *= uniform() < 0.1 ? 1 + 3 * uniform() : 1 + 0.002 * uniform();
    if (has(Noise::order)) factor *= (processes % 2 == 0 ? 1.05 : 1) + 0.002 * uniform();
    return factor;
  }
};

// Its benchmarks are called "0", "1" and so on.
struct SimulatedProgram : Program {
  SimulatedProgram(SimulatedMachine& shared, int benchmarks) : machine(shared), count(benchmarks) {}

  std::string label() const override { return "simulated"; }

  Listing list(double /*timeout*/) override {
    Listing listing{.start_up = start_up, .seconds = 2 * start_up};
    for (int i = 0; i < count; ++i) listing.names.push_back(std::to_string(i));
    return listing;
  }

  ProgramRun run(const RunRequest& request) override {
    machine.start_process();
    ProgramRun run{.seconds = start_up + shared_set_up};
    for (const std::string& name : request.names) {
      Measurement row{.name = name};
      const double luck = machine.luck() * page_luck;
      const int index = std::stoi(name);
      row.iterations = std::ceil(request.pace.window / (nanoseconds(index, 0) * 1e-9));
      for (int repetition = 0; repetition < request.pace.repetitions; ++repetition) {
        row.real_ns.push_back(nanoseconds(index, repetition) * luck +
                              extra_ns(row.iterations) / row.iterations);
        run.seconds += row.iterations * nanoseconds(index, repetition) * 1e-9;
      }
      run.seconds += own_set_up;
      run.results.benchmarks.push_back(std::move(row));
    }
    last_request = request;
    return run;
  }

  double reload(std::uint32_t /*random*/) override {
    page_luck = 1;
    return reloading;
  }

  SimulatedMachine& machine;
  int count;
  double page_luck = 1;  // Until it is reloaded.
  double reloading = 0;
  std::function<double(int benchmark, int repetition)> nanoseconds = [](int, int) { return 1e3; };
  std::function<double(double iterations)> extra_ns = [](double) { return 0.0; };  // A loop.
  double start_up = 0.002;
  double shared_set_up = 0;  // Once a process, but not when listing.
  double own_set_up = 0;     // For each benchmark.
  RunRequest last_request{};
};

}  // namespace gradus::track
