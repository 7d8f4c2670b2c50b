// Holds anything that claims to compute the gradient against the oracle.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <gradus/gradient.hpp>

#include "check/hard_inputs.hpp"
#include "check/oracle.hpp"

namespace gradus::check {

// Writes the gradient and returns the loss, as Gradient does.
template <class T>
using Evaluate = std::function<double(std::span<const T> weights, std::span<T> out)>;

template <class T>
using Candidate = std::function<Evaluate<T>(const Samples<T>&, Activation)>;

template <class T>
Candidate<T> kernel_candidate(const GradientOptions& options);

// The textbook algorithm takes too long beyond this shape; every other kernel takes any.
bool is_affordable(std::string_view kernel, std::size_t rows, std::size_t columns);

// The worse of two calls, since a kernel may keep state. A component left unwritten counts as NaN.
template <class T>
double measure_error(const Evaluate<T>& evaluate, std::span<const T> weights,
                     const Expected& expected);

struct Finding {
  double error = 0;
  std::string input;  // On which the error was largest.

  bool passed() const { return error <= kErrorLimit; }
};

template <class T>
struct Entry {
  std::string kernel;
  Candidate<T> candidate;
};

// One finding an entry. On small inputs each must also turn a NaN weight into a NaN loss.
template <class T>
std::vector<Finding> check_all(const std::vector<Entry<T>>& entries,
                               const std::vector<Recipe>& recipes, std::uint32_t seed);

}  // namespace gradus::check
