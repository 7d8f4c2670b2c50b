#pragma once

#include <string>

#include "track/bisect.hpp"
#include "track/comparison.hpp"

namespace gradus::report {

std::string comparison_table(const track::Comparison& comparison, bool colour);

std::string comparison_json(const track::Comparison& comparison);

// For a pull request or a job summary.
std::string comparison_markdown(const track::Comparison& comparison);

// A test case a benchmark, which fails exactly when that benchmark fails the gate.
std::string comparison_junit(const track::Comparison& comparison);

// Why some benchmarks were left undecided, and what to do. Empty if none was.
std::string comparison_advice(const track::Comparison& comparison);

std::string bisection_text(const track::Bisection& bisection);

}  // namespace gradus::report
