#include "frontends/bpel/data/missing_targets.h"

#include "frontends/bpel/data/expressions.h"
#include "frontends/xml/xpath/edits.h"
#include "frontends/xml/xpath/node_sets.h"

namespace lowerc::bpel {

using namespace ir;
using xml::XPath;

namespace {

/// A step with a predicate gets one more item, which the predicate may or may not select.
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
  if (step.predicates.empty()) {
    // The list was empty, so it has just the new item.
    const auto before = [](const xml::QName& /*other*/) { return false; };
    const auto after = [](const xml::QName& /*other*/) { return true; };
    grown = xml::edited(parent->tree, {name, xml::oneItem(xml::emptyTree()), before, after});
  }
  evaluator.contents().replace({{parent, when && parents.front().condition && isMissing}}, {grown});
}

} // namespace

void createMissingTarget(const Operand& target, const Expr& when, Transaction& transaction,
                         const Variables& variables) {
  if (!target.expression || target.expression->tree.kind != XPath::Kind::Path) {
    return;
  }
  const XPath& path = target.expression->tree;
  const bool hasHead = !path.operands.empty() && path.operands.front().kind == XPath::Kind::Variable;
  const Reference& reference = hasHead ? target.expression->variables.at(path.operands.front().text) : target.reference;
  if (reference.variable == nullptr || reference.isMessage()) {
    return;
  }
  Piece& unit = variables[reference];
  if (const Expr isMade = when && !transaction.isInitialised(unit); !isMade.isFalse()) {
    Contents(transaction, *variables.schemas).replace(unit, {xml::emptyTree(), Writer::Keeps::Nothing}, isMade);
    transaction.noteWrite(unit, when.isTrue());
  }
  for (std::size_t index = 0; index < path.steps.size(); ++index) {
    const xml::XPathStep& step = path.steps[index];
    if (step.test == "name" && (step.axis == "child" || step.axis == "attribute")) {
      createStep(target, *target.expression, index, when, transaction, variables);
    }
  }
}

} // namespace lowerc::bpel
