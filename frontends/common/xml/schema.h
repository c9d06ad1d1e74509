#pragma once

#include "frontends/common/xml/library.h"
#include "ir/core/operators.h"

#include <llvm/ADT/STLExtras.h>

#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

namespace lowerc::xml {

struct SimpleType {
  enum class Base { String, Boolean, Integer, Decimal, Float };

  Base base = Base::String;
  /// Whether BPEL hands a variable of this type to XPath as a number: int, unsignedInt, float and their restrictions.
  bool isXPathNumber = false;
  std::vector<std::pair<ir::Op, ir::Number>> bounds;
  std::vector<std::string> enumeration;
  /// The built-in type that it restricts; empty for a list, a union and a type that is not known.
  std::string builtIn;
  /// The elements that hold its facets, from the base type on.
  std::vector<const Node*> restrictions;
  /// The members of a union, or the item type of a list.
  std::vector<SimpleType> members;
  bool isList = false;
  /// The element that lists the members.
  const Node* variety = nullptr;
  /// For a `float` or `double`: whether a number is rounded before the bounds apply to it.
  bool roundsFirst = false;

  /// Whether nothing defines the type that it restricts.
  bool isUnknown() const { return builtIn.empty() && members.empty(); }
};

inline constexpr int unbounded = std::numeric_limits<int>::max();

/// Whether a bound with this comparison is one from below.
inline bool isLowerBound(ir::Op op) {
  return op == ir::Op::Greater || op == ir::Op::GreaterEqual;
}

struct Type;
class Contents;

/// What an `any` or `anyAttribute` admits.
struct Wildcard {
  enum class Processing { Strict, Lax, Skip };

  /// It admits the listed namespaces or, if `isNegated`, all others.
  std::set<std::string> spaces;
  bool isNegated = true;
  Processing processing = Processing::Lax;
  /// It stands for a definition that is missing, so it may admit less.
  bool isUnknown = false;

  bool admits(const std::string& space) const { return spaces.contains(space) != isNegated; }
};

/// The ways in which a type or element can take the place of another, as `block` lists them.
struct Derivations {
  bool extension = false;
  bool restriction = false;
  bool substitution = false;

  bool operator==(const Derivations& other) const = default;
};

struct Particle {
  enum class Kind { Sequence, Choice, Element, Any };

  Kind kind = Kind::Sequence;
  int least = 1;
  int most = 1;
  QName name;
  /// For an element; resolved on demand, since types may be recursive.
  const Node* declaration = nullptr;
  std::vector<Particle> parts;
  /// For a sequence: whether it is an `all`.
  bool isUnordered = false;
  /// For a wildcard.
  Wildcard wildcard;
  /// For an element that no schema declares, such as a part of a message.
  const Type* type = nullptr;

  /// An abstract or blocked member of a substitution group is listed so, since rules may name it.
  bool isBarred() const { return least > most; }
};

struct AttributeUse {
  QName name;
  const Type* type;
  bool required;
};

struct Type {
  /// Anything may be in it: its definition is missing, or it is `anyType`.
  bool opaque = false;
  /// Declared as a simple type, and so without attributes.
  bool simple = false;
  bool mixed = false;
  /// An element that may be nil, and is then empty.
  bool nillable = false;
  bool anyAttribute = false;
  std::optional<SimpleType> text;
  Particle content;
  std::vector<AttributeUse> attributes;
  /// Empty if it is anonymous.
  QName name;
  /// Null if it is built in, or not known.
  const Node* definition = nullptr;
  bool isAbstract = false;
  /// It is opaque because its definition, or that of its base, is missing.
  bool isUnknown = false;
  /// What it admits if `anyAttribute` is set.
  Wildcard attributeWildcard;
  /// Null if it is derived from `anyType`, `anySimpleType` or a type that is not known.
  const Type* base = nullptr;
  bool extendsBase = false;
  Derivations blocked;
  /// For the type of an element or attribute.
  const Node* declaration = nullptr;
  /// The default or fixed value of an element, for which it may be empty.
  std::optional<std::string> valueIfEmpty;
  bool isFixed = false;
  /// A construct of XML Schema 1.1 that restricts it, such as `<assert>`; empty if there is none.
  std::string unmodelled;
  /// It is opaque because a wildcard skips it, so no declaration applies within it.
  bool isSkipped = false;

  bool hasElements() const { return !content.parts.empty(); }
};

inline bool isLeaf(const Particle& particle) {
  return particle.kind == Particle::Kind::Element || particle.kind == Particle::Kind::Any;
}

/// Calls `see` on each element and wildcard of a content model.
template <class See>
void forEachLeaf(const Particle& particle, const See& see) {
  if (isLeaf(particle)) {
    see(particle);
  }
  for (const Particle& part : particle.parts) {
    forEachLeaf(part, see);
  }
}

template <class Test>
bool anyLeaf(const Particle& particle, const Test& test) {
  return (isLeaf(particle) && test(particle)) ||
         llvm::any_of(particle.parts, [&](const Particle& part) { return anyLeaf(part, test); });
}

/// Reads XSD definitions as they are asked for. One that cannot be found is a warning, and opaque.
class Schemas {
public:
  explicit Schemas(Library& library) : library_(library) {}

  /// The type that `attribute` of `user` names.
  const Type& typeNamed(const Node& user, const std::string& attribute);
  /// The type of the element that `attribute` of `user` names.
  const Type& elementNamed(const Node& user, const std::string& attribute) {
    return typeOfDeclaration(lookUp("element", user, attribute));
  }
  /// The type of an element or attribute declaration; opaque for none.
  const Type& typeOfDeclaration(const Node* declaration);
  /// The type and the complex types that `xsi:type` can put in its place, except for the abstract ones.
  std::vector<const Type*> variantsOf(const Type& type);
  /// The built-in and named simple types that `xsi:type` can put in the place of the type, with this local name.
  std::vector<const Type*> simpleVariantsCalled(const Type& type, const std::string& local);
  /// Whether `xsi:type` can put a simple type that restricts the type in its place.
  bool hasSimpleVariants(const Type& type);
  /// The global element and those that may stand for it, except for the abstract ones.
  std::vector<const Node*> substitutesOf(const Node& head);
  /// The same with those that are abstract or blocked.
  std::vector<const Node*> substitutionGroupOf(const Node& head);
  /// Whether the elements are the same, or the first is in the substitution group of the second.
  bool substitutes(const QName& member, const QName& head);
  /// The global declaration of an `element` or `attribute`, or null.
  const Node* global(const std::string& kind, const QName& name) const { return library_.findLoaded(kind, name); }
  /// The name of an element or attribute declaration.
  QName nameOf(const Node& declaration) const;
  const Type& builtIn(const std::string& name);
  const SimpleType& builtInText(const std::string& name);
  /// A type that nothing defines.
  const Type& opaque() const { return opaque_; }
  ir::Approximation whyUndefined(const std::string& space = "") const { return library_.whyUndefined(space); }
  const Type& anyType() const { return anyType_; }
  /// The type of what a `skip` wildcard admits.
  const Type& skipped() const { return skipped_; }
  /// Keeps what has been worked out about content models.
  Contents& contents();

  /// Whether input is taken to have the optional element or attribute at a path such as `body/customer/@id`. May be
  /// null.
  std::function<bool(const std::string& path, const std::string& rootElement)> isAssumedPresent;

private:
  QName referenceIn(const std::string& kind, const Node& user, const std::string& written);
  const Node* lookUp(const std::string& kind, const Node& user, const std::string& attribute);
  /// Null unless XML Schema or the encoding of SOAP defines the type.
  const Type* predefined(const QName& name);
  /// Warns of each definition that is missing among those that the node leads to.
  void checkReferences(const Node& start);
  std::vector<const Node*> referencesOf(const Node& node);
  Type readDeclaredType(const Node& declaration);
  Type readDeclaration(const Node& declaration);
  const Type* typeOfXmlAttribute(const QName& name);
  const std::vector<const Node*>& derivedDefinitions(const Type& type);
  bool isBlockedFrom(const Node& member, const Node& head);
  const Type& inPlaceOf(const Type& declared, const Type& variant);
  const Type& typeOfDefinition(const Node& definition);
  Type readSimpleType(const Node& definition);
  std::vector<SimpleType> readMembers(const Node& variety);
  Type readDerivation(const Node& derivation);
  Type readComplexType(const Node& definition);
  const Type& baseOf(const Node& derivation);
  void addContent(const Node& holder, Type& type);
  void addAttribute(const Node& use, Type& type);
  Particle readParticle(const Node& node);
  Particle readElement(const Node& node, Particle particle);
  Wildcard readWildcard(const Node& node) const;
  /// Groups and types are written out at each use, so a small schema can grow without measure.
  void countParts(std::size_t parts, const Node& node);
  /// Runs `read` unless `definition` is being read already, as only a circular one can be.
  template <class Read>
  void enter(const Node& definition, const Read& read);

  Library& library_;
  Type opaque_{.opaque = true, .isUnknown = true};
  Type anyType_{.opaque = true};
  Type skipped_{.opaque = true, .isSkipped = true};
  std::map<const Node*, Type> types_;
  std::map<std::string, Type> builtIns_;
  /// By the declared type and the one that takes its place.
  std::map<std::pair<const Type*, const Type*>, Type> retyped_;
  /// By the name of a type, with the number of definitions that the library had.
  std::map<QName, std::pair<std::size_t, std::vector<const Node*>>> derived_;
  std::shared_ptr<Contents> contents_;
  std::set<const Node*> checked_;
  std::set<const Node*> open_;
  std::size_t parts_ = 0;
};

/// Nothing if XML Schema has no such type.
std::optional<SimpleType> builtInType(const std::string& name);
const SimpleType& unknownTextType();
/// The built-in type that this one restricts; empty for a primitive one.
std::string builtInBaseOf(const std::string& name);
/// The built-in types that restrict this one in one step.
std::vector<std::string> builtInsDerivedFrom(const std::string& name);
/// Gives the type a declaration's `fixed` value.
void fix(Type& type, const std::string& value);
/// What the `block` of an element declaration or complex type lists, or else the default of its schema.
Derivations blockedAt(const Node& node);
/// The `extension` or `restriction` that defines a type, or null.
const Node* derivationIn(const Node& definition);
bool isAbstractElement(const Node& declaration);
/// The `schema` that the node stands in, or else the root of its document.
const Node& schemaAround(const Node& node);
/// Whether the type is `ancestor`, or is derived from it in none of the `blocked` ways.
bool derivesFrom(const Type& type, const Type& ancestor, const Derivations& blocked);
/// How a value compares with a `minInclusive` or the like; null for another facet.
const ir::Op* comparisonOfFacet(const Node& facet);
/// Adds the facets among the children of `restriction`.
void restrict(SimpleType& type, const Node& restriction);

} // namespace lowerc::xml
