// Adds the chunks' sums as a binary tree, which no number of threads changes. `add(to, from)` adds
// one chunk's sums to another's, and the total ends up in chunk 0.
#pragma once

#include <cstddef>

namespace gradus::core {

// Joins those pairs of subtrees for which wanted(first chunk, last chunk) holds.
template <class Wanted, class Add>
void add_subtrees(std::size_t chunks, Wanted wanted, Add add) {
  for (std::size_t half = 1; half < chunks; half *= 2) {
    for (std::size_t first = 0; first < chunks; first += 2 * half) {
      if (wanted(first, first + 2 * half - 1)) add(first, first + half);
    }
  }
}

// What the owner of the chunks from `begin` to `end` can add by itself.
template <class Add>
void reduce_within_share(std::size_t chunks, std::size_t begin, std::size_t end, Add add) {
  add_subtrees(
      chunks, [=](std::size_t first, std::size_t last) { return begin <= first && last < end; },
      add);
}

// The rest, once that many owners of even shares have done so.
template <class Add>
void reduce_across_shares(std::size_t chunks, std::size_t owners, Add add) {
  if (owners == 1) return;
  const auto owner = [=](std::size_t chunk) { return ((chunk + 1) * owners - 1) / chunks; };
  add_subtrees(
      chunks, [=](std::size_t first, std::size_t last) { return owner(first) != owner(last); },
      add);
}

}  // namespace gradus::core
