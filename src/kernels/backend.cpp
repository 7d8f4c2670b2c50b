#include "kernels/backend.hpp"

#include "kernels/parts/outputs.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

template <class T>
constexpr size_t kLineValues = kLineBytes / sizeof(T);

template <class T>
void sum_chunk(const Method<T>& method, const Problem<T>& problem, Weights<T> weights, Rows rows,
               T* values, size_t size, T* workspace) {
  for (size_t k = 0; k < size; k += kLanes<T>) store(values + k, Vector<T>(0));
  Sums<T> sums{.slopes = values,
               .bias = values + size - 2 * kLineValues<T>,
               .squares = values + size - kLineValues<T>,
               .scratch = workspace + 2 * size,
               .settled = workspace};
  method.accumulate(problem, weights, rows, sums);
  finish(sums);
}

template <class T>
void add(T* sums, const T* more, size_t size) {
  for (size_t k = 0; k < size; k += kLanes<T>) add_to(sums + k, load(more + k));
}

template <class T>
double means(const Problem<T>& problem, const T* sums, size_t size, T* gradient) {
  const size_t columns = problem.columns;
  const auto rows = static_cast<double>(problem.rows);
  const auto share = static_cast<T>(1 / rows);
  for (size_t k = 0; k < columns; ++k) gradient[k + 1] = sums[k] * share;
  gradient[0] = sum_lanes(load(sums + size - 2 * kLineValues<T>)) * share;
  return sum_lanes(load(sums + size - kLineValues<T>)) / (2 * rows);
}

template <class T>
T weighted_sum(const T* row, size_t columns, const T* weights) {
  const T* slopes = weights + 1;
  const size_t whole_columns = columns / kLanes<T> * kLanes<T>;
  const PartialLoad<T> load_tail(columns - whole_columns);
  const Vector<T> sums =
      sum_in_runs(whole_columns, kPlainAdditions * kLanes<T>, [&](size_t begin, size_t end) {
        Vector<T> sum(0);
        for (size_t k = begin; k < end; k += kLanes<T>) sum += load(slopes + k) * load(row + k);
        return sum;
      });
  return weights[0] +
         sum_lanes(sums + load_tail(slopes + whole_columns) * load_tail(row + whole_columns));
}

template <class T>
T activate(Activation activation, T z) {
  return respond<FastCurves>(activation, Vector<T>(z)).output.get(0);
}

template <class T>
constexpr Operations<T> kOperations{sum_chunk<T>,    add<T>,      means<T>,
                                    weighted_sum<T>, activate<T>, outputs<T>};

constexpr Kernel (*kSteps[])() = {
#define GRADUS_STEP(name) name##_kernel,
#include "steps.inc"
#undef GRADUS_STEP
};

std::uint64_t enter_float_mode() {
  const std::uint64_t mode = float_mode();
  set_float_mode(flushing(mode));
  return mode;
}

}  // namespace

// Constant data, so that nothing of this instruction set runs before the CPU has been asked.
extern constinit const Backend kBackend{.isa = GRADUS_ISA_NAME,
                                        .vector_bytes = kLanes<float> * sizeof(float),
                                        .kernel_count = sizeof(kSteps) / sizeof(kSteps[0]),
                                        .kernel = [](size_t step) { return kSteps[step](); },
                                        .for_float = kOperations<float>,
                                        .for_double = kOperations<double>,
                                        .enter_float_mode = enter_float_mode,
                                        .restore_float_mode = set_float_mode};

}  // namespace gradus::ladder::GRADUS_ISA
