#include "core/choice.hpp"

#include <cstdint>

#include "core/arguments.hpp"
#include "core/backends.hpp"
#include "platform/machine.hpp"

namespace gradus::core {
namespace {

// Nothing here may depend on the number of threads, or the result's last bits would.
struct Situation {
  std::size_t columns, row_bytes, data_bytes, vector_bytes, l1_bytes, l2_bytes, calls;
  bool aligned, cached, unrolled;
};

// A copy costs about as much as reading the data ten times from memory, or forty from cache.
bool narrow_pays(const Situation& at) {
  if (at.vector_bytes < 32) return false;  // Widening has no single instruction there.
  if (!at.cached) return at.calls >= 10;
  // Widening is work too. In cache it wins where reads are slow and the activation is minor.
  const std::size_t fewest_columns = at.vector_bytes < 64 ? 100 : 24;
  return at.data_bytes > 2 * at.l2_bytes && at.columns >= fewest_columns && at.calls >= 100;
}

bool tiles_pay(const Situation& at) {
  constexpr std::size_t kTilesInFlight = 9;  // Two groups of four, and the sums.
  const std::size_t footprint = at.columns * at.vector_bytes * kTilesInFlight;
  // On longer rows, the loops in place keep up with main memory as well as tiles do.
  const std::size_t longest_row = at.vector_bytes < 32 ? 512 : 32;
  if (!at.cached) return at.row_bytes <= longest_row && at.calls > 10 + at.row_bytes;
  // Against the unrolled loop, tiles win only with room to spare.
  return footprint <= (at.unrolled ? at.l1_bytes / 5 * 4 : at.l1_bytes) &&
         at.calls > 4 + at.row_bytes / 4;
}

bool aligning_pays(const Situation& at) { return !at.aligned && at.cached && at.calls >= 200; }

bool may_copy(std::size_t bytes, const GradientOptions& options) {
  if (options.copy_limit) return bytes <= *options.copy_limit;
  constexpr std::size_t kNotWorthAsking = 16 << 20;
  return bytes < kNotWorthAsking || bytes < platform::free_memory() / 4 * 3;
}

template <class T>
Choice<T> kernel_by_name(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                         std::string_view name) {
  const ladder::Kernel kernel = kernel_named(backend, name);
  return {kernel, method_of(kernel, problem),
          kernel.sum_share != nullptr ? platform::usable_cores() : 1};
}

template <class T>
Choice<T> kernel_by_rule(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                         const GradientOptions& options) {
  const auto named = [&](const char* name) { return kernel_by_name(backend, problem, name); };
  const std::size_t row_bytes = problem.columns * sizeof(T);
  const std::size_t starts =
      reinterpret_cast<std::uintptr_t>(problem.features) | problem.row_stride * sizeof(T);
  const Situation at{.columns = problem.columns,
                     .row_bytes = row_bytes,
                     .data_bytes = bytes_in_place<T>(problem.rows, problem.columns),
                     .vector_bytes = backend.vector_bytes,
                     .l1_bytes = problem.l1_bytes,
                     .l2_bytes = problem.l2_bytes,
                     .calls = options.calls,
                     .aligned = starts % backend.vector_bytes == 0,
                     .cached = problem.cached,
                     .unrolled = named("unrolled").method.stand_in == nullptr};
  if (narrow_pays(at)) {
    const Choice<T> narrow = named("narrow");
    if (narrow.method.packed_bytes < at.data_bytes && may_copy(narrow.method.packed_bytes, options))
      return narrow;
  }
  if (tiles_pay(at) || aligning_pays(at)) {
    const Choice<T> packed = named(tiles_pay(at) ? "tiles" : "aligned");
    if (may_copy(packed.method.packed_bytes, options)) return packed;
  }
  return named("zigzag");
}

}  // namespace

template <class T>
Choice<T> choose(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                 const GradientOptions& options) {
  require_thread_count(options.threads);
  const KernelFloatMode mode(backend);  // Some kernels look at the data.
  if (options.kernel != "auto") return kernel_by_name(backend, problem, options.kernel);
  Choice<T> choice = kernel_by_rule(backend, problem, options);
  choice.threads = threads_for_a_pass(problem, choice.method.pack != nullptr);
  return choice;
}

template Choice<float> choose(const ladder::Backend&, const ladder::Problem<float>&,
                              const GradientOptions&);
template Choice<double> choose(const ladder::Backend&, const ladder::Problem<double>&,
                               const GradientOptions&);

}  // namespace gradus::core
