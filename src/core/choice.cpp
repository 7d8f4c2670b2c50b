#include "core/choice.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "core/backends.hpp"
#include "platform/machine.hpp"

namespace gradus::core {
namespace {

// Nothing here may depend on the number of threads, or the result's last bits would.
struct Situation {
  std::size_t columns, row_bytes, data_bytes, vector_bytes, calls;
  bool aligned, cached;
};

// A copy costs about as much as reading the data ten times from memory, or forty from cache.
bool narrow_pays(const Situation& at) {
  if (at.vector_bytes < 32) return false;  // Widening has no single instruction there.
  if (!at.cached) return at.calls >= 10;
  // Widening is work too. In cache it wins where reads are slow and the activation is minor.
  const std::size_t fewest_columns = at.vector_bytes < 64 ? 100 : 24;
  return at.data_bytes > 2 * platform::caches().l2 && at.columns >= fewest_columns &&
         at.calls >= 100;
}

bool tiles_pay(const Situation& at) {
  constexpr std::size_t kTilesInFlight = 9;  // Two groups of four, and the sums.
  const std::size_t footprint = at.columns * at.vector_bytes * kTilesInFlight;
  // On longer rows, the loops in place keep up with main memory as well as tiles do.
  const std::size_t longest_row = at.vector_bytes < 32 ? 512 : 32;
  if (!at.cached) return at.row_bytes <= longest_row && at.calls > 10 + at.row_bytes;
  // Against the unrolled loop, tiles win only with room to spare.
  const bool unrolled = at.row_bytes <= ladder::kMostVectorsInShortRow * at.vector_bytes;
  return footprint <= (unrolled ? platform::caches().l1 / 5 * 4 : platform::caches().l1) &&
         at.calls > 4 + at.row_bytes / 4;
}

bool aligning_pays(const Situation& at) { return !at.aligned && at.cached && at.calls >= 200; }

bool fits_in_memory(std::size_t bytes) {
  constexpr std::size_t kNotWorthAsking = 16 << 20;
  return bytes < kNotWorthAsking || bytes < platform::free_memory() / 4 * 3;
}

template <class T>
Choice<T> kernel_by_name(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                         std::string_view name) {
  const ladder::Kernel kernel = kernel_named(backend, name);
  return {kernel, prepare(kernel, problem), kernel.all_cores ? platform::usable_cores() : 1};
}

template <class T>
Choice<T> kernel_by_rule(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                         std::size_t calls) {
  const std::size_t row_bytes = problem.columns * sizeof(T);
  const std::size_t starts =
      reinterpret_cast<std::uintptr_t>(problem.features) | problem.row_stride * sizeof(T);
  const Situation at{.columns = problem.columns,
                     .row_bytes = row_bytes,
                     .data_bytes = problem.rows * (row_bytes + sizeof(T)),
                     .vector_bytes = backend.vector_bytes,
                     .calls = calls,
                     .aligned = starts % backend.vector_bytes == 0,
                     .cached = problem.cached};
  const auto named = [&](const char* name) { return kernel_by_name(backend, problem, name); };
  if (narrow_pays(at)) {
    const Choice<T> narrow = named("narrow");
    if (narrow.method.packed_bytes < at.data_bytes && fits_in_memory(narrow.method.packed_bytes))
      return narrow;
  }
  if (tiles_pay(at) || aligning_pays(at)) {
    const Choice<T> packed = named(tiles_pay(at) ? "tiles" : "aligned");
    if (fits_in_memory(packed.method.packed_bytes)) return packed;
  }
  return named("zigzag");
}

}  // namespace

int threads_worth_starting(std::size_t rows, std::size_t row_bytes, bool repacked) {
  // Waking a thread takes about as long as reading this much from cache.
  constexpr std::size_t kBytesForOneThread = 128 << 10;
  const std::size_t activation_as_bytes = repacked ? 40 : 128;
  const std::size_t worth = rows * (row_bytes + activation_as_bytes) / kBytesForOneThread;
  return worth < 2 ? 1 : static_cast<int>(std::min<std::size_t>(worth, platform::usable_cores()));
}

template <class T>
Choice<T> choose(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                 const GradientOptions& options) {
  if (options.threads < 0) throw std::invalid_argument("the number of threads is negative");
  const bool automatic = options.kernel == "auto";
  Choice<T> choice = automatic ? kernel_by_rule(backend, problem, options.calls)
                               : kernel_by_name(backend, problem, options.kernel);
  if (options.threads != 0) {
    choice.threads = options.threads;
  } else if (automatic) {
    choice.threads = threads_worth_starting(problem.rows, problem.columns * sizeof(T),
                                            choice.method.pack != nullptr);
  }
  return choice;
}

template Choice<float> choose(const ladder::Backend&, const ladder::Problem<float>&,
                              const GradientOptions&);
template Choice<double> choose(const ladder::Backend&, const ladder::Problem<double>&,
                               const GradientOptions&);

}  // namespace gradus::core
