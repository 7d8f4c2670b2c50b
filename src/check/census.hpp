// Among millions of rows, one more or less changes the gradient by less than rounding may, and so
// passes the ordinary check. A census keeps the features, and picks targets and weights under which
// every single row and column shows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/candidate.hpp"
#include "check/oracle.hpp"

namespace gradus::check {

template <class T>
class Census {
 public:
  // The samples must outlive it.
  Census(const Samples<T>& samples, Activation activation);

  // Nothing if the candidate counts every row and every column once.
  std::optional<std::string> fault_of(const Candidate<T>& candidate) const;

 private:
  struct Probe {
    std::vector<T> weights;
    Expected expected;
  };

  Samples<T> samples() const;
  std::vector<double> probe_rows();
  void probe_columns(const std::vector<double>& sizes);

  Samples<T> given_;
  Activation activation_;
  std::vector<T> targets_;
  Probe of_rows_;
  std::vector<Probe> of_columns_;
};

}  // namespace gradus::check
