#include "frontends/bpel/lower/data/assignments.h"
#include "frontends/bpel/lower/data/expressions.h"
#include "frontends/bpel/lower/data/variable_access.h"
#include "frontends/common/xpath/edits.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/build/expressions.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xml::XPath;

namespace {

/// The position in the step's only predicate, which is 0 if that is no whole number. Nothing if it is no position.
std::optional<Expr> positionIn(Evaluator& evaluator, const Expression& expression, const xml::XPathStep& step) {
  if (step.predicates.size() != 1) {
    return step.predicates.empty() ? std::optional(Expr::number(1)) : std::nullopt;
  }
  bool needsContext = false;
  xml::forEachPart(step.predicates.front(), [&](const XPath& part) {
    needsContext = needsContext || xpath::usesFocus(part) || (part.kind == XPath::Kind::Path && part.operands.empty());
  });
  const std::optional<xpath::Atom> number =
      needsContext ? std::nullopt : evaluator.position(expression, step.predicates.front());
  if (!number) {
    return std::nullopt;
  }
  const Expr whole = floorOf(number->value);
  return ifThenElse(number->isKnown && !number->isInfinite && equal(whole, number->value), whole, Expr::number(0));
}

xml::QName nameOf(const xml::XPathStep& step) {
  return step.axis == "attribute" ? xml::attributeName(step.name) : step.name;
}

bool canBeCreated(const xml::XPathStep& step) {
  return step.test == "name" && step.leadsDownOnce();
}

void grow(Evaluator& evaluator, const xpath::Member& parent, const xml::QName& name, const Expr& position) {
  const std::optional<std::int64_t> constant =
      position.isConstant() ? position.value().number().toInt64() : std::nullopt;
  evaluator.contents().grow(parent, name, position,
                            constant ? xml::saturatedSum(std::max<std::int64_t>(*constant, 0), 0) : xml::unbounded);
}

/// Null unless the nodes are one element of a variable.
const xpath::Member* elementAmong(const xpath::Sequence& nodes, Evaluator& evaluator) {
  const bool isOne = nodes.size() == 1 && nodes.front().node != nullptr &&
                     nodes.front().node->is(xpath::Node::Kind::Element) &&
                     evaluator.contents().holderOf(nodes.front().node) != nullptr;
  return isOne ? &nodes.front() : nullptr;
}

/// Makes the steps from a computed position on, and writes to their node. Returns false if they need more than
/// positions. A search for what has just been made would give every step a field in each item of each list on the way.
bool createFromPosition(const Operand& target, const Expression& expression, std::size_t index, const Expr& when,
                        Transaction& transaction, const Variables& variables, const WriteToNode& write) {
  const auto steps = llvm::ArrayRef(expression.tree.steps).drop_front(index);
  if (steps.front().predicates.empty() || (index == 0 && !expression.tree.text.empty())) {
    return false;
  }
  Evaluator evaluator(transaction, variables, target.place);
  XPath above = expression.tree;
  above.steps.resize(index);
  Piece* start = target.reference.variable != nullptr ? &variables[target.reference] : nullptr;
  const xpath::Sequence found = evaluator.operand(expression, above, start, true, when);
  const xpath::Sequence parents = xpath::candidatesForOnly(found);
  const xpath::Member* parent = elementAmong(parents, evaluator);
  if (parent == nullptr || !xpath::hasAtLeast(evaluator, found, 2).isFalse()) {
    return false;
  }
  xpath::Member made = *parent;
  std::vector<xpath::NodePtr> nodes;
  for (const xml::XPathStep& step : steps) {
    const std::optional<Expr> position = positionIn(evaluator, expression, step);
    if (!canBeCreated(step) || !position || (nodes.empty() && position->isConstant()) ||
        (step.predicates.empty() && evaluator.contents().mayHaveSeveral(made.node, nameOf(step)))) {
      return false;
    }
    made = {nodes.emplace_back(xpath::childOf(made.node, nameOf(step), *position, xml::emptyTree())),
            made.condition && xml::isAtLeast(*position, 1)};
  }
  transaction.failIf(when && !made.condition, "selectionFailure",
                     "the target cannot be created, since a position in it is not 1 or more", target.place);
  for (const xpath::NodePtr& node : nodes) {
    grow(evaluator, {node->parent, when}, node->name, node->position);
  }
  write(evaluator, {made.node, when});
  return true;
}

/// Where the engine does not fill a list up to a position, a step with a predicate gets one more item, which the
/// predicate may or may not select.
void createStep(const Operand& target, const Expression& expression, std::size_t index, const Expr& when,
                Transaction& transaction, const Variables& variables) {
  Piece* start = target.reference.variable != nullptr ? &variables[target.reference] : nullptr;
  const xml::XPathStep& step = expression.tree.steps[index];
  XPath above = expression.tree;
  XPath own = expression.tree;
  above.steps.resize(index);
  own.steps.resize(index + 1);
  Evaluator evaluator(transaction, variables, target.place);
  const auto isMissing = [&] { return !xpath::isNonEmpty(evaluator.operand(expression, own, start, true, when)); };
  // The first step of an absolute path may name the root, which is there.
  if (index == 0 && !std::exchange(above.text, "").empty() && isMissing().isFalse()) {
    return;
  }
  const xpath::Sequence parents = xpath::candidatesForOnly(evaluator.operand(expression, above, start, true, when));
  if (elementAmong(parents, evaluator) == nullptr) {
    return;
  }
  const xpath::NodePtr& parent = parents.front().node;
  const Expr isThere = when && parents.front().condition;
  const xml::QName name = nameOf(step);
  const std::optional<Expr> position = positionIn(evaluator, expression, step);
  if (position && (*position == Expr::number(1) || variables.engine->creates == Engine::Creates::Steps)) {
    grow(evaluator, {parent, isThere}, name, *position);
    return;
  }
  const xpath::Sequence made = {{xpath::childOf(parent, name, Expr::number(1), xml::emptyTree())}};
  evaluator.contents().replace({{parent, isThere && isMissing()}},
                               {xpath::withInserted(evaluator, parent, xpath::Where::Last, {}, made)});
}

void createRoot(Piece& unit, const Expr& when, Transaction& transaction, const Variables& variables) {
  if (const Expr isMade = when && !transaction.isInitialised(unit); !isMade.isFalse()) {
    Contents(transaction, *variables.schemas).supply(unit, xml::emptyTree(), isMade);
  }
  if (when.isTrue()) {
    transaction.noteInitialised(unit);
  }
}

/// Whether the operation needs what its variable or part holds.
bool writesWithin(const Copy& copy) {
  const bool hasPath = copy.to.expression && (copy.to.reference.variable != nullptr ||
                                              copy.to.expression->tree.kind != XPath::Kind::Variable);
  return hasPath || (copy.kind != Copy::Kind::Copy && copy.kind != Copy::Kind::Overwrite);
}

bool createsSteps(const Copy& copy, const Variables& variables) {
  return (copy.insertsMissingData || variables.engine->creates == Engine::Creates::Steps) && copy.to.expression &&
         copy.to.expression->tree.kind == XPath::Kind::Path;
}

/// The parts that the engine gives a value first, if they have none.
std::vector<Piece*> unitsMadeFor(const Copy& copy, const Variables& variables) {
  const Reference target = startOf(copy.to);
  if (target.variable == nullptr || target.isMessage() || copy.to.isHeader) {
    return {};
  }
  Piece* own = &variables[target];
  if (variables.engine->creates == Engine::Creates::Roots) {
    std::vector<Piece*> parts = variables[target.variable].parts();
    std::erase(parts, writesWithin(copy) ? nullptr : own);
    return parts;
  }
  const bool isBuilt =
      variables.engine->creates == Engine::Creates::EmptyTree && (writesWithin(copy) || copy.ignoresMissingData);
  return isBuilt || createsSteps(copy, variables) ? std::vector{own} : std::vector<Piece*>();
}

} // namespace

bool readsItsTarget(const Copy& copy) {
  const Variable* target = startOf(copy.to).variable;
  const auto isTarget = [&](const auto& entry) { return entry.second.variable == target; };
  return copy.from.reference.variable == target ||
         (copy.from.expression && llvm::any_of(copy.from.expression->variables, isTarget));
}

bool mayCreateTarget(const Copy& copy, Transaction& transaction, const Variables& variables) {
  const auto mayBeUnset = [&](Piece* unit) { return !transaction.isInitialised(*unit).isTrue(); };
  return createsSteps(copy, variables) || llvm::any_of(unitsMadeFor(copy, variables), mayBeUnset);
}

bool createMissingTarget(const Copy& copy, const Expr& happens, Transaction& transaction, const Variables& variables,
                         const WriteToNode& write) {
  const std::vector<Piece*> units = unitsMadeFor(copy, variables);
  for (Piece* unit : units) {
    if (variables.engine->creates == Engine::Creates::EmptyTree) {
      // A copy that is skipped leaves its target there, and empty.
      supplyEmptyTree(*unit, transaction, variables, copy.to.place, copy.isUncertain ? happens : Expr());
    } else {
      createRoot(*unit, happens, transaction, variables);
    }
  }
  if (units.empty() || !copy.to.expression || !createsSteps(copy, variables)) {
    return false;
  }
  const XPath& path = copy.to.expression->tree;
  for (std::size_t index = 0; index < path.steps.size(); ++index) {
    if (write && variables.engine->creates == Engine::Creates::Steps &&
        createFromPosition(copy.to, *copy.to.expression, index, happens, transaction, variables, write)) {
      return true;
    }
    if (canBeCreated(path.steps[index])) {
      createStep(copy.to, *copy.to.expression, index, happens, transaction, variables);
    }
  }
  return false;
}

} // namespace lowerc::bpel
