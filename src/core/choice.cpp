#include "core/choice.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/backends.hpp"
#include "core/machine.hpp"

namespace gradus::core {

template <class T>
int threads_worth_starting(const ladder::Problem<T>& problem) {
  const std::size_t work = problem.rows * (problem.columns + 8) * sizeof(T);
  const std::size_t worth = work / (96 << 10);
  return worth < 2 ? 1 : static_cast<int>(std::min<std::size_t>(worth, usable_cores()));
}

template <class T>
Choice<T> choose(const ladder::Backend& backend, const ladder::Problem<T>& problem,
                 const GradientOptions& options) {
  if (options.threads < 0) throw std::invalid_argument("the number of threads is negative");
  const bool automatic = options.kernel == "auto";
  const ladder::Kernel kernel =
      kernel_named(backend, !automatic                                   ? options.kernel
                            : options.calls > 1 && problem.columns <= 64 ? "narrow"
                                                                         : "zigzag");
  int threads = options.threads;
  if (threads == 0)
    threads = automatic ? threads_worth_starting(problem) : kernel.all_cores ? usable_cores() : 1;
  return {kernel, prepare(kernel, problem), threads};
}

template Choice<float> choose(const ladder::Backend&, const ladder::Problem<float>&,
                              const GradientOptions&);
template Choice<double> choose(const ladder::Backend&, const ladder::Problem<double>&,
                               const GradientOptions&);
template int threads_worth_starting(const ladder::Problem<float>&);
template int threads_worth_starting(const ladder::Problem<double>&);

}  // namespace gradus::core
