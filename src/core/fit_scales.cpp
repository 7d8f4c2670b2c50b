#include "core/fit_scales.hpp"

#include <algorithm>
#include <cmath>

#include "core/team.hpp"
#include "platform/machine.hpp"

namespace gradus::core {
namespace {

template <class T>
int threads_for_a_pass(const Samples<T>& samples) {
  constexpr std::size_t kValuesWorthThreads = 1 << 16;
  return samples.rows() * samples.columns() < kValuesWorthThreads ? 1 : platform::usable_cores();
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
Moments moments_of(const Samples<T>& samples) {
  const std::size_t parts = std::clamp<std::size_t>(samples.rows() / 1024, 1, 32);
  const std::size_t columns = samples.columns();
  const std::size_t stride = 2 * columns + 16;  // Threads share no cache line.
  std::vector<double> sums(parts * stride);
  run_team(threads_for_a_pass(samples), [&](Member member) {
    for (std::size_t part = member.first_of(parts); part < member.end_of(parts); ++part) {
      const Member share{part, parts};
      add_rows(samples, share.first_of(samples.rows()), share.end_of(samples.rows()),
               &sums[part * stride], &sums[part * stride + columns]);
    }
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
Scales Scales::of(const Samples<T>& samples) {
  Moments moments = moments_of(samples);
  std::vector<std::size_t> out_of_range;  // Squares of floats always fit in a double.
  for (std::size_t column = 0; column < samples.columns() && sizeof(T) == sizeof(double);
       ++column) {
    const double squares = moments.squares[column];
    if (squares < 1e-250 || std::isinf(squares)) out_of_range.push_back(column);
  }
  const std::vector<double> units = sum_in_own_units(samples, out_of_range, moments);

  Scales scales;
  const auto rows = static_cast<double>(samples.rows());
  for (std::size_t column = 0; column < samples.columns(); ++column) {
    const double offset = moments.sum[column] / rows;
    const double deviation =
        units[column] * std::sqrt(moments.squares[column] / rows - offset * offset);
    scales.means.push_back(samples.row(0)[column] + offset * units[column]);
    scales.factors.push_back(deviation > 1e-305 ? 1 / deviation : 0);
  }
  return scales;
}

bool Scales::can_fold() const {
  constexpr double kMostDeviationsFromZero = 8;  // Costs up to three bits.
  constexpr double kMostScale = 1e12;            // Leaves room in a float.
  for (std::size_t column = 0; column < means.size(); ++column) {
    const double mean = std::abs(means[column]);
    const double factor = factors[column];
    const bool safe = mean * factor <= kMostDeviationsFromZero && mean < kMostScale &&
                      (factor == 0 || (factor < kMostScale && factor > 1 / kMostScale));
    if (!safe) return false;
  }
  return true;
}

template <class T>
void Scales::standardise(const Samples<T>& samples, T* features, std::size_t row_stride) const {
  run_team(threads_for_a_pass(samples), [&](Member member) {
    const std::size_t end = member.end_of(samples.rows());
    for (std::size_t row = member.first_of(samples.rows()); row < end; ++row) {
      const T* from = samples.row(row).data();
      T* to = features + row * row_stride;
#pragma omp simd
      for (std::size_t column = 0; column < samples.columns(); ++column) {
        to[column] = static_cast<T>((from[column] - means[column]) * factors[column]);
      }
    }
  });
}

Scales Scales::standardised() const {
  Scales scales{std::vector<double>(means.size())};
  for (const double factor : factors) scales.factors.push_back(factor == 0 ? 0 : 1);
  return scales;
}

template <class From, class To>
void Scales::weights_to_own_units(std::span<const From> standard, std::span<To> own) const {
  double shift = 0;
#pragma omp simd reduction(+ : shift)
  for (std::size_t column = 0; column < means.size(); ++column) {
    // Adding zero turns the -0 of a constant column into 0.
    const To weight = static_cast<To>(standard[column + 1] * factors[column] + 0.0);
    own[column + 1] = weight;
    shift += weight * means[column];
  }
  own[0] = static_cast<To>(standard[0] - shift);
}

template <class T>
std::vector<double> Scales::weights_to_standard(std::span<const T> own) const {
  std::vector<double> standard{own[0]};
  for (std::size_t column = 0; column < means.size(); ++column) {
    standard[0] += own[column + 1] * means[column];
    standard.push_back(factors[column] == 0 ? 0 : own[column + 1] / factors[column]);
  }
  return standard;
}

template <class T>
void Scales::gradient_to_standard(std::span<const T> own, std::span<double> standard) const {
  const double by_bias = own[0];
  standard[0] = by_bias;
#pragma omp simd
  for (std::size_t column = 0; column < means.size(); ++column) {
    standard[column + 1] = (own[column + 1] - means[column] * by_bias) * factors[column];
  }
}

template Scales Scales::of(const Samples<float>&);
template Scales Scales::of(const Samples<double>&);
template void Scales::standardise(const Samples<float>&, float*, std::size_t) const;
template void Scales::standardise(const Samples<double>&, double*, std::size_t) const;
template void Scales::weights_to_own_units(std::span<const float>, std::span<float>) const;
template void Scales::weights_to_own_units(std::span<const float>, std::span<double>) const;
template void Scales::weights_to_own_units(std::span<const double>, std::span<float>) const;
template void Scales::weights_to_own_units(std::span<const double>, std::span<double>) const;
template std::vector<double> Scales::weights_to_standard(std::span<const float>) const;
template std::vector<double> Scales::weights_to_standard(std::span<const double>) const;
template void Scales::gradient_to_standard(std::span<const float>, std::span<double>) const;
template void Scales::gradient_to_standard(std::span<const double>, std::span<double>) const;

}  // namespace gradus::core
