#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "track/results.hpp"

namespace gradus::track {

// How one process times each of its benchmarks.
struct Pace {
  double window;  // The least seconds a repetition.
  int repetitions;
};

struct Listing {
  std::vector<std::string> names;  // Not empty. May hold stray lines that the program printed.
  double start_up = 0;             // The seconds that a process takes to do nothing.
  double seconds = 0;
};

struct RunRequest {
  std::vector<std::string> names;
  Pace pace;
  double timeout;            // This long without finishing a benchmark is a hang.
  std::uint32_t layout = 0;  // Random, and the same for both halves of a pair.
  // After this long, stop as soon as a benchmark finishes.
  double time_left = std::numeric_limits<double>::infinity();
};

struct ProgramRun {
  Results results;    // Of the benchmarks that finished.
  std::string fault;  // How the process went wrong, if it did.
  bool hung = false;
  bool out_of_time = false;
  double seconds = 0;
};

// The program crashed or hung before it could list its benchmarks.
struct BrokenProgram : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One side of a paired comparison. The tests simulate it.
class Program {
 public:
  virtual ~Program() = default;
  virtual std::string label() const = 0;
  virtual Listing list(double timeout) = 0;
  virtual ProgramRun run(const RunRequest& request) = 0;
  // Moves its code to other pages of memory, and returns the seconds that this took.
  virtual double reload(std::uint32_t /*random*/) { return 0; }
};

// A Google Benchmark program, driven by the flags that every release from 1.5 on has.
class Executable : public Program {
 public:
  // It runs in `directory`, or in the current one.
  Executable(std::string label, const std::filesystem::path& file,
             std::vector<std::string> arguments, std::filesystem::path directory = {});
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  ~Executable() override;

  std::string label() const override { return label_; }
  Listing list(double timeout) override;
  ProgramRun run(const RunRequest& request) override;
  double reload(std::uint32_t random) override;

 private:
  std::vector<std::string> words(const std::vector<std::string>& defaults,
                                 const std::vector<std::string>& overrides) const;

  std::string label_;
  std::filesystem::path file_;
  std::vector<std::string> arguments_;
  std::filesystem::path directory_;
  std::filesystem::path scratch_;
};

}  // namespace gradus::track
