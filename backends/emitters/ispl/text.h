#pragma once

#include <string>
#include <string_view>

namespace lowerc::backends {

/// ISPL text in the making.
class IsplText {
public:
  void line(const std::string& text) { text_ += text + "\n"; }
  /// Users' text cannot break out of a comment.
  void comment(int depth, const std::string& text);
  /// Ends `text` with a semicolon, and breaks it to fit a page.
  void statement(int depth, const std::string& text);
  const std::string& str() const { return text_; }

private:
  std::string text_;
};

} // namespace lowerc::backends
