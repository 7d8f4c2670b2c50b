#include "kernels/08_prefetch.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Prefetched {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    Pipeline<T, PrefetchingReader<T>> pipeline(problem, weights, accumulators);
    const Streams streams(rows);
    for (size_t i = 0; i < streams.length; ++i) {
      const Group group = streams.group(i);
      prefetch_targets(problem, streams, i);
      pipeline.push(group, PrefetchingReader<T>(problem, group));
    }
    pipeline.drain(streams.rest, PrefetchingReader<T>(problem, streams.rest));
  }

  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    if (!prefetching_pays(problem)) return leave_to(streams_kernel(), problem);
    return {.accumulate = accumulate<T>};
  }
};

}  // namespace

Kernel prefetch_kernel() {
  return improve<Prefetched>(streams_kernel(), "prefetch",
                             "each stream is asked for ahead of time");
}

}  // namespace gradus::ladder::GRADUS_ISA
