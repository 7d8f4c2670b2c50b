// What the harness has found: one table for each input and setting.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gradus::bench {

enum class Role { kernel, stock_peer, tuned_peer, ceiling };

std::string_view name_of(Role role);

struct Result {
  std::string contender;
  Role role = Role::kernel;
  std::string how;       // What `auto` chose, or a peer's best setting.
  std::string stand_in;  // The earlier step that ran, if this one does not apply.
  std::optional<std::string> failure;
  std::optional<double> error;  // In epsilons.
  int threads = 0;              // 0 if unknown.
  std::size_t extra_bytes = 0;
  std::optional<double> repack_seconds;
  std::vector<double> times;  // In seconds, one for each repetition.

  double seconds() const;  // Their median.
};

struct Ratio {
  struct Interval {
    double low, high;
  };
  double value;
  std::optional<Interval> interval;  // At 95%. It takes four repetitions.
};

// How many times as fast `row` is as `other`.
Ratio speed_up(const Result& row, const Result& other);

struct Table {
  std::string job, input, type, activation;
  std::string variant;  // Such as "isa:avx2/threads:2"; empty under the defaults.
  std::size_t rows = 0, columns = 0, data_bytes = 0;
  bool whole_numbers = false;
  bool contended = false;  // Its threads had to wait for cores.
  std::vector<Result> results;
  std::vector<std::string> too_slow;  // Kernels that are left out on this shape.

  // These see only rows that were timed.
  const Result* find(std::string_view contender) const;
  const Result* fastest(std::initializer_list<Role> roles) const;

  // Nothing if the step does not apply to this input, or it or its parent was not timed.
  std::optional<Ratio> gain_over_parent(std::string_view kernel) const;

  // Of the data as the caller holds it, however many bytes the row really reads.
  double gigabytes_a_second(const Result& row) const;

  // Only reading that data, or only doing its multiply-adds, whichever takes longer.
  const Result* ceiling() const;

  // After how many calls a copy beats the fastest kernel in place. Infinite if never.
  std::optional<double> break_even_calls(const Result& row) const;
};

}  // namespace gradus::bench
