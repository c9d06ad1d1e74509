// Fits the statements of emitted source text to the page.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <string_view>

namespace lowerc::backends {

inline constexpr std::size_t pageWidth = 116;

inline std::string indentation(int depth) {
  std::string spaces(2 * static_cast<std::size_t>(depth), ' ');
  return spaces;
}

/// The space at which a text that is longer than the room may be broken, or `npos`.
using BreakPoint = llvm::function_ref<std::size_t(std::string_view text, std::size_t room)>;

/// Breaks before the first of the joints, each of which starts with a space, that leaves a fair line.
inline std::size_t spaceBefore(llvm::ArrayRef<std::string_view> joints, std::string_view text, std::size_t room) {
  for (const std::string_view joint : joints) {
    if (const std::size_t found = text.substr(0, room + joint.size()).rfind(joint);
        found != std::string_view::npos && found > room / 3) {
      return found;
    }
  }
  return text.find(' ', room);
}

/// The text at this depth of indentation, in as many lines as it needs. Each but the last ends in `lineEnd`.
inline std::string fittedToPage(int depth, std::string_view text, BreakPoint breakPoint, const std::string& lineEnd) {
  std::string margin = indentation(depth);
  std::string lines;
  while (margin.size() + text.size() > pageWidth) {
    const std::size_t cut = breakPoint(text, pageWidth - margin.size());
    if (cut == std::string_view::npos) {
      break;
    }
    lines.append(margin).append(text.substr(0, cut)).append(lineEnd);
    text.remove_prefix(cut + 1);
    margin = indentation(depth + 2);
  }
  return lines.append(margin).append(text);
}

} // namespace lowerc::backends
