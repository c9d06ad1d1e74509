#include "backends/ispl/text.h"

#include "ir/source.h"

namespace lowerc::backends {
namespace {

constexpr std::size_t pageWidth = 116;

/// The space at which to break a text that is longer than `room`: between clauses if that leaves a fair line.
std::size_t breakPoint(std::string_view text, std::size_t room) {
  for (const std::string_view joint : {" if ", " or ", " and ", " "}) {
    if (const std::size_t found = text.substr(0, room + joint.size()).rfind(joint);
        found != std::string_view::npos && found > room / 3) {
      return found;
    }
  }
  return text.find(' ', room);
}

} // namespace

void IsplText::comment(int depth, const std::string& text) {
  const std::string clean = ir::oneLine(text);
  line(std::string(2 * static_cast<std::size_t>(depth), ' ') + "-- " +
       clean.substr(0, clean.find_last_not_of(' ') + 1));
}

void IsplText::statement(int depth, const std::string& text) {
  const std::string indent(2 * static_cast<std::size_t>(depth), ' ');
  std::string margin = indent;
  std::string_view rest = text;
  while (margin.size() + rest.size() > pageWidth) {
    const std::size_t cut = breakPoint(rest, pageWidth - margin.size());
    if (cut == std::string_view::npos) {
      break;
    }
    line(margin + std::string(rest.substr(0, cut)));
    rest.remove_prefix(cut + 1);
    margin = indent + "    ";
  }
  line(margin + std::string(rest) + ";");
}

} // namespace lowerc::backends
