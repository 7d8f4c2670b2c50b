#pragma once

#include <rapidcheck.h>

#include <cstdlib>

namespace gradus::testing {

// Checks a RapidCheck property on the same cases every time, unless RC_PARAMS says otherwise.
template <class Property>
bool holds(Property property) {
  setenv("RC_PARAMS", "seed=1", 0);
  return rc::check(property);
}

}  // namespace gradus::testing
