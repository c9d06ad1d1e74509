#include "backends/emitters/promela/text.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/ArrayRef.h>

namespace lowerc::backends::promela {
namespace {

/// SPIN takes 2,047.
constexpr std::size_t mostStatementsInStep = 1000;

/// Where to end a line that is longer than `room`. It is always after an operator or a comma, since SPIN would take
/// any other line's end for a semicolon.
std::size_t breakPoint(std::string_view text, std::size_t room) {
  std::size_t nearest = std::string_view::npos;
  for (const std::string_view joint : {" || ", " && ", ", ", " : ", " + "}) {
    if (const std::size_t found = text.substr(0, room).rfind(joint); found < room && found > room / 3) {
      return found + joint.size() - 1;
    }
    if (const std::size_t later = text.substr(0, 4 * room).find(joint, room / 3); later != std::string_view::npos) {
      nearest = std::min(nearest, later + joint.size() - 1);
    }
  }
  return nearest;
}

} // namespace

Text::Text() : Page(breakPoint) {}

void Text::macro(const std::string& name, const std::string& body) {
  fit(0, "#define " + name + " (" + body + ")", "\n", " \\\n");
}

void Text::comment(int depth, const std::string& text) {
  append(indentation(depth) + "/* " + harmless(text) + " */\n");
}

void Text::indivisibly(int depth, const std::string& lead, const std::vector<std::string>& statements,
                       const std::string& tail) {
  if (statements.size() > mostStatementsInStep) {
    line(depth, lead + "atomic {");
    for (llvm::ArrayRef<std::string> rest = statements; !rest.empty();) {
      const llvm::ArrayRef<std::string> part = rest.take_front(mostStatementsInStep);
      rest = rest.drop_front(part.size());
      indivisibly(depth + 2, "", part, ";");
    }
    line(depth + 1, "}" + tail);
    return;
  }
  const auto separatorAfter = [&](std::size_t index) {
    return index + 1 == statements.size() ? "" : index == 0 && !lead.empty() ? " ->" : ";";
  };
  std::string whole = lead + "d_step {";
  for (std::size_t index = 0; index < statements.size(); ++index) {
    whole += " " + statements[index] + separatorAfter(index);
  }
  if (2 * static_cast<std::size_t>(depth) + whole.size() + 3 <= pageWidth) {
    line(depth, whole + " }" + tail);
    return;
  }
  line(depth, lead + "d_step {");
  for (std::size_t index = 0; index < statements.size(); ++index) {
    line(depth + 2, statements[index] + separatorAfter(index));
  }
  line(depth + 1, "}" + tail);
}

std::string harmless(const std::string& text) {
  std::string safe;
  for (const char character : ir::oneLine(text)) {
    const bool joinsUp = (safe.ends_with('*') && character == '/') || (safe.ends_with('/') && character == '*');
    safe += joinsUp ? std::string{' ', character} : std::string{character};
  }
  // A backslash at the end of a line would join it to the next.
  return safe.substr(0, safe.find_last_not_of(" \\") + 1);
}

} // namespace lowerc::backends::promela
