#include "frontends/bpel/lower/data/expressions.h"

#include "frontends/bpel/lower/data/ode_functions.h"
#include "frontends/bpel/lower/data/searches.h"
#include "frontends/bpel/lower/data/variable_access.h"
#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "frontends/common/xslt/transform.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xml::XPath;
using xpath::Atom;
using xpath::Context;
using xpath::Sequence;
using Base = xml::SimpleType::Base;

namespace {

std::string describeStep(const xml::XPathStep& step) {
  if (step.axis == "filter" || step.axis == "self" || step.axis == "descendant-or-self") {
    return step.axis == "descendant-or-self" ? "/" : "";
  }
  std::string text = step.test == "name" ? step.name.local : step.test == "text" ? "text()" : "*";
  if (step.axis != "child") {
    text = step.axis == "attribute" ? "@" + text : step.axis == "parent" ? ".." : step.axis + "::" + text;
  }
  for (const XPath& predicate : step.predicates) {
    if (predicate.kind == XPath::Kind::Number) {
      text += predicate.number == 1 ? "" : "[" + predicate.text + "]";
    } else {
      text += predicate.kind == XPath::Kind::Variable ? "[$" + predicate.text + "]" : "[...]";
    }
  }
  return "/" + text;
}

Sequence inDocuments(Sequence value, const XPath& call) {
  if (llvm::none_of(value, std::mem_fn(&xpath::Member::isElement))) {
    return value;
  }
  const xpath::Member& only = value.front();
  if (value.size() > 1 || only.range || (only.list != nullptr && only.list->most() > 1)) {
    return xpath::sequenceOf(Atom::unknown("a parameter that may be several elements", call.place, true));
  }
  const xpath::NodePtr element = xpath::onlyNode(value);
  return {{xpath::rootElement(element->name, element->tree, &call)->parent, xpath::isNonEmpty(value)}};
}

} // namespace

Context Evaluator::begin(const Expression& expression, const XPath& tree) {
  expression_ = &expression;
  context_ = nullptr;
  lone_ = target_ = nullptr;
  place = tree.place;
  xml::forEachPart(tree, [&](const XPath& part) {
    if (part.kind == XPath::Kind::Path && !part.operands.empty()) {
      asNodes_.insert(part.operands.data());
    }
  });
  return {.isXPath2 = expression.isXPath2};
}

Expr Evaluator::condition(const Expression& expression) {
  return xpath::evaluateCondition(*this, expression.tree, begin(expression, expression.tree));
}

xml::Lexical Evaluator::text(const Expression& expression, xml::Use use) {
  const Context context = begin(expression, expression.tree);
  const Atom value = xpath::firstAtom(*this, xpath::evaluate(*this, expression.tree, context));
  return xpath::toText(*this, value, use);
}

Atom Evaluator::number(const Expression& expression) {
  const Context context = begin(expression, expression.tree);
  return xpath::toNumber(*this, xpath::firstAtom(*this, xpath::evaluate(*this, expression.tree, context)), context);
}

Sequence Evaluator::operand(const Expression& expression, const XPath& tree, Piece* context, bool isTarget,
                            const Expr& reached) {
  Context start = begin(expression, tree).given(reached);
  context_ = context;
  lone_ = &tree;
  target_ = isTarget ? variableAtStart(tree) : nullptr;
  if (context != nullptr) {
    start = start.focusedOn(contents_.nodeOf(*context));
  }
  return xpath::evaluate(*this, tree, start);
}

Sequence Evaluator::select(const Operand& spec, bool isTarget, const Expr& reached) {
  if (spec.literal != nullptr) {
    if (spec.literal->children.empty()) {
      return xpath::sequenceOf(xpath::stringConstant(spec.literal->text.value));
    }
    const xml::Node& element = *spec.literal->children.front();
    return {{xpath::rootElement(element.name, xml::literalTree(element, laterItems()), &element)}};
  }
  Piece* start =
      spec.reference.variable != nullptr && !spec.reference.isMessage() ? &variables_[spec.reference] : nullptr;
  if (start != nullptr && !isTarget && !spec.isHeader) {
    fetchRow(*spec.reference.variable, transaction_, variables_, spec.place, reached);
    requireValue(*start, transaction_, variables_, spec.place, reached);
  }
  if (!spec.expression) {
    return {{contents_.nodeOf(variables_[spec.reference])}};
  }
  Sequence items = operand(*spec.expression, spec.expression->tree, start, isTarget, reached);
  for (xpath::Member& each : items) {
    Piece* holder = isTarget && each.node != nullptr ? contents_.holderOf(each.node) : nullptr;
    // An uninitialised target starts as an empty element, in which a path finds nothing.
    if (holder != nullptr && xpath::lineageOf(each.node).size() > 2) {
      each.condition = transaction_.isInitialised(*holder) && each.condition;
    }
  }
  place = spec.place;
  return items;
}

std::optional<Atom> Evaluator::position(const Expression& expression, const XPath& predicate) {
  const Sequence value = xpath::evaluate(*this, predicate, begin(expression, predicate));
  const Atom* only = xpath::soleAtom(value);
  return only != nullptr && only->is(Atom::Type::Number) ? std::optional(*only) : std::nullopt;
}

std::pair<std::string, const Piece*> Evaluator::describe(const XPath& path) const {
  if (path.kind == XPath::Kind::Variable && expression_->variables.contains(path.text)) {
    const Piece& piece = variables_[expression_->variables.at(path.text)];
    return {piece.name, &piece};
  }
  if (path.kind != XPath::Kind::Path && path.text != call::single && path.text != call::several) {
    return {"", nullptr};
  }
  std::pair<std::string, const Piece*> start{context_ != nullptr ? context_->name : "", context_};
  if (!path.operands.empty()) {
    start = describe(path.operands.front());
  }
  for (const xml::XPathStep& step : path.steps) {
    const bool namesRoot = path.text == "/" && &step == path.steps.data() && start.second != nullptr &&
                           step.axis == "child" &&
                           (step.test == "*" || step.name.local == start.second->rootName().local);
    start.first += namesRoot ? "" : describeStep(step);
  }
  return start;
}

void Evaluator::requireSome(const Sequence& items, const XPath& path, const Expr& reached) {
  const auto [name, holder] = describe(path);
  std::string none = "the expression selects nothing";
  if (holder != nullptr) {
    const Store& store = *holder->store;
    const llvm::StringRef written(name);
    none = (written.endswith("/text()") ? "the text of " + written.rsplit('/').first.str() : name) +
           " is missing from " +
           (store.message != nullptr ? "the message " + store.message->name.local : "the variable " + store.root->name);
  }
  transaction_.failIf(reached && !xpath::isNonEmpty(items), "selectionFailure", none, place);
}

Expr Evaluator::requireOne(const Sequence& items, const XPath& path, const Expr& reached, bool isAllowed) {
  if (const Atom* only = xpath::soleAtom(items); only != nullptr && only->mayBeNodes && !only->whyUnknown.why.empty()) {
    transaction_.mayFailIf(reached, "selectionFailure", {"this value is not known to be one node or text", place});
  }
  if (!isAllowed) {
    requireSome(items, path, reached);
  }
  const auto [name, holder] = describe(path);
  transaction_.failIf(reached && xpath::hasAtLeast(*this, items, 2), "selectionFailure",
                      holder != nullptr ? "there is more than one " + name : "the expression selects several items",
                      place);
  return isAllowed ? !xpath::isNonEmpty(items) : Expr::boolean(false);
}

Sequence simpleValue(xpath::Host& host, DataReader& reader, Piece& piece, const Context& context) {
  const xml::SimpleType type = piece.declared->text.value_or(xml::SimpleType());
  const Atom text = Atom::string([tree = reader.treeOf(piece)](xml::Use use) { return tree->text(use); });
  if (type.base == Base::Boolean) {
    return xpath::sequenceOf(Atom::boolean(xml::spellsTrue(text.read(xml::Use::Truth).value)));
  }
  if (type.isXPathNumber || (context.isXPath2 && type.base != Base::String)) {
    Atom number = xpath::toNumber(host, text, context);
    number.precision = context.isXPath2 && type.base != Base::Float ? Atom::Precision::Exact : Atom::Precision::Double;
    return xpath::sequenceOf(number);
  }
  const xml::SimpleType* calendar = context.isXPath2 ? xpath::calendarTypeOf(type) : nullptr;
  return xpath::sequenceOf(calendar != nullptr ? xpath::castToCalendar(host, text, *calendar, context) : text);
}

Sequence Evaluator::variable(const XPath& expr, const Context& context) {
  if (const auto link = expression_->links.find(expr.text); link != expression_->links.end()) {
    return xpath::sequenceOf(
        Atom::boolean(equal(variables_.links.at(link->second), variables_.status(Variables::Status::True))));
  }
  const Reference& reference = expression_->variables.at(expr.text);
  if (reference.isMessage() && variables_.engine->hasMessageElement && !reference.variable->message->opaque) {
    requireSomePart(variables_[reference.variable], transaction_, variables_, expr.place, context.reached);
    return {{messageAsElement(contents_.reader(), variables_[reference.variable])}};
  }
  if (reference.isMessage()) {
    return xpath::sequenceOf(Atom::unknown("a whole message in XPath", expr.place, true));
  }
  Piece& piece = variables_[reference];
  if (&expr != target_) {
    fetchRow(*reference.variable, transaction_, variables_, expr.place, context.reached);
    requireValue(piece, transaction_, variables_, expr.place, context.reached);
  }
  // A lone variable of the type boolean is a truth value to XPath, however its text is spelled.
  const bool isTruth = piece.isSimple() && piece.declared->text && piece.declared->text->base == Base::Boolean;
  if (!piece.isSimple() || (&expr == lone_ && (&expr == target_ || !isTruth))) {
    return {{contents_.nodeOf(piece)}};
  }
  if (!asNodes_.contains(&expr)) {
    // Engines differ on whether XPath 2.0 gets such a variable with its type, or as a text node.
    Atom value = xpath::firstAtom(*this, simpleValue(*this, contents_.reader(), piece, context));
    value.hasUncertainType = true;
    return xpath::sequenceOf(value);
  }
  if (piece.facts.mayHoldStrayElements) {
    return xpath::sequenceOf(Atom::unknown("what lies within a part of a simple type", expr.place, true));
  }
  mayFail(context.reached, "engines differ on whether a path may start from a value of a simple type");
  return {{contents_.nodeOf(piece)}};
}

Sequence Evaluator::transform(const XPath& expr, const Context& context) {
  const Sequence value = xpath::evaluate(*this, expr.operands.front(), context);
  Sequence sources;
  for (const xpath::Member& each : value) {
    if (each.atom ? each.atom->mayBeNodes
                  : each.node->is(xpath::Node::Kind::Element) || each.node->is(xpath::Node::Kind::Unknown)) {
      llvm::append_range(sources, xpath::nodesIn(*this, {each}, context));
    }
  }
  const Expr isOneElement = xpath::isNonEmpty(sources) && !xpath::hasAtLeast(*this, value, 2);
  transaction_.failIf(context.reached && !isOneElement, "xsltInvalidSource", "the source is no element", expr.place);
  // The stylesheet's own calls are evaluated only as its result is read.
  ++impureCalls;
  const auto sheet = expression_->stylesheets.find(expr.function.local);
  xslt::Parameters parameters;
  for (std::size_t index = 1; index + 1 < expr.operands.size(); index += 2) {
    parameters[expr.operands[index].text] = xpath::evaluate(*this, expr.operands[index + 1], context);
  }
  if (sheet == expression_->stylesheets.end()) {
    const std::string& named = expr.function.space;
    const Approximation why = named.empty() ? "the stylesheet or a parameter of it is named by an expression"
                                            : xml::missingDefinition() + ", with the stylesheet " + named;
    transaction_.mayFailIf(context.reached, "subLanguageExecutionFault", {why, place});
    return xpath::sequenceOf(Atom::unknown("the result of this stylesheet", expr.place, true));
  }
  return xslt::transform(*this, *sheet->second, xpath::onlyNode(sources), parameters, context.reached);
}

std::optional<Sequence> Evaluator::call(const XPath& expr, const Context& context) {
  if (!expr.text.starts_with('#')) {
    return callOdeFunction(*this, transaction_, expr, context);
  }
  if (expr.text == call::element) {
    const xml::Node& element = *expression_->elements.at(expr.function.local);
    return Sequence{{xpath::rootElement(element.name, xml::literalTree(element, laterItems()), &element)}};
  }
  if (expr.text == call::transform) {
    return transform(expr, context);
  }
  if (expr.text == call::document) {
    return inDocuments(xpath::evaluate(*this, expr.operands.front(), context), expr);
  }
  if (expr.text == call::opaque) {
    return xpath::sequenceOf({.mayBeNodes = true});
  }
  if (expr.text == call::fail) {
    transaction_.failIf(context.reached, expr.function.local, expr.function.space, expr.place);
    return xpath::sequenceOf(xpath::stringConstant(""));
  }
  if (expr.text == call::unsure) {
    return xpath::sequenceOf(Atom::boolean(
        transaction_.approximate(Sort::boolean(), {{expr.function.local, expr.function.space}, expr.place, true})));
  }
  if (expr.text == call::several) {
    Sequence items = xpath::evaluate(*this, expr.operands.front(), context);
    requireSome(items, expr.operands.front(), context.reached);
    transaction_.mayFailIf(context.reached && xpath::hasAtLeast(*this, items, 2), "selectionFailure",
                           {"it is not settled whether getVariableData may give several nodes", expr.place, true});
    return items;
  }
  if (expr.text == call::single) {
    const Sequence items = xpath::evaluate(*this, expr.operands.front(), context);
    requireOne(items, expr.operands.front(), context.reached);
    if (items.empty() || items.front().atom) {
      return items.empty() ? xpath::sequenceOf(xpath::stringConstant("")) : items;
    }
    Sequence only = xpath::candidatesForOnly(items);
    for (xpath::Member& each : only) {
      each.range.reset();
      if (only.size() == 1) {
        each.condition = Expr();
      }
    }
    return only;
  }
  for (const XPath& each : expr.operands) {
    xpath::evaluate(*this, each, context);
  }
  if (expr.text == call::unknown && &expr == &expression_->tree) {
    // Java reads variables that are no operands, since it takes those without a value too.
    for (const Reference& named : llvm::make_second_range(expression_->variables)) {
      for (Piece* part : named.isMessage() ? variables_[named.variable].parts() : std::vector{&variables_[named]}) {
        transaction_.noteRead(*part);
      }
    }
  }
  if (expr.text == call::unknown) {
    mayFail(context.reached, expr.function.local + " is not known");
  }
  return xpath::sequenceOf(Atom::unknown(expr.function.local, expr.place, expr.text == call::unknown));
}

void Evaluator::fail(const Expr& condition, const std::string& why) {
  transaction_.failIf(condition, "subLanguageExecutionFault", why, place);
}

void Evaluator::mayFail(const Expr& condition, const std::string& why) {
  transaction_.mayFailIf(condition, "subLanguageExecutionFault", {why, place});
}

Sequence Evaluator::startOfPath(const xpath::NodePtr& document, const xml::XPathStep* first) {
  Piece* holder = contents_.holderOf(document);
  if (holder == nullptr || first == nullptr || first->axis != "child" || first->test != "name" ||
      first->name == holder->rootName()) {
    return {{document}};
  }
  const xpath::NodePtr root = contents_.nodeOf(*holder);
  if (holder->element.empty() && first->name.local == root->name.local) {
    // A part or variable that is declared by its type goes by its own name, in any namespace.
    return {{xpath::rootElement(first->name, root->tree, holder)->parent}};
  }
  if (variables_.engine->pathsMayOmitRoot) {
    return {{root}};
  }
  if (holder->store->message != nullptr && holder->store->message->opaque) {
    // Only the path tells the name of the element.
    return {{xpath::rootElement(first->name, root->tree, holder)->parent}};
  }
  const xml::Approximator approximate = approximator(xml::Unknown{
      "this path does not start with " + inQuotes(root->name.local) + ", and engines differ on what it selects",
      place});
  Sequence starts;
  const Expr isOmitted = approximate();
  xpath::addIf(starts, {root}, isOmitted);
  xpath::addIf(starts,
               {holder->element.empty() ? xpath::rootElement(first->name, root->tree, holder)->parent : document},
               !isOmitted && (holder->element.empty() ? approximate() : Expr()));
  return starts;
}

void Evaluator::remember(const xpath::PathSoFar& path, Sequence& found, const Context& context) {
  rememberSearches(*this, contents_, *expression_, variables_, path, found, context);
}

Expr evaluateCondition(const Expression& condition, Transaction& transaction, const Variables& variables) {
  return Evaluator(transaction, variables, condition.tree.place).condition(condition);
}

} // namespace lowerc::bpel
