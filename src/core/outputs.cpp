#include "core/outputs.hpp"

#include <algorithm>

#include "core/backends.hpp"
#include "core/choice.hpp"
#include "platform/team.hpp"

namespace gradus::core {

template <class T>
T Outputs<T>::weighted_sum(std::span<const T> row, const T* weights) {
  const ladder::Backend& backend = widest_backend();
  const KernelFloatMode mode(backend, false);
  return operations_of<T>(backend).weighted_sum(row.data(), row.size(), weights);
}

template <class T>
T Outputs<T>::activate(Activation activation, T z) {
  const ladder::Backend& backend = widest_backend();
  const KernelFloatMode mode(backend, false);
  return operations_of<T>(backend).activate(activation, z);
}

template <class T>
void Outputs<T>::of_rows(const Samples<T>& samples, Activation activation, const T* weights, T* out,
                         int threads) {
  const ladder::Backend& backend = widest_backend();
  const ladder::Problem<T> problem = problem_of(samples, activation, caches_or_own({}));
  platform::Team(threads, threads_for_a_pass(problem, false)).run([&](platform::Member member) {
    const KernelFloatMode mode(backend);
    // Whole blocks, so that a row is in the same lane, and rounds alike, for any number of threads.
    constexpr std::size_t kBlock = ladder::kLineBytes / sizeof(T);
    const std::size_t blocks = (problem.rows + kBlock - 1) / kBlock;
    const ladder::Rows rows{member.first_of(blocks) * kBlock,
                            std::min(member.end_of(blocks) * kBlock, problem.rows)};
    operations_of<T>(backend).outputs(problem, weights, rows, out);
  });
}

template struct Outputs<float>;
template struct Outputs<double>;

}  // namespace gradus::core
