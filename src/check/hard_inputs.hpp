// The inputs on which fast kernels go wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <gradus/gradient.hpp>

namespace gradus::check {

// How to make one input. Every value outside the samples is NaN or on an unreadable page.
struct Recipe {
  std::string purpose;
  std::size_t rows, columns;
  std::size_t padding = 0;  // Between rows.
  std::size_t offset = 0;   // From the page before; with 0 the data ends at the page after instead.
  bool one_table = false;
  double lowest = -1, highest = 1;  // The features' range.
  bool whole_numbers = false;
  double last_feature_plus = 0;
  double reach = 2;  // The usual size of z.
  bool equal_weights = false;
  CacheSizes caches = {};  // Small ones lead a small input down the branches of a large one.
  std::vector<Activation> activations{kActivations.begin(), kActivations.end()};
};

std::string describe(const Recipe& recipe);

// Every tail length, alignment and storage type, and the numerical traps.
std::vector<Recipe> hard_recipes();

// 2^25 rows whose terms all have one sign, where a single running float sum stalls.
Recipe tall_recipe();

template <class T>
using InputUser = std::function<void(const Samples<T>& samples, std::span<const T> weights)>;

template <class T>
void with_input(const Recipe& recipe, std::uint32_t seed, const InputUser<T>& use);

}  // namespace gradus::check
