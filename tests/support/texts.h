// Long inputs, made from their parts.
#pragma once

#include "tests/support/program.h"

namespace lowerc::test {

inline std::string repeated(const std::string& text, int count) {
  std::string result;
  for (int index = 0; index < count; ++index) {
    result += text;
  }
  return result;
}

/// `text` for each number from 0 below `count`, which stands for `%0`. The next stands for `%1`.
inline std::string chained(const std::string& text, int count) {
  std::string result;
  for (int index = 0; index < count; ++index) {
    result += replaceAll(replaceAll(text, "%0", std::to_string(index)), "%1", std::to_string(index + 1));
  }
  return result;
}

} // namespace lowerc::test
