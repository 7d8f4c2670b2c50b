// Holds anything that claims to compute the gradient against the oracle.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "check/candidate.hpp"
#include "check/hard_inputs.hpp"
#include "check/oracle.hpp"

namespace gradus::check {

// The textbook algorithm takes too long beyond this shape; every other kernel takes any.
bool is_affordable(std::string_view kernel, std::size_t rows, std::size_t columns);

// The worst of some calls, since a kernel may keep state. A component left unwritten counts as NaN.
template <class T>
Discrepancy measure_error(const Evaluate<T>& evaluate, std::span<const T> weights,
                          const Expected& expected, int calls = 2);

struct Finding {
  Discrepancy worst;
  std::string input;  // On which that was.

  bool passed() const { return worst.error <= kErrorLimit; }
  std::string text() const { return describe(worst) + ", on " + input; }
};

template <class T>
struct Entry {
  std::string kernel;
  Candidate<T> candidate;
  std::string isa = {};

  std::string name() const { return isa.empty() ? kernel : kernel + " for " + isa; }
};

// One finding an entry. On small inputs each must also turn a NaN weight into a NaN loss.
template <class T>
std::vector<Finding> check_all(const std::vector<Entry<T>>& entries,
                               const std::vector<Recipe>& recipes, std::uint32_t seed);

}  // namespace gradus::check
