#pragma once

#include <string>

namespace gradus::check {

// While it lives, a crash on any thread prints what was running, and ends the program with the exit
// status 1. A sanitizer still gets to make its report.
class CrashLabel {
 public:
  CrashLabel(const std::string& kernel, const std::string& input);
  CrashLabel(const CrashLabel&) = delete;
  CrashLabel& operator=(const CrashLabel&) = delete;
  ~CrashLabel();

 private:
  std::string message_;
  const std::string* outer_;
};

}  // namespace gradus::check
