// The types that `xsi:type` can put in the place of another, and the elements that can stand for the head of a
// substitution group.
#include "frontends/common/xml/schema.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

bool isAbstractElement(const Node& declaration) {
  return declaration["abstract"] == "true" || declaration["abstract"] == "1";
}

bool derivesFrom(const Type& type, const Type& ancestor, const Derivations& blocked) {
  for (const Type* step = &type; step != nullptr; step = step->base) {
    if (step->definition == ancestor.definition && step->name == ancestor.name) {
      return true;
    }
    if (step->extendsBase ? blocked.extension : blocked.restriction) {
      return false;
    }
  }
  if (!ancestor.simple || !ancestor.text) {
    return ancestor.opaque && ancestor.definition == nullptr;
  }
  // A member of a union counts as derived from it.
  const auto isMember = [&](const SimpleType& member) {
    return type.text && member.builtIn == type.text->builtIn && member.restrictions == type.text->restrictions;
  };
  return type.text && (ancestor.name == QName{"", "anySimpleType"} ||
                       (!ancestor.text->isList && llvm::any_of(ancestor.text->members, isMember)));
}

const std::vector<const Node*>& Schemas::derivedDefinitions(const Type& type) {
  const bool isBuiltIn = type.definition == nullptr;
  const QName start = isBuiltIn ? QName{schemaNamespace, type.name.local} : type.name;
  auto& [librarySize, found] = derived_[start];
  if (std::exchange(librarySize, library_.size()) == library_.size()) {
    return found;
  }
  found.clear();
  std::vector<QName> names = {start};
  std::set<const Node*> seen;
  for (std::size_t next = 0; next < names.size(); ++next) {
    if (names[next].space == schemaNamespace) {
      for (const std::string& local : builtInsDerivedFrom(names[next].local)) {
        names.push_back({schemaNamespace, local});
      }
    }
    for (const Node* derived : library_.variantsOf("type", names[next])) {
      const QName name{library_.targetNamespaceOf(*derived), (*derived)["name"]};
      // Any schema that merely lies in the folder may extend a built-in type.
      if ((!isBuiltIn || library_.isImported("type", name)) && seen.insert(derived).second) {
        names.push_back(name);
        found.push_back(derived);
      }
    }
  }
  return found;
}

const Type& Schemas::inPlaceOf(const Type& declared, const Type& variant) {
  if (!declared.nillable && !declared.valueIfEmpty) {
    return variant; // NOLINT(bugprone-return-const-ref-from-parameter): this object owns all types.
  }
  const auto [entry, isNew] = retyped_.try_emplace({&declared, &variant}, variant);
  if (isNew) {
    entry->second.nillable = declared.nillable;
    entry->second.valueIfEmpty = declared.valueIfEmpty;
    if (declared.isFixed) {
      fix(entry->second, declared.valueIfEmpty.value_or(""));
    }
  }
  return entry->second;
}

std::vector<const Type*> Schemas::variantsOf(const Type& type) {
  std::vector<const Type*> variants = {&type};
  const bool isOfAttribute = type.declaration != nullptr && type.declaration->name.local == "attribute";
  if (!type.name.empty() && !isOfAttribute) {
    // Reading a type can make the library grow, and the list with it.
    for (const Node* definition : std::vector(derivedDefinitions(type))) {
      if (definition->name.local == "complexType" && definition != type.definition &&
          derivesFrom(typeOfDefinition(*definition), type, type.blocked)) {
        variants.push_back(&inPlaceOf(type, typeOfDefinition(*definition)));
      }
    }
  }
  std::erase_if(variants, [](const Type* each) { return each->isAbstract; });
  return variants;
}

std::vector<const Type*> Schemas::simpleVariantsCalled(const Type& type, const std::string& local) {
  std::vector<const Type*> variants;
  if (builtInType(local)) {
    variants.push_back(&builtIn(local));
  }
  if (!type.name.empty()) {
    for (const Node* definition : std::vector(derivedDefinitions(type))) {
      if (definition->name.local == "simpleType" && (*definition)["name"] == local) {
        variants.push_back(&typeOfDefinition(*definition));
      }
    }
  }
  std::erase_if(variants, [&](const Type* each) { return !derivesFrom(*each, type, type.blocked); });
  return ir::mapToVector(variants, [&](const Type* each) { return &inPlaceOf(type, *each); });
}

bool Schemas::hasSimpleVariants(const Type& type) {
  if (!type.simple || type.name.empty() || type.blocked.restriction) {
    return false;
  }
  const auto isSimple = [](const Node* definition) { return definition->name.local == "simpleType"; };
  return (type.definition == nullptr && !builtInsDerivedFrom(type.name.local).empty()) ||
         llvm::any_of(derivedDefinitions(type), isSimple);
}

std::vector<const Node*> Schemas::substitutionGroupOf(const Node& head) {
  std::vector<const Node*> members = {&head};
  std::set<const Node*> seen = {&head};
  for (std::size_t next = 0; next < members.size(); ++next) {
    for (const Node* member : library_.variantsOf("element", nameOf(*members[next]))) {
      if (lookUp("element", *member, "substitutionGroup") == members[next] && seen.insert(member).second) {
        members.push_back(member);
      }
    }
  }
  return members;
}

std::vector<const Node*> Schemas::substitutesOf(const Node& head) {
  std::vector<const Node*> members = substitutionGroupOf(head);
  std::erase_if(members, [&](const Node* each) { return isAbstractElement(*each) || isBlockedFrom(*each, head); });
  return members;
}

/// Goes by the elements of the schema, since the types may be the very ones that are being read.
bool Schemas::isBlockedFrom(const Node& member, const Node& head) {
  const auto definitionOf = [&](const Node& user, const std::string& attribute) {
    const Node* inner = user.first(user.first("complexType") != nullptr ? "complexType" : "simpleType");
    const bool isNamed = user.find(attribute) != nullptr && predefined(user.qualified(attribute)) == nullptr;
    return isNamed ? lookUp("type", user, attribute) : inner;
  };
  Derivations blocked = blockedAt(head);
  if (&member == &head || blocked.substitution) {
    return &member != &head;
  }
  if (member.find("type") != nullptr && member.qualified("type") == head.qualified("type")) {
    return false;
  }
  const Node* goal = definitionOf(head, "type");
  Derivations used;
  QName reached = member.qualified("type");
  std::set<const Node*> seen;
  const Node* step = definitionOf(member, "type");
  while (step != nullptr && step != goal && seen.insert(step).second) {
    const Node* derivation = derivationIn(*step);
    (derivation != nullptr && derivation->name.local == "extension" ? used.extension : used.restriction) = true;
    reached = derivation != nullptr ? derivation->qualified("base") : QName();
    step = derivation != nullptr ? definitionOf(*derivation, "base") : nullptr;
    if (step != nullptr && step->name.local == "complexType") {
      blocked.extension = blocked.extension || blockedAt(*step).extension;
      blocked.restriction = blocked.restriction || blockedAt(*step).restriction;
    }
  }
  // Built-in types restrict one another.
  used.restriction = used.restriction || (step == nullptr && !reached.empty() && reached != head.qualified("type"));
  return (used.extension && blocked.extension) || (used.restriction && blocked.restriction);
}

bool Schemas::substitutes(const QName& member, const QName& head) {
  std::set<const Node*> seen;
  const Node* step = member != head ? library_.find("element", member) : nullptr;
  while (step != nullptr && step->find("substitutionGroup") != nullptr && seen.insert(step).second) {
    const QName next = referenceIn("element", *step, (*step)["substitutionGroup"]);
    if (next == head) {
      return true;
    }
    step = library_.find("element", next);
  }
  return member == head;
}

} // namespace lowerc::xml
