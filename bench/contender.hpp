// Anything that gets a row in a table: a kernel, a peer or a ceiling.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "input.hpp"
#include "table.hpp"

namespace gradus::bench {

enum class Job { gradient, output, fit };

struct Setting {
  Job job = Job::gradient;
  std::string isa;    // Empty for the widest.
  int threads = 0;    // 0 lets each contender pick.
  std::size_t calls;  // With 1, nobody may copy the data first.
};

// A contender that is prepared for one input.
struct Ready {
  std::function<void()> call;
  std::function<check::Discrepancy()> measure_error;  // A ceiling has none.
  std::optional<std::string> miscount;                // What the census found.
  std::string how;
  std::string stand_in;
  int threads = 1;
  std::size_t bytes_read = 0;
  std::size_t extra_bytes = 0;
  std::optional<double> repack_seconds;
  std::function<void(benchmark::State&)> own_loop;  // For what cannot be timed call by call.
};

template <class T>
struct Contender {
  std::string name;
  Role role;
  std::function<Ready(Input<T>&, const Setting&)> prepare;
};

template <class T>
std::vector<Contender<T>> library_contenders(Job job);

template <class T>
std::vector<Contender<T>> peers(Job job);

template <class T>
std::vector<Contender<T>> ceilings(bool may_be_narrow);

}  // namespace gradus::bench
