#pragma once

#include <string>

#include "track/lineup.hpp"
#include "track/program.hpp"

// How long and how often a process repeats a benchmark.
namespace gradus::track {

// Short repetitions often fit between two disturbances, and keep a pair's halves close in time.
// Much shorter, and starting the timer would show.
inline constexpr double kBriefWindow = 0.0003;
// Threads need this long to be all running at once.
inline constexpr double kThreadedWindow = 0.005;

// For checking that brief windows do not mislead.
inline constexpr double kLongWindow = 0.015;
inline constexpr int kQuickRepetitions = 3;
// A process that takes more seconds than this to start and set up is worth sharing.
inline constexpr double kCheapOverhead = 0.015;

// Such a benchmark ignores the window that it is given.
bool sets_own_length(const std::string& name);

// For a benchmark's first pair, which is a rehearsal and not a sample.
Pace rehearsal_pace(const std::string& name);

// In seconds.
double shortest_repetition(const Measurement& measurement);

// The seconds that a process of this pair spent on starting and setting up.
double overhead_of(const BothSides<ProgramRun>& pair);

// The library picks the number of iterations from the first repetition alone. If that did some
// one-off work, the others are too short to time. Returns a window that outlasts it, or else 0.
double window_for_cold_start(const Measurement& measurement, double window);

// For the samples, given the rehearsal and the seconds of set-up that it showed.
Pace sampling_pace(const BothSides<const Measurement*>& rehearsal, double window, double set_up);

}  // namespace gradus::track
