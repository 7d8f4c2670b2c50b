#pragma once

#include <string>
#include <string_view>

#include "track/results/comparison.hpp"

namespace gradus::report {

// The sentences with which every view of a comparison opens.
struct Summary {
  std::string word;     // "Passed"
  std::string outcome;  // That word, and the reason for it.
  std::string figures;  // The geometric mean, and the worst slowdown that is still possible.
  std::string advice;   // What would decide it, if anything.
};

// `quote` makes users' text safe for the view.
Summary summarise(const track::Comparison& comparison, std::string (*quote)(std::string_view));

}  // namespace gradus::report
