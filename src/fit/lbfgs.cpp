#include "fit/lbfgs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace gradus::fitting {
namespace {

// Bad conditioning wants more steps remembered than there are weights. That is slow for many
// weights, so the memory outgrows the cache only once the problem has proved hard.
std::size_t steps_to_remember(std::size_t weights, std::size_t steps_seen) {
  constexpr std::size_t kFewest = 6;
  constexpr std::size_t kStepsOfAnEasyProblem = 1000;
  const std::size_t values = steps_seen < kStepsOfAnEasyProblem ? 16 << 10 : 1 << 20;
  return std::max(std::min(4 * weights, values / weights), kFewest);
}

void add_multiple(double factor, std::span<const double> values, std::span<double> to) {
#pragma omp simd
  for (std::size_t index = 0; index < to.size(); ++index) to[index] += factor * values[index];
}

void subtract(std::span<const double> left, std::span<const double> right,
              std::vector<double>& difference) {
  difference.resize(left.size());
  std::ranges::transform(left, right, difference.begin(), std::minus());
}

}  // namespace

double inner_product(std::span<const double> left, std::span<const double> right) {
  constexpr std::size_t kLanes = 8;  // Independent sums, which hide the latency of an addition.
  double sums[kLanes]{};
  std::size_t index = 0;
  for (; index + kLanes <= left.size(); index += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      sums[lane] += left[index + lane] * right[index + lane];
    }
  }
  double total = 0;
  for (; index < left.size(); ++index) total += left[index] * right[index];
  if (left.size() < kLanes) return total;
  for (const double sum : sums) total += sum;
  return total;
}

void Lbfgs::learn(std::span<const double> from, std::span<const double> to,
                  std::span<const double> gradient_from, std::span<const double> gradient_to) {
  subtract(to, from, spare_.move);
  subtract(gradient_to, gradient_from, spare_.change);
  const double product = inner_product(spare_.move, spare_.change);
  const double rate = product / inner_product(spare_.change, spare_.change);
  // Where the loss curves downwards, there is no minimum to aim at.
  if (product <= 0 || !std::isnormal(product) || !std::isnormal(rate)) return;
  spare_.inverse_product = 1 / product;
  // With every step remembered, the directions still unknown are the flattest ones.
  const bool is_full = pairs_.size() >= steps_to_remember(from.size(), steps_seen_++);
  rate_ = is_full && pairs_.size() < from.size() ? rate : std::max(rate_, rate);
  if (is_full) {
    std::rotate(pairs_.begin(), pairs_.begin() + 1, pairs_.end());
  } else {
    pairs_.emplace_back();
  }
  std::swap(pairs_.back(), spare_);
}

void Lbfgs::forget() {
  pairs_.clear();
  rate_ = first_rate_;
}

void Lbfgs::step_for(std::span<const double> gradient, std::span<double> step) {
  std::ranges::transform(gradient, step.begin(), std::negate());
  for (std::size_t index = pairs_.size(); index-- > 0;) {
    Pair& pair = pairs_[index];
    pair.share = pair.inverse_product * inner_product(pair.move, step);
    add_multiple(-pair.share, pair.change, step);
  }
  for (double& value : step) value *= rate_;
  for (const Pair& pair : pairs_) {
    add_multiple(pair.share - pair.inverse_product * inner_product(pair.change, step), pair.move,
                 step);
  }
}

}  // namespace gradus::fitting
