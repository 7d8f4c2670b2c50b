#include "track/pace.hpp"

#include <algorithm>

namespace gradus::track {
namespace {

// Past these, another pair tells more than further repetitions do.
constexpr double kMostRepetitions = 10;
constexpr double kRepeatingSeconds = 0.04;

// About how often a rehearsal enters the benchmark's function, and so runs its set-up.
constexpr double kEntriesInRehearsal = 6;

bool name_has(const std::string& name, const char* part) {
  return name.find(part) != std::string::npos;
}

double repetition_seconds(const Measurement& measurement, std::size_t repetition) {
  if (repetition >= measurement.real_ns.size()) return 0;
  return measurement.real_ns[repetition] * 1e-9 * std::max(1.0, measurement.iterations);
}

double timed_seconds(const ProgramRun& run) {
  double seconds = 0;
  for (const Measurement& row : run.results.benchmarks) {
    for (std::size_t i = 0; i < row.real_ns.size(); ++i) seconds += repetition_seconds(row, i);
  }
  return seconds;
}

}  // namespace

bool sets_own_length(const std::string& name) {
  return name_has(name, "/min_time:") || name_has(name, "/iterations:");
}

Pace rehearsal_pace(const std::string& name) {
  const bool threaded = name_has(name, "/threads:") && !name.ends_with("/threads:1");
  return {threaded ? kThreadedWindow : kBriefWindow, sets_own_length(name) ? 1 : 2};
}

double shortest_repetition(const Measurement& measurement) {
  const std::vector<double>& times = measurement.real_ns;
  return repetition_seconds(measurement,
                            std::min_element(times.begin(), times.end()) - times.begin());
}

double overhead_of(const BothSides<ProgramRun>& pair) {
  // Finding the number of iterations takes up to as long again as the loops that are reported.
  return std::max(0.0, std::min(pair[kOld].seconds - 2 * timed_seconds(pair[kOld]),
                                pair[kNew].seconds - 2 * timed_seconds(pair[kNew])));
}

double window_for_cold_start(const Measurement& measurement, double window) {
  const double first = repetition_seconds(measurement, 0);
  const bool too_short = first >= window && shortest_repetition(measurement) < window / 8;
  return too_short && !sets_own_length(measurement.name) ? 1.5 * first : 0;
}

Pace sampling_pace(const BothSides<const Measurement*>& rehearsal, double window, double set_up) {
  double repetition = window;
  double fewest = 1;
  for (const Measurement* side : rehearsal) {
    const double shortest = shortest_repetition(*side);
    repetition = std::max(repetition, shortest);
    if (repetition_seconds(*side, 0) > 1.1 * shortest) fewest = 2;  // It needs a warm-up.
  }
  if (repetition < kRepeatingSeconds / 2) fewest = 3;
  const double affordable = kRepeatingSeconds / (repetition + set_up / kEntriesInRehearsal);
  return {window, static_cast<int>(std::clamp(affordable, fewest, kMostRepetitions))};
}

}  // namespace gradus::track
