#pragma once

#include <string>
#include <vector>

namespace lowerc::driver {

/// HTML or SVG. Users' text gets into it only through `escaped`, and through the attributes of `tag`.
struct Markup {
  std::string code;

  Markup& operator+=(const Markup& more) {
    code += more.code;
    return *this;
  }
  friend Markup operator+(Markup left, const Markup& right) { return std::move(left += right); }
};

using Attributes = std::vector<std::pair<const char*, std::string>>;

Markup escaped(const std::string& text);
/// An attribute with an empty value is left out.
Markup tag(const std::string& name, const Attributes& attributes, const Markup& content = {});

} // namespace lowerc::driver
