#include "ir/core/formula.h"

#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {

struct Formula::Node {
  Operator op;
  Id subject = none;
  std::vector<Formula> operands;
  std::size_t hash = 0;
  std::size_t size = 1;
  int depth = 1;
};

namespace {

Op onConditions(Connective connective) {
  switch (connective) {
  case Connective::Not:
    return Op::Not;
  case Connective::And:
    return Op::And;
  case Connective::Or:
    return Op::Or;
  case Connective::Implies:
    break;
  }
  return Op::Implies;
}

/// The operands of an `and` or `or` without nesting or neutral elements; nothing if a constant decides it.
std::optional<std::vector<Formula>> flattened(Connective connective, const std::vector<Formula>& operands) {
  std::vector<Formula> parts;
  for (const Formula& operand : operands) {
    const Expr& condition = operand.condition();
    if (operand.is(connective)) {
      llvm::append_range(parts, operand.operands());
    } else if (operand.isAtom() && condition.is(onConditions(connective))) {
      llvm::append_range(parts, condition.operands());
    } else if (!operand.isAtom() || !condition.isConstant()) {
      parts.push_back(operand);
    } else if (condition.isTrue() == (connective == Connective::Or)) {
      return std::nullopt;
    }
  }
  return parts;
}

} // namespace

std::string spelling(const Operator& op) {
  const auto letter = [](const char* letters, auto position) {
    return std::string(1, letters[static_cast<int>(position)]);
  };
  return match(
      op, [](Atom) { return std::string(); },
      [](Connective connective) { return std::string(spelling(onConditions(connective))); },
      [](Ctl ctl) {
        return spelling(ctl.quantifier) + (ctl.temporal == Temporal::Until ? "" : spelling(ctl.temporal));
      },
      [&](Quantifier quantifier) { return letter("AE", quantifier); },
      [&](Temporal temporal) { return letter("XFGU", temporal); },
      [](Epistemic epistemic) {
        return std::string(std::array{"K", "GK", "DK", "GCK"}.at(static_cast<int>(epistemic)));
      },
      [](Strategic strategic) { return spelling(strategic.temporal); });
}

std::optional<Operator> modalitySpelled(std::string_view text) {
  using enum Epistemic;
  std::vector<Operator> all = {Quantifier::All, Quantifier::Some,     Temporal::Until, Knows,
                               EveryoneKnows,   DistributedKnowledge, CommonKnowledge};
  for (const Temporal temporal : {Temporal::Next, Temporal::Eventually, Temporal::Always}) {
    all.insert(all.end(), {temporal, Ctl{Quantifier::All, temporal}, Ctl{Quantifier::Some, temporal}});
  }
  const auto found = llvm::find_if(all, [&](const Operator& op) { return spelling(op) == text; });
  return found != all.end() ? std::optional(*found) : std::nullopt;
}

Formula Formula::apply(const Operator& op, std::vector<Formula> operands, Id subject) {
  for (const Formula& operand : operands) {
    if (!operand.condition_.sort().is(Sort::Kind::Bool)) {
      throw Error(code::sortMismatch, {}, inQuotes(spelling(op)) + " needs conditions");
    }
  }
  const auto* connective = std::get_if<Connective>(&op);
  if (connective != nullptr && llvm::all_of(operands, std::mem_fn(&Formula::isAtom))) {
    std::vector<Expr> conditions = mapToVector(operands, std::mem_fn(&Formula::condition));
    return Expr::apply(onConditions(*connective), std::move(conditions));
  }
  if (op == Operator(Connective::Not) && operands[0].is(op)) {
    return operands[0][0];
  }
  if (op == Operator(Connective::And) || op == Operator(Connective::Or)) {
    std::optional<std::vector<Formula>> parts = flattened(*connective, operands);
    if (!parts) {
      return Expr::boolean(*connective == Connective::Or);
    }
    if (parts->size() == 1) {
      return parts->front();
    }
    operands = std::move(*parts);
  }
  Node node{op, subject, std::move(operands), llvm::hash_combine(op.index(), spelling(op), subject)};
  for (const Formula& operand : node.operands) {
    node.hash = llvm::hash_combine(node.hash, operand.hash());
    node.size += operand.isAtom() ? operand.condition_.size() : operand.node_->size;
    node.depth = std::max(node.depth, operand.isAtom() ? 1 : operand.node_->depth + 1);
  }
  requireWithinLimits(node.depth, node.size);
  Formula made;
  made.node_ = std::make_shared<const Node>(std::move(node));
  return made;
}

const Operator& Formula::op() const {
  static const Operator atom;
  return isAtom() ? atom : node_->op;
}

Id Formula::subject() const {
  return isAtom() ? none : node_->subject;
}

const std::vector<Formula>& Formula::operands() const {
  static const std::vector<Formula> empty;
  return isAtom() ? empty : node_->operands;
}

std::size_t Formula::hash() const {
  return isAtom() ? condition_.hash() : node_->hash;
}

bool Formula::operator==(const Formula& other) const {
  return condition_ == other.condition_ &&
         (node_ == other.node_ ||
          (hash() == other.hash() && is(other.op()) && subject() == other.subject() && operands() == other.operands()));
}

Formula Formula::rewrite(const std::function<Formula(const Formula&)>& change) const {
  std::vector<Formula> changed =
      mapToVector(operands(), [&](const Formula& operand) { return operand.rewrite(change); });
  if (changed == operands()) {
    return change(*this);
  }
  const Formula rebuilt = apply(op(), std::move(changed), subject());
  // Folding may leave an atom or one of the operands, which have been through `change` already.
  return rebuilt.is(op()) ? change(rebuilt) : rebuilt;
}

Formula Formula::mapAtoms(const std::function<Expr(const Expr&)>& change) const {
  return rewrite([&](const Formula& part) { return part.isAtom() ? Formula(change(part.condition_)) : part; });
}

void Formula::visit(const std::function<void(const Formula&)>& see) const {
  see(*this);
  for (const Formula& operand : operands()) {
    operand.visit(see);
  }
}

bool Formula::contains(const std::function<bool(const Formula&)>& test) const {
  return test(*this) || llvm::any_of(operands(), [&](const Formula& operand) { return operand.contains(test); });
}

std::vector<Formula> Formula::conjuncts() const {
  if (isAtom() && condition_.isTrue()) {
    return {};
  }
  return is(Connective::And) ? operands() : std::vector{*this};
}

} // namespace lowerc::ir
