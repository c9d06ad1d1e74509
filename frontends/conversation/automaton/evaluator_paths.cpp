#include "frontends/conversation/automaton/evaluator.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;
using xml::XPath;
using xml::XPathStep;

namespace {

bool isCallOf(const XPath& path, const std::string& name) {
  return path.kind == XPath::Kind::Call && path.text == name;
}

/// Predicates within it have positions of their own.
bool readsPosition(const XPath& path) {
  return isCallOf(path, "position") || isCallOf(path, "last") || llvm::any_of(path.operands, readsPosition);
}

/// What the position has to be, if that is all that the predicate says.
const XPath& wantedPosition(const XPath& predicate) {
  const bool isEquation = predicate.kind == XPath::Kind::Operator && predicate.text == "=";
  const bool isPlain = isEquation && isCallOf(predicate.operands[0], "position") &&
                       (isCallOf(predicate.operands[1], "last") || predicate.operands[1].kind == XPath::Kind::Number);
  return isPlain ? predicate.operands[1] : predicate;
}

bool isWithinPart(const Part* inner, const Part* outer) {
  return inner != nullptr && (inner == outer || isWithinPart(inner->parent(), outer));
}

} // namespace

bool isPositional(const XPath& predicate, const RuleSet& rules) {
  static const std::set<std::string> numeric = {"+",   "-",      "*",     "div",     "mod",   "count",
                                                "sum", "number", "floor", "ceiling", "round", "string-length"};
  const bool isComputed = predicate.kind == XPath::Kind::Operator || predicate.kind == XPath::Kind::Call;
  return predicate.kind == XPath::Kind::Number || (isComputed && numeric.contains(predicate.text)) ||
         (predicate.kind == XPath::Kind::Variable && rules.variables.contains(predicate.text)) ||
         readsPosition(predicate);
}

void Evaluator::noteUse(const Holder& holder, Family& family, const XPathStep& step) {
  const auto ownsFamily = [&](const Member& each) {
    return each.holder == holder && isWithinPart(family.parent, each.part);
  };
  if (stepPolarity_ == Polarity::Gains && llvm::all_of(universals_, ownsFamily)) {
    std::vector<const void*> use = expansions_;
    use.push_back(&step);
    family.witnesses.insert(use);
  } else if (stepPolarity_ != Polarity::Loses) {
    family.needsAll = true;
  }
}

NodeSet Evaluator::filtered(const NodeSet& set, const XPath& predicate, bool isReversed, Polarity polarity) {
  const XPath& wanted = wantedPosition(predicate);
  const bool wantsLast = isCallOf(wanted, "last");
  const bool wantsFirst = wanted.kind == XPath::Kind::Number && wanted.number == 1;
  if ((isReversed ? wantsFirst : wantsLast) && set.size() == 1 && set[0].ranges && set[0].part->family == nullptr &&
      set[0].condition.isTrue()) {
    return {Member{Holder::last(), set[0].part, isNonEmpty(set), false, set[0].isText}};
  }
  NodeSet kept;
  for (const Member& member : set) {
    const auto othersBefore = [&](bool isBackwards) {
      NodeSet others = order_.renamed(set);
      for (Member& other : others) {
        other.condition =
            other.condition && (isBackwards ? order_.precedes(member, other) : order_.precedes(other, member));
      }
      return others;
    };
    const auto position = [&] { return sumOf({sizeOf(othersBefore(isReversed)), Expr::number(1)}); };
    foci_.push_back({member.bound(), position, [&] { return sizeOf(order_.renamed(set)); }});
    const Expr passes = within(member, set, polarity, [&] {
      if (wantsFirst || wantsLast) {
        return !isNonEmpty(othersBefore(isReversed != wantsLast));
      }
      const Operand result = evaluate(predicate, polarity);
      const auto* plain = std::get_if<Scalar>(&result);
      if (plain != nullptr && plain->isNumber()) {
        return plain->isKnown && equal(position(), plain->value);
      }
      return plain != nullptr ? scalars_.truth(*plain) : isNonEmpty(std::get<NodeSet>(result));
    });
    foci_.pop_back();
    if (!passes.isFalse()) {
      kept.push_back(member);
      kept.back().condition = member.condition && passes;
    }
  }
  return kept;
}

NodeSet Evaluator::filtered(NodeSet set, const XPathStep& step, Polarity polarity) {
  const bool isReversed = step.axis.starts_with("preceding") || step.axis.starts_with("ancestor");
  for (const XPath& predicate : step.predicates) {
    set = locatedAt(predicate.place, [&] { return filtered(set, predicate, isReversed, polarity); });
  }
  return set;
}

NodeSet Evaluator::step(const NodeSet& from, const std::function<NodeSet(const Member&)>& select, Polarity polarity) {
  NodeSet found;
  for (const Member& context : from) {
    NodeSet selected;
    within(context, from, polarity, [&] {
      stepPolarity_ = polarity;
      selected = select(context.bound());
      return Expr();
    });
    for (Member& each : selected) {
      const bool staysInMessage = each.part != nullptr && each.holder == context.holder && context.part != nullptr;
      each.condition = staysInMessage ? context.condition && each.condition : some(context, each.condition);
      each.ranges = staysInMessage ? context.ranges : each.ranges;
      found.push_back(each);
    }
  }
  return order_.distinct(found);
}

NodeSet Evaluator::descendants(const NodeSet& from, const XPathStep& next, const Place& place, Polarity polarity) {
  if (next.axis != "child" && next.axis != "attribute" && next.axis != "descendant") {
    throw Error(code::unsupported, place, "the axis " + next.axis + " is not supported after //");
  }
  return step(from, [&](const Member& each) { return axes_.holdersFor(each, next, place); }, polarity);
}

NodeSet Evaluator::follow(const XPath& path, Polarity polarity) {
  const auto hasPositions = [&](const XPathStep& each) {
    return llvm::any_of(each.predicates, [&](const XPath& predicate) { return isPositional(predicate, rules_); });
  };
  polarity = llvm::any_of(path.steps, hasPositions) ? Polarity::Either : polarity;
  NodeSet current(1);
  if (!path.operands.empty()) {
    current = nodes(path.operands.front(), polarity);
  } else if (path.text != "/" && !foci_.empty()) {
    current.front() = foci_.back().node;
  }
  for (std::size_t index = 0; index < path.steps.size(); ++index) {
    const XPathStep& own = path.steps[index];
    const auto select = [&](const Member& each) {
      return filtered(axes_.follow(each, own, path.place), own, polarity);
    };
    if (own.axis == "self" && own.test == "node" && index == 0 && !path.operands.empty()) {
      current = filtered(current, own, polarity);
    } else if (own.axis == "descendant-or-self" && own.test == "node" && own.predicates.empty() &&
               index + 1 < path.steps.size()) {
      current = descendants(current, path.steps[index + 1], path.place, polarity);
    } else if (own.axis == "descendant") {
      const auto selectBelow = [&](const Member& each) {
        const auto child = [&](const Member& holder) { return axes_.follow(holder, own, path.place); };
        return filtered(step(descendants({each}, own, path.place, polarity), child, polarity), own, polarity);
      };
      current = step(current, selectBelow, polarity);
    } else {
      current = step(current, select, polarity);
    }
  }
  return current;
}

} // namespace lowerc::conversation
