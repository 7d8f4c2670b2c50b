#include "train/matching.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>

#include "data/cells.hpp"
#include "support/error.hpp"

namespace gradus::train {
namespace {

using Indices = std::vector<std::size_t>;
using ColumnsByName = std::map<std::string, Indices>;

ColumnsByName by_name(const data::Columns& columns, const Indices& among, bool in_lower_case) {
  ColumnsByName found;
  for (const std::size_t column : among) {
    const std::string& name = columns.names[column];
    found[in_lower_case ? data::lower_case(name) : name].push_back(column);
  }
  return found;
}

Indices all_but_row_names(const data::Columns& columns) {
  Indices all;
  for (std::size_t column = columns.row_names ? 1 : 0; column < columns.count; ++column) {
    all.push_back(column);
  }
  return all;
}

// Columns that share a name are paired in order, if both files have equally many.
data::Selection match_names(const Model& model, const data::Columns& columns,
                            const Indices& offered, std::string_view source) {
  const Indices trained = all_but_row_names(model.columns);
  ColumnsByName ours[]{by_name(model.columns, trained, false),
                       by_name(model.columns, trained, true)};
  ColumnsByName theirs[]{by_name(columns, offered, false), by_name(columns, offered, true)};
  data::Selection selection;
  std::vector<std::string> lacking;
  for (const std::size_t feature : model.features()) {
    const std::string& name = model.columns.names[feature];
    const bool any_case = !theirs[0].contains(name);
    const Indices& wanted = ours[any_case][any_case ? data::lower_case(name) : name];
    const Indices& found = theirs[any_case][any_case ? data::lower_case(name) : name];
    if (found.size() == wanted.size()) {
      selection.features.push_back(
          found[std::ranges::lower_bound(wanted, feature) - wanted.begin()]);
    } else if (found.size() > wanted.size()) {
      fail("{} has {} columns named {}; leave out the wrong one by its position, with --drop",
           source, found.size(), data::in_quotes(name));
    } else {
      lacking.push_back(data::in_quotes(name));
    }
  }
  if (lacking.empty()) return selection;
  fail("{} has no column {}, which the model needs; add it, or give it that name", source,
       data::short_list(lacking.size(), [&](std::size_t at) { return lacking[at]; }));
}

struct Extras {
  bool target, dropped, row_names;
};

// If the columns on offer are the features and just these extras, in the order of training.
std::optional<data::Selection> way_with(Extras extras, const Model& model, const Indices& offered) {
  data::Selection way;
  std::size_t count = 0;
  const auto next = [&] { return ++count <= offered.size() ? offered[count - 1] : 0; };
  for (std::size_t column = 0; column < model.columns.count; ++column) {
    if (column == model.target) {
      if (extras.target) way.target = next();
    } else if (column == 0 && model.columns.row_names) {
      if (extras.row_names) next();
    } else if (!std::ranges::binary_search(model.dropped, column)) {
      way.features.push_back(next());
    } else if (extras.dropped) {
      next();
    }
  }
  return count == offered.size() ? std::optional(way) : std::nullopt;
}

// There are at most two: with the target, and then with one dropped column in its stead.
std::vector<data::Selection> ways_by_position(const Model& model, const Indices& offered) {
  std::vector<data::Selection> ways;
  for (const Extras extras : {Extras{}, Extras{.target = true}, Extras{.dropped = true},
                              Extras{true, true}, Extras{true, true, true}}) {
    const std::optional<data::Selection> way = way_with(extras, model, offered);
    if (way && (ways.empty() || ways[0].features != way->features)) ways.push_back(*way);
  }
  return ways;
}

bool could_be_label(double value, const Classes& classes) {
  const std::optional<double> negative = data::number_in(classes.negative.label);
  const std::optional<double> positive = data::number_in(classes.positive.label);
  if (negative && positive) return value == *negative || value == *positive;
  return positive || negative || std::isnan(value);
}

// The share of the first rows that look unlike the training rows, if the file is read this way.
double share_of_odd_rows(const Model& model, const data::Selection& way,
                         const data::Preview& preview) {
  constexpr double kOddDeviations = 8;
  const auto is_odd = [&](const std::vector<double>& row) {
    for (std::size_t place = 0; place < model.means.size(); ++place) {
      const double distance = std::abs(row[way.features[place]] - model.means[place]);
      const double rounding = FLT_EPSILON * std::abs(model.means[place]);
      if (!(distance <= kOddDeviations * model.deviations[place] + rounding)) return true;
    }
    return way.target && model.classes && !could_be_label(row[*way.target], *model.classes);
  };
  return static_cast<double>(std::ranges::count_if(preview, is_odd)) /
         static_cast<double>(preview.size());
}

// Whether a column holds nothing but the two labels, where the other way would take it for a
// feature that was nothing like that.
bool is_plainly_the_target(std::size_t column, const data::Selection& other, const Model& model,
                           const data::Preview& preview) {
  constexpr std::size_t kFewestRows = 16;
  const std::size_t place = std::ranges::find(other.features, column) - other.features.begin();
  if (!model.classes || preview.size() < kFewestRows || place >= model.means.size()) return false;
  const double low = data::number_in(model.classes->negative.label).value_or(NAN);
  const double high = data::number_in(model.classes->positive.label).value_or(NAN);
  const auto rows_with = [&](double label) -> std::size_t {
    return std::ranges::count_if(preview, [&](const auto& row) { return row[column] == label; });
  };
  // The mean of (x - low) (x - high) in training, which is zero if x took no other values.
  const double mean = model.means[place];
  const double unlikeness = std::pow(model.deviations[place], 2) + (mean - low) * (mean - high);
  return rows_with(low) > 0 && rows_with(high) > 0 &&
         rows_with(low) + rows_with(high) == preview.size() &&
         std::abs(unlikeness) > std::pow(high - low, 2) / 2;
}

data::Selection match_positions(const Model& model, const Indices& offered,
                                const data::Preview& preview, std::string_view source) {
  const std::vector<data::Selection> ways = ways_by_position(model, offered);
  if (ways.empty()) {
    fail(
        "{} has {} columns, but the model needs its {} features, alone or among the {} columns "
        "that it was trained on; give the file those columns, or leave extra ones out with --drop",
        source, offered.size(), model.weights.size() - 1, model.columns.count);
  }
  if (ways.size() == 1) return {ways[0].features};
  const double first = share_of_odd_rows(model, ways[0], preview);
  const double second = share_of_odd_rows(model, ways[1], preview);
  if (std::abs(first - second) >= 0.5) return {ways[first < second ? 0 : 1].features};
  if (first <= second && ways[0].target &&
      is_plainly_the_target(*ways[0].target, ways[1], model, preview)) {
    return {ways[0].features};
  }
  fail(
      "{} has no names to go by, and its {} columns could include either the target or the "
      "dropped column; say which is no feature with --drop COL",
      source, offered.size());
}

// An index that training never saw has weight 0, like any column that was constant.
data::Selection match_indices(const Model& model, const data::Columns& columns,
                              std::string_view source) {
  const std::size_t first = *columns.first_index;
  const std::size_t indices = columns.count - 1;
  Indices features = model.features();
  if (model.columns.first_index) {
    for (std::size_t& feature : features) feature += *model.columns.first_index - first;
  } else if (!model.dropped.empty() || indices > features.size()) {
    fail(
        "{} is LIBSVM text whose indices are not simply the {} features of the model; predict for "
        "a table like the one that it was trained on",
        source, features.size());
  } else {
    for (std::size_t place = 0; place < features.size(); ++place) features[place] = place;
  }
  for (std::size_t& feature : features) {
    if (feature >= indices) feature = data::Selection::kZeros;
  }
  return {features};
}

}  // namespace

data::Selection match_columns(const Model& model, const data::Columns& columns,
                              const data::Preview& preview, const std::vector<std::string>& drop,
                              std::string_view source) {
  if (columns.first_index) return match_indices(model, columns, source);
  Indices offered = all_but_row_names(columns);
  for (const std::string& column : drop) std::erase(offered, columns.find(column, source));
  return columns.names.empty() || model.columns.names.empty()
             ? match_positions(model, offered, preview, source)
             : match_names(model, columns, offered, source);
}

}  // namespace gradus::train
