// An element of valid input has its own declaration or that of a substitute, and the declared type or a variant. Cases
// that agree in all that is asked are grouped, so that a choice is made only where it shows.
#include "frontends/common/xsd/input_choices.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

namespace {

bool isSkipping(const Wildcard& wildcard) {
  return wildcard.isUnknown || wildcard.processing == Wildcard::Processing::Skip;
}

bool skipsAny(const Type& type, bool ofAttributes, Contents& contents) {
  if (ofAttributes) {
    return type.isUnknown || type.isSkipped || (type.anyAttribute && isSkipping(type.attributeWildcard));
  }
  return anyLeaf(contents.of(type),
                 [](const Particle& leaf) { return leaf.kind == Particle::Kind::Any && isSkipping(leaf.wildcard); });
}

bool agreeOn(const QName& name, const Case& left, const Case& right, Contents& contents) {
  if (occurrencesIn(left, name, contents) != occurrencesIn(right, name, contents)) {
    return false;
  }
  if (name == names::type) {
    return left.type->name == right.type->name;
  }
  if (isMarker(name)) {
    return name != names::substitute || left.substitute == right.substitute;
  }
  const std::vector<const Type*> first = contents.typesOfItems(*left.type, name, 1, unbounded);
  const std::vector<const Type*> second = contents.typesOfItems(*right.type, name, 1, unbounded);
  return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                    [](const Type* one, const Type* other) { return areAlike(*one, *other); });
}

bool agree(const Case& left, const Case& right, const Needs& needs, Contents& contents) {
  const bool sameIdentity = left.declared == right.declared ||
                            (!hasIdentityConstraints(*left.declared) && !hasIdentityConstraints(*right.declared));
  return sameIdentity && left.type->nillable == right.type->nillable &&
         left.type->unmodelled == right.type->unmodelled &&
         llvm::all_of(needs.lists, [&](const auto& asked) { return agreeOn(asked.first, left, right, contents); });
}

} // namespace

std::vector<Case> casesOf(const Declared& declared, Schemas& schemas) {
  std::vector<std::pair<const Type*, QName>> declarations;
  const Node* head = declared.hasSubstitutes ? declared.type->declaration : nullptr;
  if (head == nullptr) {
    declarations.emplace_back(declared.type, QName());
  } else {
    for (const Node* member : schemas.substitutesOf(*head)) {
      declarations.emplace_back(member == head ? declared.type : &schemas.typeOfDeclaration(member),
                                member == head ? QName() : schemas.nameOf(*member));
    }
  }
  std::vector<Case> cases;
  for (const auto& [type, substitute] : declarations) {
    for (const Type* variant : schemas.variantsOf(*type)) {
      cases.push_back({type, variant, substitute});
    }
  }
  return cases;
}

Occurs occurrencesIn(const Case& option, const QName& name, Contents& contents) {
  const Type& type = *option.type;
  if (name == names::nil) {
    return {0, type.nillable || (type.opaque && type.declaration == nullptr) ? 1 : 0};
  }
  if (name == names::type) {
    const bool isOfAttribute = type.declaration != nullptr && type.declaration->name.local == "attribute";
    return {option.type != option.declared ? 1 : 0, (!type.name.empty() || type.opaque) && !isOfAttribute ? 1 : 0};
  }
  if (name == names::substitute) {
    return option.substitute.empty() ? Occurs() : Occurs{1, 1};
  }
  if (name == names::skippedElements || name == names::skippedAttributes) {
    return {0, skipsAny(type, isAttribute(name), contents) ? 1 : 0};
  }
  if (name == names::simpleVariant) {
    return {0, contents.schemas().hasSimpleVariants(type) ? 1 : 0};
  }
  if (name == names::splitText) {
    return {0, type.opaque || type.hasElements() ? 1 : 0};
  }
  return name == names::remainder ? Occurs{1, 1} : contents.occurrences(type, name);
}

std::vector<CaseGroup> groupsOf(const Declared& declared, const Needs& needs, const Question& question,
                                Contents& contents) {
  std::vector<CaseGroup> groups;
  std::vector<Case> cases = casesOf(declared, contents.schemas());
  const auto isEmpty = [&](const Case& option) { return !contents.hasOwnInstances(*option.type); };
  if (!cases.empty() && llvm::all_of(cases, isEmpty)) {
    return {{ir::Expr::boolean(false), {cases.front()}}};
  }
  std::erase_if(cases, isEmpty);
  for (const Case& option : cases) {
    Projection projection = project(*option.type, question, contents);
    const auto known = llvm::find_if(groups, [&](const CaseGroup& each) {
      return each.projection == projection && agree(each.first(), option, needs, contents);
    });
    if (known != groups.end()) {
      known->cases.push_back(option);
    } else if (!projection.shape.isImpossible()) {
      groups.push_back({declared.when, {option}, std::move(projection)});
    }
  }
  return groups;
}

} // namespace lowerc::xml
