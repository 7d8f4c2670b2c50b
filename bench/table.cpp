#include "table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include <gradus/gradient.hpp>

#include "track/stats/averages.hpp"

namespace gradus::bench {
namespace {

template <class Predicate>
const Result* fastest_where(const Table& table, Predicate wanted) {
  const Result* best = nullptr;
  for (const Result& row : table.results) {
    if (row.times.empty() || !wanted(row)) continue;
    if (best == nullptr || row.seconds() < best->seconds()) best = &row;
  }
  return best;
}

}  // namespace

std::string_view name_of(Role role) {
  constexpr std::array kNames{"kernel", "stock peer", "tuned peer", "ceiling"};
  return kNames.at(std::to_underlying(role));
}

double Result::seconds() const { return track::median(times); }

// The interval is Mann and Whitney's, from the ratios of all pairs of repetitions. It assumes no
// distribution, so one disturbed repetition hardly moves it.
Ratio speed_up(const Result& row, const Result& other) {
  const auto some_of = [](std::span<const double> times) {
    constexpr std::size_t kMostRepetitions = 500;
    return times.first(std::min(times.size(), kMostRepetitions));
  };
  std::vector<double> ratios;
  for (const double own : some_of(row.times)) {
    for (const double others : some_of(other.times)) ratios.push_back(others / own);
  }
  std::ranges::sort(ratios);
  const auto pairs = static_cast<double>(ratios.size());
  const auto repetitions =
      static_cast<double>(some_of(row.times).size() + some_of(other.times).size());
  const double rank = std::floor(pairs / 2 - 1.96 * std::sqrt(pairs * (repetitions + 1) / 12));
  const double value = other.seconds() / row.seconds();
  if (rank < 1) return {value};
  const auto outside = static_cast<std::size_t>(rank) - 1;
  return {value,
          {{std::min(value, ratios[outside]),
            std::max(value, ratios.rbegin()[std::ptrdiff_t(outside)])}}};
}

const Result* Table::find(std::string_view contender) const {
  return fastest_where(*this, [&](const Result& row) { return row.contender == contender; });
}

const Result* Table::fastest(std::initializer_list<Role> roles) const {
  return fastest_where(*this,
                       [&](const Result& row) { return std::ranges::contains(roles, row.role); });
}

std::optional<Ratio> Table::gain_over_parent(std::string_view kernel) const {
  const auto step = std::ranges::find(kernels(), kernel, &KernelInfo::name);
  if (step == kernels().end()) return std::nullopt;
  const Result* own = find(kernel);
  const Result* parent = find(step->improves_on);
  if (own == nullptr || parent == nullptr || !own->stand_in.empty()) return std::nullopt;
  return speed_up(*own, *parent);
}

double Table::gigabytes_a_second(const Result& row) const {
  return static_cast<double>(data_bytes) / row.seconds() / 1e9;
}

const Result* Table::ceiling() const {
  const Result* read = find("read");
  const Result* fma = find("fma");
  return read != nullptr && fma != nullptr && fma->seconds() > read->seconds() ? fma : read;
}

std::optional<double> Table::break_even_calls(const Result& row) const {
  const Result* in_place = fastest_where(*this, [](const Result& other) {
    return other.role == Role::kernel && !other.repack_seconds;
  });
  if (in_place == nullptr || !row.repack_seconds) return std::nullopt;
  const double saved = in_place->seconds() - row.seconds();
  return saved > 0 ? std::ceil(*row.repack_seconds / saved) : HUGE_VAL;
}

}  // namespace gradus::bench
