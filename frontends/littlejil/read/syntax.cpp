#include "frontends/littlejil/read/syntax.h"

#include <algorithm>

namespace lowerc::jil {

const Declaration* Step::find(const std::string& wanted) const {
  const auto found = std::find_if(declarations.begin(), declarations.end(), [&](const Declaration& each) {
    return each.name == wanted && each.kind != Declaration::Kind::Exception && each.kind != Declaration::Kind::Message;
  });
  return found == declarations.end() ? nullptr : &*found;
}

bool Step::has(Declaration::Kind wanted) const {
  return std::any_of(declarations.begin(), declarations.end(),
                     [&](const Declaration& each) { return each.kind == wanted; });
}

bool Step::has(Connector::Role wanted) const {
  return std::any_of(connectors.begin(), connectors.end(), [&](const Connector& each) { return each.role == wanted; });
}

} // namespace lowerc::jil
