// At the memory's limit, the only way on is to read fewer bytes. Pixels, counts and one-hot columns
// are whole numbers that fit 8 or 16 bits: store them so and widen them as they come. Nothing is
// rounded, so the answer is as accurate as before. Other data is left to `tiles`.

#include <cstdint>

#include "kernels/parts/rewind.hpp"
#include "kernels/parts/tile_layout.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

// Beyond this a tile's sums, one vector a column, crowd the first-level cache.
constexpr size_t kWidestNarrowTile = 128;

struct WholeRange {
  bool whole = false;
  double lowest = 0, highest = 0;

  template <class Stored>
  bool fits() const {
    constexpr double kLowest = std::numeric_limits<Stored>::min();
    constexpr double kHighest = std::numeric_limits<Stored>::max();
    return whole && lowest >= kLowest && highest <= kHighest;
  }
};

// Gives up at the first row that holds a fraction or a NaN.
template <class T>
WholeRange range_of_features(const Problem<T>& problem) {
  using V = Vector<T>;
  // At this size no fraction fits, so adding it and taking it away rounds to a whole number.
  constexpr T kRounder = T(1.5) / std::numeric_limits<T>::epsilon();
  const size_t before_tail = problem.columns / kLanes<T> * kLanes<T>;
  const PartialLoad<T> load_tail(problem.columns - before_tail);
  V lowest(0);
  V highest(0);
  V fractions(0);  // Their bits, which stay zero only if every fraction is.
  const auto note = [&](V x) GRADUS_LAMBDA {
    lowest = xsimd::min(lowest, x);
    highest = xsimd::max(highest, x);
    fractions |= ((x + kRounder) - kRounder) - x;
  };
  for (size_t i = 0; i < problem.rows; ++i) {
    const T* row = problem.features + i * problem.row_stride;
    for (size_t k = 0; k < before_tail; k += kLanes<T>) note(load(row + k));
    note(load_tail(row + before_tail));
    if (!xsimd::all(fractions == V(0))) return {};
  }
  T lows[kLanes<T>];
  T highs[kLanes<T>];
  store(lows, lowest);
  store(highs, highest);
  WholeRange range{.whole = true};
  for (size_t lane = 0; lane < kLanes<T>; ++lane) {
    if (lows[lane] < range.lowest) range.lowest = lows[lane];
    if (highs[lane] > range.highest) range.highest = highs[lane];
  }
  return range;
}

template <class Stored, class T>
Method<T> stored_as(const Problem<T>& problem) {
  if (problem.columns <= kWidestNarrowTile) return PackedTiles<T, Stored>::method(problem);
  return RowLayout<T, Stored>::packing(pipeline_or_rewind<Stored>(problem), problem);
}

struct Narrow {
  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    const WholeRange range = range_of_features(problem);
    if (range.fits<std::uint8_t>()) return stored_as<std::uint8_t>(problem);
    if (range.fits<std::int8_t>()) return stored_as<std::int8_t>(problem);
    if (range.fits<std::uint16_t>()) return stored_as<std::uint16_t>(problem);
    if (range.fits<std::int16_t>()) return stored_as<std::int16_t>(problem);
    return PackedTiles<T>::method(problem);
  }
};

}  // namespace

Kernel narrow_kernel() {
  return improve<Narrow>(tiles_kernel(), "narrow", "whole numbers stored in 8 or 16 bits");
}

}  // namespace gradus::ladder::GRADUS_ISA
