#pragma once

#include "backends/emitters/common/page.h"

#include <vector>

namespace lowerc::backends::promela {

class Text : public Page {
public:
  Text();

  void line(int depth, const std::string& text) { fit(depth, text); }
  void comment(int depth, const std::string& text);
  void macro(const std::string& name, const std::string& body);
  /// One indivisible step, which is possible if its first statement is. `lead` and `tail` go around it.
  void indivisibly(int depth, const std::string& lead, const std::vector<std::string>& statements,
                   const std::string& tail = "");
};

/// Users' text as one line that cannot end a comment.
std::string harmless(const std::string& text);

} // namespace lowerc::backends::promela
