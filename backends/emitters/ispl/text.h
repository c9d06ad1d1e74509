#pragma once

#include "backends/emitters/common/page.h"
#include "ir/core/source.h"

namespace lowerc::backends {

class IsplText : public Page {
public:
  IsplText() : Page(breakPoint) {}

  void line(const std::string& text) { append(text + "\n"); }
  /// Users' text cannot break out of a comment.
  void comment(int depth, const std::string& text) {
    const std::string clean = ir::oneLine(text);
    line(indentation(depth) + "-- " + clean.substr(0, clean.find_last_not_of(' ') + 1));
  }
  void statement(int depth, const std::string& text) { fit(depth, text, ";\n"); }

private:
  static std::size_t breakPoint(std::string_view text, std::size_t room) {
    return spaceBefore({" if ", " or ", " and ", " "}, text, room);
  }
};

} // namespace lowerc::backends
