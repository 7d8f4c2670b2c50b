#include "core/fit_matching_loss.hpp"

#include <algorithm>
#include <cmath>

namespace gradus::core {
namespace {

struct RowLoss {
  double loss;
  double miss;  // Target minus output.
};

RowLoss matching_loss_of(Activation activation, double z, double target) {
  if (activation == Activation::relu) {
    const double miss = target - std::max(z, 0.0);
    return {miss * miss / 2 + std::max(target, 0.0) * std::max(-z, 0.0), miss};
  }
  const double stretch = activation == Activation::tanh ? 2 : 1;  // Of logit, in both directions.
  const double side = target == 1 ? stretch : -stretch;
  const double margin = side * z;
  const double small = std::exp(-std::abs(margin));
  return {std::max(-margin, 0.0) + std::log1p(small),
          side * (margin < 0 ? 1 : small) / (1 + small)};
}

}  // namespace

template <class T>
MatchingLoss<T>::MatchingLoss(const Samples<T>& samples, Activation activation, int threads)
    : samples_(samples),
      activation_(activation),
      threads_(threads),
      sums_(samples.columns(), Activation::linear),
      by_row_(samples.rows()) {}

template <class T>
double MatchingLoss<T>::operator()(std::span<const T> weights, std::span<T> gradient) {
  sums_.set_weights(weights);
  sums_.output(samples_, by_row_);
  long double loss = 0;  // The search compares losses that differ in their last bits.
  double squares = 0;
  for (std::size_t row = 0; row < by_row_.size(); ++row) {
    const auto [row_loss, miss] = matching_loss_of(activation_, by_row_[row], samples_.target(row));
    loss += row_loss;
    squares += miss * miss;
    by_row_[row] = static_cast<T>(miss);
  }
  const auto rows = static_cast<double>(by_row_.size());
  squared_loss_ = squares / rows / 2;
  // At zero weights, the gradient of `linear` is the mean of -target * x.
  const Samples<T> misses(samples_.row(0).data(), by_row_.data(), samples_.rows(),
                          samples_.columns(), samples_.row_stride());
  Gradient<T>(misses, Activation::linear, {.threads = threads_})(std::vector<T>(weights.size()),
                                                                 gradient);
  return static_cast<double>(loss) / rows;
}

template class MatchingLoss<float>;
template class MatchingLoss<double>;

}  // namespace gradus::core
