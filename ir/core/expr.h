#pragma once

#include "ir/core/operators.h"
#include "ir/core/value.h"

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace lowerc::ir {

/// An immutable, well-sorted expression; copies share it. Making one folds constants and checks sorts
/// and size limits, so it can throw an `Error`. The default is `true`.
class Expr {
public:
  Expr();

  static Expr boolean(bool truth);
  /// Any value but a reference, whose class it could not know.
  static Expr constant(Value value);
  static Expr constant(Value value, Sort sort);
  static Expr number(Number number) { return constant(number); }
  static Expr string(std::string text) { return constant(std::move(text)); }
  static Expr object(Id object, Id owner) { return constant(ObjectRef{object}, Sort::ref(owner)); }
  /// A parameter or bound variable. Back ends that number their variables use `id`.
  static Expr variable(std::string name, Sort sort, Id id = none);
  static Expr predicate(Id predicate);
  static Expr field(Expr object, Id field, Sort sort);
  static Expr at(Expr object, Id location);
  static Expr quantifier(Op op, std::string variable, Id owner, Expr body);
  /// A function.
  static Expr apply(Op op, std::vector<Expr> operands);

  Op op() const { return node_->op; }
  const Sort& sort() const { return node_->sort; }
  const Value& value() const { return node_->value; }
  const std::string& name() const { return node_->name; }
  /// The field, location, predicate or class, according to `op`.
  Id id() const { return node_->id; }
  const std::vector<Expr>& operands() const { return node_->operands; }
  const Expr& operator[](std::size_t index) const { return operands()[index]; }

  bool is(Op other) const { return op() == other; }
  bool isConstant() const { return is(Op::Constant); }
  bool isTrue() const { return isConstant() && value() == Value(true); }
  bool isFalse() const { return isConstant() && value() == Value(false); }
  std::size_t hash() const { return node_->hash; }
  /// How many parts it has when it is written out.
  std::size_t size() const { return node_->size; }
  bool operator==(const Expr& other) const { return node_ == other.node_ || *node_ == *other.node_; }

  /// The same operator over what `change` makes of each operand.
  Expr mapOperands(const std::function<Expr(const Expr&)>& change) const;
  /// Rebuilds the tree from the leaves up, passing each node through `change`.
  Expr rewrite(const std::function<Expr(const Expr&)>& change) const;
  /// Calls `see` on this and everything below it.
  void visit(const std::function<void(const Expr&)>& see) const;
  bool contains(const std::function<bool(const Expr&)>& test) const;
  std::vector<Expr> conjuncts() const;

private:
  /// What a walk reads comes first, to share a cache line.
  struct Node {
    Op op = Op::Constant;
    Id id = none;
    std::vector<Expr> operands;
    Sort sort;
    std::size_t hash = 0;
    std::size_t size = 1;
    int depth = 1;
    Value value;
    std::string name;

    bool operator==(const Node& other) const {
      return hash == other.hash && op == other.op && id == other.id && sort == other.sort && name == other.name &&
             value == other.value && operands == other.operands;
    }
  };

  explicit Expr(Node node);

  std::shared_ptr<const Node> node_;
};

/// Throws an `Error` if a tree of this depth and size is beyond ir/core/limits.h.
void requireWithinLimits(int depth, std::size_t size);

struct ExprHash {
  std::size_t operator()(const Expr& expr) const { return expr.hash(); }
};

inline Expr allOf(std::vector<Expr> conditions) {
  return Expr::apply(Op::And, std::move(conditions));
}
inline Expr anyOf(std::vector<Expr> conditions) {
  return Expr::apply(Op::Or, std::move(conditions));
}
inline Expr operator!(const Expr& condition) {
  return Expr::apply(Op::Not, {condition});
}
inline Expr operator&&(const Expr& left, const Expr& right) {
  return allOf({left, right});
}
inline Expr operator||(const Expr& left, const Expr& right) {
  return anyOf({left, right});
}
inline Expr equal(const Expr& left, const Expr& right) {
  return Expr::apply(Op::Equal, {left, right});
}
inline Expr ifThenElse(const Expr& condition, const Expr& then, const Expr& otherwise) {
  return Expr::apply(Op::IfThenElse, {condition, then, otherwise});
}

/// The names of the variables that no quantifier within the expression binds.
std::set<std::string> freeVariablesOf(const Expr& expr);
/// `expr` with each free variable of that name replaced. A quantifier that would capture the value is renamed.
Expr withVariable(const Expr& expr, const std::string& name, const Expr& value);

} // namespace lowerc::ir
