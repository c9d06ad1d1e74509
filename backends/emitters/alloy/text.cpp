#include "backends/emitters/alloy/text.h"

#include "ir/core/diagnostics.h"
#include "ir/core/source.h"

namespace lowerc::backends::alloy {

std::size_t Text::breakPoint(std::string_view text, std::size_t room) {
  return spaceBefore({" implies ", " or ", " and ", " + ", " exactly ", " "}, text, room);
}

void Text::comment(const std::string& text) {
  std::string clean = ir::oneLine(ir::asUtf8(text));
  // Java's scanners end a line at these too.
  for (const std::string_view lineEnd : {"\u0085", "\u2028", "\u2029"}) {
    for (std::size_t at = clean.find(lineEnd); at != std::string::npos; at = clean.find(lineEnd, at)) {
      clean.replace(at, lineEnd.size(), " ");
    }
  }
  append(indentation(depth_) + "-- " + clean + "\n");
}

void Text::open(const std::string& head) {
  line(head + " {");
  ++depth_;
}

void Text::close(const std::string& tail) {
  --depth_;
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

void Text::enumeration(const std::string& name, const std::vector<std::string>& members, const std::string& extension) {
  line("abstract sig " + name + extension + " {}");
  line("one sig " + ir::join(members, ", ") + " extends " + name + " {}");
}

std::string unionOf(const std::vector<std::string>& sets) {
  return sets.empty() ? "none" : ir::join(sets, " + ");
}

} // namespace lowerc::backends::alloy
