#include "frontends/conversation/lower/history_document.h"

#include "frontends/common/xpath/atoms.h"
#include "frontends/common/xpath/node_sets.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::conversation {

using namespace ir;
using xml::Particle;
using xml::XPathStep;
using xpath::Atom;
using xpath::Member;
using xpath::NodePtr;
using xpath::Sequence;

namespace {

/// For an element, attribute or text node.
const PartTree& treeOf(const xpath::Node& node) {
  return dynamic_cast<const PartTree&>(node.is(xpath::Node::Kind::Text) ? *node.parent->tree : *node.tree);
}

bool isWithinPart(const Part* inner, const Part* outer) {
  return inner != nullptr && (inner == outer || isWithinPart(inner->parent(), outer));
}

bool asksForName(const XPathStep& step) {
  return step.test == "name" || step.test == "local";
}

} // namespace

Expr HistoryDocument::Refusal::approximate(const Sort& /*sort*/, const xml::Unknown& unknown) {
  llvm::StringRef what(unknown.why.reason);
  what.consume_back(" is taken as unknown");
  throw Error(code::unsupported, {}, "this depends on " + what.rtrim(',').str());
}

void HistoryDocument::fail(const Expr& condition, const std::string& why) {
  if (!condition.isFalse()) {
    throw Error(code::sortMismatch, place, why);
  }
}

void HistoryDocument::mayFail(const Expr& /*condition*/, const std::string& why) {
  throw Error(code::unsupported, place, why);
}

Atom HistoryDocument::valueOf(const NodePtr& node) {
  if (node == document_) {
    throw Error(code::unsupported, {}, "the whole history has no simple value");
  }
  const PartTree& tree = treeOf(*node);
  Part& part = tree.part();
  if (part.type->opaque) {
    warnings_.add(code::unknownType, histories_.model().outline[part.element].place,
                  "a rule reads the value of " + inQuotes(part.path) +
                      ", whose type is open; it is taken for a string");
  }
  const xml::SimpleType type = part.textType();
  const xml::Domain domain = xml::domainOf(type);
  const Expr value = histories_.read(tree.holder(), histories_.valueOf(part), *part.history);
  Atom atom = Atom::number(value);
  if (domain == xml::Domain::Text || domain == xml::Domain::Truth) {
    atom = domain == xml::Domain::Text ? Atom::string(xml::Lexical{value}) : Atom::boolean(value);
  } else if (xml::isMoment(domain)) {
    atom.type = Atom::Type::Moment;
    atom.domain = domain;
  } else {
    atom.precision = domain == xml::Domain::Float ? Atom::Precision::Double : Atom::Precision::Exact;
    atom.size = xpath::sizeOfValues(type);
  }
  atom.isKnown = part.content != nullptr ? histories_.hasContent(tree.holder(), part) : Expr();
  histories_.addSpecialValues(part);
  if (part.isNaN != nullptr) {
    atom.isKnown = atom.isKnown && !histories_.read(tree.holder(), *part.isNaN, *part.history);
  }
  if (part.isInfinite != nullptr) {
    atom.isInfinite = histories_.read(tree.holder(), *part.isInfinite, *part.history);
    const Expr isPositive = Expr::apply(Op::Greater, {value, Expr::number(0)});
    atom.value = ifThenElse(atom.isInfinite, ifThenElse(isPositive, Expr::number(1), Expr::number(-1)), value);
  }
  atom.isOfNode = true;
  return atom;
}

HistoryDocument::Search& HistoryDocument::searchOf(const XPathStep& step) {
  if (searchIndex_.emplace(&step, searches_.size()).second) {
    searches_.push_back({place, (step.axis == "attribute" ? "@" : "") + step.name.local, !asksForName(step)});
    searches_.back().isUpwards = step.axis == "self" || step.axis == "parent" || step.axis.starts_with("ancestor");
  }
  return searches_[searchIndex_.at(&step)];
}

bool HistoryDocument::passes(const xml::QName& name, const XPathStep& step) {
  Search& search = searchOf(step);
  met_.insert(name.local);
  const bool isOfKind = step.test == "node" || xml::isAttribute(name) == (step.axis == "attribute");
  const bool isInSpace = step.name.space.empty() || step.name.space == name.space;
  const bool isNamed = name.local == search.name && isInSpace;
  if (!search.hasFound) {
    search.seen.insert(name.local == search.name ? name.str() : name.local);
  }
  search.hasFound = search.hasFound || isNamed;
  return asksForName(step) ? isNamed : isOfKind && isInSpace;
}

bool HistoryDocument::passes(const History& history, const XPathStep& step) {
  if (passes(xml::QName{"", history.type->name}, step)) {
    return true;
  }
  // The name of a type means only that type.
  const auto isNamed = [&](const History& each) { return each.type->name == step.name.local; };
  const bool namesType = step.name.space.empty() && llvm::any_of(histories_.all(), isNamed);
  return !namesType && !history.root.empty() && passes(history.root, step);
}

Expr HistoryDocument::hasName(const NodePtr& node, const XPathStep& step) {
  const Part& part = treeOf(*node).part();
  return Expr::boolean(part.family != nullptr ? passes(part.family->name, step) : passes(*part.history, step));
}

bool HistoryDocument::selects(const Particle& leaf, const XPathStep& step) {
  if (leaf.kind == Particle::Kind::Any) {
    searchOf(step).hasMetWildcard = true;
    return false;
  }
  return passes(leaf.name, step) && xml::isAttribute(leaf.name) == (step.axis == "attribute");
}

bool HistoryDocument::leadsOn(const xml::Type& type, const XPathStep& step) {
  if (step.test == "text" || step.test == "node") {
    throw Error(code::unsupported, place, step.test + "() is not supported after //");
  }
  return histories_.contents().mayHold(type, [&](const Particle& leaf) { return selects(leaf, step); });
}

NodePtr HistoryDocument::messageOf(const Holder& holder, History& history) {
  return xpath::childOf(document_, {history.root.space, history.type->name}, Expr::number(1),
                        std::make_shared<PartTree>(histories_, holder, history.message));
}

Member HistoryDocument::anyMessage(History& history) {
  const Expr variable = Expr::variable("m" + std::to_string(++variables_), Sort::ref(history.owner));
  const NodePtr message = messageOf({Holder::Kind::Earlier, variable}, history);
  return {message, {}, xpath::Range{message, variable}};
}

Sequence HistoryDocument::messages(const XPathStep& step, bool leadOn) {
  const auto isSelected = [&](const History& history) { return step.axis != "attribute" && passes(history, step); };
  // So that a wildcard cannot cast doubt on //Type, a message's name means only messages there.
  if (leadOn && asksForName(step) && llvm::any_of(histories_.all(), isSelected)) {
    return {};
  }
  Sequence found;
  for (History& history : histories_.all()) {
    if (leadOn ? leadsOn(*history.message.type, step) : isSelected(history)) {
      found.push_back(anyMessage(history));
    }
  }
  return found;
}

Sequence HistoryDocument::children(const NodePtr& parent, const XPathStep& step, bool leadOn,
                                   const xpath::Context& context) {
  const Search& search = searchOf(step);
  Sequence found;
  if (parent == document_) {
    found = messages(step, leadOn);
  } else {
    const PartTree& tree = treeOf(*parent);
    std::set<xml::QName> names;
    xml::forEachLeaf(histories_.contents().ofAnyVariant(*tree.part().type), [&](const Particle& leaf) {
      const bool isWanted =
          leadOn ? leaf.kind == Particle::Kind::Element && leadsOn(histories_.contents().typeOf(leaf), step)
                 : selects(leaf, step);
      if (isWanted && names.insert(leaf.name).second) {
        noteUse(tree.holder(), histories_.family(tree.part(), leaf.name), step, context);
        llvm::append_range(found, xpath::itemsOf(parent, leaf.name));
      }
    });
    if (!leadOn && !asksForName(step) &&
        (step.axis == "attribute" ? tree.part().type->anyAttribute : search.hasMetWildcard)) {
      throw Error(code::unsupported, place, "* could select what only a wildcard of the schema allows; name the parts");
    }
  }
  if (leadOn && search.hasMetWildcard) {
    warnings_.add(code::unsupported, place, "// does not look into what only a wildcard of the schema allows");
  }
  return found;
}

void HistoryDocument::noteUse(const Holder& holder, Family& family, const XPathStep& step,
                              const xpath::Context& context) {
  const auto ownsFamily = [&](const NodePtr& node) {
    return node != document_ && treeOf(*node).holder() == holder && isWithinPart(family.parent, &treeOf(*node).part());
  };
  if (context.polarity == xpath::Polarity::Gains && llvm::all_of(context.universals, ownsFamily)) {
    std::vector<const void*> use = expansions_;
    use.push_back(&step);
    family.witnesses.insert(use);
  } else if (context.polarity != xpath::Polarity::Loses) {
    family.needsAll = true;
  }
}

Expr HistoryDocument::areSameRoots(const xpath::Node& left, const xpath::Node& right) {
  const Holder& one = treeOf(left).holder();
  const Holder& other = treeOf(right).holder();
  History& history = *treeOf(left).part().history;
  const bool areOfOneType = &history == treeOf(right).part().history;
  if (!areOfOneType || one == other || one.kind == Holder::Kind::Sent || other.kind == Holder::Kind::Sent) {
    return Expr::boolean(areOfOneType && one == other);
  }
  if (one.kind == other.kind) {
    return equal(one.object, other.object);
  }
  return equal(histories_.positionOf(one, history), histories_.positionOf(other, history));
}

Expr HistoryDocument::rootPrecedes(const xpath::Node& left, const xpath::Node& right, bool orIsSame) {
  const PartTree& one = treeOf(left);
  const PartTree& other = treeOf(right);
  const bool isLeftSent = one.holder().kind == Holder::Kind::Sent;
  if (isLeftSent != (other.holder().kind == Holder::Kind::Sent)) {
    return Expr::boolean(!isLeftSent);
  }
  return Expr::apply(orIsSame ? Op::LessEqual : Op::Less,
                     {histories_.positionOf(one.holder(), *one.part().history),
                      histories_.positionOf(other.holder(), *other.part().history)});
}

xpath::Range HistoryDocument::renamed(const xpath::Range& range) {
  return anyMessage(*treeOf(*range.root).part().history).range.value_or(range);
}

std::optional<Member> HistoryDocument::lastOf(const Member& member) {
  if (!member.range || member.node != member.range->root || !member.condition.isTrue()) {
    return std::nullopt;
  }
  return Member{messageOf(Holder::last(), *treeOf(*member.node).part().history), xpath::isNonEmpty({member})};
}

/// A running total will do if each message decides by itself what it adds.
Expr HistoryDocument::sumOver(const Member& member, const Expr& term) {
  const PartTree& tree = treeOf(*member.node);
  History& history = *tree.part().history;
  const std::function<Expr(const Expr&)> asSent = [&](const Expr& node) {
    if (node.is(Op::Field) && node[0] == tree.holder().object) {
      return history.position != nullptr && history.position->field == node.id()
                 ? histories_.positionOf({}, history)
                 : Expr::variable(histories_.model().fields[node.id()].name, node.sort());
    }
    if (!node.isConstant() && !isFunction(node.op())) {
      throw Error(code::unsupported, {}, "a sum over the history can select messages only by their own contents");
    }
    return node.mapOperands(asSent);
  };
  return histories_.totalOf(history, asSent(term));
}

void HistoryDocument::requireNamesFound() const {
  for (const Search& search : searches_) {
    if (!search.hasFound && !(search.isUpwards && met_.contains(search.name))) {
      throw Error(search.hasMetWildcard ? code::unsupported : code::unknownName, search.place,
                  unknownNameMessage("message or part", search.name, {search.seen.begin(), search.seen.end()}) +
                      (search.hasMetWildcard ? "; rules cannot look into what only a wildcard allows" : ""));
    }
  }
}

} // namespace lowerc::conversation
