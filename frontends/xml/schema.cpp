#include "frontends/xml/schema.h"

#include "ir/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace lowerc::xml {

using ir::inQuotes;

namespace {

int occurrences(const Node& node, const std::string& attribute) {
  const std::string written = node[attribute];
  int count = 1;
  if (written == "unbounded") {
    return unbounded;
  }
  if (!written.empty() && (llvm::StringRef(written).getAsInteger(10, count) || count < 0)) {
    throw ir::Error(ir::code::invalidDocument, node.find(attribute)->place,
                    inQuotes(written) + " is not a number of occurrences");
  }
  return count;
}

bool isTrue(const std::string& written) {
  return written == "true" || written == "1";
}

bool isParticle(const Node& node) {
  static const std::set<std::string> kinds = {"sequence", "choice", "all", "group", "element", "any"};
  return kinds.contains(node.name.local);
}

Particle anyElements() {
  return {Particle::Kind::Any, 0, unbounded};
}

std::size_t partsIn(const Particle& particle) {
  std::size_t parts = 1;
  llvm::for_each(particle.parts, [&](const Particle& each) { parts += partsIn(each); });
  return parts;
}

std::size_t partsIn(const SimpleType& type) {
  std::size_t parts = 1;
  llvm::for_each(type.members, [&](const SimpleType& each) { parts += partsIn(each); });
  return parts;
}

std::size_t partsIn(const Type& type) {
  return partsIn(type.content) + type.attributes.size() + (type.text ? partsIn(*type.text) : 0);
}

} // namespace

void Schemas::countParts(std::size_t parts, const Node& node) {
  constexpr std::size_t mostParts = 2'000'000;
  parts_ += parts;
  if (parts_ > mostParts) {
    throw ir::Error(ir::code::limit, node.place,
                    "the schemas expand to more than " + std::to_string(mostParts) + " parts");
  }
}

template <class Read>
void Schemas::enter(const Node& definition, const Read& read) {
  if (open_.size() > ir::limits::nesting || !open_.insert(&definition).second) {
    throw ir::Error(ir::code::invalidDocument, definition.place,
                    "this definition depends on itself, or on too long a chain of others");
  }
  countParts(1 + definition.children.size(), definition);
  read();
  open_.erase(&definition);
}

const Node* Schemas::lookUp(const std::string& kind, const Node& user, const std::string& attribute) {
  const QName name = user.qualified(attribute);
  // A schema without a namespace takes that of the schema that includes it, and so do its references.
  if (name.space.empty() && isSchemaNamespace(user.name.space) && library_.find(kind, name) == nullptr) {
    if (const Node* found = library_.find(kind, {library_.targetNamespaceOf(user), name.local})) {
      return found;
    }
  }
  return library_.lookUp(kind, user, attribute);
}

const Type& Schemas::builtIn(const std::string& name) {
  return builtIns_.try_emplace(name, Type{.simple = true, .text = builtInType(name), .name = {"", name}}).first->second;
}

const Type& Schemas::typeNamed(const Node& user, const std::string& attribute) {
  const QName name = user.qualified(attribute);
  if (isExact_ && name.space == soapEncodingNamespace) {
    const std::string plain = name.local == "base64" ? "base64Binary" : name.local;
    return builtInType(plain) ? builtIn(plain) : opaque_;
  }
  if (isSchemaNamespace(name.space)) {
    if (builtInType(name.local)) {
      return builtIn(name.local);
    }
    if (name.local == "anyType") {
      return opaque_;
    }
  }
  const Node* definition = lookUp("type", user, attribute);
  return definition != nullptr ? typeOfDefinition(*definition) : opaque_;
}

const Type& Schemas::elementNamed(const Node& user, const std::string& attribute) {
  return typeOfDeclaration(lookUp("element", user, attribute));
}

const Type& Schemas::typeOfDeclaration(const Node* declaration) {
  if (declaration == nullptr) {
    return opaque_;
  }
  if (!types_.contains(declaration)) {
    const Node* inner = declaration->first(declaration->first("complexType") != nullptr ? "complexType" : "simpleType");
    Type type = declaration->name.local == "attribute" ? Type{.simple = true, .text = SimpleType()} : opaque_;
    if (declaration->find("type") != nullptr) {
      type = typeNamed(*declaration, "type");
      if (!isExact_ && library_.hasVariants(declaration->qualified("type"))) {
        type.content.parts.push_back(anyElements());
        type.anyAttribute = true;
      }
    } else if (inner != nullptr) {
      type = typeOfDefinition(*inner);
    } else if (isExact_ && declaration->find("substitutionGroup") != nullptr) {
      enter(*declaration, [&] { type = elementNamed(*declaration, "substitutionGroup"); });
    }
    if (const Attribute* fixed = declaration->find("fixed"); fixed != nullptr && type.text) {
      type.text->enumeration = {fixed->value};
    }
    type.nillable = isTrue((*declaration)["nillable"]);
    type.content.least = type.nillable && !isExact_ ? 0 : 1;
    countParts(partsIn(type), *declaration);
    types_.emplace(declaration, std::move(type));
  }
  return types_.at(declaration);
}

const Type& Schemas::typeOfDefinition(const Node& definition) {
  if (!types_.contains(&definition)) {
    enter(definition, [&] {
      Type type = definition.name.local == "simpleType" ? readSimpleType(definition) : readComplexType(definition);
      type.name = {library_.targetNamespaceOf(definition), definition["name"]};
      type.definition = &definition;
      type.isAbstract = isTrue(definition["abstract"]);
      countParts(partsIn(type), definition);
      types_.emplace(&definition, std::move(type));
    });
  }
  return types_.at(&definition);
}

std::vector<const Type*> Schemas::variantsOf(const Type& type) {
  std::vector<const Type*> variants = {&type};
  for (std::size_t next = 0; next < variants.size() && !type.name.empty() && !type.simple; ++next) {
    for (const Node* derived : library_.variantsOf("type", variants[next]->name)) {
      variants.push_back(&typeOfDefinition(*derived));
    }
  }
  std::erase_if(variants, [](const Type* each) { return each->isAbstract; });
  return variants;
}

std::vector<SimpleType> Schemas::readMembers(const Node& variety) {
  std::vector<SimpleType> members;
  for (const std::string& written : words(variety["memberTypes"] + " " + variety["itemType"])) {
    const QName name = variety.nameIn(written);
    const bool isBuiltIn = isSchemaNamespace(name.space) && builtInType(name.local);
    const Node* definition = isBuiltIn ? nullptr : library_.lookUp("type", name, variety.place);
    const Type& named = isBuiltIn               ? builtIn(name.local)
                        : definition != nullptr ? typeOfDefinition(*definition)
                                                : opaque_;
    members.push_back(named.text.value_or(SimpleType()));
    countParts(partsIn(members.back()), variety);
  }
  for (const Node* inner : variety.all("simpleType")) {
    members.push_back(typeOfDefinition(*inner).text.value_or(SimpleType()));
  }
  return members;
}

Type Schemas::baseOf(const Node& derivation) {
  if (derivation.find("base") != nullptr) {
    return typeNamed(derivation, "base");
  }
  const Node* inner = derivation.first("simpleType");
  return inner != nullptr ? typeOfDefinition(*inner) : opaque_;
}

Type Schemas::readSimpleType(const Node& definition) {
  const Node* restriction = definition.first("restriction");
  if (restriction == nullptr) {
    SimpleType type{.unchecked = "a list or union type", .isList = definition.first("list") != nullptr};
    if (const Node* variety = definition.first(type.isList ? "list" : "union"); variety != nullptr && isExact_) {
      type.members = readMembers(*variety);
    }
    return {.simple = true, .text = type};
  }
  SimpleType type = baseOf(*restriction).text.value_or(SimpleType{.unchecked = "a type that is not known"});
  restrict(type, *restriction);
  return {.simple = true, .text = type};
}

Type Schemas::readComplexType(const Node& definition) {
  const Node* wrapper =
      definition.first(definition.first("simpleContent") != nullptr ? "simpleContent" : "complexContent");
  const bool extends = wrapper != nullptr && wrapper->first("extension") != nullptr;
  const Node* derivation = wrapper != nullptr ? wrapper->first(extends ? "extension" : "restriction") : nullptr;
  Type type = derivation != nullptr ? baseOf(*derivation) : Type();
  if (isExact_ && derivation != nullptr && derivation->qualified("base").space == soapEncodingNamespace && !type.text) {
    return opaque_; // An encoded array, whose items go by any name.
  }
  if (derivation != nullptr && !extends) {
    // A restriction spells out all its elements again, and inherits only attributes and text.
    type.content = {};
    type.opaque = type.opaque && wrapper->name.local == "simpleContent";
    if (type.text) {
      restrict(*type.text, *derivation);
    }
  }
  type.simple = false;
  type.mixed = type.mixed || isTrue(definition["mixed"]) || (wrapper != nullptr && isTrue((*wrapper)["mixed"]));
  addContent(derivation != nullptr ? *derivation : definition, type);
  return type;
}

void Schemas::addContent(const Node& holder, Type& type) {
  for (const std::unique_ptr<Node>& child : holder.children) {
    if (isParticle(*child)) {
      Particle particle = readParticle(*child);
      if (!particle.parts.empty() || particle.kind != Particle::Kind::Sequence) {
        type.content.parts.push_back(std::move(particle));
      }
    } else if (child->name.local == "attribute") {
      addAttribute(*child, type);
    } else if (child->name.local == "anyAttribute") {
      type.anyAttribute = true;
    } else if (child->name.local == "attributeGroup") {
      const Node* group = lookUp("attributeGroup", *child, "ref");
      type.anyAttribute = type.anyAttribute || group == nullptr;
      if (group != nullptr) {
        enter(*group, [&] { addContent(*group, type); });
      }
    }
  }
}

QName Schemas::nameOf(const Node& declaration, const std::string& formDefault) const {
  const Node* schema = &declaration;
  while (schema->name.local != "schema" && schema->parent != nullptr) {
    schema = schema->parent;
  }
  const std::string form = declaration.find("form") != nullptr ? declaration["form"] : (*schema)[formDefault];
  const bool qualified = declaration.parent == schema || form == "qualified";
  return {qualified ? library_.targetNamespaceOf(declaration) : "", declaration["name"]};
}

void Schemas::addAttribute(const Node& use, Type& type) {
  const Node* declaration = use.find("ref") != nullptr ? lookUp("attribute", use, "ref") : &use;
  const QName name = declaration != nullptr ? nameOf(*declaration, "attributeFormDefault") : use.qualified("ref");
  std::erase_if(type.attributes, [&](const AttributeUse& inherited) { return inherited.name == name; });
  if (use["use"] != "prohibited") {
    type.attributes.push_back({name, &typeOfDeclaration(declaration), use["use"] == "required"});
  }
}

Particle Schemas::readElement(const Node& node, Particle particle) {
  particle.kind = Particle::Kind::Element;
  particle.declaration = node.find("ref") != nullptr ? lookUp("element", node, "ref") : &node;
  particle.name =
      particle.declaration != nullptr ? nameOf(*particle.declaration, "elementFormDefault") : node.qualified("ref");
  if (node.find("ref") == nullptr || !library_.hasVariants(particle.name)) {
    return particle;
  }
  Particle either{Particle::Kind::Choice, std::exchange(particle.least, 1), std::exchange(particle.most, 1)};
  if (isExact_ && particle.declaration != nullptr) {
    addSubstitutes(*particle.declaration, either);
  } else {
    either.parts = {particle, {Particle::Kind::Any}};
  }
  return either;
}

void Schemas::addSubstitutes(const Node& declaration, Particle& choice) {
  const QName name = nameOf(declaration, "elementFormDefault");
  if (!isTrue(declaration["abstract"])) {
    choice.parts.push_back({.kind = Particle::Kind::Element, .name = name, .declaration = &declaration});
  }
  enter(declaration, [&] {
    for (const Node* substitute : library_.variantsOf("element", name)) {
      addSubstitutes(*substitute, choice);
    }
  });
}

Particle Schemas::readParticle(const Node& node) {
  Particle particle{Particle::Kind::Sequence, occurrences(node, "minOccurs"), occurrences(node, "maxOccurs")};
  const std::string& kind = node.name.local;
  if (kind == "element") {
    return readElement(node, particle);
  }
  const Node* holder = kind == "group" ? lookUp("group", node, "ref") : &node;
  if (holder == nullptr) {
    return anyElements();
  }
  if (kind == "any" || kind == "choice") {
    particle.kind = kind == "any" ? Particle::Kind::Any : Particle::Kind::Choice;
    particle.matchesSiblings = kind == "any" && node["namespace"] != "##other";
    particle.wildcard = kind == "any" ? &node : nullptr;
  }
  particle.isUnordered = kind == "all";
  enter(*holder, [&] {
    for (const std::unique_ptr<Node>& child : holder->children) {
      if (isParticle(*child)) {
        particle.parts.push_back(readParticle(*child));
      }
    }
  });
  return particle;
}

} // namespace lowerc::xml
