#include "check/checker.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "check/crash_label.hpp"

namespace gradus::check {
namespace {

constexpr std::size_t kMostValuesForNanCheck = 2000;

template <class T>
Discrepancy check_one(const Evaluate<T>& evaluate, std::size_t rows, std::span<const T> weights,
                      const Expected& expected) {
  // The NaN goes first, so that one left behind in a kernel's state shows too.
  for (const std::size_t k : {std::size_t{0}, weights.size() - 1}) {
    if (rows * weights.size() > kMostValuesForNanCheck) break;
    std::vector<T> spoiled(weights.begin(), weights.end());
    std::vector<T> out(weights.size());
    spoiled[k] = std::numeric_limits<T>::quiet_NaN();
    const double loss = evaluate(spoiled, out);
    if (!std::isnan(loss)) return {HUGE_VAL, "the loss with a NaN weight", loss, spoiled[k]};
  }
  return measure_error(evaluate, weights, expected);
}

}  // namespace

bool is_affordable(std::string_view kernel, std::size_t rows, std::size_t columns) {
  constexpr double kMostSteps = 2e7;
  constexpr double kStepsInActivation = 16;
  const auto width = static_cast<double>(columns);
  return kernel != "naive" ||
         static_cast<double>(rows) * (width + 2) * (width + kStepsInActivation) <= kMostSteps;
}

template <class T>
Discrepancy measure_error(const Evaluate<T>& evaluate, std::span<const T> weights,
                          const Expected& expected, int calls) {
  Discrepancy worst;
  for (int call = 0; call < calls; ++call) {
    std::vector<T> out(weights.size(), std::numeric_limits<T>::quiet_NaN());
    const double loss = evaluate(weights, out);
    const Discrepancy found = worst_of<T>(loss, out, expected);
    if (found.error >= worst.error) worst = found;
  }
  return worst;
}

template <class T>
std::vector<Finding> check_all(const std::vector<Entry<T>>& entries,
                               const std::vector<Recipe>& recipes, std::uint32_t seed) {
  std::vector<Finding> findings(entries.size());
  for (const Recipe& recipe : recipes) {
    with_input<T>(recipe, seed, [&](const Samples<T>& samples, std::span<const T> weights) {
      for (const Activation activation : recipe.activations) {
        const Expected expected = expect(samples, activation, weights);
        const std::string input = std::format("{}, f{}, {}, seed {}", describe(recipe),
                                              8 * sizeof(T), name_of(activation), seed);
        for (std::size_t e = 0; e < entries.size(); ++e) {
          // A single column is three passes, however tall.
          if (recipe.columns > 1 && !is_affordable(entries[e].kernel, recipe.rows, recipe.columns))
            continue;
          const CrashLabel label(entries[e].name(), input);
          const Discrepancy found =
              check_one(entries[e].candidate(samples, activation, recipe.caches), recipe.rows,
                        weights, expected);
          if (found.error > findings[e].worst.error) findings[e] = {found, input};
        }
      }
    });
  }
  return findings;
}

template Discrepancy measure_error(const Evaluate<float>&, std::span<const float>, const Expected&,
                                   int);
template Discrepancy measure_error(const Evaluate<double>&, std::span<const double>,
                                   const Expected&, int);
template std::vector<Finding> check_all(const std::vector<Entry<float>>&,
                                        const std::vector<Recipe>&, std::uint32_t);
template std::vector<Finding> check_all(const std::vector<Entry<double>>&,
                                        const std::vector<Recipe>&, std::uint32_t);

}  // namespace gradus::check
