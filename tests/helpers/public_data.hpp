#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace gradus::testing {

// The fixture for tests over public data sets, which are not part of the project.
class PublicData : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("GRADUS_TEST_DATA") == nullptr) GTEST_SKIP() << "GRADUS_TEST_DATA is not set";
  }

  static std::string data_file(const std::string& name) {
    return std::getenv("GRADUS_TEST_DATA") + ("/" + name);
  }
};

}  // namespace gradus::testing
