#include "kernels/backend.hpp"

#include "kernels/outputs.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

template <class T>
void sum_chunk(const Method<T>& method, const Problem<T>& problem, Weights<T> weights, Rows rows,
               Accumulators<T>& accumulators) {
  T* const sums = accumulators.gradient;
  for (size_t k = 0, size = accumulators.size; k < size; k += kLanes<T>) {
    store(sums + k, Vector<T>(0));
  }
  method.accumulate(problem, weights, rows, accumulators);
  restore_totals(accumulators);
}

template <class T>
void add(T* sums, const T* more, size_t size) {
  for (size_t k = 0; k < size; k += kLanes<T>) add_to(sums + k, load(more + k));
}

template <class T>
double means(const Problem<T>& problem, const Accumulators<T>& sums, T* gradient) {
  const size_t columns = problem.columns;
  const auto rows = static_cast<double>(problem.rows);
  const auto share = static_cast<T>(1 / rows);
  for (size_t k = 0; k < columns; k += kLanes<T>) {
    store_first(gradient + 1 + k, load(sums.gradient + k) * share, columns - k);
  }
  gradient[0] = sum_lanes(load(sums.bias)) * share;
  return sum_lanes(load(sums.loss)) / (2 * rows);
}

template <class T>
T weighted_sum(const T* row, size_t columns, const T* bias_and_weights) {
  const T* weights = bias_and_weights + 1;
  const size_t whole_columns = columns / kLanes<T> * kLanes<T>;
  const PartialLoad<T> load_tail(columns - whole_columns);
  const Vector<T> sums =
      sum_in_runs(whole_columns, kPlainAdditions * kLanes<T>, [&](size_t begin, size_t end) {
        Vector<T> sum(0);
        for (size_t k = begin; k < end; k += kLanes<T>) sum += load(weights + k) * load(row + k);
        return sum;
      });
  return bias_and_weights[0] +
         sum_lanes(sums + load_tail(weights + whole_columns) * load_tail(row + whole_columns));
}

template <class T>
T activate_one(Activation activation, T z) {
  return outputs_of(activation, Vector<T>(z)).get(0);
}

template <class T>
constexpr Operations<T> kOperations{sum_chunk<T>,    add<T>,          means<T>,
                                    weighted_sum<T>, activate_one<T>, outputs<T>};

constexpr Kernel (*kSteps[])() = {
#define GRADUS_STEP(name) name##_kernel,
#include "steps.inc"
#undef GRADUS_STEP
};

std::uint64_t enter_float_mode(bool flush_subnormals) {
  const std::uint64_t mode = float_mode();
  const std::uint64_t wanted = rounding_to_nearest(mode) | (flush_subnormals ? kFlushToZero : 0);
  if (wanted == mode) return kSameFloatMode;  // Setting it takes longer than a short row does.
  set_float_mode(wanted);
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
