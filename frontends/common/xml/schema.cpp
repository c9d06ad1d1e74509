#include "frontends/common/xml/schema.h"

#include "ir/core/limits.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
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

Particle unknownElements() {
  return {.kind = Particle::Kind::Any, .least = 0, .most = unbounded, .wildcard = {.isUnknown = true}};
}

/// Keeps the processing of the first.
Wildcard combined(const Wildcard& first, const Wildcard& second, bool isUnion) {
  const auto either = [&](bool left, bool right) { return isUnion ? left || right : left && right; };
  Wildcard result{{}, either(first.isNegated, second.isNegated), first.processing, first.isUnknown || second.isUnknown};
  for (const std::string& space : llvm::concat<const std::string>(first.spaces, second.spaces)) {
    if (either(first.admits(space), second.admits(space)) != result.isNegated) {
      result.spaces.insert(space);
    }
  }
  return result;
}

void narrowAttributeWildcard(Type& type, const Wildcard& wildcard) {
  type.attributeWildcard = type.anyAttribute ? combined(wildcard, type.attributeWildcard, false) : wildcard;
  type.anyAttribute = true;
}

std::size_t partsIn(const Particle& particle) {
  std::size_t parts = 1;
  for (const Particle& each : particle.parts) {
    parts += partsIn(each);
  }
  return parts;
}

std::size_t partsIn(const SimpleType& type) {
  std::size_t parts = 1;
  for (const SimpleType& each : type.members) {
    parts += partsIn(each);
  }
  return parts;
}

std::size_t partsIn(const Type& type) {
  return partsIn(type.content) + type.attributes.size() + (type.text ? partsIn(*type.text) : 0);
}

} // namespace

Derivations blockedAt(const Node& node) {
  Derivations blocked;
  for (const std::string& word :
       words(node.find("block") != nullptr ? node["block"] : node.inherited("blockDefault"))) {
    blocked.extension = blocked.extension || word == "extension" || word == "#all";
    blocked.restriction = blocked.restriction || word == "restriction" || word == "#all";
    blocked.substitution = blocked.substitution || word == "substitution" || word == "#all";
  }
  return blocked;
}

const Node* derivationIn(const Node& definition) {
  const Node* wrapper =
      definition.first(definition.first("simpleContent") != nullptr ? "simpleContent" : "complexContent");
  const Node& holder = wrapper != nullptr ? *wrapper : definition;
  return holder.first(holder.first("extension") != nullptr ? "extension" : "restriction");
}

const Node& schemaAround(const Node& node) {
  return node.name.local == "schema" || node.parent == nullptr ? node : schemaAround(*node.parent);
}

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
  const auto leave = llvm::make_scope_exit([&] { open_.erase(&definition); });
  countParts(1 + definition.children.size(), definition);
  read();
}

const Type& Schemas::builtIn(const std::string& name) {
  return ir::getOrCreate(builtIns_, name, [&] {
    const std::string base = builtInBaseOf(name);
    return Type{
        .simple = true, .text = builtInType(name), .name = {"", name}, .base = base.empty() ? nullptr : &builtIn(base)};
  });
}

const SimpleType& Schemas::builtInText(const std::string& name) {
  const std::optional<SimpleType>& text = builtIn(name).text;
  return text ? *text : unknownTextType();
}

const Type* Schemas::predefined(const QName& name) {
  if (name.space == soapEncodingNamespace) {
    const std::string plain = name.local == "base64" ? "base64Binary" : name.local;
    return builtInType(plain) ? &builtIn(plain) : &opaque_;
  }
  if (!isSchemaNamespace(name.space)) {
    return nullptr;
  }
  if (name.local == "anyType") {
    return &anyType_;
  }
  return builtInType(name.local) ? &builtIn(name.local) : nullptr;
}

const Type& Schemas::typeNamed(const Node& user, const std::string& attribute) {
  if (const Type* type = predefined(user.qualified(attribute))) {
    return *type;
  }
  const Node* definition = lookUp("type", user, attribute);
  return definition != nullptr ? typeOfDefinition(*definition) : opaque_;
}

const Type& Schemas::typeOfDeclaration(const Node* declaration) {
  if (declaration == nullptr) {
    return opaque_;
  }
  if (!types_.contains(declaration)) {
    checkReferences(*declaration);
    Type type = readDeclaration(*declaration);
    countParts(partsIn(type), *declaration);
    types_.emplace(declaration, std::move(type));
  }
  return types_.at(declaration);
}

Type Schemas::readDeclaredType(const Node& declaration) {
  const bool isElement = declaration.name.local != "attribute";
  const Node* inner = declaration.first(declaration.first("complexType") != nullptr ? "complexType" : "simpleType");
  Type type = isElement ? anyType_ : builtIn("anySimpleType");
  if (declaration.find("type") != nullptr) {
    type = typeNamed(declaration, "type");
  } else if (inner != nullptr) {
    type = typeOfDefinition(*inner);
  } else if (declaration.find("substitutionGroup") != nullptr) {
    // It has the type of its head, but nothing else of that declaration.
    const Node* head = lookUp("element", declaration, "substitutionGroup");
    enter(declaration, [&] { type = head != nullptr ? readDeclaredType(*head) : opaque_; });
  }
  return type;
}

Type Schemas::readDeclaration(const Node& declaration) {
  // Which of its alternatives gives an element its type is not worked out.
  Type type = declaration.first("alternative") != nullptr ? opaque_ : readDeclaredType(declaration);
  const Attribute* fixed = declaration.find("fixed");
  if (fixed != nullptr) {
    fix(type, fixed->value);
  }
  if (declaration.name.local == "element") {
    if (const Attribute* value = fixed != nullptr ? fixed : declaration.find("default")) {
      type.valueIfEmpty = value->value;
    }
    // An element with a fixed value cannot be nil.
    type.nillable = isTrue(declaration["nillable"]) && fixed == nullptr;
    type.blocked.extension = type.blocked.extension || blockedAt(declaration).extension;
    type.blocked.restriction = type.blocked.restriction || blockedAt(declaration).restriction;
  }
  type.declaration = &declaration;
  return type;
}

const Type& Schemas::typeOfDefinition(const Node& definition) {
  if (!types_.contains(&definition)) {
    checkReferences(definition);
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

std::vector<SimpleType> Schemas::readMembers(const Node& variety) {
  std::vector<SimpleType> members;
  for (const std::string& written : words(variety["memberTypes"] + " " + variety["itemType"])) {
    const Type* named = predefined(variety.nameIn(written));
    if (named == nullptr) {
      const Node* definition = library_.lookUp("type", referenceIn("type", variety, written), variety.place);
      named = definition != nullptr ? &typeOfDefinition(*definition) : &opaque_;
    }
    members.push_back(named->text.value_or(SimpleType()));
    countParts(partsIn(members.back()), variety);
  }
  for (const Node* inner : variety.all("simpleType")) {
    members.push_back(typeOfDefinition(*inner).text.value_or(SimpleType()));
  }
  return members;
}

const Type& Schemas::baseOf(const Node& derivation) {
  if (derivation.find("base") != nullptr) {
    return typeNamed(derivation, "base");
  }
  const Node* inner = derivation.first("simpleType");
  return inner != nullptr ? typeOfDefinition(*inner) : opaque_;
}

Type Schemas::readSimpleType(const Node& definition) {
  const Node* restriction = definition.first("restriction");
  if (restriction == nullptr) {
    SimpleType type{.isList = definition.first("list") != nullptr};
    type.variety = definition.first(type.isList ? "list" : "union");
    if (type.variety != nullptr) {
      type.members = readMembers(*type.variety);
    }
    return {.simple = true, .text = type};
  }
  const Type& base = baseOf(*restriction);
  SimpleType type = base.text.value_or(SimpleType());
  restrict(type, *restriction);
  return {.simple = true, .text = type, .base = base.opaque ? nullptr : &base};
}

Type Schemas::readDerivation(const Node& derivation) {
  const Type& base = baseOf(derivation);
  const bool hasSimpleContent = derivation.parent->name.local == "simpleContent";
  if (derivation.qualified("base").space == soapEncodingNamespace && !base.text) {
    return opaque_; // An encoded array, whose items go by any name.
  }
  Type type{.text = base.text,
            .attributes = base.attributes,
            .base = base.opaque && base.definition == nullptr ? nullptr : &base,
            .extendsBase = derivation.name.local == "extension"};
  if (type.extendsBase) {
    type.content = base.content;
    type.mixed = base.mixed;
    type.opaque = base.opaque;
  } else if (hasSimpleContent) {
    // A restriction spells out all its elements again, and inherits only attributes and text.
    const Node* inner = derivation.first("simpleType");
    if (inner != nullptr) {
      type.text = typeOfDefinition(*inner).text;
    }
    type.opaque = base.opaque && !type.text;
    if (type.text) {
      restrict(*type.text, derivation);
    }
  }
  type.isUnknown = type.opaque;
  type.unmodelled = base.unmodelled;
  addContent(derivation, type);
  if (base.anyAttribute && type.extendsBase) {
    type.attributeWildcard =
        type.anyAttribute ? combined(type.attributeWildcard, base.attributeWildcard, true) : base.attributeWildcard;
    type.anyAttribute = true;
  } else if (base.isUnknown && !type.anyAttribute) {
    narrowAttributeWildcard(type, {.isUnknown = true});
  }
  return type;
}

Type Schemas::readComplexType(const Node& definition) {
  const Node* derivation = derivationIn(definition);
  Type type;
  if (derivation != nullptr) {
    type = readDerivation(*derivation);
  } else {
    addContent(definition, type);
  }
  const bool contentSays = derivation != nullptr && derivation->parent->find("mixed") != nullptr;
  type.mixed = type.mixed || isTrue((contentSays ? *derivation->parent : definition)["mixed"]);
  type.blocked = blockedAt(definition);
  return type;
}

Wildcard Schemas::readWildcard(const Node& node) const {
  using Processing = Wildcard::Processing;
  const std::string processing = node["processContents"];
  Wildcard wildcard{.processing = processing == "skip"  ? Processing::Skip
                                  : processing == "lax" ? Processing::Lax
                                                        : Processing::Strict};
  wildcard.isUnknown = node.find("notNamespace") != nullptr || node.find("notQName") != nullptr;
  const std::string own = library_.targetNamespaceOf(node);
  if (node["namespace"] == "##other") {
    wildcard.spaces = {own, ""};
  } else if (node.find("namespace") != nullptr && node["namespace"] != "##any") {
    wildcard.isNegated = false;
    for (const std::string& word : words(node["namespace"])) {
      wildcard.spaces.insert(word == "##local" ? "" : word == "##targetNamespace" ? own : word);
    }
  }
  return wildcard;
}

void Schemas::addContent(const Node& holder, Type& type) {
  for (const std::unique_ptr<Node>& child : holder.children) {
    if (isParticle(*child)) {
      Particle particle = readParticle(*child);
      if (!particle.parts.empty() || particle.kind != Particle::Kind::Sequence) {
        type.content.parts.push_back(std::move(particle));
      }
    } else if (child->name.local == "assert") {
      type.unmodelled = "<assert>";
    } else if (child->name.local == "openContent") {
      type.content.parts.push_back(unknownElements());
      type.unmodelled = "<openContent>";
    } else if (child->name.local == "attribute") {
      addAttribute(*child, type);
    } else if (child->name.local == "anyAttribute") {
      narrowAttributeWildcard(type, readWildcard(*child));
    } else if (child->name.local == "attributeGroup") {
      if (const Node* group = lookUp("attributeGroup", *child, "ref")) {
        enter(*group, [&] { addContent(*group, type); });
      } else {
        narrowAttributeWildcard(type, {.isUnknown = true});
      }
    }
  }
}

QName Schemas::nameOf(const Node& declaration) const {
  const Node* schema = &schemaAround(declaration);
  const std::string form =
      declaration.find("form") != nullptr ? declaration["form"] : (*schema)[declaration.name.local + "FormDefault"];
  const bool qualified =
      declaration.parent == schema || declaration.parent->name.local == "override" || form == "qualified";
  return {qualified ? library_.targetNamespaceOf(declaration) : "", declaration["name"]};
}

const Type* Schemas::typeOfXmlAttribute(const QName& name) {
  static const std::map<std::string, std::string> bases = {
      {"lang", "language"}, {"space", "NCName"}, {"base", "anyURI"}, {"id", "ID"}};
  if (name.space != "http://www.w3.org/XML/1998/namespace" || !bases.contains(name.local)) {
    return nullptr;
  }
  Type type = builtIn(bases.at(name.local));
  SimpleType text = builtInText(bases.at(name.local));
  if (name.local == "space") {
    text.enumeration = {"default", "preserve"};
    type.text = text;
  } else if (name.local == "lang") {
    const SimpleType empty{.enumeration = {""}, .builtIn = "string"};
    type = {.simple = true, .text = SimpleType{.members = {text, empty}}};
  }
  return &builtIns_.try_emplace("xml:" + name.local, std::move(type)).first->second;
}

void Schemas::addAttribute(const Node& use, Type& type) {
  const bool isReference = use.find("ref") != nullptr;
  const QName name = isReference ? referenceIn("attribute", use, use["ref"]) : nameOf(use);
  std::erase_if(type.attributes, [&](const AttributeUse& inherited) { return inherited.name == name; });
  if (use["use"] == "prohibited") {
    return;
  }
  const Type* own = typeOfXmlAttribute(name);
  if (own == nullptr) {
    own = &typeOfDeclaration(isReference ? lookUp("attribute", use, "ref") : &use);
  }
  if (const Attribute* fixed = use.find("fixed"); fixed != nullptr && isReference) {
    Type narrowed = *own;
    fix(narrowed, fixed->value);
    own = &types_.try_emplace(&use, std::move(narrowed)).first->second;
  }
  type.attributes.push_back({name, own, use["use"] == "required"});
}

Particle Schemas::readElement(const Node& node, Particle particle) {
  const bool isReference = node.find("ref") != nullptr;
  particle.kind = Particle::Kind::Element;
  particle.declaration = isReference ? lookUp("element", node, "ref") : &node;
  particle.name = isReference ? referenceIn("element", node, node["ref"]) : nameOf(node);
  if (!isReference || particle.declaration == nullptr) {
    return particle;
  }
  const std::vector<const Node*> members = substitutionGroupOf(*particle.declaration);
  if (members.size() == 1 && !isAbstractElement(*particle.declaration)) {
    return particle;
  }
  Particle either{Particle::Kind::Choice, std::exchange(particle.least, 1), std::exchange(particle.most, 1)};
  for (const Node* member : members) {
    const bool isBarred = isAbstractElement(*member) || isBlockedFrom(*member, *particle.declaration);
    either.parts.push_back(
        {.kind = Particle::Kind::Element, .most = isBarred ? 0 : 1, .name = nameOf(*member), .declaration = member});
  }
  // A partner may know members that we do not.
  if (llvm::all_of(either.parts, [](const Particle& each) { return each.isBarred(); })) {
    either.parts.push_back({.kind = Particle::Kind::Any, .wildcard = {.isUnknown = true}});
  }
  countParts(members.size(), node);
  return either;
}

Particle Schemas::readParticle(const Node& node) {
  Particle particle{Particle::Kind::Sequence, occurrences(node, "minOccurs"), occurrences(node, "maxOccurs")};
  particle.least = std::min(particle.least, particle.most);
  const std::string& kind = node.name.local;
  if (kind == "element") {
    return readElement(node, particle);
  }
  const Node* holder = kind == "group" ? lookUp("group", node, "ref") : &node;
  if (holder == nullptr) {
    return unknownElements();
  }
  if (kind == "any") {
    particle.kind = Particle::Kind::Any;
    particle.wildcard = readWildcard(node);
  } else if (kind == "choice") {
    particle.kind = Particle::Kind::Choice;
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
