#include "fit/matching_loss.hpp"

#include <algorithm>
#include <cmath>

#include "core/outputs.hpp"

namespace gradus::fitting {
namespace {

struct RowLoss {
  double loss;
  double shortfall;  // Target minus output.
};

RowLoss matching_loss_of(Activation activation, double z, double target) {
  if (activation == Activation::relu) {
    const double shortfall = target - std::max(z, 0.0);
    return {shortfall * shortfall / 2 + std::max(target, 0.0) * std::max(-z, 0.0), shortfall};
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

      by_row_(samples.rows()) {}

template <class T>
double MatchingLoss<T>::operator()(std::span<const T> weights, std::span<T> gradient) {
  core::Outputs<T>::of_rows(samples_, Activation::linear, weights.data(), by_row_.data(), threads_);
  long double loss = 0;  // The search compares losses that differ in their last bits.
  double squares = 0;
  for (std::size_t row = 0; row < by_row_.size(); ++row) {
    const auto [row_loss, shortfall] =
        matching_loss_of(activation_, by_row_[row], samples_.target(row));
    loss += row_loss;
    squares += shortfall * shortfall;
    by_row_[row] = static_cast<T>(shortfall);
  }
  const auto rows = static_cast<double>(by_row_.size());
  squared_loss_ = squares / rows / 2;
  // At zero weights, the gradient of `linear` is the mean of -target * x.
  const Samples<T> shortfalls(samples_.row(0).data(), by_row_.data(), samples_.rows(),
                              samples_.columns(), samples_.row_stride());
  Gradient<T>(shortfalls, Activation::linear, {.threads = threads_})(std::vector<T>(weights.size()),
                                                                     gradient);
  return static_cast<double>(loss) / rows;
}

template class MatchingLoss<float>;
template class MatchingLoss<double>;

}  // namespace gradus::fitting
