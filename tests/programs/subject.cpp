// A Google Benchmark program for the tests of `compare` and `bisect`. Each line of the variable
// SUBJECT is "BEHAVIOUR MICROSECONDS NAME", with ~ for a newline. The times are reported, not
// spent, so that no test depends on the machine's speed. Only the behaviours that start with
// "really" are timed.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

namespace {

void behave(benchmark::State& state, const std::string& behaviour, double microseconds) {
  if (behaviour == "error") state.SkipWithError("wrong answer");
  if (behaviour == "crash") std::raise(SIGKILL);
  if (behaviour == "quit") std::exit(0);
  if (behaviour == "hang") {
    if (const char* file = std::getenv("SUBJECT_PID")) std::ofstream(file) << getpid() << '\n';
    pause();
  }
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(microseconds * 1e-6);
}

void spin() {
  for (int step = 0; step < 100'000; ++step) benchmark::DoNotOptimize(step);
}

void really_behave(benchmark::State& state, const std::string& behaviour) {
  for ([[maybe_unused]] auto iteration : state) {
    spin();
    if (behaviour == "really-sleep") usleep(200);
    if (behaviour == "really-use-threads") std::thread(spin).join();
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::printf("A banner\nwith no last newline");
  const char* description = std::getenv("SUBJECT");
  std::istringstream lines(description == nullptr ? "" : description);
  std::string behaviour;
  double microseconds = 0;
  for (std::string name; std::getline(lines >> behaviour >> microseconds >> std::ws, name);) {
    std::ranges::replace(name, '~', '\n');
    if (behaviour.starts_with("really")) {
      benchmark::RegisterBenchmark(name.c_str(), really_behave, behaviour);
    } else {
      benchmark::RegisterBenchmark(name.c_str(), behave, behaviour, microseconds)->UseManualTime();
    }
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
