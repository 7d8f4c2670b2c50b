// How long the workload would take if reading it, or its multiply-adds, were all there is to do.

#include <format>

#include <gradus/gradient.hpp>

#include "contender.hpp"
#include "native_loops.hpp"
#include "platform/machine.hpp"
#include "platform/team.hpp"
#include "support/error.hpp"
#include "trial.hpp"

namespace gradus::bench {
namespace {

struct Reading {
  decltype(CeilingLoops::read) read;
  const std::byte* memory;
  std::size_t lines, pieces;
  int streams;
  bool prefetch;
  bool backwards = false;

  // It zigzags over pieces as the kernels do over chunks; otherwise they could pass it.
  void operator()(platform::Member member) const {
    for (std::size_t i = 0; i < pieces; ++i) {
      const platform::Member piece{member.index * pieces + (backwards ? pieces - 1 - i : i),
                                   member.team_size * pieces};
      const std::size_t first = piece.first_of(lines);
      read(memory + first * kLineBytes, piece.end_of(lines) - first, streams, prefetch);
    }
  }
};

Ready ready_read(const std::byte* memory, std::size_t bytes, const Setting& setting) {
  constexpr std::size_t kMostPieces = 32;
  const auto read = native_loops(setting.isa).ceilings.read;
  const std::size_t lines = bytes / kLineBytes;
  std::vector<Ready> variants;
  for (const int threads : thread_counts(setting, bytes)) {
    const std::size_t pieces =
        std::clamp<std::size_t>(4 * bytes / threads / platform::caches().l2, 1, kMostPieces);
    for (const int streams : {1, 2, 4, 8}) {
      for (const bool prefetch : {false, true}) {
        variants.push_back(
            {.call =
                 [team = team_of(threads),
                  reading = Reading{read, memory, lines, pieces, streams, prefetch}]() mutable {
                   reading.backwards = !reading.backwards;
                   team->run(reading);
                 },
             .how = std::format("{} stream{}{}", streams, streams > 1 ? "s" : "",
                                prefetch ? ", prefetched" : ""),
             .threads = threads,
             .bytes_read = bytes});
      }
    }
  }
  return fastest_of(std::move(variants));
}

template <class T>
Ready read_data(Input<T>& input, const Setting& setting) {
  return ready_read(input.memory(), input.data_bytes(), setting);
}

// A narrow copy may fit a cache that the data does not, so it has a ceiling of its own.
template <class T>
Ready read_narrow(Input<T>& input, const Setting& setting) {
  const Gradient<T> narrow(input.samples(), input.activation(),
                           {.kernel = "narrow", .isa = setting.isa});
  return ready_read(input.memory(), std::min(narrow.plan().bytes_read, input.data_bytes()),
                    setting);
}

template <class T>
Ready multiply_add(Input<T>& input, const Setting& setting) {
  const CeilingLoops& loops = native_loops(setting.isa).ceilings;
  const auto loop = sizeof(T) == 4 ? loops.multiply_add_float : loops.multiply_add_double;
  const std::size_t bytes = 2 * input.data_bytes();  // One in each pass for every value.
  std::vector<Ready> variants;
  for (const int threads : thread_counts(setting, input.data_bytes())) {
    const auto call = [=, team = team_of(threads)] {
      team->run([=](platform::Member member) { loop(bytes / member.team_size); });
    };
    variants.push_back({.call = call, .threads = threads});
  }
  return fastest_of(std::move(variants));
}

}  // namespace

template <class T>
std::vector<Contender<T>> ceilings(bool may_be_narrow) {
  std::vector<Contender<T>> all{{"read", Role::ceiling, read_data<T>}};
  if (may_be_narrow) all.push_back({"read-narrow", Role::ceiling, read_narrow<T>});
  all.push_back({"fma", Role::ceiling, multiply_add<T>});
  return all;
}

template std::vector<Contender<float>> ceilings(bool);
template std::vector<Contender<double>> ceilings(bool);

}  // namespace gradus::bench
