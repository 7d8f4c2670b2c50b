#include "kernels/07_streams.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Streamed {
  template <class T>
  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    Pipeline<T> pipeline(problem, weights, accumulators);
    const Streams streams(rows);
    for (size_t i = 0; i < streams.length; ++i) {
      const Group group = streams.group(i);
      pipeline.push(group, RowReader<T>(problem, group));
    }
    pipeline.drain(streams.rest, RowReader<T>(problem, streams.rest));
  }
};

}  // namespace

Kernel streams_kernel() {
  return improve<Streamed>(pipeline_kernel(), "streams", "rows come from four places in memory");
}

}  // namespace gradus::ladder::GRADUS_ISA
