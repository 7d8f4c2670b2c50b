// The inner loop of every fast kernel.
//
// A layout presents the data as strips, runs of whole vectors: a row, or a tile of rows. A range of
// strips is cut into four streams, and the strips at one position in each stream make a group.
#pragma once

#include "kernels/parts/intrinsics.hpp"
#include "kernels/parts/step.hpp"

namespace gradus::ladder::GRADUS_ISA {

// Enough independent sums to hide a multiply-add's latency, and few enough for 16 registers.
inline constexpr size_t kStreams = 4;

// With a vector a cache line, a prefetch for each load is nearly free. With narrower ones it slows
// the loop, and pays only for data in main memory. A longer reach crowds the first-level cache.
inline constexpr bool kAlwaysPrefetch = sizeof(Vector<float>) == kLineBytes;
inline constexpr size_t kPrefetchBytes = kAlwaysPrefetch ? 2048 : 640;

// Streams of one length. If that does not come out even, the last ones start early and so repeat
// a few strips, which must be left out of the sums.
struct Cut {
  size_t length;
  size_t first[kStreams];
  size_t repeats[kStreams];

  Cut(size_t begin, size_t end) : length(divide_up(end - begin, kStreams)) {
    for (size_t s = 0; s < kStreams; ++s) {
      first[s] = lesser(begin + s * length, end - length);
      repeats[s] = begin + s * length - first[s];
    }
  }
};

template <class T, class Stored>
struct Strips {
  const Stored* streams[kStreams];
  size_t stride;   // From one strip to the next.
  size_t vectors;  // Whole ones in a strip.
  size_t tail;     // Values after those.
  const T* weights;
  T* gradient;
  T* widened;  // Scratch for narrow values, between the two passes.
};

// Where a group's values are. If they are `kKept`, the first pass leaves them in `widened` for the
// second, which then need not convert them again.
template <class T, bool kKept = false>
struct Place {
  size_t offset;  // From the streams' starts.
  T* widened = nullptr;

  GRADUS_INLINE void keep(size_t v, size_t stream, Vector<T> values) const {
    if constexpr (kKept) store(widened + (v * kStreams + stream) * kLanes<T>, values);
  }

  template <class Stored, class Load>
  GRADUS_INLINE Vector<T> again(const Strips<T, Stored>& strips, size_t v, size_t stream,
                                Load load_strip) const {
    if constexpr (kKept) return load(widened + (v * kStreams + stream) * kLanes<T>);
    return load_strip(strips.streams[stream] + (offset + v * kLanes<T>));
  }
};

// The dot products of one group with the weights, a vector at a time.
template <class Layout, bool kPrefetch, bool kKept = false, class T = typename Layout::Value>
struct Dots {
  Place<T, kKept> place;
  Vector<T> sums[kStreams] = {T(0), T(0), T(0), T(0)};

  template <class Stored, class Load>
  GRADUS_INLINE void step(const Strips<T, Stored>& strips, size_t v, Load load_strip) {
    const Vector<T> weights = Layout::weights_at(strips.weights, v, load_strip);
    GRADUS_UNROLL
    for (size_t s = 0; s < kStreams; ++s) {
      const Stored* values = strips.streams[s] + (place.offset + v * kLanes<T>);
      if (kPrefetch) __builtin_prefetch(values + kPrefetchBytes / sizeof(Stored));
      const Vector<T> x = load_strip(values);
      place.keep(v, s, x);
      sums[s] += weights * x;
    }
  }

  // Hands the sums over and starts again from zero.
  template <class Take>
  GRADUS_INLINE void move_to(Take take) {
    GRADUS_UNROLL
    for (size_t s = 0; s < kStreams; ++s) {
      take(s, sums[s]);
      sums[s] = Vector<T>(0);
    }
  }
};

// Adds one group, scaled by its residuals, to the gradient, a vector at a time.
template <class Layout, bool kKept = false, class T = typename Layout::Value>
struct Update {
  Place<T, kKept> place;
  Vector<T> scales[kStreams];

  GRADUS_INLINE Update(Place<T, kKept> group, const T* residuals) : place(group) {
    GRADUS_UNROLL
    for (size_t s = 0; s < kStreams; ++s) scales[s] = Layout::scale_of(residuals, s);
  }

  template <class Stored, class Load>
  GRADUS_INLINE void step(const Strips<T, Stored>& strips, size_t v, Load load_strip) const {
    Vector<T> sum = scales[0] * place.again(strips, v, 0, load_strip);
    GRADUS_UNROLL
    for (size_t s = 1; s < kStreams; ++s) sum += scales[s] * place.again(strips, v, s, load_strip);
    add_to(strips.gradient + v * kLanes<T>, sum);
  }
};

// Runs any passes side by side over the vectors from `begin` to `end`.
template <class T, class Stored, class... Passes>
GRADUS_INLINE void sweep(const Strips<T, Stored>& strips, size_t begin, size_t end,
                         Passes&... passes) {
  const auto load_whole = [](const Stored* values) GRADUS_LAMBDA { return load_as<T>(values); };
  GRADUS_NO_UNROLL
  for (size_t v = begin; v < end; ++v) {
    (passes.step(strips, v, load_whole), ...);
  }
}

template <class T, class Stored, class... Passes>
GRADUS_INLINE void sweep_tail(const Strips<T, Stored>& strips, const PartialLoad<T>& load_tail,
                              Passes&... passes) {
  if constexpr (std::is_same_v<T, Stored>) {
    if (strips.tail != 0) (passes.step(strips, strips.vectors, load_tail), ...);
  }
}

// Takes whole strips' dot products, in short runs if the strips are `kLong`, just behind any other
// passes.
template <bool kLong, class T, class Stored, class Dot, class... Passes>
GRADUS_INLINE void sweep_dots(const Strips<T, Stored>& strips, const PartialLoad<T>& load_tail,
                              Vector<T>* out, Dot dots, Passes... others) {
  Compensated<Vector<T>> totals[kStreams];
  size_t v = 0;
  for (; kLong && v + kPlainAdditions < strips.vectors; v += kPlainAdditions) {
    sweep(strips, v, v + kPlainAdditions, others..., dots);
    dots.move_to([&](size_t s, Vector<T> sum) GRADUS_LAMBDA { totals[s].add(sum); });
  }
  sweep(strips, v, strips.vectors, others..., dots);
  sweep_tail(strips, load_tail, others..., dots);
  dots.move_to([&](size_t s, Vector<T> sum)
                   GRADUS_LAMBDA { out[s] = kLong ? sum + totals[s].total : sum; });
}

}  // namespace gradus::ladder::GRADUS_ISA
