#include "train/targets.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "data/cells.hpp"
#include "data/columns.hpp"
#include "support/display.hpp"
#include "support/error.hpp"

namespace gradus::train {
namespace {

using Label = data::TargetColumn::Label;

struct Range {
  double low, high;

  bool holds(const Range& other) const { return low <= other.low && other.high <= high; }
};

Range reach_of(Activation activation) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (activation == Activation::linear) return {-kInfinity, kInfinity};
  if (activation == Activation::relu) return {0, kInfinity};
  return {activation == Activation::tanh ? -1.0 : 0.0, 1};
}

bool is_word(const Label& label) { return std::isnan(label.value); }

// The lesser first. Beside a word, a number is sorted as text.
bool sorts_before(const Label& left, const Label& right) {
  if (!is_word(left) && !is_word(right)) return left.value < right.value;
  return std::pair(data::lower_case(left.text), left.text) <
         std::pair(data::lower_case(right.text), right.text);
}

class Encoder {
 public:
  Encoder(const data::TargetColumn& column, const TargetRule& rule, const std::string& place)
      : column_(column), rule_(rule), place_(place), labels_(column.numbers()) {
    labels_.insert(labels_.end(), column.words().begin(), column.words().end());
    merge_letter_cases();
    if (labels_.size() == 2 && sorts_before(labels_[1], labels_[0])) {
      std::swap(labels_[0], labels_[1]);
    }
  }

  template <class T>
  Targets<T> encode() const {
    if (rule_.positive) return one_against_rest<T>(label_named(*rule_.positive));
    const bool bounded = std::isfinite(reach_of(rule_.activation).high);
    const bool has_words = !column_.words().empty();
    if (labels_.size() == 2 && (bounded || (has_words && rule_.purpose == Purpose::timing))) {
      const bool keep = rule_.purpose == Purpose::exact_rule && !has_words && is_reachable();
      if (!keep) return one_against_rest<T>(labels_[1]);
    }
    if (has_words) refuse_words();
    if (rule_.purpose == Purpose::training && bounded && labels_.size() == 1) refuse_one_class();
    if (rule_.purpose != Purpose::timing && !is_reachable()) refuse_unreachable();
    return as_they_are<T>(bounded);
  }

 private:
  // Yes, yes and no are two classes. A and a on their own are two as well.
  void merge_letter_cases() {
    std::vector<Label> merged;
    for (const Label& label : labels_) {
      const auto alike = [&](const Label& other) {
        return data::lower_case(other.text) == data::lower_case(label.text);
      };
      if (std::ranges::none_of(merged, alike)) merged.push_back(label);
      if (merged.size() > 2) return;
    }
    ignores_case_ = merged.size() == 2;
    if (ignores_case_) labels_ = merged;
  }

  bool same_word(std::string_view left, std::string_view right) const {
    return ignores_case_ ? data::lower_case(left) == data::lower_case(right) : left == right;
  }

  Label label_named(const std::string& name) const {
    const std::optional<double> number = data::number_in(name);
    for (const Label& label : labels_) {
      if (data::as_utf8(label.text) == data::as_utf8(name) || label.value == number) return label;
    }
    if (number && std::ranges::contains(column_.values(), *number)) return {name, *number, 0};
    for (const Label& label : labels_) {
      if (data::lower_case(label.text) == data::lower_case(name)) return label;
    }
    fail("{}: no row has the label {}; give --positive one of {}", place_, data::in_quotes(name),
         listed_labels());
  }

  template <class T>
  Targets<T> one_against_rest(const Label& positive) const {
    if (labels_.size() == 1) refuse_one_class();
    std::string rest = "not " + positive.text;
    if (labels_.size() == 2) rest = labels_[labels_[0].text == positive.text ? 1 : 0].text;
    const T low = rule_.activation == Activation::tanh ? -1 : 0;
    Targets<T> targets{
        .classes = Classes{{data::as_utf8(rest), low}, {data::as_utf8(positive.text), 1}},
        .are_labels = true};
    std::vector<T> of_word;
    for (const Label& word : column_.words()) {
      of_word.push_back(is_word(positive) && same_word(word.text, positive.text) ? 1 : low);
    }
    const std::span<const double> values = column_.values();
    const T of_number[]{low, 1};
    std::ranges::transform(values, targets.values.extend(values.size()).begin(), [&](double value) {
      return std::isnan(value) ? of_word[data::TargetColumn::word_index(value)]
                               : of_number[value == positive.value];
    });
    return targets;
  }

  template <class T>
  Targets<T> as_they_are(bool bounded) const {
    Targets<T> targets;
    const std::span<const double> values = column_.values();
    std::ranges::transform(values, targets.values.extend(values.size()).begin(), [&](double value) {
      if (std::isinf(static_cast<T>(value))) {
        fail("{}: {}", place_, data::infinite_value(std::format("{}", value)));
      }
      return static_cast<T>(value);
    });
    if (labels_.size() == 2) {
      targets.classes = {{labels_[0].text, static_cast<T>(labels_[0].value)},
                         {labels_[1].text, static_cast<T>(labels_[1].value)}};
      targets.are_labels = bounded;
    }
    return targets;
  }

  Range range() const {
    const auto [low, high] = std::ranges::minmax(column_.values());
    return {low, high};
  }

  bool is_reachable() const {
    if (rule_.activation != Activation::step) return reach_of(rule_.activation).holds(range());
    return std::ranges::all_of(
        labels_, [](const Label& label) { return label.value == 0 || label.value == 1; });
  }

  std::string listed_labels() const {
    const bool may_be_more = column_.numbers().size() == data::TargetColumn::kNumbersKept;
    return data::short_list(labels_.size(),
                            [&](std::size_t at) { return data::in_quotes(labels_[at].text); }) +
           (may_be_more ? ", ..." : "");
  }

  [[noreturn]] void refuse_one_class() const {
    fail(
        "{}: the target is {} in every row, so there is only one class; add rows of another, or "
        "choose another column with --target",
        place_, data::in_quotes(labels_[0].text));
  }

  [[noreturn]] void refuse_words() const {
    if (labels_.size() == 1) refuse_one_class();
    if (labels_.size() == 2) {
      fail(
          "{}: {} needs numbers, but the target holds the labels {}; use --activation logit, or "
          "make one of them 1 with --positive",
          place_, name_of(rule_.activation), listed_labels());
    }
    const Label& word = column_.words()[0];
    if (data::is_formatted_number(word.text)) {
      fail(
          "{}, line {}: the target {} is text; {}, or if these are classes, pick one against the "
          "rest with --positive",
          place_, word.line, data::in_quotes(word.text), data::how_to_write(word.text));
    }
    if (column_.numbers().size() >= 2) {
      fail(
          "{}, line {}: the target {} is text among numbers; correct it, or if these are classes, "
          "pick one against the rest with --positive{}",
          place_, word.line, data::in_quotes(word.text),
          word.line == 1 ? "; if the line is a header, give --header yes" : "");
    }
    const Label& latest = *std::ranges::max_element(labels_, {}, &Label::line);
    fail(
        "{}: the target has {} classes ({}; {} first appears on line {}), and a perceptron "
        "tells two apart; pick one against the rest with --positive, or another column with "
        "--target",
        place_, labels_.size(), listed_labels(), data::in_quotes(latest.text), latest.line);
  }

  [[noreturn]] void refuse_unreachable() const {
    const Range reach = reach_of(rule_.activation);
    const Range found = range();
    std::string gives = std::format("values from {} to {}", reach.low, reach.high);
    if (rule_.activation == Activation::step) gives = "0 or 1";
    if (rule_.activation == Activation::relu) gives = "values of 0 or more";
    fail(
        "{}: the target runs from {} to {}, but {} gives only {}; use --activation linear, pick "
        "one class against the rest with --positive, or choose another column with --target",
        place_, format_number(found.low), format_number(found.high), name_of(rule_.activation),
        gives);
  }

  const data::TargetColumn& column_;
  const TargetRule& rule_;
  const std::string& place_;
  std::vector<Label> labels_;  // Two of them are sorted.
  bool ignores_case_ = false;
};

}  // namespace

template <class T>
Targets<T> encode_targets(const data::TargetColumn& column, const TargetRule& rule,
                          const std::string& place) {
  return Encoder(column, rule, place).encode<T>();
}

template Targets<float> encode_targets(const data::TargetColumn&, const TargetRule&,
                                       const std::string&);
template Targets<double> encode_targets(const data::TargetColumn&, const TargetRule&,
                                        const std::string&);

}  // namespace gradus::train
