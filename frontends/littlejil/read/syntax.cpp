#include "frontends/littlejil/read/syntax.h"

#include "ir/core/ranges.h"

namespace lowerc::jil {

const Declaration* Step::find(const std::string& wanted) const {
  return ir::findOrNull(declarations, [&](const Declaration& each) {
    return each.name == wanted && each.kind != Declaration::Kind::Exception && each.kind != Declaration::Kind::Message;
  });
}

bool Step::has(Declaration::Kind wanted) const {
  return llvm::any_of(declarations, [&](const Declaration& each) { return each.kind == wanted; });
}

bool Step::has(Connector::Role wanted) const {
  return llvm::any_of(connectors, [&](const Connector& each) { return each.role == wanted; });
}

} // namespace lowerc::jil
