#pragma once

#include <cstddef>
#include <optional>

#include "track/gate/paired_benchmark.hpp"

namespace gradus::track {

// How long a comparison may take, in seconds. A budget that the user gives is a hard limit.
class Budget {
 public:
  Budget(std::optional<double> given, std::size_t benchmarks);

  double planned() const { return planned_; }

  // The default, with its whole extension.
  double longest_default() const;

  // A pair that is wanted for this reason must end by then.
  double deadline(Need need, bool gate_has_failed) const;

  // Until then, spare pairs only take cores that nothing else wants.
  double start_of_spare_pairs() const;

  // So that every benchmark can have one pair with such loops.
  double long_window(std::size_t cores) const;

  // Waiting for a hang is not charged, up to a limit.
  void refund(double seconds);

 private:
  bool given_;
  double benchmarks_;
  double planned_;
  double refunded_ = 0;
};

}  // namespace gradus::track
