#pragma once

#include "track/harness/harness.hpp"

namespace gradus::track {

// Drives a Google Benchmark program by the flags that every release from 1.5 on has.
class GoogleBenchmark : public Harness {
 public:
  Listing list(const Command& program, const std::string& label,
               const std::filesystem::path& scratch) override;
  Command command(const Command& program, const RunRequest& request) const override;
  Report read(const Command& program, const RunRequest& request,
              const Finished& finished) const override;
  void reconcile(Results& before, Results& after) const override;

 private:
  Report read_report(const RunRequest& request, const Finished& finished) const;
  Report run_briefly(const Command& program, const std::string& filter,
                     const std::filesystem::path& report) const;

  std::string label_;
  std::vector<std::string> names_;
};

// The expression that matches these names and no other.
std::string exact_filter(const std::vector<std::string>& names);

}  // namespace gradus::track
