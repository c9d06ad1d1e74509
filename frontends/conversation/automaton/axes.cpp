#include "frontends/conversation/automaton/axes.h"

#include "frontends/conversation/automaton/scalars.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;
using xml::Particle;
using xml::XPathStep;

Axes::Search& Axes::searchOf(const XPathStep& step, const Place& place) {
  if (searchIndex_.emplace(&step, searches_.size()).second) {
    searches_.push_back({place, (step.axis == "attribute" ? "@" : "") + step.name.local, step.test != "name"});
  }
  return searches_[searchIndex_.at(&step)];
}

bool Axes::passes(const xml::QName& name, const XPathStep& step) {
  Search& search = searchOf(step, {});
  const bool isOfKind = step.test == "node" || xml::isAttribute(name) == (step.axis == "attribute");
  const bool isNamed = name.local == search.name && (step.name.space.empty() || step.name.space == name.space);
  if (!search.hasFound) {
    search.seen.insert(name.local == search.name ? name.str() : name.local);
  }
  search.hasFound = search.hasFound || isNamed;
  return step.test == "name" ? isNamed : isOfKind && step.test != "text";
}

bool Axes::passes(const History& history, const XPathStep& step) {
  if (passes(xml::QName{"", history.type->name}, step)) {
    return true;
  }
  // The name of a type means only that type.
  const auto isNamed = [&](const History& each) { return each.type->name == step.name.local; };
  const bool namesType = step.name.space.empty() && llvm::any_of(histories_.all(), isNamed);
  return !namesType && !history.root.empty() && passes(history.root, step);
}

bool Axes::passes(const Member& node, const XPathStep& step) {
  if (node.part == nullptr || node.isText) {
    return step.test == "node" || (node.isText && step.test == "text");
  }
  return node.part->family != nullptr ? passes(node.part->family->name, step) : passes(*node.part->history, step);
}

bool Axes::selects(const Particle& leaf, const XPathStep& step) {
  if (leaf.kind == Particle::Kind::Any) {
    searchOf(step, {}).hasMetWildcard = true;
    return false;
  }
  return passes(leaf.name, step) && xml::isAttribute(leaf.name) == (step.axis == "attribute");
}

NodeSet Axes::messages(const XPathStep& step) {
  NodeSet found;
  for (History& history : histories_.all()) {
    if (step.axis != "attribute" && passes(history, step)) {
      found.push_back(order_.anyMessage(history));
    }
  }
  return found;
}

NodeSet Axes::children(const Member& from, const XPathStep& step,
                       const std::function<bool(const Particle&)>& isWanted) {
  NodeSet found;
  std::set<xml::QName> names;
  xml::forEachLeaf(histories_.contents().ofAnyVariant(*from.part->type), [&](const Particle& leaf) {
    if (isWanted(leaf) && names.insert(leaf.name).second) {
      Family& family = histories_.family(*from.part, leaf.name);
      noteUse_(from.holder, family, step);
      for (Part& slot : family.slots) {
        found.push_back({from.holder, &slot, histories_.isPresent(from.holder, slot)});
      }
    }
  });
  return found;
}

NodeSet Axes::siblings(const Member& from, const XPathStep& step) {
  if (from.part == nullptr || from.isText ||
      (from.part->family != nullptr && xml::isAttribute(from.part->family->name))) {
    return {};
  }
  NodeSet found = from.part->family == nullptr ? messages(step)
                                               : children({from.holder, from.part->parent()}, step,
                                                          [&](const Particle& leaf) { return selects(leaf, step); });
  for (Member& each : found) {
    each.condition = each.condition &&
                     (step.axis == "following-sibling" ? order_.precedes(from, each) : order_.precedes(each, from));
  }
  return found;
}

NodeSet Axes::upwards(const Member& from, const XPathStep& step) {
  NodeSet lineage = {from};
  while (lineage.back().part != nullptr) {
    const Member inner = lineage.back();
    Part* outer = inner.isText ? inner.part : inner.part->parent();
    lineage.push_back({outer != nullptr ? inner.holder : Holder(), outer});
  }
  if (step.axis == "self" || step.axis == "parent") {
    lineage.resize(std::min<std::size_t>(lineage.size(), step.axis == "self" ? 1 : 2));
  }
  lineage.erase(lineage.begin(), lineage.begin() + (step.axis.ends_with("self") ? 0 : 1));
  std::erase_if(lineage, [&](const Member& each) { return !passes(each, step); });
  return lineage;
}

NodeSet Axes::text(const Member& from) {
  if (from.part == nullptr || from.isText) {
    return {};
  }
  const Expr value = histories_.read(from.holder, histories_.valueOf(*from.part), *from.part->history);
  const bool mayBeEmpty = xml::domainOf(from.part->textType()) == xml::Domain::Text;
  const Expr hasText = mayBeEmpty ? Scalars(histories_.model()).truth({value}) : Expr();
  return {{from.holder, from.part, histories_.hasContent(from.holder, *from.part) && hasText, false, true}};
}

NodeSet Axes::follow(const Member& from, const XPathStep& step, const Place& place) {
  static const std::set<std::string> upward = {"self", "parent", "ancestor", "ancestor-or-self"};
  const Search& search = searchOf(step, place);
  if (upward.contains(step.axis)) {
    return upwards(from, step);
  }
  if (step.axis == "child" && step.test == "text") {
    return text(from);
  }
  if (step.test != "name" && step.test != "*") {
    throw Error(code::unsupported, place, step.test + "() is not supported on the axis " + step.axis);
  }
  if (step.axis.ends_with("-sibling")) {
    return siblings(from, step);
  }
  if (step.axis != "child" && step.axis != "attribute" && step.axis != "descendant") {
    throw Error(code::unsupported, place, "the axis " + step.axis + " is not supported");
  }
  if (from.part == nullptr || from.isText) {
    return from.isText ? NodeSet() : messages(step);
  }
  NodeSet found = children(from, step, [&](const Particle& leaf) { return selects(leaf, step); });
  if (step.test == "*" && (step.axis == "attribute" ? from.part->type->anyAttribute : search.hasMetWildcard)) {
    throw Error(code::unsupported, place,
                "* could select what only a wildcard of the schema xml::allows; name the parts");
  }
  return found;
}

NodeSet Axes::holdersFor(const Member& from, const XPathStep& step, const Place& place) {
  searchOf(step, place);
  if (step.test != "name" && step.test != "*") {
    throw Error(code::unsupported, place, step.test + "() is not supported after //");
  }
  const auto leadsOn = [&](const xml::Type& type) {
    return histories_.contents().mayHold(type, [&](const Particle& leaf) { return selects(leaf, step); });
  };
  NodeSet inner;
  if (from.part == nullptr) {
    // So that a wildcard cannot cast doubt on //Type, a message's name means only messages there.
    const bool namesMessage = step.test == "name" && !messages(step).empty();
    for (History& history : histories_.all()) {
      if (!namesMessage && leadsOn(*history.message.type)) {
        inner.push_back(order_.anyMessage(history));
      }
    }
  } else if (!from.isText) {
    inner = children(from, step, [&](const Particle& leaf) {
      return leaf.kind == Particle::Kind::Element && leadsOn(histories_.contents().typeOf(leaf));
    });
  }
  NodeSet found = {from};
  for (const Member& child : inner) {
    for (Member each : holdersFor(child.bound(), step, place)) {
      each.condition = child.condition && each.condition;
      each.ranges = child.ranges;
      found.push_back(each);
    }
  }
  if (searchOf(step, place).hasMetWildcard) {
    warnings_.add(code::unsupported, place, "// does not look into what only a wildcard of the schema allows");
  }
  return found;
}

void Axes::requireNamesFound() const {
  for (const Search& search : searches_) {
    if (!search.hasFound) {
      throw Error(search.hasMetWildcard ? code::unsupported : code::unknownName, search.place,
                  unknownNameMessage("message or part", search.name, {search.seen.begin(), search.seen.end()}) +
                      (search.hasMetWildcard ? "; rules cannot look into what only a wildcard allows" : ""));
    }
  }
}

} // namespace lowerc::conversation
