#pragma once

#include <string>
#include <vector>

namespace lowerc::backends::promela {

/// Promela text in the making. Depths are levels of indentation.
class Text {
public:
  /// Breaks the text between operands to fit a page.
  void line(int depth, const std::string& text);
  void comment(int depth, const std::string& text);
  void macro(const std::string& name, const std::string& body);
  /// One indivisible step, which is possible if its first statement is. `lead` and `tail` go around it.
  void indivisibly(int depth, const std::string& lead, const std::vector<std::string>& statements,
                   const std::string& tail = "");
  void append(const std::string& text) { text_ += text; }
  const std::string& str() const { return text_; }

private:
  std::string text_;
};

/// Users' text as one line that cannot end a comment.
std::string harmless(const std::string& text);

} // namespace lowerc::backends::promela
