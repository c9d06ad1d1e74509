#include "frontends/conversation/automaton/nodes.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;

namespace {

Member withVariable(Member member, const Expr& variable) {
  const Expr old = std::exchange(member.holder.object, variable);
  member.condition = member.condition.rewrite([&](const Expr& node) { return node == old ? variable : node; });
  return member;
}

std::vector<const Part*> lineageOf(const Part& part) {
  std::vector<const Part*> lineage;
  for (const Part* each = &part; each != nullptr; each = each->parent()) {
    lineage.insert(lineage.begin(), each);
  }
  return lineage;
}

} // namespace

Expr forEvery(const std::string& variable, Id owner, const Expr& body) {
  std::vector<Expr> parts;
  for (const Expr& conjunct : body.conjuncts()) {
    parts.push_back(conjunct.isTrue() ? conjunct : Expr::quantifier(Op::Forall, variable, owner, conjunct));
  }
  return allOf(parts);
}

Expr forSome(const std::string& variable, Id owner, const Expr& body) {
  return body.isFalse() ? body : Expr::quantifier(Op::Exists, variable, owner, body);
}

Expr some(const Member& member, const Expr& body) {
  const Expr holds = member.condition && body;
  return member.ranges ? forSome(member.holder.object.name(), member.part->history->owner, holds) : holds;
}

Expr every(const Member& member, const Expr& body) {
  if (!member.ranges) {
    return !member.condition || body;
  }
  std::vector<Expr> parts;
  llvm::for_each(body.conjuncts(), [&](const Expr& each) { parts.push_back(!member.condition || each); });
  return forEvery(member.holder.object.name(), member.part->history->owner, allOf(parts));
}

Expr sumOf(const std::vector<Expr>& terms) {
  Number known;
  std::vector<Expr> open;
  for (const Expr& term : terms) {
    if (term.isConstant()) {
      known = known + term.value().number();
    } else {
      open.push_back(term);
    }
  }
  if (open.empty() || known != 0) {
    open.push_back(Expr::number(known));
  }
  // In pairs, since a recording can have more terms than an expression may be deep.
  for (std::size_t next = 0; next + 1 < open.size(); next += 2) {
    open.push_back(Expr::apply(Op::Add, {open[next], open[next + 1]}));
  }
  return open.back();
}

Expr isNonEmpty(const NodeSet& set) {
  std::vector<Expr> ways;
  llvm::for_each(set, [&](const Member& each) { ways.push_back(some(each, {})); });
  return anyOf(ways);
}

Expr sizeOf(const NodeSet& set) {
  std::vector<Expr> terms;
  for (const Member& each : set) {
    terms.push_back(
        each.ranges ? Expr::quantifier(Op::Count, each.holder.object.name(), each.part->history->owner, each.condition)
                    : ifThenElse(each.condition, Expr::number(1), Expr::number(0)));
  }
  return sumOf(terms);
}

Member NodeOrder::anyMessage(History& history) {
  const Expr variable = Expr::variable("m" + std::to_string(++variables_), Sort::ref(history.owner));
  return {{Holder::Kind::Earlier, variable}, &history.message, {}, true};
}

NodeSet NodeOrder::renamed(NodeSet set) {
  for (Member& each : set) {
    if (each.ranges) {
      each = withVariable(each, anyMessage(*each.part->history).holder.object);
    }
  }
  return set;
}

NodeSet NodeOrder::distinct(const NodeSet& set) {
  NodeSet merged;
  std::multimap<const Part*, std::size_t> byPart;
  for (const Member& each : set) {
    const auto candidates = llvm::make_range(byPart.equal_range(each.part));
    const auto twin = llvm::find_if(candidates, [&](const auto& entry) {
      const Member& known = merged[entry.second];
      return known.isText == each.isText && known.ranges == each.ranges && (each.ranges || known.holder == each.holder);
    });
    if (twin != candidates.end()) {
      // A new variable cannot be captured by a quantifier in either condition.
      Member& known = merged[twin->second];
      known = renamed({known}).front();
      known.condition = known.condition || (each.ranges ? withVariable(each, known.holder.object) : each).condition;
    } else if (!each.condition.isFalse()) {
      byPart.emplace(each.part, merged.size());
      merged.push_back(each);
    }
  }
  for (std::size_t index = 0; index < merged.size(); ++index) {
    for (const auto& [part, earlier] : llvm::make_range(byPart.equal_range(merged[index].part))) {
      if (earlier < index) {
        const Member other = renamed({merged[earlier]}).front();
        merged[index].condition = merged[index].condition && !some(other, isSame(other, merged[index]));
      }
    }
  }
  return merged;
}

Expr NodeOrder::isSameMessage(const Member& left, const Member& right) {
  History& history = *left.part->history;
  if (&history != right.part->history || left.holder == right.holder || left.holder.kind == Holder::Kind::Sent ||
      right.holder.kind == Holder::Kind::Sent) {
    return Expr::boolean(&history == right.part->history && left.holder == right.holder);
  }
  if (left.holder.kind == right.holder.kind) {
    return equal(left.holder.object, right.holder.object);
  }
  return equal(histories_.positionOf(left.holder, history), histories_.positionOf(right.holder, history));
}

Expr NodeOrder::isSame(const Member& left, const Member& right) {
  const bool isSamePart = left.part == right.part && left.isText == right.isText;
  return isSamePart && left.part != nullptr ? isSameMessage(left, right) : Expr::boolean(isSamePart);
}

bool NodeOrder::precedesWithin(const Part& left, const Part& right) {
  const std::vector<const Part*> toLeft = lineageOf(left);
  const std::vector<const Part*> toRight = lineageOf(right);
  const auto [one, other] = std::mismatch(toLeft.begin(), toLeft.end(), toRight.begin(), toRight.end());
  if (one == toLeft.end() || other == toRight.end()) {
    return other != toRight.end();
  }
  if ((*one)->family == (*other)->family) {
    return (*one)->index < (*other)->index;
  }
  const xml::Particle& content = histories_.contents().ofAnyVariant(*(*one)->parent()->type);
  const xml::QName& oneName = (*one)->family->name;
  const xml::QName& otherName = (*other)->family->name;
  if (!xml::alwaysPrecedes(content, oneName, otherName) && !xml::alwaysPrecedes(content, otherName, oneName)) {
    throw Error(code::unsupported, {},
                "this depends on the order of " + inQuotes(oneName.local) + " and " + inQuotes(otherName.local) +
                    ", which the schema leaves open");
  }
  return xml::alwaysPrecedes(content, oneName, otherName);
}

Expr NodeOrder::precedes(const Member& left, const Member& right) {
  if (left.part == nullptr || right.part == nullptr) {
    return Expr::boolean(right.part != nullptr);
  }
  const Expr together = isSameMessage(left, right);
  const bool isLeftSent = left.holder.kind == Holder::Kind::Sent;
  if (isLeftSent != (right.holder.kind == Holder::Kind::Sent)) {
    return Expr::boolean(!isLeftSent);
  }
  Expr within = Expr::boolean(!together.isFalse() && precedesWithin(*left.part, *right.part));
  if (together.isTrue()) {
    return within;
  }
  return Expr::apply(within.isTrue() ? Op::LessEqual : Op::Less,
                     {histories_.positionOf(left.holder, *left.part->history),
                      histories_.positionOf(right.holder, *right.part->history)});
}

} // namespace lowerc::conversation
