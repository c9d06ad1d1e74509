// The functions by which a process for ODE grows and shrinks lists. Each gives a changed copy of one element.
#include "frontends/bpel/lower/data/ode_functions.h"
#include "frontends/common/xpath/edits.h"
#include "frontends/common/xpath/evaluator.h"
#include "frontends/common/xpath/node_sets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;
using xpath::Sequence;

namespace {

bool areElements(const Sequence& items) {
  return llvm::all_of(items, std::mem_fn(&xpath::Member::isElement));
}

/// The element to change is the first argument, unless that is left out for the parent of the nodes that are named.
xpath::NodePtr changedElement(xpath::Host& host, const Sequence& first, bool isParent, const Expr& reached) {
  host.fail(reached &&
                (!xpath::isNonEmpty(first) || (isParent ? Expr::boolean(false) : xpath::hasAtLeast(host, first, 2))),
            "the function needs one element to change");
  if (first.empty()) {
    return nullptr;
  }
  const xpath::NodePtr node = isParent ? first.front().node->parent : xpath::onlyNode(first);
  return node->is(xpath::Node::Kind::Element) ? node : nullptr;
}

} // namespace

std::optional<Sequence> callOdeEdit(xpath::Host& host, const xml::XPath& call, const xpath::Context& context) {
  using xpath::Where;
  // For each function: where it inserts, and how many arguments it has with the element that it changes.
  static const std::map<std::string, std::pair<std::optional<Where>, std::size_t>> functions = {
      {"insert-as-first-into", {Where::First, 2}},
      {"insert-as-last-into", {Where::Last, 2}},
      {"insert-before", {Where::Before, 3}},
      {"insert-after", {Where::After, 3}},
      {"delete", {std::nullopt, 2}}};
  const auto function = functions.find(call.function.local);
  if (function == functions.end()) {
    return std::nullopt;
  }
  const auto [where, arity] = function->second;
  const bool namesParent = call.operands.size() == arity;
  if (!namesParent && (call.operands.size() + 1 != arity || where == Where::First || where == Where::Last)) {
    return std::nullopt;
  }
  std::vector<Sequence> arguments =
      mapToVector(call.operands, [&](const xml::XPath& each) { return xpath::evaluate(host, each, context); });
  const xpath::NodePtr element = llvm::all_of(arguments, areElements)
                                     ? changedElement(host, arguments.front(), !namesParent, context.reached)
                                     : nullptr;
  if (element == nullptr) {
    host.mayFail(context.reached, inQuotes(call.text) + " is followed only on elements");
    return xpath::sequenceOf(xpath::Atom::unknown("the result of " + inQuotes(call.text), call.place, true));
  }
  const Sequence& named = arguments[namesParent ? 1 : 0];
  if (where == Where::Before || where == Where::After) {
    host.mayFail(context.reached && !xpath::isNonEmpty(named),
                 "nothing says where " + inQuotes(call.text) + " inserts");
  }
  const xml::TreePtr changed = where ? xpath::withInserted(host, element, *where, named, arguments.back())
                                     : xpath::withoutChildren(host, element, named);
  return Sequence{{xpath::rootElement(element->name, changed, &call)}};
}

} // namespace lowerc::bpel
