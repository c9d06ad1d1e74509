#include "tools/lowerc/page/markup.h"

#include "ir/core/source.h"
#include "tools/lowerc/report/json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace lowerc::driver {

Markup escaped(const std::string& text) {
  std::string clean = ir::asUtf8(text);
  const auto isControl = [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; };
  std::replace_if(clean.begin(), clean.end(), isControl, ' ');
  Markup markup;
  llvm::raw_string_ostream stream(markup.code);
  llvm::printHTMLEscaped(clean, stream);
  return markup;
}

Markup tag(const std::string& name, const Attributes& attributes, const Markup& content) {
  std::string opening = "<" + name;
  for (const auto& [key, value] : attributes) {
    opening += value.empty() ? "" : " " + std::string(key) + "=\"" + escaped(value).code + "\"";
  }
  return {opening + ">" + content.code + "</" + name + ">"};
}

} // namespace lowerc::driver
