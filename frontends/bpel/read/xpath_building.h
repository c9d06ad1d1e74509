// For the expressions that the reader puts in the place of calls.
#pragma once

#include "frontends/bpel/read/syntax.h"

namespace lowerc::bpel {

inline xml::XPath special(const char* name, const ir::Place& place, const xml::QName& detail = {}) {
  return {.kind = xml::XPath::Kind::Call, .place = place, .text = name, .function = detail};
}

inline xml::XPath unknownValue(const ir::Place& place, const std::string& what) {
  return special(call::unknown, place, {"", what});
}

inline xml::XPath wrapped(xml::XPath wrapper, xml::XPath operand) {
  wrapper.operands.push_back(std::move(operand));
  return wrapper;
}

/// The path that `query` takes from the variable `head`.
inline xml::XPath pathFrom(xml::XPath head, const std::optional<xml::XPath>& query) {
  if (!query) {
    return head;
  }
  if (query->kind != xml::XPath::Kind::Path || !query->operands.empty()) {
    // The operator `/` makes the variable the context node of any expression.
    const xml::XPath node = wrapped({xml::XPath::Kind::Path, head.place}, head);
    return wrapped(wrapped({xml::XPath::Kind::Operator, head.place, "/"}, node), *query);
  }
  xml::XPath path = *query;
  path.place = head.place;
  return wrapped(std::move(path), std::move(head));
}

inline bool isLiteral(const xml::XPath& operand) {
  return operand.kind == xml::XPath::Kind::Literal;
}

} // namespace lowerc::bpel
