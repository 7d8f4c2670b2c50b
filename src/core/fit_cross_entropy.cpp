#include "core/fit_cross_entropy.hpp"

#include <algorithm>
#include <cmath>

namespace gradus::core {

template <class T>
CrossEntropy<T>::CrossEntropy(const Samples<T>& samples, Activation activation, int threads)
    : samples_(samples),
      span_(activation == Activation::tanh ? 2 : 1),
      threads_(threads),
      sums_(samples.columns(), Activation::linear),
      by_row_(samples.rows()) {}

template <class T>
double CrossEntropy<T>::operator()(std::span<const T> weights, std::span<T> gradient) {
  sums_.set_weights(weights);
  sums_.output(samples_, by_row_);
  long double loss = 0;  // The search compares losses that differ in their last bits.
  double squares = 0;
  for (std::size_t row = 0; row < by_row_.size(); ++row) {
    const double side = samples_.target(row) == 1 ? span_ : -span_;
    const double margin = side * by_row_[row];
    const double small = std::exp(-std::abs(margin));
    const double miss = side * (margin < 0 ? 1 : small) / (1 + small);  // Target minus output.
    loss += std::max(-margin, 0.0) + std::log1p(small);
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

template class CrossEntropy<float>;
template class CrossEntropy<double>;

}  // namespace gradus::core
