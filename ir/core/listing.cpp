#include "ir/core/source.h"
#include "ir/core/spelling.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/JSON.h>

namespace lowerc::ir {

std::string plainName(const Model& model, const Value& value) {
  if (value.isMember()) {
    return model.enumerations[value.member().enumeration].members[value.member().index];
  }
  if (value.isRef()) {
    return value.object() == none ? "null" : model.objects[value.object()].name;
  }
  if (value.isBool()) {
    return value.truth() ? "true" : "false";
  }
  return value.isNumber() ? value.number().str() : value.string();
}

std::string visibleName(const std::string& name) {
  const bool isVisible = !name.empty() && !name.starts_with('`') && llvm::StringRef(name).trim(' ') == name &&
                         oneLine(name) == name && llvm::json::isUTF8(name);
  return isVisible ? name : spellString(name, '`');
}

std::string listedName(const std::string& name, std::string_view signs) {
  const bool hasSign = name.find_first_of(",(){}\"`" + std::string(signs)) != std::string::npos;
  return hasSign || name == "-" || name == "*" ? spellString(name, '`') : visibleName(name);
}

} // namespace lowerc::ir
