#pragma once

#include <string>

#include "track/gate/bisect.hpp"
#include "track/results/comparison.hpp"

namespace gradus::report {

std::string comparison_table(const track::Comparison& comparison, bool colour);

std::string comparison_json(const track::Comparison& comparison);

// For a pull request or a job summary.
std::string comparison_markdown(const track::Comparison& comparison);

// A test case a benchmark, which is a failure if that benchmark fails the gate, and an error if it
// leaves the gate undecided.
std::string comparison_junit(const track::Comparison& comparison);

// A line of JSON for each benchmark that both processes timed.
std::string pair_lines(const track::PairEvent& event);

std::string bisection_text(const track::Bisection& bisection);

}  // namespace gradus::report
