#pragma once

#include "frontends/bpel/data/selection.h"
#include "frontends/bpel/data/variables.h"

namespace lowerc::bpel {

/// The value of an XPath expression.
struct Result {
  enum class Type { Boolean, Number, String, Nodes, Unknown };

  Type type = Type::Unknown;
  /// A string may be of any sort that pieces keep text in.
  ir::Expr value;
  /// For a number: that it is not NaN.
  ir::Expr isNumber;
  Selection nodes;
  ir::Place place;
  /// Why it is unknown, or its nodes are not exact; empty for what an abstract process leaves open.
  std::string why;
  /// For an unknown value: whether it may be an element.
  bool mayBeElement = false;

  static Result boolean(ir::Expr value) { return {Type::Boolean, std::move(value)}; }
  static Result number(ir::Expr value, ir::Expr isNumber = {}) {
    return {Type::Number, std::move(value), std::move(isNumber)};
  }
  static Result string(ir::Expr text) { return {Type::String, std::move(text)}; }
  static Result unknown(const ir::Place& place, const std::string& what, bool mayBeElement = false) {
    return {.place = place, .why = what + " is taken as unknown", .mayBeElement = mayBeElement};
  }
  bool isUnknown() const { return type == Type::Unknown || (type == Type::Nodes && !nodes.exact); }
};

/// Evaluates one XPath 1.0 expression symbolically, within a transaction.
class Evaluator {
public:
  /// `context` is the piece that a query starts from. It is evaluated only if `reached` holds.
  Evaluator(Transaction& transaction, const Variables& variables, const Expression& expression,
            Piece* context = nullptr, ir::Expr reached = {})
      : transaction_(transaction), variables_(variables), expression_(expression), context_(context),
        reached_(std::move(reached)) {}

  ir::Expr condition() { return toBoolean(evaluate(expression_.tree)); }
  ir::Expr text() { return toText(evaluate(expression_.tree)); }
  Result number() { return toNumber(evaluate(expression_.tree)); }
  /// A lone variable is its node here, whatever its type. For a target, it need not be initialised.
  Result operand(bool isTarget);

  ir::Expr toText(const Result& result);
  ir::Expr exists(const Selection& nodes);

private:
  Result evaluate(const xml::XPath& expr);
  Result variable(const xml::XPath& expr);
  Result path(const xml::XPath& expr, bool isTarget);
  Result call(const xml::XPath& expr);
  Result specialCall(const xml::XPath& expr, const std::vector<Result>& arguments);
  Result single(Result argument, const ir::Place& place);
  Result rounding(const xml::XPath& expr);
  std::optional<Result> callOnNodes(const xml::XPath& expr, const Result& argument);
  std::optional<Result> callOnStrings(const xml::XPath& expr, const std::vector<Result>& arguments);
  Result substring(const std::vector<Result>& arguments);
  Result conditional(const xml::XPath& expr);
  Result count(const Result& argument, const ir::Place& place);
  Result connective(const xml::XPath& expr);
  /// A quotient is exact only if it `isRounded` next.
  Result arithmetic(const xml::XPath& expr, bool isRounded = false);
  ir::Expr comparison(const xml::XPath& expr);
  std::optional<ir::Expr> comparisonOfSize(ir::Op op, const xml::XPath& size, const xml::XPath& bound);
  ir::Expr compare(ir::Op op, const Result& left, const Result& right);
  ir::Expr compareNodes(ir::Op op, const Result& nodes, const Result& other);

  void requireContext(const ir::Place& place);
  void requireNodes(const Result& result, const ir::Place& place);

  ir::Expr toBoolean(const Result& result);
  Result toNumber(const Result& result);

  Transaction& transaction_;
  const Variables& variables_;
  const Expression& expression_;
  Piece* context_;
  /// The condition under which `and` and `or` reach the part being evaluated.
  ir::Expr reached_;
};

} // namespace lowerc::bpel
