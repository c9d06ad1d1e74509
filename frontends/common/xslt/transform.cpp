#include "frontends/common/xslt/transform.h"

#include "frontends/common/trees/texts.h"
#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/functions.h"
#include "frontends/common/xpath/node_sets.h"
#include "frontends/common/xslt/output.h"
#include "ir/build/expressions.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xslt {

using namespace ir;
using xml::QName;
using xml::XPath;
using xpath::Atom;
using xpath::Context;
using xpath::Member;
using xpath::NodePtr;
using xpath::Sequence;

namespace {

using NodeKind = xpath::Node::Kind;
using Value = std::function<Sequence(const Context&)>;
using Arguments = std::map<std::string, Value>;

/// No variable can have this name.
constexpr const char* currentNode = "current()";

/// The source as `xsl:strip-space` may leave it.
class StrippedTree : public xml::Tree {
public:
  StrippedTree(xml::TreePtr base, xml::Approximator approximate)
      : base_(std::move(base)), approximate_(std::move(approximate)) {}

  xml::Lexical text(xml::Use use) override {
    xml::Lexical own = base_->text(std::max(use, xml::Use::Number));
    if (!own.value.sort().is(Sort::Kind::String)) {
      return own;
    }
    if (const xml::ListPtr split = base_->mayHaveElements() ? base_->list(xml::names::splitText) : xml::noItems();
        split->most() > 0) {
      own = xml::eitherText(split->has(1), {approximate_(Sort::string())}, own);
    }
    const Expr isBlank = matchesRegex(own.value, "[ \t\r\n]+");
    return xml::eitherText(isBlank.isFalse() ? isBlank : isBlank && approximate_(), {}, own);
  }
  xml::ListPtr list(const QName& name) override {
    const xml::ListPtr own = base_->list(name);
    if (xml::isAttribute(name) || name == xml::names::splitText) {
      return name == xml::names::splitText ? xml::onlyIf(approximate_(), own) : own;
    }
    return xml::mapped(own, [own, approximate = approximate_](int position, int skipped) {
      return std::make_shared<StrippedTree>(position == 0 ? own->anyAfter(skipped) : own->item(position), approximate);
    });
  }
  std::vector<QName> names() override { return base_->names(); }
  bool mayHaveElements() override { return base_->mayHaveElements(); }
  bool mayPrecede(const QName& first, const QName& second) override { return base_->mayPrecede(first, second); }
  bool mayHold(const xml::NameTest& test) override { return base_->mayHold(test); }

private:
  xml::TreePtr base_;
  xml::Approximator approximate_;
};

/// Where instructions run.
struct Frame {
  Context context;
  /// Of templates that call one another without making an element.
  int depth = 0;
};

class Transformer : public xpath::Host {
public:
  Transformer(Host& caller, const Stylesheet& sheet, const NodePtr& source, Parameters parameters, Expr reached)
      : caller_(caller), sheet_(sheet), parameters_(std::move(parameters)), reached_(std::move(reached)) {
    place = caller.place;
    const xml::TreePtr tree =
        sheet.stripsSpace
            ? std::make_shared<StrippedTree>(source->tree, approximator("whether white space is stripped"))
            : source->tree;
    top_.isXPath2 = sheet.isVersion2;
    top_ = at(top_, *top_.focusedOn(xpath::rootElement(source->name, tree, this)->parent).focus);
  }

  xml::TreePtr result() {
    return constructed(*this, [this] { return applyTemplates({}, {}, {top_}); });
  }

  xml::Choices& choices() override { return caller_.choices(); }
  int width() override { return caller_.width(); }
  void fail(const Expr& condition, const std::string& why) override { mayFail(condition, why); }
  void mayFail(const Expr& condition, const std::string& why) override {
    if (!condition.isFalse() && sheet_.possibleErrors.empty() && !std::exchange(hasPossibleError_, true)) {
      caller_.mayFail(reached_, "in the stylesheet, " + why);
    }
  }

  Sequence variable(const XPath& expr, const Context& context) override {
    const auto global = sheet_.globals.find(expr.text);
    if (global == sheet_.globals.end() || !open_.insert(expr.text).second) {
      mayFail({}, "the variable " + inQuotes(expr.text) + " has no value");
      return xpath::sequenceOf(Atom::unknown("this variable", expr.place, true));
    }
    const bool isGiven = global->second.kind == Instruction::Kind::Parameter && parameters_.contains(expr.text);
    const Value& value = globals_.try_emplace(expr.text, valueOfVariable(global->second, {top_})).first->second;
    Sequence found = isGiven ? withOwnWitnesses(parameters_.at(expr.text)) : value(context);
    open_.erase(expr.text);
    return found;
  }

  std::optional<Sequence> call(const XPath& expr, const Context& context) override {
    if (expr.text == "current") {
      return context.find(currentNode)->value(context);
    }
    if (expr.function.local == "node-set" && expr.operands.size() == 1) {
      return xpath::evaluate(*this, expr.operands.front(), context);
    }
    if (expr.text == "document" && expr.operands.size() == 1 && expr.operands[0].kind == XPath::Kind::Literal) {
      if (const auto found = sheet_.documents.find(expr.operands[0].text); found != sheet_.documents.end()) {
        const xml::Node& root = *found->second;
        return Sequence{{xpath::rootElement(root.name, xml::literalTree(root, laterItems()), &root)->parent}};
      }
    }
    static const std::set<std::string> scalars = {"generate-id", "format-number", "system-property",
                                                  "element-available", "function-available"};
    if (expr.text == "key" || scalars.contains(expr.text)) {
      return xpath::sequenceOf(
          Atom::unknown("the result of the function " + inQuotes(expr.text), expr.place, expr.text == "key"));
    }
    return std::nullopt;
  }

private:
  static Context at(const Context& context, const xpath::Focus& focus) {
    return context.focusedOn(focus).binding(currentNode,
                                            [item = focus.item](const Context& /*use*/) { return Sequence{item}; });
  }

  /// The caller has evaluated a parameter once, but one item of a range cannot be the witness for each use.
  Sequence withOwnWitnesses(Sequence value) {
    for (Member& each : value) {
      each = xpath::renewed(*this, each);
      if (each.range && !each.range->isExact && xpath::liesInRange(each)) {
        const xpath::Node& root = *each.range->root;
        each.condition = root.among->has(root.skipped + 1) && laterItems()();
      }
    }
    return value;
  }

  /// A set with a range is evaluated at each use, since each needs witnesses of its own.
  Value valueOfVariable(const Instruction& variable, const Frame& frame) {
    const auto known = std::make_shared<std::optional<Sequence>>();
    return [this, &variable, frame, known](const Context& /*use*/) {
      if (*known) {
        return **known;
      }
      Sequence value = xpath::sequenceOf(xpath::stringConstant(""));
      if (variable.select) {
        value = xpath::evaluate(*this, *variable.select, frame.context);
      } else if (!variable.body.empty()) {
        value = {{xpath::documentOf(contentOf(variable.body, frame), known.get())}};
      }
      if (llvm::none_of(value, [](const Member& each) { return each.range.has_value(); })) {
        *known = value;
      }
      return value;
    };
  }

  xml::TreePtr contentOf(const std::vector<Instruction>& body, const Frame& frame, bool isElement = false) {
    const Frame inner{frame.context, isElement ? 0 : frame.depth};
    return constructed(*this, [this, &body, inner] { return run(body, inner); }, isElement && sheet_.indents);
  }

  Outputs run(const std::vector<Instruction>& body, Frame frame, const Arguments& arguments = {}) {
    constexpr int deepest = 12;
    constexpr int mostEvaluations = 100'000;
    if (frame.depth > deepest || ++evaluations > mostEvaluations) {
      return unknownOutputs(approximator("what a stylesheet makes after this many steps"));
    }
    Outputs outputs;
    for (std::size_t index = 0; index < body.size(); ++index) {
      const Instruction& each = body[index];
      place = each.place;
      if (each.kind == Instruction::Kind::Variable || each.kind == Instruction::Kind::Parameter) {
        const bool isGiven = each.kind == Instruction::Kind::Parameter && arguments.contains(each.name.local);
        frame.context = frame.context.binding(each.name.local,
                                              isGiven ? arguments.at(each.name.local) : valueOfVariable(each, frame));
      } else {
        append(outputs, perform(each, frame), {index});
      }
    }
    return outputs;
  }

  Outputs textOf(const std::function<Atom()>& value) {
    const auto known = std::make_shared<std::optional<Atom>>();
    return {{.text = [this, value, known](xml::Use use) {
      if (!*known) {
        *known = value();
      }
      return xpath::toText(*this, known->value(), use);
    }}};
  }

  Outputs perform(const Instruction& instruction, const Frame& frame) {
    using enum Instruction::Kind;
    const auto select = [this, &instruction, frame] {
      return xpath::evaluate(*this, instruction.select.value(), frame.context);
    };
    const QName& name = instruction.name;
    switch (instruction.kind) {
    case Text:
      return textOf([this, select] { return xpath::firstAtom(*this, select()); });
    case Element:
      return {{nameOfElement(instruction, frame), xml::oneItem(contentOf(instruction.body, frame, true))}};
    case Attribute:
      return {{name.empty() ? xml::names::otherAttributes : xml::attributeName(name),
               xml::oneItem(contentOf(instruction.body, frame))}};
    case Copy:
      return copy(frame.context.focus->item, &instruction.body, frame);
    case CopyOf:
      return copyEach(select(), frame);
    case Choose:
      return choose(instruction, frame);
    case ForEach:
    case UnknownLoop:
      return forEachItem(*this, instruction.kind == ForEach ? itemsIn(select(), frame) : unknownItems(frame),
                         instruction.isSorted, [this, &instruction, frame](const xpath::Focus& each) {
                           return run(instruction.body, {at(frame.context, each), frame.depth});
                         });
    case CallTemplate:
      return run(sheet_.named.at(name)->body, {at(top_, *frame.context.focus), frame.depth + 1},
                 argumentsOf(instruction, frame));
    case ApplyTemplates:
      return applyToEach(instruction.select ? itemsIn(select(), frame) : childrenOf(frame), instruction.isSorted, name,
                         argumentsOf(instruction, frame), frame);
    case UnknownText:
      return textOf([&instruction] { return Atom::unknown("the text of this instruction", instruction.place); });
    default:
      return unknownOutputs(approximator("what this instruction makes"));
    }
  }

  QName nameOfElement(const Instruction& element, const Frame& frame) {
    if (!element.spaceOfLocalName) {
      return element.name.empty() ? xml::names::otherElements : element.name;
    }
    static const XPath localName = xml::callOf("local-name", {}, {});
    const std::optional<std::string> local =
        xpath::constantOf(xpath::firstAtom(*this, xpath::evaluate(*this, localName, frame.context)));
    if (local && local->empty()) {
      fail({}, "an element gets the name of a node that has none");
    }
    return local && !local->empty() ? QName{*element.spaceOfLocalName, *local} : xml::names::otherElements;
  }

  Sequence itemsIn(const Sequence& value, const Frame& frame) {
    return xpath::countedItems(*this, value, frame.context);
  }

  Sequence unknownItems(const Frame& frame) {
    return itemsIn(xpath::sequenceOf(Atom::unknown("what this instruction goes through", place, true)), frame);
  }

  Sequence childrenOf(const Frame& frame) {
    static const XPath children{.kind = XPath::Kind::Path, .steps = {{"child", "node"}}};
    return xpath::evaluatePath(*this, children, frame.context);
  }

  Arguments argumentsOf(const Instruction& call, const Frame& frame) {
    Arguments arguments;
    for (const Instruction& each : call.body) {
      arguments[each.name.local] = valueOfVariable(each, frame);
    }
    return arguments;
  }

  /// With `body` as the content, or else with all that the item holds.
  Outputs copy(const Member& item, const std::vector<Instruction>* body, const Frame& frame) {
    const NodePtr& node = item.node;
    if (item.mayBeNodes()) {
      return unknownOutputs(approximator("a copy of a value that is not known"));
    }
    if (node == nullptr || node->is(NodeKind::Text)) {
      Outputs outputs;
      if (node == nullptr && sheet_.isVersion2) {
        const Expr followsAtom = approximator("whether a space separates this value from another")();
        append(outputs, onlyIf(followsAtom, textOf([] { return xpath::stringConstant(" "); })), {0});
      }
      append(outputs, textOf([this, item] { return xpath::atomOf(*this, item); }), {1});
      return outputs;
    }
    if (node->is(NodeKind::Unknown)) {
      return unknownOutputs(approximator("a copy of a node that is not known"));
    }
    if (node->is(NodeKind::Document) && body != nullptr) {
      return run(*body, frame);
    }
    if (node->is(NodeKind::Document)) {
      return copyEach(childrenOf({frame.context.focusedOn(node), frame.depth}), frame);
    }
    const bool hasBody = body != nullptr && node->is(NodeKind::Element);
    return {{node->name, xml::oneItem(hasBody ? contentOf(*body, frame, true) : node->tree)}};
  }

  Outputs copyEach(const Sequence& items, const Frame& frame) {
    return forEachItem(*this, items, false,
                       [this, frame](const xpath::Focus& each) { return copy(each.item, nullptr, frame); });
  }

  Outputs choose(const Instruction& choice, const Frame& frame) {
    Outputs outputs;
    Expr isLeft;
    for (std::size_t index = 0; index < choice.body.size() && !isLeft.isFalse(); ++index) {
      const Instruction& each = choice.body[index];
      const Expr holds = each.select ? xpath::evaluateCondition(*this, *each.select, frame.context) : Expr();
      if (const Expr isTaken = isLeft && holds; !isTaken.isFalse()) {
        append(outputs, onlyIf(isTaken, run(each.body, frame)), {index});
      }
      isLeft = isLeft && !holds;
    }
    return outputs;
  }

  Outputs applyToEach(const Sequence& items, bool isSorted, const QName& mode, const Arguments& arguments,
                      const Frame& frame) {
    return forEachItem(*this, items, isSorted, [this, mode, arguments, depth = frame.depth](const xpath::Focus& each) {
      return applyTemplates(mode, arguments, {at(top_, each), depth + 1});
    });
  }

  Outputs applyTemplates(const QName& mode, const Arguments& arguments, const Frame& frame) {
    constexpr int deepest = 8;
    const Member& item = frame.context.focus->item;
    if (item.node == nullptr || item.node->is(NodeKind::Unknown) || frame.depth > deepest) {
      return unknownOutputs(approximator("what templates make of nodes that are not known, or lie this deep,"));
    }
    Outputs outputs;
    Expr isLeft;
    for (std::size_t index = 0; index < sheet_.rules.size() && !isLeft.isFalse(); ++index) {
      const Rule& rule = sheet_.rules[index];
      const Expr holds =
          rule.mode == mode ? matches(*this, item.node, rule.pattern, frame.context) : Expr::boolean(false);
      if (const Expr isTaken = isLeft && holds; !isTaken.isFalse()) {
        append(outputs, onlyIf(isTaken, run(rule.action->body, frame, arguments)), {index});
      }
      isLeft = isLeft && !holds;
    }
    if (!isLeft.isFalse()) {
      const bool isLeaf = item.node->is(NodeKind::Text) || item.node->is(NodeKind::Attribute);
      const Outputs builtIn =
          isLeaf ? textOf([this, item] { return xpath::atomOf(*this, item); })
                 : applyToEach(childrenOf(frame), false, mode, sheet_.isVersion2 ? arguments : Arguments(), frame);
      append(outputs, onlyIf(isLeft, builtIn), {sheet_.rules.size()});
    }
    return outputs;
  }

  Host& caller_;
  const Stylesheet& sheet_;
  Parameters parameters_;
  Expr reached_;
  Context top_;
  Arguments globals_;
  /// The top-level variables that are being evaluated.
  std::set<std::string> open_;
  bool hasPossibleError_ = false;
};

} // namespace

Sequence transform(xpath::Host& caller, const Stylesheet& sheet, const NodePtr& source, const Parameters& parameters,
                   const Expr& reached) {
  if (!sheet.error.empty()) {
    caller.fail(reached, "the stylesheet cannot be compiled: " + sheet.error);
    return xpath::sequenceOf(xpath::stringConstant("-"));
  }
  if (sheet.obstacle || !sheet.possibleErrors.empty()) {
    const xml::Unknown& unknown = sheet.obstacle ? *sheet.obstacle : sheet.possibleErrors.front();
    caller.mayFail(reached, "at " + unknown.place.str() + ", " + unknown.why.reason);
  }
  if (sheet.obstacle) {
    return xpath::sequenceOf(Atom::unknown("the result of this stylesheet", caller.place, true));
  }
  auto transformer = std::make_unique<Transformer>(caller, sheet, source, parameters, reached);
  const NodePtr document = xpath::documentOf(transformer->result(), transformer.get());
  xpath::Host& host = *caller.nested.emplace_back(std::move(transformer));
  if (sheet.makesText || !document->tree->mayHaveElements()) {
    return xpath::sequenceOf(xpath::toString(host, host.valueOf(document)));
  }
  Sequence roots = host.children(document, {"child", "*"}, false, {});
  caller.fail(reached && (!xpath::isNonEmpty(roots) || xpath::hasAtLeast(host, roots, 2)),
              "the result of the stylesheet has no root element, or several");
  return roots;
}

} // namespace lowerc::xslt
