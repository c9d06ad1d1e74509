// XML that is being written.
#pragma once

#include "frontends/common/xml/document.h"

namespace lowerc::xml {

inline constexpr const char* instanceNamespace = "http://www.w3.org/2001/XMLSchema-instance";

struct Markup {
  QName name;
  /// Its `xsi:type`, if it needs one.
  QName type;
  std::vector<std::pair<QName, std::string>> attributes;
  std::string text;
  std::vector<Markup> children;
  /// False where white space between the children would matter.
  bool isIndented = true;
  /// Whether the text goes on after the children.
  bool isTextSplit = false;
};

/// Whether XML can hold all its characters.
bool isXmlText(const std::string& text);
/// Indented, without a declaration. A character that XML cannot hold becomes U+FFFD.
std::string writeMarkup(const Markup& root);

} // namespace lowerc::xml
