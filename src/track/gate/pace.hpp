#pragma once

namespace gradus::track {

// How a benchmark's cost grows with its window, the least time of its timed loop. Most cost about
// twice their window. One that pauses its timer, or reports a time of its own, can cost a thousand
// times as much, and must get a shorter window. All times are in seconds, and start-up is left out.
class Pace {
 public:
  explicit Pace(double first_window) : first_{first_window}, longest_{first_window} {}

  bool known() const { return first_.cost > 0; }
  double first_window() const { return first_.window; }
  double first_cost() const { return first_.cost; }

  void note(double window, double cost);

  // The window to ask for in place of `wanted`. It can grow as more is known.
  double window_for(double wanted) const;

  double cost_of(double window) const;

 private:
  struct Run {
    double window;
    double cost = 0;
  };

  // The cost of a second more of window.
  double slope() const;

  Run first_;
  Run longest_;
};

}  // namespace gradus::track
