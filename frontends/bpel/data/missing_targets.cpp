#include "frontends/bpel/data/missing_targets.h"

#include "frontends/bpel/data/expressions.h"
#include "frontends/bpel/data/unset_variables.h"
#include "frontends/xml/xpath/atoms.h"
#include "frontends/xml/xpath/edits.h"
#include "frontends/xml/xpath/functions.h"
#include "frontends/xml/xpath/node_sets.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xml::XPath;

namespace {

/// The items that the list lacks up to the position in the step's predicate; null if that is no position.
xml::ListPtr padding(Evaluator& evaluator, const Expression& expression, const xml::XPathStep& step, xml::List& list) {
  const XPath& predicate = step.predicates.front();
  bool needsContext = false;
  xml::forEachPart(predicate, [&](const XPath& part) {
    needsContext = needsContext || xpath::usesFocus(part) || (part.kind == XPath::Kind::Path && part.operands.empty());
  });
  const std::optional<xpath::Atom> position = needsContext ? std::nullopt : evaluator.position(expression, predicate);
  if (!position) {
    return nullptr;
  }
  const Expr last = position->value.sort().isWhole() ? position->value : Expr::apply(Op::Floor, {position->value});
  const Expr lacking = Expr::apply(Op::Subtract, {last, list.count()});
  const std::optional<std::int64_t> most = last.isConstant() ? last.value().number().toInt64() : std::nullopt;
  return xml::repeated(most ? xml::saturatedSum(std::max<std::int64_t>(*most, 0), 0) : xml::unbounded,
                       position->isKnown && xml::isAtLeast(lacking, 1), [lacking] { return lacking; }, xml::emptyTree);
}

/// A step with a predicate gets one more item, which the predicate may or may not select, unless the engine fills the
/// list up to a position.
void createStep(const Operand& target, const Expression& expression, std::size_t index, const Expr& when,
                Transaction& transaction, const Variables& variables) {
  Piece* start = target.reference.variable != nullptr ? &variables[target.reference] : nullptr;
  const xml::XPathStep& step = expression.tree.steps[index];
  XPath above = expression.tree;
  XPath own = expression.tree;
  above.steps.resize(index);
  own.steps.resize(index + 1);
  Evaluator evaluator(transaction, variables, target.place);
  const Expr isMissing = !xpath::isNonEmpty(evaluator.operand(expression, own, start, true, when));
  if (isMissing.isFalse()) {
    return;
  }
  if (index == 0) {
    above.text.clear();
  }
  const xpath::Sequence parents = xpath::candidatesForOnly(evaluator.operand(expression, above, start, true, when));
  if (parents.size() != 1 || parents.front().node == nullptr ||
      evaluator.contents().holderOf(parents.front().node) == nullptr) {
    return;
  }
  const xpath::NodePtr& parent = parents.front().node;
  const xml::QName name = step.axis == "attribute" ? xml::attributeName(step.name) : step.name;
  const xpath::Sequence made = {{xpath::childOf(parent, name, Expr::number(1), xml::emptyTree())}};
  xml::TreePtr grown = xpath::withInserted(evaluator, parent, xpath::Where::Last, {}, made);
  if (step.predicates.empty() || (step.predicates.size() == 1 && step.predicates.front().kind == XPath::Kind::Number && step.predicates.front().number == 1)) {
    // The list was empty, so it has just the new item.
    grown = xml::withLastChildren(parent->tree, name, xml::oneItem(xml::emptyTree()));
  } else if (step.predicates.size() == 1 && variables.engine->creates == Engine::Creates::Steps) {
    const xml::ListPtr old = parent->tree->list(name);
    if (const xml::ListPtr added = padding(evaluator, expression, step, *old)) {
      grown = xml::withLastChildren(parent->tree, name, xml::concatenated({old, added}, evaluator.laterItems()));
    }
  }
  evaluator.contents().replace({{parent, when && parents.front().condition && isMissing}}, {grown});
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
  return copy.to.expression || (copy.kind != Copy::Kind::Copy && copy.kind != Copy::Kind::Overwrite);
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
  const bool isBuilt = variables.engine->creates == Engine::Creates::EmptyTree && (writesWithin(copy) || copy.ignoresMissingData);
  return isBuilt || createsSteps(copy, variables) ? std::vector{own} : std::vector<Piece*>();
}

} // namespace

bool readsItsTarget(const Copy& copy) {
  const Variable* target = startOf(copy.to).variable;
  const auto isTarget = [&](const auto& entry) { return entry.second.variable == target; };
  return copy.from.reference.variable == target || (copy.from.expression && llvm::any_of(copy.from.expression->variables, isTarget));
}

bool mayCreateTarget(const Copy& copy, Transaction& transaction, const Variables& variables) {
  const auto mayBeUnset = [&](Piece* unit) { return !transaction.isInitialised(*unit).isTrue(); };
  return createsSteps(copy, variables) || llvm::any_of(unitsMadeFor(copy, variables), mayBeUnset);
}

void createMissingTarget(const Copy& copy, const Expr& happens, Transaction& transaction, const Variables& variables) {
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
    return;
  }
  const XPath& path = copy.to.expression->tree;
  for (std::size_t index = 0; index < path.steps.size(); ++index) {
    const xml::XPathStep& step = path.steps[index];
    if (step.test == "name" && (step.axis == "child" || step.axis == "attribute")) {
      createStep(copy.to, *copy.to.expression, index, happens, transaction, variables);
    }
  }
}

} // namespace lowerc::bpel
