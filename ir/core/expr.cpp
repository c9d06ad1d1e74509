#include "ir/core/expr.h"

#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"
#include "ir/core/strings.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

namespace lowerc::ir {

namespace {

/// Compares the expressions that are pointed to.
struct SameExpr : llvm::DenseMapInfo<const Expr*> {
  static unsigned getHashValue(const Expr* expr) { return static_cast<unsigned>(expr->hash()); }
  static bool isEqual(const Expr* left, const Expr* right) {
    const auto isReal = [](const Expr* key) { return key != getEmptyKey() && key != getTombstoneKey(); };
    return left == right || (isReal(left) && isReal(right) && *left == *right);
  }
};

/// The operands of an `and` or `or` without nesting, neutral elements or repeats; nothing if they decide it.
std::optional<std::vector<Expr>> essentialOperands(Op op, const std::vector<Expr>& operands) {
  std::vector<Expr> kept;
  kept.reserve(operands.size());
  llvm::SmallDenseSet<const Expr*, 16, SameExpr> seen;
  for (const Expr& operand : operands) {
    if (op == Op::Or ? operand.isTrue() : operand.isFalse()) {
      return std::nullopt;
    }
    for (const Expr& part : operand.is(op) ? std::span(operand.operands()) : std::span(&operand, 1)) {
      if (!part.isConstant() && seen.insert(&part).second) {
        kept.push_back(part);
      }
    }
  }
  const auto contradicted = [&](const Expr& part) { return part.is(Op::Not) && seen.contains(&part[0]); };
  if (llvm::any_of(kept, contradicted)) {
    return std::nullopt;
  }
  return kept;
}

std::optional<Expr> simplifyConditional(const Expr& condition, const Expr& then, const Expr& otherwise) {
  if (condition.isConstant() || then == otherwise) {
    return condition.isFalse() ? otherwise : then;
  }
  if (then.isTrue() || then.isFalse()) {
    return then.isTrue() ? condition || otherwise : !condition && otherwise;
  }
  if (otherwise.isTrue() || otherwise.isFalse()) {
    return otherwise.isTrue() ? !condition || then : condition && then;
  }
  return std::nullopt;
}

std::optional<Expr> simplifyComparison(Op op, const Expr& left, const Expr& right) {
  if (left == right) {
    return Expr::boolean(op == Op::Equal || op == Op::LessEqual || op == Op::GreaterEqual);
  }
  if (left.isConstant()) {
    return Expr::apply(mirrored(op), {right, left});
  }
  if (right.isTrue() || right.isFalse()) {
    return right.isTrue() == (op == Op::Equal) ? left : !left;
  }
  if (right.isConstant() && left.is(Op::IfThenElse) && (left[1].isConstant() || left[2].isConstant())) {
    return ifThenElse(left[0], Expr::apply(op, {left[1], right}), Expr::apply(op, {left[2], right}));
  }
  return std::nullopt;
}

std::optional<Expr> simplify(Op op, const std::vector<Expr>& operands) {
  const Expr& first = operands.front();
  if (op == Op::IfThenElse) {
    return simplifyConditional(first, operands[1], operands[2]);
  }
  if (llvm::all_of(operands, std::mem_fn(&Expr::isConstant))) {
    return Expr::constant(applyFunction(op, mapToVector(operands, &Expr::value)));
  }
  if (isComparison(op)) {
    return simplifyComparison(op, first, operands[1]);
  }
  if (op == Op::Not && first.is(Op::Not)) {
    return first[0];
  }
  if (op == Op::Not && isComparison(first.op())) {
    return Expr::apply(opposite(first.op()), first.operands());
  }
  return std::nullopt;
}

} // namespace

void requireWithinLimits(int depth, std::size_t size) {
  if (depth > limits::expressionDepth) {
    throw Error(code::limit, {}, "an expression is more than " + std::to_string(limits::expressionDepth) + " deep");
  }
  if (size > limits::expressionSize) {
    throw Error(code::limit, {}, "an expression has more than " + std::to_string(limits::expressionSize) + " parts");
  }
}

Expr::Expr(Node node) {
  node.hash = llvm::hash_combine(node.op, node.id, node.value.hash(), std::hash<std::string>()(node.name));
  for (const Expr& operand : node.operands) {
    node.hash = llvm::hash_combine(node.hash, operand.hash());
    node.size += operand.node_->size;
    node.depth = std::max(node.depth, operand.node_->depth + 1);
  }
  requireWithinLimits(node.depth, node.size);
  // Sharing the expressions that keep recurring makes a large model fit the processor's cache.
  static thread_local std::array<std::shared_ptr<const Node>, 4096> recent;
  std::shared_ptr<const Node>& known = recent[node.hash % recent.size()];
  if (known == nullptr || !(*known == node)) {
    known = std::make_shared<const Node>(std::move(node));
  }
  node_ = known;
}

Expr::Expr() : Expr(boolean(true)) {}

Expr Expr::boolean(bool truth) {
  static const Expr yes(Node{.value = Value(true)});
  static const Expr no(Node{.value = Value(false)});
  return truth ? yes : no;
}

Expr Expr::constant(Value value) {
  return constant(std::move(value), Sort::ref(none));
}

Expr Expr::constant(Value value, Sort sort) {
  if (value.isBool()) {
    return boolean(value.truth());
  }
  if (value.isNumber()) {
    sort = value.number().isInteger() ? Sort::integer() : Sort::decimal();
  } else if (value.isString()) {
    sort = Sort::string();
  } else if (value.isMember()) {
    sort = Sort::enumeration(value.member().enumeration);
  }
  return Expr(Node{.sort = sort, .value = std::move(value)});
}

Expr Expr::variable(std::string name, Sort sort, Id id) {
  return Expr(Node{.op = Op::Variable, .id = id, .sort = sort, .name = std::move(name)});
}

Expr Expr::predicate(Id predicate) {
  return Expr(Node{.op = Op::Predicate, .id = predicate});
}

Expr Expr::field(Expr object, Id field, Sort sort) {
  return Expr(Node{.op = Op::Field, .id = field, .operands = {std::move(object)}, .sort = sort});
}

Expr Expr::at(Expr object, Id location) {
  return Expr(Node{.op = Op::At, .id = location, .operands = {std::move(object)}});
}

Expr Expr::quantifier(Op op, std::string variable, Id owner, Expr body) {
  const Sort sort = resultSort(op, {body.sort()});
  return Expr(Node{.op = op, .id = owner, .operands = {std::move(body)}, .sort = sort, .name = std::move(variable)});
}

Expr Expr::apply(Op op, std::vector<Expr> operands) {
  const Sort sort = resultSort(op, mapToVector(operands, &Expr::sort));
  if (op == Op::Matches && operands[1].isConstant()) {
    requireModestPattern(operands[1].value().string());
  }
  if (op == Op::And || op == Op::Or) {
    std::optional<std::vector<Expr>> essential = essentialOperands(op, operands);
    if (!essential) {
      return boolean(op == Op::Or);
    }
    if (essential->size() <= 1) {
      return essential->empty() ? boolean(op == Op::And) : essential->front();
    }
    operands = std::move(*essential);
  } else if (isFunction(op)) {
    if (std::optional<Expr> simpler = simplify(op, operands)) {
      return *simpler;
    }
  }
  return Expr(Node{.op = op, .operands = std::move(operands), .sort = sort});
}

Expr Expr::mapOperands(const std::function<Expr(const Expr&)>& change) const {
  llvm::SmallVector<Expr, 4> changed;
  bool same = true;
  for (const Expr& operand : operands()) {
    changed.push_back(change(operand));
    same = same && changed.back().node_ == operand.node_;
  }
  if (same) {
    return *this;
  }
  if (is(Op::Field)) {
    return field(changed[0], id(), sort());
  }
  if (is(Op::At)) {
    return at(changed[0], id());
  }
  return isQuantifier(op()) ? quantifier(op(), name(), id(), changed[0])
                            : apply(op(), {changed.begin(), changed.end()});
}

Expr Expr::rewrite(const std::function<Expr(const Expr&)>& change) const {
  const Expr rebuilt = mapOperands([&](const Expr& operand) { return operand.rewrite(change); });
  // Folding may leave one of the operands, which has been through `change` already.
  const bool leftALeaf = !operands().empty() && isFunction(op()) && !isFunction(rebuilt.op());
  return leftALeaf ? rebuilt : change(rebuilt);
}

void Expr::visit(const std::function<void(const Expr&)>& see) const {
  see(*this);
  for (const Expr& operand : operands()) {
    operand.visit(see);
  }
}

bool Expr::contains(const std::function<bool(const Expr&)>& test) const {
  const auto below = [&](const Expr& operand) { return operand.contains(test); };
  return test(*this) || std::any_of(operands().begin(), operands().end(), below);
}

std::vector<Expr> Expr::conjuncts() const {
  if (isTrue()) {
    return {};
  }
  return is(Op::And) ? operands() : std::vector{*this};
}

} // namespace lowerc::ir
