#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <gradus/gradient.hpp>

namespace gradus {

// Where a fit with no epoch count ends if it has not converged.
inline constexpr std::size_t kEpochCap = 10'000;

// An epoch is one gradient call.
template <class T>
struct FitOptions {
  // Each epoch is weights -= learning_rate * gradient. Unset, the fit picks its own steps; `step`
  // is then fitted through `logit`, its smooth form, whose loss on_epoch sees.
  std::optional<double> learning_rate = {};
  // Unset, the fit runs until it converges, or to kEpochCap.
  std::optional<std::size_t> epochs = {};
  // Gets the epoch, counted from 1, and the loss and weights after it. False stops the fit.
  std::function<bool(std::size_t epoch, double loss, std::span<const T> weights)> on_epoch = {};
  // Apply the learning rate as if each column had mean 0 and deviation 1, as the fit's own steps
  // always do. The weights stay in the samples' units, and a constant column's becomes 0.
  bool standardise = false;
  std::string kernel = "auto";
  int threads = 0;
};

enum class FitEnd {
  converged,    // The loss is as low as it will go.
  separated,    // Every row of two classes is on its right side.
  epochs_done,  // The count that was asked for, without either of the above.
  epoch_cap,
  stopped,  // By on_epoch.
};

struct FitResult {
  FitEnd end;
  std::size_t epochs;
  double loss;        // At the final weights.
  double first_loss;  // At the weights that it started from.
  Plan plan;
  double seconds;  // In the epochs, without preparing the data.

  bool converged() const { return end == FitEnd::converged || end == FitEnd::separated; }
};

// The loss or a weight is no longer finite. The model keeps the last weights at which all were.
class Divergence : public std::runtime_error {
 public:
  Divergence(std::size_t epoch, const std::string& cause)
      : std::runtime_error("the fit diverged in epoch " + std::to_string(epoch) + ": " + cause),
        epoch_(epoch) {}

  std::size_t epoch() const { return epoch_; }

 private:
  std::size_t epoch_;
};

// Perceptron::fit, on weights that are held elsewhere: the bias, then one for each column.
template <class T>
FitResult fit_weights(const Samples<T>& samples, Activation activation,
                      const FitOptions<T>& options, std::vector<T>& weights);

}  // namespace gradus
