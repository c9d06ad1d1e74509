#include "backends/emitters/ispl/text.h"

#include "backends/emitters/common/page_lines.h"
#include "ir/core/source.h"

namespace lowerc::backends {
namespace {

std::size_t breakPoint(std::string_view text, std::size_t room) {
  return spaceBefore({" if ", " or ", " and ", " "}, text, room);
}

} // namespace

void IsplText::comment(int depth, const std::string& text) {
  const std::string clean = ir::oneLine(text);
  line(indentation(depth) + "-- " + clean.substr(0, clean.find_last_not_of(' ') + 1));
}

void IsplText::statement(int depth, const std::string& text) {
  line(fittedToPage(depth, text, breakPoint, "\n") + ";");
}

} // namespace lowerc::backends
