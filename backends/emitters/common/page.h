// Emitted source text in the making, with its statements fitted to the page.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <string_view>

namespace lowerc::backends {

inline constexpr std::size_t pageWidth = 116;

inline std::string indentation(int depth) {
  std::string spaces(2 * static_cast<std::size_t>(depth), ' ');
  return spaces;
}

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

/// Each language adds its own comments and statements.
class Page {
public:
  /// The space at which a text that is longer than the room may be broken, or `npos`.
  using BreakPoint = std::size_t (*)(std::string_view text, std::size_t room);

  explicit Page(BreakPoint breakPoint) : breakPoint_(breakPoint) {}

  void append(std::string_view text) { text_ += text; }
  const std::string& str() const { return text_; }

protected:
  /// Adds the text at this depth of indentation, in as many lines as it needs. The last ends in `end`, and the others
  /// in `continuation`.
  void fit(int depth, std::string_view text, std::string_view end = "\n", std::string_view continuation = "\n") {
    std::string margin = indentation(depth);
    while (margin.size() + text.size() > pageWidth) {
      const std::size_t cut = breakPoint_(text, pageWidth - margin.size());
      if (cut == std::string_view::npos) {
        break;
      }
      text_.append(margin).append(text.substr(0, cut)).append(continuation);
      text.remove_prefix(cut + 1);
      margin = indentation(depth + 2);
    }
    text_.append(margin).append(text).append(end);
  }

private:
  BreakPoint breakPoint_;
  std::string text_;
};

} // namespace lowerc::backends
