#include "check/checker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

namespace gradus::check {
namespace {

constexpr std::size_t kMostValuesForNanCheck = 2000;

template <class T>
bool spreads_nan(const Evaluate<T>& evaluate, std::span<const T> weights) {
  std::vector<T> out(weights.size());
  return std::ranges::all_of(std::array{std::size_t{0}, weights.size() - 1}, [&](std::size_t k) {
    std::vector<T> spoiled(weights.begin(), weights.end());
    spoiled[k] = std::numeric_limits<T>::quiet_NaN();
    return std::isnan(evaluate(spoiled, out));
  });
}

template <class T>
Finding check_one(const Candidate<T>& candidate, const Samples<T>& samples, Activation activation,
                  std::span<const T> weights, const Expected& expected) {
  const Evaluate<T> evaluate = candidate(samples, activation);
  // The NaN goes first, so that one left behind in a kernel's state shows too.
  if (samples.rows() * weights.size() <= kMostValuesForNanCheck &&
      !spreads_nan(evaluate, weights)) {
    return {std::numeric_limits<double>::infinity(), ", with a NaN weight"};
  }
  return {measure_error(evaluate, weights, expected), ""};
}

}  // namespace

template <class T>
Candidate<T> kernel_candidate(const GradientOptions& options) {
  return [options](const Samples<T>& samples, Activation activation) -> Evaluate<T> {
    return [gradient = std::make_shared<Gradient<T>>(samples, activation, options)](
               std::span<const T> weights, std::span<T> out) { return (*gradient)(weights, out); };
  };
}

bool is_affordable(std::string_view kernel, std::size_t rows, std::size_t columns) {
  constexpr double kMostSteps = 2e7;
  constexpr double kStepsInActivation = 16;
  const auto width = static_cast<double>(columns);
  return kernel != "naive" ||
         static_cast<double>(rows) * (width + 2) * (width + kStepsInActivation) <= kMostSteps;
}

template <class T>
double measure_error(const Evaluate<T>& evaluate, std::span<const T> weights,
                     const Expected& expected) {
  double worst = 0;
  for (int call = 0; call < 2; ++call) {
    std::vector<T> out(weights.size(), std::numeric_limits<T>::quiet_NaN());
    const double loss = evaluate(weights, out);
    worst = std::max(worst, error_of<T>(loss, out, expected));
  }
  return worst;
}

template <class T>
std::vector<Finding> check_all(const std::vector<Entry<T>>& entries,
                               const std::vector<Recipe>& recipes, std::uint32_t seed) {
  std::vector<Finding> worst(entries.size());
  for (const Recipe& recipe : recipes) {
    with_input<T>(recipe, seed, [&](const Samples<T>& samples, std::span<const T> weights) {
      for (const Activation activation : recipe.activations) {
        const Expected expected = expect(samples, activation, weights);
        for (std::size_t e = 0; e < entries.size(); ++e) {
          // A single column is three passes, however tall.
          if (recipe.columns > 1 && !is_affordable(entries[e].kernel, recipe.rows, recipe.columns))
            continue;
          const Finding finding =
              check_one(entries[e].candidate, samples, activation, weights, expected);
          if (finding.error <= worst[e].error) continue;
          worst[e] = {finding.error, describe(recipe) + ", " + std::string(name_of(activation)) +
                                         finding.input + ", seed " + std::to_string(seed)};
        }
      }
    });
  }
  return worst;
}

template Candidate<float> kernel_candidate(const GradientOptions&);
template Candidate<double> kernel_candidate(const GradientOptions&);
template double measure_error(const Evaluate<float>&, std::span<const float>, const Expected&);
template double measure_error(const Evaluate<double>&, std::span<const double>, const Expected&);
template std::vector<Finding> check_all(const std::vector<Entry<float>>&,
                                        const std::vector<Recipe>&, std::uint32_t);
template std::vector<Finding> check_all(const std::vector<Entry<double>>&,
                                        const std::vector<Recipe>&, std::uint32_t);

}  // namespace gradus::check
