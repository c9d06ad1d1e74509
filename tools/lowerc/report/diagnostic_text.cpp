#include "tools/lowerc/report/text.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Unicode.h>

namespace lowerc::driver {

using namespace ir;

namespace {

std::string sourceLineWithCaret(const Place& place) {
  constexpr std::size_t reach = 100;
  const std::string line = oneLine(place.file->line(place.line));
  if (place.file->text().empty()) {
    return "";
  }
  // Generated XML may be one endless line.
  const std::size_t column = place.column - 1;
  const std::size_t skipped = column > reach ? column - reach / 2 : 0;
  const std::string_view rest = std::string_view(line).substr(firstCharacters(line, skipped).size());
  const std::string_view shown = firstCharacters(rest, column - skipped + reach);
  const std::string before = (skipped > 0 ? "..." : "") + std::string(firstCharacters(rest, column - skipped));
  const int width = llvm::sys::unicode::columnWidthUTF8(before);
  return "  " + std::string(skipped > 0 ? "..." : "") + std::string(shown) +
         (shown.size() < rest.size() ? "...\n  " : "\n  ") +
         std::string(width >= 0 ? width : characterCount(before), ' ') + "^\n";
}

} // namespace

std::string formatDiagnostic(const Diagnostic& diagnostic, const Palette& palette) {
  const Place& place = diagnostic.place;
  return palette.bold((place ? oneLine(place.str()) : "lowerc") + ":") + " " +
         palette.of(diagnostic.severity, wordFor(diagnostic.severity) + std::string(":")) + " " +
         oneLine(diagnostic.message) + " [" + diagnostic.code + "]\n" +
         (place && place.line > 0 ? sourceLineWithCaret(place) : "");
}

std::string formatDiagnostics(const Report& report, const Palette& palette) {
  std::string text;
  for (std::size_t index = 0; index < report.diagnostics.size(); ++index) {
    const std::string acceptance = acceptanceOf(report.markOf(index));
    text += formatDiagnostic(report.diagnostics[index], palette) + (acceptance.empty() ? "" : "  " + acceptance + "\n");
  }
  return text;
}

} // namespace lowerc::driver
