#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "train/dataset.hpp"

namespace gradus::testing {

using Rows = std::vector<std::vector<double>>;

template <class T = double>
train::Dataset<T> dataset_of(const std::string& content, const data::DataOptions& options = {},
                             Activation activation = Activation::logit,
                             train::Purpose purpose = train::Purpose::timing) {
  data::Input input("file", content);
  return train::load_dataset<T>(input, options, activation, purpose);
}

// Each row's features, then its target.
template <class T>
Rows rows_of(const train::Dataset<T>& dataset) {
  const Samples<T> samples = dataset.samples();
  Rows rows;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    rows.emplace_back(samples.row(row).begin(), samples.row(row).end())
        .push_back(samples.target(row));
  }
  return rows;
}

inline Rows rows_of(const std::string& content, const data::DataOptions& options = {}) {
  return rows_of(dataset_of(content, options));
}

template <class Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no error";
}

inline std::string refusal_of(const std::string& content, const data::DataOptions& options = {}) {
  return message_of([&] { dataset_of(content, options); });
}

inline auto Mentions(const std::string& first, const std::string& second = "") {
  return ::testing::AllOf(::testing::HasSubstr(first), ::testing::HasSubstr(second));
}

}  // namespace gradus::testing
