#pragma once

#include <filesystem>

#include "track/results/comparison.hpp"
#include "track/results/lineup.hpp"

namespace gradus::track {

// Two files cannot show how much the machine drifted between them, so the threshold has to cover
// it. On hosted CI runners, about one run in 400 is this much slower than the one before.
inline constexpr double kUnpairedThresholdPercent = 50;

// Fails if the files come from different hardware, unless `ignore_hardware`.
Comparison compare_files(const std::filesystem::path& old_file,
                         const std::filesystem::path& new_file, const CompareOptions& options,
                         bool ignore_hardware);

}  // namespace gradus::track
