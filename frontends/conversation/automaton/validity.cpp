#include "frontends/conversation/automaton/validity.h"

#include "frontends/xml/xsd/facets.h"
#include "frontends/xml/xsd/projection.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;

namespace {

Expr shapeOf(Histories& histories, const Part& part) {
  const Holder sent;
  std::vector<Expr> conditions = {!histories.hasContent(sent, part) || histories.isPresent(sent, part)};
  xml::Presences presences;
  xml::Presences attributes;
  for (const Family& family : part.families) {
    Expr previous = xml::isAttribute(family.name) ? histories.isPresent(sent, part) : histories.hasContent(sent, part);
    std::vector<Expr>& slots = presences[family.name];
    for (const Part& slot : family.slots) {
      conditions.push_back(!histories.isPresent(sent, slot) || previous);
      previous = histories.isPresent(sent, slot);
      slots.push_back(slot.presence != nullptr ? previous : Expr());
    }
    if (xml::isAttribute(family.name)) {
      attributes[family.name] = slots;
    }
  }
  const xml::Particle& content = histories.contents().ofAnyVariant(*part.type);
  conditions.push_back(!histories.hasContent(sent, part) || xml::allows(content, presences));
  conditions.push_back(part.content == nullptr ? Expr()
                                               : !histories.isPresent(sent, part) || xml::allows(content, attributes));
  return allOf(conditions);
}

Validity validityOfText(Histories& histories, const Part& part) {
  Validity validity;
  const Expr value = part.value->parameter();
  const auto require = [&](const Expr& applies, const xml::Facet& facet) {
    validity.sure = validity.sure && (!applies || facet.sure);
    validity.possible = validity.possible && (!applies || facet.possible);
    if (facet.sure != facet.possible) {
      validity.doubt = facet.name + " of " + inQuotes(part.path) + " is not translated exactly";
    }
  };
  if (part.value->sort.is(Sort::Kind::Enum)) {
    const std::vector<std::string>& members = histories.model().enumerations[value.sort().id].members;
    for (int index = 0; index < countOf(members); ++index) {
      for (const xml::Facet& facet : xml::doubtsAbout(part.textType(), members[index])) {
        require(equal(value, Expr::constant(EnumMember{value.sort().id, index})), facet);
      }
    }
  } else {
    llvm::for_each(xml::facetsOf(part.textType(), value), [&](const xml::Facet& facet) { require({}, facet); });
  }
  const Expr isThere = histories.hasContent({}, part);
  const Expr isBlank = equal(value, Expr::constant(Value::defaultOf(value.sort())));
  return {(!isThere || validity.sure) && (isThere || isBlank), (!isThere || validity.possible) && (isThere || isBlank),
          validity.doubt};
}

bool isKept(const Family& family, const std::set<Id>& keptFields) {
  bool isAnyKept = false;
  for (const Part& slot : family.slots) {
    forEachSlot(slot, [&](const Part& part) {
      for (const Datum* datum : {part.presence, part.content, part.value}) {
        isAnyKept = isAnyKept || (datum != nullptr && (datum->last || keptFields.contains(datum->field)));
      }
    });
  }
  return isAnyKept;
}

} // namespace

Validity validityOf(Histories& histories, History& history) {
  std::vector<Expr> sure;
  std::vector<Expr> possible;
  std::string doubt;
  forEachSlot(history.message, [&](const Part& part) {
    locatedAt(histories.model().outline[part.element].place, [&] {
      const Expr shape = part.families.empty() && part.content == nullptr ? Expr() : shapeOf(histories, part);
      const Validity text = part.value != nullptr ? validityOfText(histories, part) : Validity();
      sure.push_back(shape && text.sure);
      possible.push_back(shape && text.possible);
      doubt = doubt.empty() ? text.doubt : doubt;
    });
  });
  return {allOf(sure), allOf(possible), doubt};
}

std::vector<std::pair<std::string, Place>> shortagesOf(Histories& histories, const History& history,
                                                       const std::set<Id>& keptFields) {
  std::vector<std::pair<std::string, Place>> shortages;
  forEachSlot(history.message, [&](const Part& part) {
    for (const Family& family : part.families) {
      const int slots = countOf(family.slots);
      if (slots >= family.occurs.most) {
        continue;
      }
      // A longer message that the rules allow stays allowed when it is cut down to the witnesses.
      const bool sufficeForWitnesses = !family.needsAll && !isKept(family, keptFields) &&
                                       countOf(family.witnesses) <= slots && slots > 0 &&
                                       xml::repeatsAlone(histories.contents().ofAnyVariant(*part.type), family.name);
      const std::string why =
          inQuotes(family.name.local) + " in " + history.type->name +
          (slots == 0 ? " could be nested more deeply" : " could occur more than " + std::to_string(slots) + " times") +
          "; raise --bound repeats";
      if (!sufficeForWitnesses && llvm::none_of(shortages, [&](const auto& each) { return each.first == why; })) {
        shortages.emplace_back(why, family.place);
      }
    }
  });
  return shortages;
}

} // namespace lowerc::conversation
