#pragma once

#include <string>
#include <vector>

namespace lowerc::backends::alloy {

/// Alloy text in the making.
class Text {
public:
  /// Broken to fit a page.
  void line(const std::string& text);
  void blankLine() { text_ += "\n"; }
  /// Users' text cannot break out of a comment.
  void comment(const std::string& text);
  /// What follows is indented, up to `close`.
  void open(const std::string& head);
  void close(const std::string& tail = "");
  /// A signature, with one field on a line.
  void signature(const std::string& head, const std::vector<std::string>& fields);
  const std::string& str() const { return text_; }

private:
  std::string text_;
  int depth_ = 0;
};

/// The sets' union, which may be of none.
std::string unionOf(const std::vector<std::string>& sets);

} // namespace lowerc::backends::alloy
