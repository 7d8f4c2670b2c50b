// Twelve ordinary benchmarks for calibrating `gradus compare`. A copy of this program whose file
// name ends in "+NAME" does 3% more work in the benchmark NAME.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

using Numbers = std::vector<std::uint32_t>;

Numbers shuffled(std::size_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(count));
  return numbers;
}

// Each of these sets up its data and returns one unit of work.

auto hash() {
  return [state = std::uint64_t{1}]() mutable {
    for (int step = 0; step < 64; ++step) state = (state ^ (state >> 29)) * 0x9e3779b97f4a7c15;
    return state;
  };
}

auto logarithm() {
  return [value = 2.0]() mutable { return value = std::log(value + 2); };
}

auto dot() {
  return [left = shuffled(1024), right = shuffled(1025)] {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0U);
  };
}

auto sort() {
  return [input = shuffled(64), numbers = Numbers(64)]() mutable {
    numbers = input;
    std::sort(numbers.begin(), numbers.end());
    return numbers[0];
  };
}

auto search() {
  Numbers sorted(4096);
  std::iota(sorted.begin(), sorted.end(), 0);
  return [sorted, key = 1U]() mutable {
    key = key * 1664525 + 1013904223;
    return *std::lower_bound(sorted.begin(), sorted.end(), key >> 20);
  };
}

template <class Map>
auto look_up() {
  Map map;
  for (const std::uint32_t key : shuffled(1024)) map[key] = key;
  return [map, key = 0U]() mutable { return map.at(++key % 1024); };
}

auto format() {
  return [number = 1.5] { return std::to_string(number).size(); };
}

auto allocate() {
  return [] { return std::make_unique<std::string>(100, 'x'); };
}

auto copy() {
  return [from = Numbers(4096, 1), to = Numbers(4096)]() mutable {
    return std::memcpy(to.data(), from.data(), from.size() * sizeof from[0]);
  };
}

auto chase() {
  const Numbers order = shuffled(1 << 15);
  Numbers next(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) next[order[i]] = order[(i + 1) % order.size()];
  return [next, at = 0U]() mutable { return at = next[at]; };
}

auto stream() {
  return [data = Numbers(1 << 20, 1), start = std::size_t{0}]() mutable {
    start = (start + 1024) % data.size();
    return std::accumulate(&data[start], &data[start] + 1024, 0U);
  };
}

template <class SetUp>
void add(const std::string& program, const std::string& name, SetUp set_up) {
  const int units = program.ends_with("+" + name) ? 103 : 100;
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    static auto work = set_up();
    for ([[maybe_unused]] auto iteration : state) {
      for (int unit = 0; unit < units; ++unit) {
        auto result = work();
        benchmark::DoNotOptimize(result);
      }
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::string program = argv[0];
  add(program, "hash", hash);
  add(program, "logarithm", logarithm);
  add(program, "dot", dot);
  add(program, "sort", sort);
  add(program, "search", search);
  add(program, "map", look_up<std::map<std::uint32_t, std::uint32_t>>);
  add(program, "hash_map", look_up<std::unordered_map<std::uint32_t, std::uint32_t>>);
  add(program, "format", format);
  add(program, "allocate", allocate);
  add(program, "copy", copy);
  add(program, "chase", chase);
  add(program, "stream", stream);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
