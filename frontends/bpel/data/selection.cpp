#include "frontends/bpel/data/selection.h"

#include <algorithm>

namespace lowerc::bpel {
namespace {

using xml::XPath;
using xml::XPathStep;

/// 0 without predicates, the position if that is the only one, and else nothing.
std::optional<int> positionOf(const XPathStep& step) {
  if (step.predicates.empty()) {
    return 0;
  }
  const XPath& predicate = step.predicates.front();
  const std::int64_t position = predicate.number.toInt64().value_or(0);
  const bool isPosition = step.predicates.size() == 1 && predicate.kind == XPath::Kind::Number && position >= 1 &&
                          position <= highestPosition;
  return isPosition ? std::optional(static_cast<int>(position)) : std::nullopt;
}

bool leadsDown(const XPathStep& step) {
  return step.axis == "child" || step.axis == "attribute" || step.axis == "self" || step.axis.starts_with("descendant");
}

/// A part or variable that is declared by its type goes by its own name.
bool names(const XPathStep& step, const Piece& root) {
  const bool isItsName =
      root.element.empty() ? ("." + root.name).ends_with("." + step.name.local) : step.name == root.element;
  return step.axis == "child" && positionOf(step) == 0 && (step.test == "*" || (step.test == "name" && isItsName));
}

Selection take(Pieces& pieces, Selection from, const XPathStep& step) {
  const std::optional<int> position = positionOf(step);
  if (step.axis == "self" && step.test == "node" && position == 0) {
    return from;
  }
  if (from.isAmbiguous(pieces)) {
    return {from.piece->parent};
  }
  if (from.isText || !position) {
    return {from.piece};
  }
  if (step.axis == "child" && step.test == "text" && *position <= 1 && !from.piece->mayBeComplex()) {
    return {from.piece, true, true};
  }
  if (step.axis == "attribute" && step.test == "name" && *position <= 1) {
    return {&pieces.child(*from.piece, {Step::Kind::Attribute, step.name}), true};
  }
  if (step.axis == "child" && step.test == "name") {
    return {&pieces.child(*from.piece, {Step::Kind::Element, step.name, std::max(*position, 1)}), true, false,
            *position == 0};
  }
  return {from.piece};
}

} // namespace

Piece& Selection::match(Pieces& pieces, int position) const {
  return pieces.child(*piece->parent, {Step::Kind::Element, piece->element, position});
}

std::string describeMissing(const Piece& piece) {
  const Store& store = *piece.store;
  return piece.name + " is missing from " +
         (store.message != nullptr ? "the message " + store.message->name.local : "the variable " + store.root->name);
}

Selection follow(Pieces& pieces, Selection start, const std::vector<XPathStep>& steps, bool fromRoot) {
  if (start.piece == nullptr) {
    return {};
  }
  if (!std::all_of(steps.begin(), steps.end(), leadsDown)) {
    return {&start.piece->unit()};
  }
  if (fromRoot && (steps.empty() || !names(steps.front(), *start.piece))) {
    return {start.piece};
  }
  for (std::size_t index = fromRoot ? 1 : 0; index < steps.size() && start.exact; ++index) {
    start = take(pieces, start, steps[index]);
  }
  return start;
}

} // namespace lowerc::bpel
