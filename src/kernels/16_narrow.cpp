// At the memory's limit, the only way on is to read fewer bytes. Pixels, counts and one-hot columns
// are integers that fit 8 or 16 bits: store them so, and widen them as they come. Nothing is
// rounded, so the answer is as accurate as before.
//
// Widening is then what the loop waits for. So the first pass keeps what it has widened in the
// scratch, and the second pass reads it from there. The loops are those of `tiles` and, for wide
// data, of `streams` and `rewind`; only their readers are new.

#include <cstdint>

#include "kernels/09_rewind.hpp"
#include "kernels/14_aligned.hpp"
#include "kernels/15_tiles.hpp"

namespace gradus::ladder::GRADUS_ISA {
namespace {

template <class T, class Stored>
GRADUS_INLINE Vector<T> load_widened(const Stored* values) {
  if (kPrefetchIsFree) prefetch_ahead_of(values);
  return load_as<T>(values);
}

// Room for the widened values of the groups that wait. A new group takes the place of the one that
// is added to the gradient beside it.
template <class T>
struct WidenedGroups {
  T* start;
  size_t group_size, lag;
  size_t slot = 0;

  GRADUS_INLINE T* next() {
    T* const group = start + slot * group_size;
    if (++slot == lag) slot = 0;
    return group;
  }
};

template <class T, class Stored>
struct NarrowTiles {
  // Beyond this the tiles' sums, one vector a column, crowd L1.
  static constexpr size_t kMostColumns = 128;

  struct Reader : TileGroup<Stored> {
    T* widened;

    GRADUS_INLINE Vector<T> first_pass(size_t t, size_t k) const {
      const Vector<T> values = load_widened<T>(this->tiles[t] + k * kLanes<T>);
      store(widened + (k * kGroupSize + t) * kLanes<T>, values);
      return values;
    }
    GRADUS_INLINE Vector<T> second_pass(size_t t, size_t k) const {
      return load(widened + (k * kGroupSize + t) * kLanes<T>);
    }
  };

  static void accumulate(const Problem<T>& problem, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    WidenedGroups<T> widened{accumulators.scratch + lane_sums_size(problem),
                             problem.columns * kRowsInTiles<T>, lag_for_tiles(problem)};
    TilePipeline<T, Reader> pipeline(problem, weights, accumulators, widened.lag);
    const TiledCopy<T, Stored> copy(problem);
    for (size_t first = rows.begin; first < rows.end; first += kRowsInTiles<T>) {
      pipeline.push({{copy.group_from(first), copy.quarter}, widened.next()}, rows.end - first);
    }
    pipeline.drain();
  }

  static void pack(const Problem<T>& problem, Rows rows) {
    const TiledCopy<T, Stored> copy(problem);
    const size_t features = problem.columns * kLanes<T>;
    alignas(kLineBytes) T wide[kGroupSize][(kMostColumns + 1) * kLanes<T>];
    for (size_t first = rows.begin; first < rows.end; first += kRowsInTiles<T>) {
      transpose_group(problem, first, &wide[0][0], (kMostColumns + 1) * kLanes<T>);
      for (size_t t = 0; t < kGroupSize; ++t) {
        Stored* const tile = copy.group_from(first) + t * copy.quarter;
        for (size_t k = 0; k < features; ++k) tile[k] = static_cast<Stored>(wide[t][k]);
        store(reinterpret_cast<T*>(tile + features), load(wide[t] + features));
      }
    }
  }

  static Method<T> method(const Problem<T>& problem) {
    return {.accumulate = accumulate,
            .pack = pack,
            .packed_bytes = TiledCopy<T, Stored>(problem).bytes(),
            .scratch_values = lane_sums_size(problem) +
                              lag_for_tiles(problem) * problem.columns * kRowsInTiles<T>,
            .row_multiple = kRowsInTiles<T>};
  }
};

// Wider data stays in rows, as `aligned` copies them.
template <class T, class Stored>
struct NarrowRows {
  using Copy = AlignedCopy<T, Stored>;

  // For rows so long that their widened values would not stay in the cache.
  struct WidensTwice {
    const Stored* rows[kGroupSize];

    WidensTwice() = default;
    GRADUS_INLINE WidensTwice(const Problem<T>& copy, const Group& group) {
      group.locate(reinterpret_cast<const Stored*>(copy.features), copy.row_stride, rows);
    }
    GRADUS_INLINE Vector<T> first_pass(size_t r, size_t k, auto /*load_row*/) const {
      return load_widened<T>(rows[r] + k);
    }
    GRADUS_INLINE Vector<T> second_pass(size_t r, size_t k, auto /*load_row*/) const {
      return load_as<T>(rows[r] + k);
    }
  };

  struct WidensOnce {
    WidensTwice narrow;
    T* widened;

    GRADUS_INLINE Vector<T> first_pass(size_t r, size_t k, auto load_row) const {
      const Vector<T> values = narrow.first_pass(r, k, load_row);
      store(widened + k * kGroupSize + r * kLanes<T>, values);
      return values;
    }
    GRADUS_INLINE Vector<T> second_pass(size_t r, size_t k, auto /*load_row*/) const {
      return load(widened + k * kGroupSize + r * kLanes<T>);
    }
  };

  static void accumulate(const Problem<T>& copy, Weights<T> weights, Rows rows,
                         Accumulators<T>& accumulators) {
    WidenedGroups<T> widened{accumulators.scratch, kGroupSize * copy.columns,
                             Pipeline<T>::depth_of(copy).lag};
    Pipeline<T, WidensOnce> pipeline(copy, weights, accumulators);
    const Streams streams(rows);
    for (size_t i = 0; i < streams.length; ++i) {
      const Group group = streams.group(i);
      if (!copy.cached) prefetch_targets(copy, streams, i);
      pipeline.push(group, {WidensTwice(copy, group), widened.next()});
    }
    pipeline.drain(streams.rest, {WidensTwice(copy, streams.rest), widened.next()});
  }

  static Method<T> method(const Problem<T>& problem) {
    const bool waits_for_widening = sizeof(Vector<T>) < kLineBytes;
    const bool rewinds = outgrows_the_pipeline(problem, waits_for_widening);
    const size_t waiting_rows =
        rewinds ? 0 : Pipeline<T>::depth_of(Copy::as_problem(problem)).lag * kGroupSize;
    return {.accumulate = rewinds ? accumulate_rewinding<T, WidensTwice> : accumulate,
            .pack = Copy::pack,
            .packed_bytes = Copy::bytes(problem),
            .view = Copy::as_problem,
            .scratch_values = waiting_rows * Copy::stride(problem)};
  }
};

struct IntegerRange {
  bool integers = false;
  double lowest = 0, highest = 0;

  template <class Stored>
  bool fits() const {
    constexpr double kLowest = std::numeric_limits<Stored>::min();
    constexpr double kHighest = std::numeric_limits<Stored>::max();
    return integers && lowest >= kLowest && highest <= kHighest;
  }
};

// Gives up at the first row that holds a fraction or a NaN.
template <class T>
IntegerRange range_of_features(const Problem<T>& problem) {
  using V = Vector<T>;
  // At this size no fraction fits, so adding it and taking it away rounds to an integer.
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
  IntegerRange range{.integers = true};
  for (size_t lane = 0; lane < kLanes<T>; ++lane) {
    if (lows[lane] < range.lowest) range.lowest = lows[lane];
    if (highs[lane] > range.highest) range.highest = highs[lane];
  }
  return range;
}

struct Narrow {
  template <class Stored, class T>
  static Method<T> stored_as(const Problem<T>& problem) {
    return problem.columns <= NarrowTiles<T, Stored>::kMostColumns
               ? NarrowTiles<T, Stored>::method(problem)
               : NarrowRows<T, Stored>::method(problem);
  }

  template <class T>
  static Method<T> prepare(const Problem<T>& problem) {
    const IntegerRange range = range_of_features(problem);
    if (range.fits<std::uint8_t>()) return stored_as<std::uint8_t>(problem);
    if (range.fits<std::int8_t>()) return stored_as<std::int8_t>(problem);
    if (range.fits<std::uint16_t>()) return stored_as<std::uint16_t>(problem);
    if (range.fits<std::int16_t>()) return stored_as<std::int16_t>(problem);
    return leave_to(tiles_kernel(), problem);
  }
};

}  // namespace

Kernel narrow_kernel() {
  return improve<Narrow>(tiles_kernel(), "narrow", "integers are stored in 8 or 16 bits");
}

}  // namespace gradus::ladder::GRADUS_ISA
