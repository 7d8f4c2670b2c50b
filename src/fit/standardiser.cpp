#include <gradus/standardiser.hpp>

#include <algorithm>
#include <cmath>

#include "core/arguments.hpp"
#include "fit/folding.hpp"
#include "platform/float_mode.hpp"
#include "platform/team.hpp"

namespace gradus {
namespace {

// Calls take(i) for each i below `count`, which together make one pass over the samples.
template <class T, class Take>
void share_a_pass(const Samples<T>& samples, int threads, std::size_t count, Take take) {
  const std::size_t bytes = samples.rows() * samples.columns() * sizeof(T);
  const int most = static_cast<int>(std::min<std::size_t>(count, platform::Team::kMostThreads));
  platform::Team(std::min(threads, most), std::min(platform::threads_for(bytes), most))
      .run([&](platform::Member member) {
        const platform::DefaultFloatMode mode;
        const std::size_t end = member.end_of(count);
        for (std::size_t i = member.first_of(count); i < end; ++i) take(i);
      });
}

// Of each column's distances from its first value, which cancel far less than the values would.
struct Moments {
  std::vector<double> sum, squares;
};

// Four rows at a time, so that the sums are loaded and stored a quarter as often.
template <class T>
void add_rows(const Samples<T>& samples, std::size_t first, std::size_t end, double* sum,
              double* squares) {
  const T* origin = samples.row(0).data();
  const auto row = [&](std::size_t at) { return at < end ? samples.row(at).data() : origin; };
  for (; first < end; first += 4) {
    const T* rows[]{row(first), row(first + 1), row(first + 2), row(first + 3)};
#pragma omp simd
    for (std::size_t column = 0; column < samples.columns(); ++column) {
      const double from = origin[column];
      const double a = rows[0][column] - from;
      const double b = rows[1][column] - from;
      const double c = rows[2][column] - from;
      const double d = rows[3][column] - from;
      sum[column] += (a + b) + (c + d);
      squares[column] += (a * a + b * b) + (c * c + d * d);
    }
  }
}

// The parts depend on the shape alone, so the result is the same for any number of threads.
template <class T>
Moments moments_of(const Samples<T>& samples, int threads) {
  const std::size_t parts = std::clamp<std::size_t>(samples.rows() / 1024, 1, 32);
  const std::size_t columns = samples.columns();
  const std::size_t stride = 2 * columns + 16;  // Threads share no cache line.
  std::vector<double> sums(parts * stride);
  share_a_pass(samples, threads, parts, [&](std::size_t part) {
    const platform::Member share{part, parts};
    add_rows(samples, share.first_of(samples.rows()), share.end_of(samples.rows()),
             &sums[part * stride], &sums[part * stride + columns]);
  });
  Moments total{std::vector<double>(columns), std::vector<double>(columns)};
  for (std::size_t part = 0; part < parts; ++part) {
    for (std::size_t column = 0; column < columns; ++column) {
      total.sum[column] += sums[part * stride + column];
      total.squares[column] += sums[part * stride + columns + column];
    }
  }
  return total;
}

// Sums these columns again, each in units of its largest distance. Returns the units.
template <class T>
std::vector<double> sum_in_own_units(const Samples<T>& samples,
                                     const std::vector<std::size_t>& columns, Moments& moments) {
  std::vector<double> units(samples.columns(), 1);
  const auto each_distance = [&](auto take) {
    for (std::size_t row = 0; row < samples.rows() && !columns.empty(); ++row) {
      for (const std::size_t column : columns) {
        take(column, static_cast<double>(samples.row(row)[column]) - samples.row(0)[column]);
      }
    }
  };
  for (const std::size_t column : columns) {
    units[column] = 1e-300;  // Its inverse must be finite.
    moments.sum[column] = moments.squares[column] = 0;
  }
  each_distance([&](std::size_t column, double distance) {
    units[column] = std::max(units[column], std::abs(distance));
  });
  each_distance([&](std::size_t column, double distance) {
    moments.sum[column] += distance / units[column];
    moments.squares[column] += (distance / units[column]) * (distance / units[column]);
  });
  return units;
}

}  // namespace

template <class T>
Standardiser::Standardiser(const Samples<T>& samples, int threads) : threads_(threads) {
  core::require_thread_count(threads);
  const platform::DefaultFloatMode mode;
  Moments moments = moments_of(samples, threads);
  std::vector<std::size_t> out_of_range;  // Squares of floats always fit in a double.
  for (std::size_t column = 0; column < samples.columns() && sizeof(T) == sizeof(double);
       ++column) {
    const double squares = moments.squares[column];
    if (squares < 1e-250 || std::isinf(squares)) out_of_range.push_back(column);
  }
  const std::vector<double> units = sum_in_own_units(samples, out_of_range, moments);

  const auto rows = static_cast<double>(samples.rows());
  for (std::size_t column = 0; column < samples.columns(); ++column) {
    const double offset = moments.sum[column] / rows;
    const double deviation =
        units[column] * std::sqrt(moments.squares[column] / rows - offset * offset);
    means_.push_back(samples.row(0)[column] + offset * units[column]);
    factors_.push_back(deviation > 1e-305 ? 1 / deviation : 0);
  }
}

bool Standardiser::must_rewrite() const {
  constexpr double kMostDeviationsFromZero = 8;  // Costs up to three bits.
  constexpr double kMostScale = 1e12;            // Leaves room in a float.
  for (std::size_t column = 0; column < means_.size(); ++column) {
    const double mean = std::abs(means_[column]);
    const double factor = factors_[column];
    const bool safe = mean * factor <= kMostDeviationsFromZero && mean < kMostScale &&
                      (factor == 0 || (factor < kMostScale && factor > 1 / kMostScale));
    if (!safe) return true;
  }
  return false;
}

template <class T>
Samples<T> Standardiser::prepare(const Samples<T>& samples, T* room, std::size_t row_stride) {
  core::require_size("columns", samples.columns(), means_.size());
  rewritten_ = must_rewrite();
  if (!rewritten_) return samples;
  const Samples<T> standardised(room, &samples.target(0), samples.rows(), samples.columns(),
                                row_stride, samples.target_stride());
  share_a_pass(samples, threads_, samples.rows(), [&](std::size_t row) {
    const T* from = samples.row(row).data();
    T* to = room + row * row_stride;
#pragma omp simd
    for (std::size_t column = 0; column < samples.columns(); ++column) {
      to[column] = static_cast<T>((from[column] - means_[column]) * factors_[column]);
    }
  });
  return standardised;
}

template <class From, class To>
void Standardiser::to_own_units(std::span<const From> fitted, std::span<To> own) const {
  core::require_size("weights", fitted.size(), means_.size() + 1);
  core::require_size("places for the weights", own.size(), fitted.size());
  const platform::DefaultFloatMode mode;
  if (rewritten_) return fitting::Scales{means_, factors_}.weights_to_own_units(fitted, own);
  std::ranges::copy(fitted, own.begin());
}

template Standardiser::Standardiser(const Samples<float>&, int);
template Standardiser::Standardiser(const Samples<double>&, int);
template Samples<float> Standardiser::prepare(const Samples<float>&, float*, std::size_t);
template Samples<double> Standardiser::prepare(const Samples<double>&, double*, std::size_t);
template void Standardiser::to_own_units(std::span<const float>, std::span<float>) const;
template void Standardiser::to_own_units(std::span<const float>, std::span<double>) const;
template void Standardiser::to_own_units(std::span<const double>, std::span<double>) const;

}  // namespace gradus
