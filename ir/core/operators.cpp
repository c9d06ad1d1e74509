#include "ir/core/operators.h"

#include "ir/core/diagnostics.h"
#include "ir/core/doubles.h"
#include "ir/core/strings.h"

#include <algorithm>
#include <array>

namespace lowerc::ir {
namespace {

using Kind = Sort::Kind;

using Spellings = std::array<std::string_view, static_cast<int>(Op::Count) + 1>;
constexpr Spellings spellings = {"",
                                 "",
                                 "",
                                 ".",
                                 "at",
                                 "not",
                                 "and",
                                 "or",
                                 "->",
                                 "if",
                                 "=",
                                 "!=",
                                 "<",
                                 "<=",
                                 ">",
                                 ">=",
                                 "-",
                                 "+",
                                 "-",
                                 "*",
                                 "/",
                                 "mod",
                                 "concat",
                                 "length",
                                 "contains",
                                 "starts_with",
                                 "substring",
                                 "substring_before",
                                 "substring_after",
                                 "normalize_space",
                                 "translate",
                                 "matches",
                                 "sorts_before",
                                 "to_double",
                                 "double_add",
                                 "double_multiply",
                                 "double_divide",
                                 "double_mod",
                                 "floor",
                                 "to_string",
                                 "to_number",
                                 "is_number",
                                 "is_integer",
                                 "exists",
                                 "forall",
                                 "count"};

class SortCheck {
public:
  SortCheck(Op op, const std::vector<Sort>& operands) : op_(op), operands_(operands) {}

  void require(bool condition, const std::string& expected) const {
    if (!condition) {
      throw Error(code::sortMismatch, {}, inQuotes(std::string(spelling(op_))) + " needs " + expected);
    }
  }

  bool all(Kind kind) const {
    return std::all_of(operands_.begin(), operands_.end(), [&](const Sort& sort) { return sort.is(kind); });
  }

  Sort numeric() const {
    bool whole = true;
    for (const Sort& sort : operands_) {
      require(sort.isNumeric(), "numbers");
      whole = whole && sort.isWhole();
    }
    return whole ? Sort::integer() : Sort::decimal();
  }

  Sort onStrings(std::size_t count, Sort result) const {
    require(operands_.size() == count && all(Kind::String),
            count == 1 ? "one string" : std::to_string(count) + " strings");
    return result;
  }

  Sort conditional() const {
    const Sort& first = operands_[1];
    const Sort& second = operands_[2];
    require(operands_[0].is(Kind::Bool) && first.comparableWith(second), "a condition and two values of one sort");
    if (first.isNumeric() && first != second) {
      return first.isWhole() && second.isWhole() ? Sort::integer() : Sort::decimal();
    }
    return first.id == none ? second : first;
  }

private:
  Op op_;
  const std::vector<Sort>& operands_;
};

bool isCanonicalInteger(const std::string& text) {
  const std::string_view digits = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
  return text == "0" ||
         (!digits.empty() && digits.front() != '0' && digits.find_first_not_of("0123456789") == std::string::npos);
}

} // namespace

std::string_view spelling(Op op) {
  return spellings[static_cast<int>(op)];
}

std::optional<Op> operatorSpelled(std::string_view text, Op first, Op last) {
  for (int index = static_cast<int>(first); index <= static_cast<int>(last); ++index) {
    if (spellings[index] == text) {
      return static_cast<Op>(index);
    }
  }
  return std::nullopt;
}

Op opposite(Op op) {
  switch (op) {
  case Op::Equal:
    return Op::NotEqual;
  case Op::NotEqual:
    return Op::Equal;
  case Op::Less:
    return Op::GreaterEqual;
  case Op::LessEqual:
    return Op::Greater;
  case Op::Greater:
    return Op::LessEqual;
  default:
    return Op::Less;
  }
}

Op mirrored(Op op) {
  switch (op) {
  case Op::Less:
    return Op::Greater;
  case Op::LessEqual:
    return Op::GreaterEqual;
  case Op::Greater:
    return Op::Less;
  case Op::GreaterEqual:
    return Op::LessEqual;
  default:
    return op;
  }
}

Sort resultSort(Op op, const std::vector<Sort>& operands) {
  const SortCheck check(op, operands);
  switch (op) {
  case Op::IfThenElse:
    return check.conditional();
  case Op::Equal:
  case Op::NotEqual:
    check.require(operands[0].comparableWith(operands[1]), "two values of one sort");
    return Sort::boolean();
  case Op::Less:
  case Op::LessEqual:
  case Op::Greater:
  case Op::GreaterEqual:
    check.numeric();
    return Sort::boolean();
  case Op::Negate:
  case Op::Add:
  case Op::Subtract:
  case Op::Multiply:
  case Op::Modulo:
    return check.numeric();
  case Op::Divide:
    check.numeric();
    return Sort::decimal();
  case Op::Concat:
  case Op::SubstringBefore:
  case Op::SubstringAfter:
    return check.onStrings(2, Sort::string());
  case Op::Substring:
    check.require(operands.size() == 3 && operands[0].is(Kind::String) && operands[1].isNumeric() &&
                      operands[2].isNumeric(),
                  "a string and two numbers");
    return Sort::string();
  case Op::NormalizeSpace:
  case Op::Translate:
    return check.onStrings(op == Op::Translate ? 3 : 1, Sort::string());
  case Op::Length:
    return check.onStrings(1, Sort::integer());
  case Op::Contains:
  case Op::StartsWith:
  case Op::Matches:
  case Op::SortsBefore:
    return check.onStrings(2, Sort::boolean());
  case Op::ToDouble:
    check.require(operands.size() == 1, "one number");
    return check.numeric();
  case Op::DoubleAdd:
  case Op::DoubleMultiply:
  case Op::DoubleModulo:
    check.require(operands.size() == 2, "two numbers");
    return check.numeric();
  case Op::DoubleDivide:
    check.require(operands.size() == 2, "two numbers");
    check.numeric();
    return Sort::decimal();
  case Op::Floor:
  case Op::ToString:
    check.require(operands.size() == 1 && operands[0].isNumeric(), "one number");
    return op == Op::Floor ? Sort::integer() : Sort::string();
  case Op::ToNumber:
    return check.onStrings(1, Sort::decimal());
  case Op::IsNumber:
  case Op::IsInteger:
    return check.onStrings(1, Sort::boolean());
  default:
    check.require(check.all(Kind::Bool), "conditions");
    return op == Op::Count ? Sort::integer() : Sort::boolean();
  }
}

Value applyFunction(Op op, const std::vector<Value>& operands) {
  const Value& first = operands.front();
  const Value& last = operands.back();
  const auto isTrue = [](const Value& value) { return value.truth(); };
  switch (op) {
  case Op::Not:
    return Value(!first.truth());
  case Op::And:
    return Value(std::all_of(operands.begin(), operands.end(), isTrue));
  case Op::Or:
    return Value(std::any_of(operands.begin(), operands.end(), isTrue));
  case Op::Implies:
    return Value(!first.truth() || last.truth());
  case Op::IfThenElse:
    return first.truth() ? operands[1] : last;
  case Op::Equal:
    return Value(first == last);
  case Op::NotEqual:
    return Value(first != last);
  case Op::Less:
    return Value(first < last);
  case Op::LessEqual:
    return Value(first <= last);
  case Op::Greater:
    return Value(first > last);
  case Op::GreaterEqual:
    return Value(first >= last);
  case Op::Negate:
    return -first.number();
  case Op::Add:
    return first.number() + last.number();
  case Op::Subtract:
    return first.number() - last.number();
  case Op::Multiply:
    return first.number() * last.number();
  case Op::Divide:
    return first.number() / last.number();
  case Op::Modulo:
    return first.number() % last.number();
  case Op::Concat:
    return concatenated(first.string(), last.string());
  case Op::Length:
    return Number(static_cast<std::int64_t>(characterCount(first.string())));
  case Op::Contains:
    return Value(first.string().find(last.string()) != std::string::npos);
  case Op::StartsWith:
    return Value(first.string().starts_with(last.string()));
  case Op::Substring:
    return substring(first.string(), operands[1].number(), last.number());
  case Op::SubstringBefore:
    return splitAt(first.string(), last.string()).first;
  case Op::SubstringAfter:
    return splitAt(first.string(), last.string()).second;
  case Op::NormalizeSpace:
    return normalizeSpace(first.string());
  case Op::Translate:
    return translate(first.string(), operands[1].string(), last.string());
  case Op::Matches:
    return Value(matches(first.string(), last.string()));
  case Op::SortsBefore:
    // UTF-8 orders its bytes as Unicode does the characters.
    return Value(first.string() < last.string());
  case Op::ToDouble:
  case Op::DoubleAdd:
  case Op::DoubleMultiply:
  case Op::DoubleDivide:
  case Op::DoubleModulo:
    return computeInDoubles(op, first.number(), last.number());
  case Op::Floor:
    return first.number().floor();
  case Op::ToString:
    return first.number().str();
  case Op::ToNumber:
    return readNumeral(first.string()).value_or(Number());
  case Op::IsNumber:
    return Value(isNumeral(first.string()));
  case Op::IsInteger:
    return Value(isCanonicalInteger(first.string()));
  default:
    throw Error(code::internal, {}, inQuotes(std::string(spelling(op))) + " is not a function");
  }
}

} // namespace lowerc::ir
