#pragma once

#include "ir/core/number.h"

#include <compare>
#include <cstdint>
#include <string>
#include <variant>

namespace lowerc::ir {

/// Entities of a model refer to one another by their position in its lists.
using Id = int;
inline constexpr Id none = -1;

struct Sort {
  enum class Kind { Bool, Enum, Range, Integer, Decimal, String, Ref };

  Kind kind = Kind::Bool;
  /// The enumeration or class; `none` for the sort of `null`.
  Id id = none;
  std::int64_t low = 0;
  std::int64_t high = 0;

  static Sort boolean() { return {}; }
  static Sort enumeration(Id enumeration) { return {Kind::Enum, enumeration}; }
  static Sort range(std::int64_t low, std::int64_t high) { return {Kind::Range, none, low, high}; }
  static Sort integer() { return {Kind::Integer}; }
  static Sort decimal() { return {Kind::Decimal}; }
  static Sort string() { return {Kind::String}; }
  static Sort ref(Id owner) { return {Kind::Ref, owner}; }

  bool is(Kind other) const { return kind == other; }
  bool isWhole() const { return is(Kind::Range) || is(Kind::Integer); }
  bool isNumeric() const { return isWhole() || is(Kind::Decimal); }
  bool isUnbounded() const { return is(Kind::Integer) || is(Kind::Decimal) || is(Kind::String); }
  bool comparableWith(const Sort& other) const;
  /// Whether a field of this sort can be assigned `other`. Ranges are checked when the rule fires.
  bool accepts(const Sort& other) const { return comparableWith(other) && !(isWhole() && other.is(Kind::Decimal)); }
  bool operator==(const Sort& other) const = default;
};

struct EnumMember {
  Id enumeration;
  int index;
  auto operator<=>(const EnumMember& other) const = default;
};

struct ObjectRef {
  Id object = none;
  auto operator<=>(const ObjectRef& other) const = default;
};

class Value {
public:
  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor): these are the same value in another C++ type.
  Value(Number number) : data_(number) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(EnumMember member) : data_(member) {}
  Value(ObjectRef reference) : data_(reference) {}
  // NOLINTEND(google-explicit-constructor)
  explicit Value(bool truth) : data_(truth) {}

  /// False, the first member, the number nearest zero, the empty string or null.
  static Value defaultOf(const Sort& sort);

  bool isBool() const { return std::holds_alternative<bool>(data_); }
  bool isNumber() const { return std::holds_alternative<Number>(data_); }
  bool isString() const { return std::holds_alternative<std::string>(data_); }
  bool isMember() const { return std::holds_alternative<EnumMember>(data_); }
  bool isRef() const { return std::holds_alternative<ObjectRef>(data_); }
  bool truth() const { return std::get<bool>(data_); }
  const Number& number() const { return std::get<Number>(data_); }
  const std::string& string() const { return std::get<std::string>(data_); }
  EnumMember member() const { return std::get<EnumMember>(data_); }
  Id object() const { return std::get<ObjectRef>(data_).object; }

  bool fits(const Sort& sort) const;
  std::size_t hash() const;
  auto operator<=>(const Value& other) const = default;

private:
  std::variant<bool, Number, std::string, EnumMember, ObjectRef> data_;
};

} // namespace lowerc::ir
