#include "backends/alloy/text.h"

#include "ir/diagnostics.h"

#include <llvm/Support/JSON.h>

namespace lowerc::backends::alloy {

namespace {

constexpr std::size_t pageWidth = 116;

/// The space at which to break a text that is longer than `room`: between clauses if that leaves a fair line.
std::size_t spaceToBreakAt(std::string_view text, std::size_t room) {
  for (const std::string_view joint : {" implies ", " or ", " and ", " + ", " exactly ", " "}) {
    if (const std::size_t found = text.substr(0, room + joint.size()).rfind(joint);
        found != std::string_view::npos && found > room / 3) {
      return found;
    }
  }
  return text.find(' ', room);
}

} // namespace

void Text::line(const std::string& text) {
  std::string margin = margin_;
  std::string_view rest = text;
  while (margin.size() + rest.size() > pageWidth) {
    const std::size_t cut = spaceToBreakAt(rest, pageWidth - margin.size());
    if (cut == std::string_view::npos) {
      break;
    }
    text_ += margin + std::string(rest.substr(0, cut)) + "\n";
    rest.remove_prefix(cut + 1);
    margin = margin_ + "    ";
  }
  text_ += margin + std::string(rest) + "\n";
}

void Text::comment(const std::string& text) {
  std::string clean = ir::oneLine(llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text));
  // Java's scanners end a line at these too.
  for (const std::string_view lineEnd : {"\u0085", "\u2028", "\u2029"}) {
    for (std::size_t at = clean.find(lineEnd); at != std::string::npos; at = clean.find(lineEnd, at)) {
      clean.replace(at, lineEnd.size(), " ");
    }
  }
  text_ += margin_ + "-- " + clean + "\n";
}

void Text::open(const std::string& head) {
  line(head + " {");
  margin_ += "  ";
}

void Text::close(const std::string& tail) {
  margin_.resize(margin_.size() - 2);
  line("}" + tail);
}

void Text::signature(const std::string& head, const std::vector<std::string>& fields) {
  if (fields.empty()) {
    line(head + " {}");
    return;
  }
  open(head);
  for (const std::string& field : fields) {
    line(&field == &fields.back() ? field : field + ",");
  }
  close();
}

std::string unionOf(const std::vector<std::string>& sets) {
  return sets.empty() ? "none" : ir::join(sets, " + ");
}

} // namespace lowerc::backends::alloy
