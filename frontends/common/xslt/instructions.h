// Reads what stands in a template or variable of a stylesheet.
#pragma once

#include "frontends/common/xslt/stylesheet.h"

namespace lowerc::xslt {

inline constexpr const char* xsltNamespace = "http://www.w3.org/1999/XSL/Transform";

/// All three throw an `ir::Error` for what no engine compiles, and note in `sheet` what may fail.
std::vector<Instruction> readBody(const xml::Node& holder, Stylesheet& sheet);
Instruction readInstruction(const xml::Node& node, Stylesheet& sheet);
xml::XPath readExpression(const xml::Node& holder, const xml::Text& text, Stylesheet& sheet);

} // namespace lowerc::xslt
