// Turns a target column into the numbers that an activation is trained to give.
#pragma once

#include <optional>
#include <string>

#include <gradus/activation.hpp>

#include "data/array.hpp"
#include "data/target_column.hpp"

namespace gradus::train {

struct Class {
  std::string label;
  double target;

  bool operator==(const Class&) const = default;
};

struct Classes {
  Class negative, positive;

  bool is_positive(double output) const {
    return output >= negative.target / 2 + positive.target / 2;
  }
  bool operator==(const Classes&) const = default;
};

enum class Purpose {
  training,    // Two labels become the activation's ends. What it cannot reach is refused.
  exact_rule,  // The same, but numbers that it can reach stay as they are, even if there are two.
  timing,      // Two labels are mapped under every activation, and any numbers will do.
};

struct TargetRule {
  Activation activation;
  std::optional<std::string> positive;
  Purpose purpose;
};

template <class T>
struct Targets {
  data::Array<T> values;
  std::optional<Classes> classes;  // If there are just two values.
  bool are_labels = false;         // The values stand for classes, and are no quantities.
};

// `place` starts each message, as in: iris.csv, column 5.
template <class T>
Targets<T> encode_targets(const data::TargetColumn& column, const TargetRule& rule,
                          const std::string& place);

}  // namespace gradus::train
