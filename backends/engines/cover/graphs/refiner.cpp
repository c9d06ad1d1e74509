// Expressions are evaluated on a pattern lazily, by narrowing: a value is split into cases only when it is needed, and
// a reference gets a node only when it is followed. A condition on all objects is imposed only on the pattern's own,
// which is the monotonic abstraction of Abdulla, Delzanno and Rezine.
#include "backends/engines/cover/graphs/refiner.h"

#include "backends/common/budget.h"
#include "ir/core/diagnostics.h"

#include <bit>

namespace lowerc::backends::graphs {

using namespace ir;

namespace {

const Binding& bindingOf(const Expr& variable, const Binding* scope) {
  while (*scope->name != variable.name()) {
    scope = scope->outer;
  }
  return *scope;
}

/// The truth that an operand of `and`, `or` or `->` has when it contributes to the whole having `truth`.
bool operandTruth(const Expr& connective, std::size_t index, bool truth) {
  return connective.is(Op::Implies) && index == 0 ? !truth : truth;
}

} // namespace

Refiner::Refiner(const Schema& schema, Pattern start, const Resources& resources)
    : schema_(schema), model_(schema.model()), resources_(resources), pattern_(std::move(start)) {
  std::size_t widest = 0;
  for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
    widest = std::max(widest, schema.attributes(owner).size());
  }
  pattern_.reserveCells(widest * mostNodes);
}

void Refiner::narrowTo(Mask& cell, Mask narrowed, Then then) {
  constexpr std::size_t casesPerLook = 1U << 16U;
  if (narrowed == 0 || isStopped_) {
    return;
  }
  if (++cases_ % casesPerLook == 0) {
    checkBudget(resources_);
  }
  const Mask before = std::exchange(cell, narrowed);
  then();
  cell = before;
}

void Refiner::narrow(Id node, std::size_t attribute, Mask allowed, Then then) {
  Mask& cell = pattern_.cell(node, attribute);
  const Attribute& described = schema_.attributes(pattern_.classOf(node))[attribute];
  narrowTo(cell,
           described.isReference() ? canonicalReference(cell & allowed, nodesOf(described.target)) : cell & allowed,
           then);
}

void Refiner::newNode(Id owner, WithNode then) {
  const Kind& kind = schema_.kind(owner);
  if (isStopped_ || (kind.madeBit == 0 && std::popcount(nodesOf(owner)) == countOf(kind.attributes[identity].values))) {
    return;
  }
  if (pattern_.size() == mostNodes) {
    throw OutOfBudget("a pattern would have more than " + std::to_string(mostNodes) + " objects");
  }
  then(pattern_.add(schema_, owner));
  pattern_.removeLast();
}

void Refiner::anyObject(Id owner, WithNode then) {
  for (Mask left = nodesOf(owner); left != 0; left &= left - 1) {
    then(std::countr_zero(left) - 1);
  }
  newNode(owner, then);
}

void Refiner::follow(Id node, std::size_t attribute, WithNode then) {
  const Id owner = schema_.attributes(pattern_.classOf(node))[attribute].target;
  const auto choose = [&](Id target) { narrow(node, attribute, nodeBit(target), [&] { then(target); }); };
  const Mask mask = pattern_.cell(node, attribute);
  for (Mask left = mask & (nodesOf(owner) | nullBit); left != 0; left &= left - 1) {
    choose(std::countr_zero(left) - 1);
  }
  if ((mask & outsideBit) != 0) {
    newNode(owner, choose);
  }
}

void Refiner::staticObject(Id object, WithNode then) {
  if (object == none) {
    then(none);
    return;
  }
  const Id owner = model_.objects[object].owner;
  const Mask own = schema_.attributes(owner)[identity].maskOf(ObjectRef{object});
  for (Id node = 0; node < pattern_.size(); ++node) {
    if (pattern_.classOf(node) == owner && isThere(node) && pattern_.cell(node, identity) == own) {
      then(node);
      return;
    }
  }
  anyObject(owner, [&](Id node) { narrow(node, identity, own, [&] { then(node); }); });
  // That it is gone is a condition on all objects.
  if (schema_.kind(owner).isDeleted) {
    then(none);
  }
}

void Refiner::eachBranch(const Expr& choice, const Binding* scope, llvm::function_ref<void(const Expr&)> then) {
  assume(choice[0], true, scope, [&] { then(choice[1]); });
  assume(choice[0], false, scope, [&] { then(choice[2]); });
}

void Refiner::object(const Expr& reference, const Binding* scope, WithNode then) {
  switch (reference.op()) {
  case Op::Constant:
    staticObject(reference.value().object(), then);
    break;
  case Op::Variable:
    then(bindingOf(reference, scope).node);
    break;
  case Op::IfThenElse:
    eachBranch(reference, scope, [&](const Expr& branch) { object(branch, scope, then); });
    break;
  default:
    object(reference[0], scope, [&](Id node) {
      if (isThere(node)) {
        follow(node, schema_.positionOf(reference.id()), then);
      } else {
        staticObject(model_.fields[reference.id()].initial.object(), then);
      }
    });
  }
}

void Refiner::pointTo(const Expr& reference, const Binding* scope, Mask allowed, Then then) {
  const auto check = [&](Id target) {
    if ((allowed & nodeBit(target)) != 0) {
      then();
    }
  };
  if (reference.is(Op::IfThenElse)) {
    eachBranch(reference, scope, [&](const Expr& branch) { pointTo(branch, scope, allowed, then); });
  } else if (!reference.is(Op::Field)) {
    object(reference, scope, check);
  } else {
    object(reference[0], scope, [&](Id node) {
      if (isThere(node)) {
        narrow(node, schema_.positionOf(reference.id()), allowed, then);
      } else {
        staticObject(model_.fields[reference.id()].initial.object(), check);
      }
    });
  }
}

void Refiner::cellOf(const Expr& expr, const Binding* scope, llvm::function_ref<void(Mask*, const Attribute&)> then) {
  if (expr.is(Op::Variable)) {
    const Binding& binding = bindingOf(expr, scope);
    then(binding.values, *binding.attribute);
    return;
  }
  const std::size_t position = schema_.positionOf(expr.id());
  object(expr[0], scope, [&](Id node) {
    then(isThere(node) ? &pattern_.cell(node, position) : nullptr, schema_.attributes(expr[0].sort().id)[position]);
  });
}

void Refiner::operands(const Expr& expr, const Binding* scope, std::vector<Value> values,
                       llvm::function_ref<void(const Value&)> then) {
  if (values.size() == expr.operands().size()) {
    then(applyFunction(expr.op(), values));
    return;
  }
  value(expr[values.size()], scope, [&](const Value& next) {
    std::vector<Value> longer = values;
    longer.push_back(next);
    operands(expr, scope, std::move(longer), then);
  });
}

void Refiner::value(const Expr& expr, const Binding* scope, llvm::function_ref<void(const Value&)> then) {
  if (expr.isConstant()) {
    then(expr.value());
  } else if (expr.is(Op::Variable) || expr.is(Op::Field)) {
    cellOf(expr, scope, [&](Mask* cell, const Attribute& attribute) {
      if (cell == nullptr) {
        then(model_.fields[expr.id()].initial);
        return;
      }
      for (Mask left = *cell; left != 0; left &= left - 1) {
        const int index = std::countr_zero(left);
        narrowTo(*cell, bit(index), [&] { then(attribute.values[index]); });
      }
    });
  } else if (expr.sort().is(Sort::Kind::Bool)) {
    assume(expr, true, scope, [&] { then(Value(true)); });
    assume(expr, false, scope, [&] { then(Value(false)); });
  } else if (expr.is(Op::IfThenElse)) {
    eachBranch(expr, scope, [&](const Expr& branch) { value(branch, scope, then); });
  } else if (expr.is(Op::Count)) {
    throw Error(code::unsupported, {}, "cover takes 'count' only of objects to which nothing refers");
  } else {
    operands(expr, scope, {}, then);
  }
}

void Refiner::satisfy(const Expr& expr, const Binding* scope, Test test, Then then) {
  const auto check = [&](const Value& found) {
    if (test(found)) {
      then();
    }
  };
  if (expr.is(Op::Variable) || expr.is(Op::Field)) {
    cellOf(expr, scope, [&](Mask* cell, const Attribute& attribute) {
      if (cell == nullptr) {
        check(model_.fields[expr.id()].initial);
        return;
      }
      Mask kept = 0;
      for (Mask left = *cell; left != 0; left &= left - 1) {
        kept |= test(attribute.values[std::countr_zero(left)]) ? bit(std::countr_zero(left)) : 0;
      }
      narrowTo(*cell, kept, then);
    });
  } else if (expr.sort().is(Sort::Kind::Bool) && test(Value(true)) != test(Value(false))) {
    assume(expr, test(Value(true)), scope, then);
  } else if (expr.is(Op::IfThenElse)) {
    eachBranch(expr, scope, [&](const Expr& branch) { satisfy(branch, scope, test, then); });
  } else {
    value(expr, scope, check);
  }
}

bool Refiner::canBe(const Expr& condition, bool truth, const Binding* scope) {
  bool found = false;
  const bool wasStopped = isStopped_;
  assume(condition, truth, scope, [&] { found = isStopped_ = true; });
  isStopped_ = wasStopped;
  return found;
}

void Refiner::assumeAll(const Expr& connective, std::size_t from, bool truth, const Binding* scope, Then then) {
  if (from == connective.operands().size()) {
    then();
    return;
  }
  assume(connective[from], operandTruth(connective, from, truth), scope,
         [&] { assumeAll(connective, from + 1, truth, scope, then); });
}

/// Where one operand is certain already, the cases of the others would only repeat its own.
void Refiner::assumeOne(const Expr& connective, bool truth, const Binding* scope, Then then) {
  for (std::size_t index = 0; index < connective.operands().size(); ++index) {
    if (!canBe(connective[index], !operandTruth(connective, index, truth), scope) && !isStopped_) {
      then();
      return;
    }
  }
  for (std::size_t index = 0; index < connective.operands().size(); ++index) {
    assume(connective[index], operandTruth(connective, index, truth), scope, then);
  }
}

/// The side that has fewer cases is evaluated, and the other is narrowed to fit it.
void Refiner::assumeComparison(const Expr& comparison, bool truth, const Binding* scope, Then then) {
  const bool swaps = comparison[0].is(Op::Variable) && !comparison[1].isConstant();
  const Expr& narrowed = comparison[swaps ? 1 : 0];
  const Expr& evaluated = comparison[swaps ? 0 : 1];
  const Op written = swaps ? mirrored(comparison.op()) : comparison.op();
  const Op op = truth ? written : opposite(written);
  if (narrowed.sort().is(Sort::Kind::Ref)) {
    object(evaluated, scope,
           [&](Id node) { pointTo(narrowed, scope, op == Op::Equal ? nodeBit(node) : ~nodeBit(node), then); });
    return;
  }
  value(evaluated, scope, [&](const Value& right) {
    const auto holds = [&](const Value& left) {
      return isEquality(op) ? (left == right) == (op == Op::Equal) : applyFunction(op, {left, right}).truth();
    };
    satisfy(narrowed, scope, holds, then);
  });
}

void Refiner::assumeQuantifier(const Expr& quantifier, bool truth, const Binding* scope, Then then) {
  if (quantifier.is(Op::Exists) == truth) {
    anyObject(quantifier.id(), [&](Id node) {
      const Binding inner{.name = &quantifier.name(), .node = node, .outer = scope};
      assume(quantifier[0], truth, &inner, then);
    });
    return;
  }
  universals_.push_back({&quantifier, truth, scope});
  then();
  universals_.pop_back();
}

void Refiner::assume(const Expr& condition, bool truth, const Binding* scope, Then then) {
  if (isStopped_) {
    return;
  }
  switch (condition.op()) {
  case Op::Constant:
    if (condition.isTrue() == truth) {
      then();
    }
    break;
  case Op::Variable:
  case Op::Field:
    satisfy(condition, scope, [&](const Value& found) { return found.truth() == truth; }, then);
    break;
  case Op::Predicate:
    assume(model_.predicates[condition.id()].body, truth, nullptr, then);
    break;
  case Op::At:
    object(condition[0], scope, [&](Id node) {
      if (isThere(node)) {
        narrow(node, location, truth ? bit(condition.id()) : ~bit(condition.id()), then);
      } else if (!truth) {
        then();
      }
    });
    break;
  case Op::Not:
    assume(condition[0], !truth, scope, then);
    break;
  case Op::And:
  case Op::Or:
  case Op::Implies:
    if (condition.is(Op::And) == truth) {
      assumeAll(condition, 0, truth, scope, then);
    } else {
      assumeOne(condition, truth, scope, then);
    }
    break;
  case Op::IfThenElse:
    eachBranch(condition, scope, [&](const Expr& branch) { assume(branch, truth, scope, then); });
    break;
  case Op::Exists:
  case Op::Forall:
    assumeQuantifier(condition, truth, scope, then);
    break;
  default:
    if (!isComparison(condition.op())) {
      throw Error(code::unsupported, {},
                  "among objects that come and go, cover takes no " + inQuotes(std::string(spelling(condition.op()))));
    }
    assumeComparison(condition, truth, scope, then);
  }
}

void Refiner::assumeOfEach(const Universal& universal, Mask nodes, Then then) {
  if (nodes == 0) {
    then();
    return;
  }
  const Binding inner{
      .name = &universal.quantifier->name(), .node = std::countr_zero(nodes) - 1, .outer = universal.scope};
  assume((*universal.quantifier)[0], universal.truth, &inner,
         [&] { assumeOfEach(universal, nodes & (nodes - 1), then); });
}

void Refiner::finishFrom(std::size_t index, Then then) {
  if (index == universals_.size()) {
    then();
    return;
  }
  const Universal universal = universals_[index];
  assumeOfEach(universal, nodesOf(universal.quantifier->id()), [&] { finishFrom(index + 1, then); });
}

} // namespace lowerc::backends::graphs
