#include "fit/line_search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gradus::fitting {
namespace {

// Wolfe's conditions: a step must win this share of what the first slope promised, and must go on
// until the slope has flattened to this share.
constexpr double kLeastGain = 1e-4;
constexpr double kSteepestEnd = 0.9;
// On a loss that is about quadratic, steps close to each line's minimum finish in far fewer lines.
constexpr double kSteepestEndIfQuadratic = 0.3;
constexpr std::size_t kMostProbes = 20;

double norm_of(std::span<const double> values) { return std::sqrt(inner_product(values, values)); }

}  // namespace

LineSearch::LineSearch(std::vector<double> start, Activation activation, double epsilon)
    : saturates_(activation == Activation::logit || activation == Activation::tanh),
      epsilon_(epsilon),
      // One over the curvature along one standardised column, which is f'(0) squared.
      lbfgs_(activation == Activation::logit ? 16 : 1),
      position_{start, start},
      trial_{start, start},
      direction_(std::move(start)),
      marked_loss_(std::numeric_limits<double>::infinity()),
      marked_gradient_(marked_loss_) {}

bool LineSearch::take_trial(double trial_loss) {
  trial_.loss = trial_loss;
  bool moved = !started_;
  if (started_) {
    const Probe probe{length_, trial_loss, inner_product(trial_.gradient, direction_)};
    const bool gained = gains(probe);
    const bool is_last = ++probes_ == kMostProbes;
    const double steepest = (saturates_ ? kSteepestEnd : kSteepestEndIfQuadratic) * slope_;
    moved = gained && (probe.slope >= steepest || length_ >= longest_ || is_last);
    if (moved) {
      lbfgs_.learn(position_.weights, trial_.weights, position_.gradient, trial_.gradient);
    } else if (is_last) {
      lbfgs_.forget();
      start_line();
    } else {
      narrow_line(probe, !gained);
    }
  }
  started_ = true;
  if (moved) move_to_trial();
  watch_progress(moved);
  if (moved) start_line();
  return moved;
}

bool LineSearch::gains(const Probe& probe) const {
  const double gain = position_.loss - probe.loss;
  if (!std::isfinite(probe.slope) || !(gain >= -loss_noise())) return false;
  // Near the minimum the loss changes by less than its rounding, but the slope still tells.
  constexpr double kSteepestClimb = 0.8;
  return gain >= loss_noise() - kLeastGain * probe.length * slope_ ||
         probe.slope <= -kSteepestClimb * slope_;
}

void LineSearch::move_to_trial() {
  std::swap(position_, trial_);
  weights_size_ = norm_of(position_.weights);
}

void LineSearch::start_line() {
  // Curvature learnt from rounding errors would send weights along collinear columns.
  if (converged_) lbfgs_.forget();
  lbfgs_.step_for(position_.gradient, direction_);
  slope_ = inner_product(position_.gradient, direction_);
  if (!(slope_ < 0 && std::isfinite(slope_))) {
    lbfgs_.forget();
    lbfgs_.step_for(position_.gradient, direction_);
    slope_ = inner_product(position_.gradient, direction_);
  }
  // A leap would saturate rows on their wrong side, where they have no gradient to come back by.
  longest_ = saturates_ ? std::max(1.0, weights_size_ / 2) / norm_of(direction_)
                        : std::numeric_limits<double>::infinity();
  near_ = {0, position_.loss, slope_};
  far_ = {};
  probes_ = 0;
  propose(std::min(1.0, longest_));
}

// Aims for where the slope would be zero if it were linear, as it is for `linear`.
void LineSearch::narrow_line(const Probe& probe, bool too_far) {
  const Probe before = near_;
  (too_far ? far_ : near_) = probe;
  const auto zero_of_slope = [](const Probe& left, const Probe& right) {
    return left.length + (right.length - left.length) * left.slope / (left.slope - right.slope);
  };
  if (far_.length == 0) {
    const bool flattens = probe.slope > before.slope;
    const double aim = flattens ? zero_of_slope(before, probe) : 4 * length_;
    return propose(std::min({aim, 1000 * length_, longest_}));
  }
  const double width = far_.length - near_.length;
  const bool turns_up = far_.slope > 0 && std::isfinite(far_.slope);
  const double aim = turns_up ? zero_of_slope(near_, far_) : near_.length + width / 4;
  propose(std::min(std::max(aim, near_.length + width / 1000), near_.length + width / 2));
}

void LineSearch::propose(double length) {
  length_ = length;
  for (std::size_t index = 0; index < direction_.size(); ++index) {
    trial_.weights[index] = position_.weights[index] + length * direction_[index];
  }
}

// Each residual is off by the rounding of its weighted sum.
double LineSearch::loss_noise() const {
  const double residual = std::sqrt(2 * position_.loss);
  const double sum = saturates_ ? std::min(weights_size_, 1.0) : weights_size_;
  return 2 * epsilon_ * residual * (residual + sum);
}

void LineSearch::watch_progress(bool moved) {
  ++idle_epochs_;
  if (moved) {
    const double gradient = norm_of(position_.gradient);
    constexpr double kLeastProgress = 1e-10;
    if (position_.loss < marked_loss_ * (1 - kLeastProgress) - loss_noise() ||
        gradient < marked_gradient_ / 2) {
      marked_loss_ = position_.loss;
      marked_gradient_ = std::min(marked_gradient_, gradient);
      idle_epochs_ = 0;
    }
    const double rounding = std::sqrt(2 * position_.loss) + (saturates_ ? 0 : weights_size_);
    converged_ = converged_ || gradient <= epsilon_ * rounding / 2;
  }
  const std::size_t patience = 2 * kMostProbes + std::min<std::size_t>(direction_.size(), 100);
  converged_ = converged_ || idle_epochs_ >= patience;
}

}  // namespace gradus::fitting
