// A Google Benchmark program for the tests of `compare` and `bisect`. Each line of the variable
// SUBJECT is "BEHAVIOUR MICROSECONDS NAME". The times are reported, not spent, so that no test
// depends on the machine's speed.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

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

}  // namespace

int main(int argc, char** argv) {
  std::printf("A banner\nwith no last newline");
  const char* description = std::getenv("SUBJECT");
  std::istringstream lines(description == nullptr ? "" : description);
  std::string behaviour;
  double microseconds = 0;
  for (std::string name; std::getline(lines >> behaviour >> microseconds >> std::ws, name);) {
    benchmark::RegisterBenchmark(name.c_str(), behave, behaviour, microseconds)->UseManualTime();
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
