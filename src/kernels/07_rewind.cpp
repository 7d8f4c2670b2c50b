// The pipeline keeps eight rows in the first-level cache. Rows of several kilobytes do not fit, and
// then every value is fetched twice. For those, give the overlap up: finish four rows' dot
// products, then add them up from their ends backwards, so that the second pass starts on what the
// first has just read. The loop is in parts/rewind.hpp; shorter rows keep the pipeline.

#include "kernels/parts/rewind.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

struct Rewind {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    return pipeline_or_rewind<T>(problem);
  }
};

}  // namespace

Kernel rewind_kernel() {
  return improve<Rewind>(streams_kernel(), "rewind",
                         "long rows are added up backwards, while still cached");
}

}  // namespace gradus::ladder::GRADUS_ISA
