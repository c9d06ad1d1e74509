// XML that is being written.
#pragma once

#include "frontends/xml/document.h"

namespace lowerc::conversation {

inline constexpr const char* instanceNamespace = "http://www.w3.org/2001/XMLSchema-instance";

struct Markup {
  xml::QName name;
  /// Its `xsi:type`, if it needs one.
  xml::QName type;
  std::vector<std::pair<xml::QName, std::string>> attributes;
  std::string text;
  std::vector<Markup> children;
};

/// Whether XML can hold all its characters.
bool isXmlText(const std::string& text);
/// Indented, without a declaration. A character that XML cannot hold becomes U+FFFD.
std::string writeMarkup(const Markup& root);

} // namespace lowerc::conversation
