#include "frontends/conversation/automaton/evaluator.h"

#include "ir/limits.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;
using xml::XPath;

namespace {

template <class Polarity>
Polarity flipped(Polarity polarity) {
  return polarity == Polarity::Gains ? Polarity::Loses : polarity == Polarity::Loses ? Polarity::Gains : polarity;
}

/// Whether it plainly is a set of nodes, a string or a number, so that no set is taken as a truth value beside it.
bool isNoTruthValue(const XPath& path, const RuleSet& rules) {
  static const std::set<std::string> truths = {
      "and", "or", "=", "!=", "<", "<=", ">", ">=", "if", "not", "boolean", "true", "false", "contains", "starts-with"};
  if (path.kind == XPath::Kind::Variable) {
    return !rules.variables.contains(path.text) || rules.variables.at(path.text).kind <= XPath::Kind::Number ||
           rules.variables.at(path.text).kind == XPath::Kind::Path;
  }
  return (path.kind != XPath::Kind::Call && path.kind != XPath::Kind::Operator) || !truths.contains(path.text);
}

} // namespace

Evaluator::Evaluator(Histories& histories, const RuleSet& rules, Warnings& warnings)
    : histories_(histories), rules_(rules), warnings_(warnings), order_(histories),
      axes_(
          histories, order_, warnings,
          [this](const Holder& holder, Family& family, const xml::XPathStep& step) { noteUse(holder, family, step); }),
      scalars_(histories.model()) {}

Expr Evaluator::lower(const Formula& formula, const Situation& situation) {
  situation_ = situation;
  evaluations_ = 0;
  order_.restartNames();
  return holds(formula, Polarity::Gains);
}

void Evaluator::finish() const {
  for (const auto& [use, hasMessage] : hasMessage_) {
    if (!hasMessage) {
      throw Error(code::unknownVariable, use->place,
                  "none of the steps that this rule guards has a message; write //Type[last()] for an earlier one");
    }
  }
  axes_.requireNamesFound();
}

Expr Evaluator::within(const Member& member, const NodeSet& set, Polarity polarity, const std::function<Expr()>& work) {
  const bool isUniversal = polarity != Polarity::Gains && (member.ranges || set.size() > 1);
  if (isUniversal) {
    universals_.push_back(member);
  }
  Expr result = work();
  universals_.resize(universals_.size() - (isUniversal ? 1 : 0));
  return result;
}

Expr Evaluator::quantified(const Formula& formula, Polarity polarity) {
  const bool isForall = formula.kind == Formula::Kind::Forall;
  const Polarity ofDomain = isForall ? flipped(polarity) : polarity;
  const NodeSet domain = nodes(formula.paths.front(), ofDomain);
  std::vector<Expr> cases;
  for (const Member& member : domain) {
    bindings_.emplace_back(formula.variable, member.bound());
    const Expr body = within(member, domain, ofDomain, [&] {
      return formula.operands.empty() ? Expr() : holds(formula.operands.front(), polarity);
    });
    bindings_.pop_back();
    cases.push_back(isForall ? every(member, body) : some(member, body));
  }
  return isForall ? allOf(cases) : anyOf(cases);
}

Expr Evaluator::holds(const Formula& formula, Polarity polarity) {
  using enum Formula::Kind;
  return locatedAt(formula.place, [&] {
    if (formula.kind == Forall || formula.kind == Exists) {
      return quantified(formula, polarity);
    }
    if (formula.kind == Compare) {
      return compare(formula.comparison, formula.paths[0], formula.paths[1], polarity);
    }
    std::vector<Expr> parts;
    if (formula.kind == Same) {
      const NodeSet left = nodes(formula.paths[0], polarity);
      for (const Member& other : nodes(formula.paths[1], polarity)) {
        llvm::for_each(left,
                       [&](const Member& one) { parts.push_back(some(one, some(other, order_.isSame(one, other)))); });
      }
      return anyOf(parts);
    }
    for (const Formula& operand : formula.operands) {
      const bool isNegated = formula.kind == Not || (formula.kind == Implies && parts.empty());
      parts.push_back(isNegated ? !holds(operand, flipped(polarity))
                                : holds(operand, formula.kind == Iff ? Polarity::Either : polarity));
    }
    return formula.kind == Iff ? equal(parts[0], parts[1]) : formula.kind == And ? allOf(parts) : anyOf(parts);
  });
}

Scalar Evaluator::valueOf(const Member& node) {
  if (node.part == nullptr) {
    throw Error(code::unsupported, {}, "the whole history has no simple value");
  }
  Part& part = *node.part;
  if (part.type->opaque) {
    warnings_.add(code::unknownType, histories_.model().outline[part.element].place,
                  "a rule reads the value of " + inQuotes(part.path) +
                      ", whose type is open; it is taken for a string");
  }
  const Expr value = histories_.read(node.holder, histories_.valueOf(part), *part.history);
  return {value, xml::domainOf(part.textType()),
          part.content != nullptr ? histories_.hasContent(node.holder, part) : Expr(), true};
}

Scalar Evaluator::scalar(const Operand& operand) {
  if (const auto* plain = std::get_if<Scalar>(&operand)) {
    return *plain;
  }
  NodeSet set = std::get<NodeSet>(operand);
  if (llvm::any_of(set, [&](const Member& each) { return each.ranges || each.holder != set.front().holder; })) {
    throw Error(code::unsupported, {},
                "one value is needed here, and this path goes through several messages; bind one with a quantifier, or "
                "take //Type[last()]");
  }
  llvm::stable_sort(set,
                    [&](const Member& left, const Member& right) { return order_.precedes(left, right).isTrue(); });
  std::vector<Scalar> values;
  llvm::for_each(set, [&](const Member& each) { values.push_back(valueOf(each)); });
  const bool areAlike = llvm::all_of(values, [&](const Scalar& each) {
    return each.domain == values.front().domain && each.value.sort() == values.front().value.sort();
  });
  Scalar first{Expr::string(""), xml::Domain::Text, Expr::boolean(false), true};
  for (std::size_t index = set.size(); index-- > 0;) {
    const Scalar own = areAlike ? values[index] : Scalar{scalars_.text(values[index])};
    first = {index + 1 == set.size() ? own.value : ifThenElse(set[index].condition, own.value, first.value), own.domain,
             ifThenElse(set[index].condition, own.isKnown, first.isKnown), true};
  }
  return first;
}

Scalar Evaluator::sum(const NodeSet& nodes) {
  std::vector<Expr> terms;
  Expr isKnown;
  for (const Member& each : nodes) {
    const Scalar number = scalars_.number(valueOf(each));
    isKnown = isKnown && every(each, number.isKnown);
    Expr term = ifThenElse(each.condition, number.value, Expr::number(0));
    if (each.ranges) {
      // A running total will do if each message decides by itself what it adds.
      const std::function<Expr(const Expr&)> asSent = [&](const Expr& node) {
        if (node.is(Op::Field) && node[0] == each.holder.object) {
          const Datum* position = each.part->history->position;
          return position != nullptr && position->field == node.id()
                     ? histories_.positionOf({}, *each.part->history)
                     : Expr::variable(histories_.model().fields[node.id()].name, node.sort());
        }
        if (!node.isConstant() && !isFunction(node.op())) {
          throw Error(code::unsupported, {}, "a sum over the history can select messages only by their own contents");
        }
        return node.mapOperands(asSent);
      };
      term = histories_.totalOf(*each.part->history, asSent(term));
    }
    terms.push_back(term);
  }
  return Scalar::number(sumOf(terms), isKnown);
}

Expr Evaluator::compare(Op op, const XPath& left, const XPath& right, Polarity polarity) {
  const auto side = [&](const XPath& own, const XPath& other) {
    const bool isMonotone = isNoTruthValue(own, rules_) && isNoTruthValue(other, rules_);
    return evaluate(own, isMonotone ? polarity : Polarity::Either);
  };
  const Operand first = side(left, right);
  const Operand second = side(right, left);
  const auto valuesOf = [&](const Operand& own, const Operand& other) {
    const auto* set = std::get_if<NodeSet>(&own);
    const auto* beside = std::get_if<Scalar>(&other);
    const auto isBoolean = [](const Member& each) {
      return each.part != nullptr && xml::domainOf(each.part->textType()) == xml::Domain::Truth;
    };
    std::vector<std::pair<Member, Scalar>> values;
    if (set == nullptr) {
      values.emplace_back(Member(), std::get<Scalar>(own));
    } else if (beside != nullptr && beside->domain == xml::Domain::Truth && llvm::none_of(*set, isBoolean)) {
      values.emplace_back(Member(), Scalar::truth(isNonEmpty(*set)));
    } else {
      llvm::for_each(*set, [&](const Member& each) { values.emplace_back(each, valueOf(each)); });
    }
    return values;
  };
  const auto lefts = valuesOf(first, second);
  const auto rights = valuesOf(second, first);
  std::vector<Expr> ways;
  for (const auto& [one, oneValue] : lefts) {
    for (const auto& [other, otherValue] : rights) {
      ways.push_back(some(one, some(other, scalars_.compare(op, oneValue, otherValue))));
    }
  }
  return anyOf(ways);
}

Expr Evaluator::truth(const XPath& path, Polarity polarity) {
  const Operand operand = evaluate(path, polarity);
  const auto* set = std::get_if<NodeSet>(&operand);
  return set != nullptr ? isNonEmpty(*set) : scalars_.truth(std::get<Scalar>(operand));
}

NodeSet Evaluator::nodes(const XPath& path, Polarity polarity) {
  Operand operand = evaluate(path, polarity);
  if (!std::holds_alternative<NodeSet>(operand)) {
    throw Error(code::sortMismatch, path.place, "a path is needed here");
  }
  return std::get<NodeSet>(std::move(operand));
}

Evaluator::Operand Evaluator::variable(const XPath& path, Polarity polarity) {
  std::vector<std::string> known = {"message", "request"};
  for (const auto& [name, node] : llvm::reverse(bindings_)) {
    if (known.emplace_back(name) == path.text) {
      return NodeSet{node};
    }
  }
  if (path.text == "message" || path.text == "request") {
    if (!situation_.isStep) {
      throw Error(code::unknownVariable, path.place, "only a rule that is attached to steps has $" + path.text);
    }
    hasMessage_[&path] = hasMessage_[&path] || situation_.message != nullptr;
    if (path.text == "request" && situation_.request != nullptr) {
      return NodeSet{Member{Holder::last(), &situation_.request->message}};
    }
    return situation_.message != nullptr ? NodeSet{Member{Holder(), &situation_.message->message}} : NodeSet();
  }
  if (!rules_.variables.contains(path.text)) {
    llvm::append_range(known, llvm::make_first_range(rules_.variables));
    throw Error(code::unknownVariable, path.place, unknownNameMessage("variable", path.text, known));
  }
  if (llvm::is_contained(expansions_, &path) || expansions_.size() > limits::nesting) {
    throw Error(code::invalidDocument, path.place, "the variable " + inQuotes(path.text) + " depends on itself");
  }
  auto bindings = std::exchange(bindings_, {});
  auto foci = std::exchange(foci_, {});
  expansions_.push_back(&path);
  Operand value = evaluate(rules_.variables.at(path.text), polarity);
  expansions_.pop_back();
  bindings_ = std::move(bindings);
  foci_ = std::move(foci);
  return value;
}

Evaluator::Operand Evaluator::operation(const XPath& path, Polarity polarity) {
  if (const std::optional<Op> op = operatorSpelled(path.text, Op::Equal, Op::GreaterEqual)) {
    return Scalar::truth(compare(*op, path.operands[0], path.operands[1], polarity));
  }
  if (path.text == "|") {
    NodeSet united;
    llvm::for_each(path.operands, [&](const XPath& each) { llvm::append_range(united, nodes(each, polarity)); });
    return order_.distinct(united);
  }
  if (path.text == "and" || path.text == "or") {
    std::vector<Expr> parts;
    llvm::for_each(path.operands, [&](const XPath& each) { parts.push_back(truth(each, polarity)); });
    return Scalar::truth(path.text == "and" ? allOf(parts) : anyOf(parts));
  }
  std::vector<Scalar> operands;
  llvm::for_each(path.operands,
                 [&](const XPath& each) { operands.push_back(scalar(evaluate(each, Polarity::Either))); });
  return scalars_.calculate(path.text, operands);
}

Scalar Evaluator::callOnNodes(const std::string& name, const NodeSet& nodes) {
  if (name == "count" || name == "sum") {
    return name == "count" ? Scalar::number(sizeOf(nodes)) : sum(nodes);
  }
  if (nodes.size() > 1 || (!nodes.empty() && nodes.front().ranges)) {
    throw Error(code::unsupported, {}, name + "() needs a single node; bind one with a quantifier");
  }
  if (nodes.empty() || nodes.front().part == nullptr || nodes.front().isText) {
    return {Expr::string("")};
  }
  const Part& part = *nodes.front().part;
  const std::string own = part.family != nullptr ? part.family->name.local : part.history->type->name;
  return {
      ifThenElse(nodes.front().condition, Expr::string(own.substr(own.starts_with('@') ? 1 : 0)), Expr::string(""))};
}

Scalar Evaluator::call(const XPath& path, Polarity polarity) {
  static const std::set<std::string> ofFocus = {"string",          "number", "string-length",
                                                "normalize-space", "name",   "local-name"};
  const std::string& name = path.text;
  if ((name == "not" || name == "boolean") && path.operands.size() == 1) {
    return Scalar::truth(name == "not" ? !truth(path.operands[0], flipped(polarity))
                                       : truth(path.operands[0], polarity));
  }
  if ((name == "position" || name == "last") && path.operands.empty() && !foci_.empty()) {
    return Scalar::number(name == "last" ? foci_.back().last() : foci_.back().position());
  }
  std::vector<Operand> operands;
  llvm::for_each(path.operands, [&](const XPath& each) { operands.push_back(evaluate(each, Polarity::Either)); });
  if (operands.empty() && ofFocus.contains(name) && !foci_.empty()) {
    operands.emplace_back(NodeSet{foci_.back().node});
  }
  if ((name == "count" || name == "sum" || name == "name" || name == "local-name") && operands.size() == 1) {
    if (!std::holds_alternative<NodeSet>(operands.front())) {
      throw Error(code::sortMismatch, {}, name + "() needs a path");
    }
    return callOnNodes(name, std::get<NodeSet>(operands.front()));
  }
  std::vector<Scalar> arguments;
  llvm::for_each(operands, [&](const Operand& each) { arguments.push_back(scalar(each)); });
  return scalars_.call(name, arguments);
}

Evaluator::Operand Evaluator::evaluate(const XPath& path, Polarity polarity) {
  constexpr int mostEvaluations = 500'000;
  if (++evaluations_ > mostEvaluations) {
    throw Error(code::limit, path.place,
                "with its quantifiers, predicates and variables written out, the rule has more than " +
                    std::to_string(mostEvaluations) + " parts");
  }
  return locatedAt(path.place, [&]() -> Operand {
    switch (path.kind) {
    case XPath::Kind::Literal:
      return Scalar{Expr::string(path.text)};
    case XPath::Kind::Number:
      return Scalar::number(Expr::number(path.number));
    case XPath::Kind::Variable:
      return variable(path, polarity);
    case XPath::Kind::Call:
      return call(path, polarity);
    case XPath::Kind::Operator:
      return operation(path, polarity);
    default:
      return follow(path, polarity);
    }
  });
}

} // namespace lowerc::conversation
