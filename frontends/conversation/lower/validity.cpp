#include "frontends/common/trees/texts.h"
#include "frontends/common/xsd/identity.h"
#include "frontends/common/xsd/projection.h"
#include "frontends/conversation/lower/sending.h"
#include "ir/build/expressions.h"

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
  conditions.push_back(!histories.hasContent(sent, part) || xml::allows(content, presences, histories.contents()));
  conditions.push_back(part.content == nullptr ? Expr()
                                               : !histories.isPresent(sent, part) ||
                                                     xml::allows(content, attributes, histories.contents()));
  return allOf(conditions);
}

/// Traces and properties know only finite numbers, so the others are never sure.
Validity withSpecialValues(const Validity& finite, const Part& part) {
  const auto flag = [](const Datum* datum) { return datum != nullptr ? datum->parameter() : Expr::boolean(false); };
  const Expr isFinite = !flag(part.isNaN) && !flag(part.isInfinite);
  if (isFinite.isTrue()) {
    return finite;
  }
  // To a property, an infinity is some large number, and NaN is any number.
  const Number large = part.isObserved ? 1'000'000'000 : 1;
  const auto isInfinity = [&](const char* word, Op op, const Number& limit) {
    return Expr::boolean(xml::mayBeValid(part.textType(), word)) &&
           Expr::apply(op, {part.value->parameter(), Expr::number(limit)});
  };
  const Expr hasSign = isInfinity("INF", Op::GreaterEqual, large) || isInfinity("-INF", Op::LessEqual, -large);
  return {isFinite && finite.sure,
          ifThenElse(flag(part.isInfinite), !flag(part.isNaN) && hasSign, flag(part.isNaN) || finite.possible),
          finite.whyInexact.empty() ? inQuotes(part.path) + " may be NaN or infinite, which is not translated exactly"
                                    : finite.whyInexact};
}

Validity validityOfText(Histories& histories, const Part& part) {
  Validity validity;
  const Expr value = part.value->parameter();
  const auto require = [&](const Expr& applies, const xml::Facet& facet) {
    validity.sure = validity.sure && (!applies || facet.sure);
    validity.possible = validity.possible && (!applies || facet.possible);
    if (facet.sure != facet.possible) {
      validity.whyInexact = facet.name + " of " + inQuotes(part.path) + " is not translated exactly";
    }
  };
  if (part.value->sort.is(Sort::Kind::Enum)) {
    const std::vector<std::string>& members = histories.model().enumerations[value.sort().id].members;
    for (int index = 0; index < countOf(members); ++index) {
      for (const xml::Facet& facet : xml::unsureFacets(part.textType(), members[index])) {
        require(equal(value, Expr::constant(EnumMember{value.sort().id, index})), facet);
      }
    }
  } else {
    for (const xml::Facet& facet : xml::facetsOf(part.textType(), value)) {
      require({}, facet);
    }
  }
  const Expr isThere = histories.hasContent({}, part);
  validity = withSpecialValues(validity, part);
  Expr isBlank;
  for (const Datum* datum : {part.value, part.isNaN, part.isInfinite}) {
    if (datum != nullptr) {
      isBlank = isBlank && equal(datum->parameter(), blankOf(datum->parameter()));
    }
  }
  return {(!isThere || validity.sure) && (isThere || isBlank), (!isThere || validity.possible) && (isThere || isBlank),
          validity.whyInexact};
}

/// As a string if it is a member of an enumeration.
Expr textOfPart(Histories& histories, const Part& part) {
  const Expr value = part.value->parameter();
  return value.sort().is(Sort::Kind::Enum)
             ? xml::nameOfMember(value, histories.model().enumerations[value.sort().id].members)
             : value;
}

xml::Occurrence occurrenceOf(Histories& histories, const Part& part) {
  xml::Occurrence occurrence{.name = part.family != nullptr ? part.family->name : xml::QName(),
                             .present = histories.isPresent({}, part),
                             .type = part.type,
                             .isNil = part.content != nullptr ? !histories.hasContent({}, part) : Expr::boolean(false)};
  if (part.value != nullptr) {
    occurrence.text = [&histories, &part] { return textOfPart(histories, part); };
    occurrence.isSpelled = part.value->sort.is(Sort::Kind::String) && xml::hasSeveralSpellings(part.textType());
    occurrence.isTested = true;
  }
  for (const Family& family : part.families) {
    for (const Part& slot : family.slots) {
      occurrence.children.push_back(occurrenceOf(histories, slot));
    }
  }
  return occurrence;
}

/// Whether a wildcard admits more elements of the family's name than are declared.
bool isWidenedByWildcard(xml::Contents& contents, const Family& family) {
  return !xml::isAttribute(family.name) &&
         llvm::any_of(contents.variantsOf(*family.parent->type), [&](const xml::Type* variant) {
           return contents.occurrences(*variant, family.name).most >
                  xml::occurrencesOf(contents.of(*variant), family.name).most;
         });
}

bool isKept(const Family& family, const std::set<Id>& keptFields) {
  bool isAnyKept = false;
  for (const Part& slot : family.slots) {
    forEachSlot(slot, [&](const Part& part) {
      for (const Datum* datum : {part.presence, part.content, part.value, part.isNaN, part.isInfinite}) {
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
  std::string whyInexact;
  forEachSlot(history.message, [&](const Part& part) {
    locatedAt(histories.model().outline[part.element].place, [&] {
      const Expr shape = part.families.empty() && part.content == nullptr ? Expr() : shapeOf(histories, part);
      const Validity text = part.value != nullptr ? validityOfText(histories, part) : Validity();
      sure.push_back(shape && text.sure);
      possible.push_back(shape && text.possible);
      if (whyInexact.empty()) {
        whyInexact = text.whyInexact;
      }
      if (!part.type->unmodelled.empty()) {
        sure.push_back(!histories.isPresent({}, part));
        whyInexact = part.type->unmodelled + " of " + history.type->name + " is not translated";
      }
    });
  });
  const xml::Facet identity =
      xml::identityOf(occurrenceOf(histories, history.message), xml::Rest::IsFree, histories.contents().schemas());
  if (whyInexact.empty() && identity.sure != identity.possible) {
    whyInexact = identity.name + " of " + history.type->name + " is not translated exactly";
  }
  const Expr exists = Expr::boolean(histories.contents().hasInstances(*history.message.type));
  return {exists && allOf(sure) && identity.sure, exists && allOf(possible) && identity.possible, whyInexact};
}

std::vector<std::pair<Bound, Place>> shortagesOf(Histories& histories, const History& history,
                                                 const std::set<Id>& keptFields) {
  std::vector<std::pair<Bound, Place>> shortages;
  const auto add = [&](const Family& family, const std::string& problem, bool mayBeRaised) {
    const std::string what = inQuotes(family.name.local) + " in " + history.type->name + problem;
    const Bound why = mayBeRaised ? Bound::raisedBy("repeats", histories.repeats(), what) : Bound{what};
    if (llvm::none_of(shortages, [&](const auto& each) { return each.first == why; })) {
      shortages.emplace_back(why, family.place);
    }
  };
  forEachSlot(history.message, [&](const Part& part) {
    for (const Family& family : part.families) {
      if (isWidenedByWildcard(histories.contents(), family)) {
        add(family, " could also stand where the schema has a wildcard", false);
      }
      const int slots = countOf(family.slots);
      if (slots >= family.occurs.most) {
        continue;
      }
      // A longer message that the rules allow stays allowed when it is cut down to the witnesses.
      const bool sufficeForWitnesses = !family.needsAll && !isKept(family, keptFields) &&
                                       countOf(family.witnesses) <= slots && slots > 0 &&
                                       xml::repeatsAlone(histories.contents().ofAnyVariant(*part.type), family.name);
      if (!sufficeForWitnesses) {
        add(family,
            (slots == 0 ? " could be nested more deeply"
                        : " could occur more than " + std::to_string(slots) + " times"),
            true);
      }
    }
  });
  return shortages;
}

} // namespace lowerc::conversation
