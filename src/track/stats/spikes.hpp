#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Telling one-off readings from a benchmark's level. Values are logarithms of times, so that a
// difference is a ratio.
namespace gradus::track {

// A departure that is over within this many runs is a spike. With a spike every 30 runs, three in
// a row still turn up in one history of 300 runs in a hundred.
inline constexpr std::size_t kLongestSpike = 4;

// Fewer runs than this make no level, even at the end of a history.
inline constexpr std::size_t kShortestLevel = 3;

// A reading this many deviations from a level is not part of it.
inline constexpr double kSpikeDeviations = 4;

// Noise is taken to be at least this, so that exact readings divide by something.
inline constexpr double kLeastNoise = 2e-4;

// The standard deviation of the noise around each run, unmoved by steps and spikes.
std::vector<double> local_noise(std::span<const double> values);

// The positions of the runs that are not spikes.
std::vector<std::size_t> steady_runs(std::span<const double> values, std::span<const double> noise);

}  // namespace gradus::track
