#pragma once

#include "backends/emitters/common/page.h"

#include <vector>

namespace lowerc::backends::alloy {

class Text : public Page {
public:
  Text() : Page(breakPoint) {}

  void line(const std::string& text) { fit(depth_, text); }
  void blankLine() { append("\n"); }
  /// Users' text cannot break out of a comment.
  void comment(const std::string& text);
  /// What follows is indented, up to `close`.
  void open(const std::string& head);
  void close(const std::string& tail = "");
  /// A signature, with one field on a line.
  void signature(const std::string& head, const std::vector<std::string>& fields);
  /// An abstract signature, with one atom for each member.
  void enumeration(const std::string& name, const std::vector<std::string>& members, const std::string& extension = "");

private:
  static std::size_t breakPoint(std::string_view text, std::size_t room);

  int depth_ = 0;
};

/// The sets' union, which may be of none.
std::string unionOf(const std::vector<std::string>& sets);

} // namespace lowerc::backends::alloy
