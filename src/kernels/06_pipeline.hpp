// The parent's loop takes a block of rows through three stages in turn: the dot products, the
// activation, and adding the rows to the gradient. Each stage waits for the one before, and only
// the first fetches anything new. So overlap the two passes over the data. While one group of four
// rows has its dot products taken, an earlier group is added to the gradient. That one's deltas are
// known by now, and its values are still in L1.
//
//   for each group:
//     for each vector k of a row, and each of the four rows r:
//       gradient[k] += earlier_delta[r] * earlier_row[r][k]
//       dot[r] += weights[k] * row[r][k]
//     every few groups: activate their dot products, which gives their deltas
//
// Below, take_dots() is the inner loop and adding_to() the first line of its body. GroupBlock does
// the activation, and Pipeline::push() is one iteration of the outer loop.
#pragma once

#include "kernels/05_sigmoid.hpp"
#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Enough independent sums to hide a multiply-add's latency, and few enough for 16 registers.
inline constexpr size_t kGroupSize = 4;

// The rows first, first + distance, and so on. Only a chunk's last group may have fewer than four.
struct Group {
  size_t first, distance;
  size_t size = kGroupSize;

  // Where the rows lie in an array with that stride. A missing row is the last one again.
  template <class T>
  GRADUS_INLINE void locate(const T* array, size_t stride, const T** rows) const {
    rows[0] = array + first * stride;
    GRADUS_UNROLL
    for (size_t r = 1; r < kGroupSize; ++r) rows[r] = rows[r - 1] + distance * stride;
    if (size == kGroupSize) [[likely]] {
      return;
    }
    GRADUS_UNROLL
    for (size_t r = 1; r < kGroupSize; ++r) rows[r] = r < size ? rows[r] : rows[r - 1];
  }
};

// Gives each pass the vector at column k of a group's row r. A later step can change how one pass
// reads by handing the pipeline another reader.
template <class T>
struct RowReader {
  const T* rows[kGroupSize];

  RowReader() = default;
  GRADUS_INLINE RowReader(const Problem<T>& problem, const Group& group) {
    group.locate(problem.features, problem.row_stride, rows);
  }

  GRADUS_INLINE Vector<T> first_pass(size_t r, size_t k, auto load_row) const {
    return load_row(rows[r] + k);
  }
  GRADUS_INLINE Vector<T> second_pass(size_t r, size_t k, auto load_row) const {
    return load_row(rows[r] + k);
  }
};

// A row is whole vectors and then a tail, and so are its weights.
template <class T>
struct RowShape {
  size_t vectors, tail;
  PartialLoad<T> load_tail;
  const T* weights;
  Vector<T> tail_weights;

  RowShape(size_t columns, const T* values)
      : vectors(columns / kLanes<T>),
        tail(columns % kLanes<T>),
        load_tail(tail),
        weights(values),
        tail_weights(load_tail(values + columns - tail)) {}
};

inline constexpr auto kNoPass = [](auto...) {};

// The first pass, with another one `beside` it. A pass is called with a column and the load to use
// there. The lanes of dots[r] add up to row r's dot product. `kLong` rows are summed in runs.
template <bool kLong, class T>
GRADUS_INLINE void take_dots(const RowShape<T>& shape, auto reader, Vector<T>* dots, auto beside) {
  using V = Vector<T>;
  const auto both_passes = [&](size_t k, auto load_row, V weights, V* sums) GRADUS_LAMBDA {
    beside(k, load_row);
    GRADUS_UNROLL
    for (size_t r = 0; r < kGroupSize; ++r) sums[r] += weights * reader.first_pass(r, k, load_row);
  };
  const auto on_vector = [&, weights = shape.weights](size_t v, Vector<T>* sums) GRADUS_LAMBDA {
    both_passes(v * kLanes<T>, WholeLoad(), load(weights + v * kLanes<T>), sums);
  };
  const auto on_tail = [&](Vector<T>* sums) GRADUS_LAMBDA {
    if (shape.tail == 0) return;
    both_passes(shape.vectors * kLanes<T>, shape.load_tail, shape.tail_weights, sums);
  };
  sum_side_by_side<kGroupSize, kLong>(shape.vectors, Vector<T>(0), dots, on_vector, on_tail);
}

// The second pass: gradient += delta[r] * row r.
template <class T>
GRADUS_INLINE auto adding_to(T* gradient, auto reader, const T* deltas) {
  using V = Vector<T>;
  return [=, a = V(deltas[0]), b = V(deltas[1]), c = V(deltas[2]), d = V(deltas[3])](
             size_t k, auto load_row) GRADUS_LAMBDA {
    const auto row = [&](size_t r) GRADUS_LAMBDA { return reader.second_pass(r, k, load_row); };
    add_to(gradient + k, a * row(0) + b * row(1) + c * row(2) + d * row(3));
  };
}

// The groups that share an activation. Several fill its vectors better than one.
template <class T>
class GroupBlock {
 public:
  static constexpr size_t kMostGroups = 4;

  GroupBlock(const Problem<T>& problem, T bias, const Accumulators<T>& accumulators)
      : problem_(problem), bias_(bias), accumulators_(accumulators) {
    GRADUS_UNROLL
    for (Vector<T>& dot : dots_) dot = Vector<T>(0);
  }

  // Returns where the group's dot products go.
  GRADUS_INLINE Vector<T>* add(const Group& group) {
    const size_t place = rows_;
    const T* targets[kGroupSize];
    group.locate(problem_.targets, problem_.target_stride, targets);
    GRADUS_UNROLL
    for (size_t r = 0; r < kGroupSize; ++r) targets_[place + r] = *targets[r];
    rows_ += group.size;
    return dots_ + place;
  }

  // Adds up the loss and the bias, writes the deltas in whole vectors, and starts a new block.
  [[gnu::noinline]] void activate(T* deltas) {
    const size_t rows = rows_;
    rows_ = 0;
    if (rows < kMostRows) return activate_rows(problem_.activation, rows, deltas);
    // With both fixed there is no branch between the vectors, and they overlap.
    with_constant(problem_.activation, [&]<Activation kActivation>() GRADUS_LAMBDA {
      activate_rows(kActivation, kMostRows, deltas);
    });
  }

 private:
  static constexpr size_t kMostRows = kMostGroups * kGroupSize;

  GRADUS_INLINE void activate_rows(Activation activation, size_t rows, T* __restrict deltas) const {
    Terms<Vector<T>> sum{T(0), T(0)};
    for (size_t r = 0; r < round_up(rows, kGroupSize); r += kLanes<T>) {
      const size_t left = rows - lesser(r, rows);
      const Vector<T> z = bias_ + sum_lanes_of_first<kGroupSize>(dots_ + r, left);
      auto [loss, delta] =
          first_terms(left, terms_of<FastCurves>(activation, z, load(targets_ + r)));
      sum = {sum.loss + loss, sum.delta + delta};
      store(deltas + r, delta);
    }
    add_to(accumulators_.loss, sum.loss);
    add_to(accumulators_.bias, sum.delta);
  }

  Vector<T> dots_[kMostRows];
  alignas(kLineBytes) T targets_[kMostRows] = {};
  size_t rows_ = 0;
  const Problem<T>& problem_;
  T bias_;
  const Accumulators<T>& accumulators_;
};

// How many groups are under way. More of them hide the activation better, but need room in L1.
struct Depth {
  size_t block;  // How many are activated together; a power of two.
  size_t lag;    // How many wait for their second pass. At least a block.
};

// For rows of this many `values`.
template <class T>
GRADUS_INLINE Depth depth_for(size_t values, size_t l1_bytes, Depth most) {
  // Both times are counted in iterations of the inner loop.
  constexpr size_t kActivationLatency = 32;
  constexpr size_t kBetweenGroups = 4;
  // Waiting rows get a third of L1, since as many new ones come in beside them, and the weights and
  // the gradient need some. A larger L1 is usually shared with a second hardware thread.
  const size_t room = lesser(l1_bytes / 3, 10 << 10);
  const auto fit = [&](size_t groups) { return groups * kGroupSize * values * sizeof(T) <= room; };
  size_t block = most.block;
  while (block > 1 && !fit(block)) block /= 2;
  size_t lag = block;
  while (lag < most.lag && fit(lag + 1) &&
         (lag - block) * (values / kLanes<T> + kBetweenGroups) < kActivationLatency) {
    ++lag;
  }
  return {block, lag};
}

template <class T, class Reader = RowReader<T>>
class Pipeline {
 public:
  static Depth depth_of(const Problem<T>& problem) {
    return depth_for<T>(problem.columns, problem.l1_bytes, {GroupBlock<T>::kMostGroups, kRing / 2});
  }

  GRADUS_INLINE Pipeline(const Problem<T>& problem, Weights<T> weights,
                         Accumulators<T>& accumulators)
      : block_(problem, weights.bias, accumulators),
        shape_(problem.columns, weights.values),
        depth_(depth_of(problem)),
        accumulators_(accumulators) {}

  GRADUS_INLINE void push(const Group& group, Reader reader) {
    const size_t i = pushed_++;
    readers_[i % kRing] = reader;
    Vector<T>* const dots = block_.add(group);
    if (i >= depth_.lag && shape_.vectors <= kPlainAdditions) [[likely]] {
      take_dots<false>(shape_, reader, dots, second_pass_of(i - depth_.lag));
    } else {
      start_or_overlap_long_rows(i, dots);
    }
    if (((i + 1) & (depth_.block - 1)) != 0) return;
    block_.activate(deltas_of(i + 1 - depth_.block));
    count_additions(accumulators_, depth_.block);
  }

  // Takes the rows that are left over, if any. The last groups have nothing to overlap with.
  [[gnu::noinline]] void drain(const Group& rest, Reader reader) {
    if (rest.size != 0) push(rest, reader);
    const size_t waiting = pushed_ & (depth_.block - 1);
    if (waiting != 0) block_.activate(deltas_of(pushed_ - waiting));
    for (size_t i = pushed_ - lesser(depth_.lag, pushed_); i < pushed_; ++i) {
      const auto second_pass = second_pass_of(i);
      GRADUS_NO_UNROLL
      for (size_t v = 0, vectors = shape_.vectors; v < vectors; ++v)
        second_pass(v * kLanes<T>, WholeLoad());
      if (shape_.tail != 0) second_pass(shape_.vectors * kLanes<T>, shape_.load_tail);
    }
  }

 private:
  // Twice the longest lag, so that a whole vector of new deltas never reaches those that wait.
  static constexpr size_t kRing = 16;

  // Out of line, so that these take no registers from the usual case.
  [[gnu::noinline]] void start_or_overlap_long_rows(size_t i, Vector<T>* dots) {
    const Reader reader = readers_[i % kRing];
    if (i >= depth_.lag)
      return take_dots<true>(shape_, reader, dots, second_pass_of(i - depth_.lag));
    take_dots<true>(shape_, reader, dots, kNoPass);  // There is no earlier group yet.
  }

  GRADUS_INLINE T* deltas_of(size_t i) { return deltas_ + i % kRing * kGroupSize; }
  GRADUS_INLINE auto second_pass_of(size_t i) {
    return adding_to(accumulators_.gradient, readers_[i % kRing], deltas_of(i));
  }

  GroupBlock<T> block_;
  RowShape<T> shape_;
  alignas(kLineBytes) T deltas_[kRing * kGroupSize + kLanes<T>];
  Reader readers_[kRing];
  Depth depth_;
  Accumulators<T>& accumulators_;
  size_t pushed_ = 0;
};

}  // namespace gradus::ladder::GRADUS_ISA
