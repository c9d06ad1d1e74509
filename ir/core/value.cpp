#include "ir/core/value.h"

#include <algorithm>

namespace lowerc::ir {

bool Sort::comparableWith(const Sort& other) const {
  if (isNumeric()) {
    return other.isNumeric();
  }
  const bool eitherIsNull = is(Kind::Ref) && (id == none || other.id == none);
  return kind == other.kind && (id == other.id || eitherIsNull);
}

Value Value::defaultOf(const Sort& sort) {
  switch (sort.kind) {
  case Sort::Kind::Bool:
    return Value(false);
  case Sort::Kind::Enum:
    return EnumMember{sort.id, 0};
  case Sort::Kind::Range:
    return Number(std::max(sort.low, std::min<std::int64_t>(0, sort.high)));
  case Sort::Kind::Integer:
  case Sort::Kind::Decimal:
    return Number();
  case Sort::Kind::String:
    return std::string();
  case Sort::Kind::Ref:
    break;
  }
  return ObjectRef{};
}

bool Value::fits(const Sort& sort) const {
  switch (sort.kind) {
  case Sort::Kind::Bool:
    return isBool();
  case Sort::Kind::Enum:
    return isMember() && member().enumeration == sort.id;
  case Sort::Kind::Range:
    return isNumber() && number().isInteger() && number() >= sort.low && number() <= sort.high;
  case Sort::Kind::Integer:
    return isNumber() && number().isInteger();
  case Sort::Kind::Decimal:
    return isNumber();
  case Sort::Kind::String:
    return isString();
  case Sort::Kind::Ref:
    break;
  }
  return isRef();
}

std::size_t Value::hash() const {
  if (isNumber()) {
    return number().hash();
  }
  if (isString()) {
    return std::hash<std::string>()(string());
  }
  if (isBool()) {
    return truth() ? 1 : 0;
  }
  return isMember() ? member().index : object();
}

} // namespace lowerc::ir
