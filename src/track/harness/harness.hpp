#pragma once

#include <filesystem>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "track/results/results.hpp"

namespace gradus::track {

struct Listing {
  std::vector<std::string> names;    // Not empty. May hold stray lines that the program printed.
  std::set<std::string> self_timed;  // Those that report a time of their own choosing.
  Ending idle;                       // Of a process that starts up and times nothing.
};

// The program crashed or hung before it could list its benchmarks.
struct BrokenProgram : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What one process is to measure.
struct RunRequest {
  std::vector<std::string> names;
  double window = 0;             // The least seconds of each timed loop.
  std::filesystem::path report;  // A file that the process may write.
};

struct Report {
  Results results;
  std::string fault;  // How the process went wrong, if it did. It then has no results.
};

// The adapter for one kind of benchmark program. `program` is the command that starts it, with the
// user's arguments; the adapter adds its own.
class Harness {
 public:
  virtual ~Harness() = default;

  // Errors name `label`. `scratch` is a file that it may write.
  virtual Listing list(const Command& program, const std::string& label,
                       const std::filesystem::path& scratch) = 0;

  virtual Command command(const Command& program, const RunRequest& request) const = 0;

  // May run the program again, to tell a fault of the harness from one of the benchmark.
  virtual Report read(const Command& program, const RunRequest& request,
                      const Finished& finished) const = 0;

  // Makes the times of two programs mean the same.
  virtual void reconcile(Results& before, Results& after) const = 0;
};

}  // namespace gradus::track
