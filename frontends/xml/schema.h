#pragma once

#include "frontends/xml/library.h"
#include "ir/operators.h"

#include <limits>
#include <map>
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
  /// What else restricts the values, such as a pattern or the form of a date; empty if nothing does.
  std::string unchecked;
  /// The built-in type that it restricts; empty for a list, a union and a type that is not known.
  std::string builtIn;
  /// The elements that hold its facets, from the base type on.
  std::vector<const Node*> restrictions;
  /// Under `Reading::Exact`: the members of a union, or the item type of a list.
  std::vector<SimpleType> members;
  bool isList = false;
};

inline constexpr int unbounded = std::numeric_limits<int>::max();

struct Type;

struct Particle {
  enum class Kind { Sequence, Choice, Element, Any };

  Kind kind = Kind::Sequence;
  int least = 1;
  int most = 1;
  QName name;
  /// For an element; resolved on demand, since types may be recursive.
  const Node* declaration = nullptr;
  std::vector<Particle> parts;
  /// For a wildcard: whether it may also match the names that are declared beside it.
  bool matchesSiblings = false;
  /// For a sequence: whether it is an `all`.
  bool isUnordered = false;
  /// For a wildcard: its element, if it has one.
  const Node* wildcard = nullptr;
  /// For an element that no schema declares, such as a part of a message.
  const Type* type = nullptr;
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

  bool hasElements() const { return !content.parts.empty(); }
};

/// Calls `see` on each element and wildcard of a content model.
template <class See>
void forEachLeaf(const Particle& particle, const See& see) {
  if (particle.kind == Particle::Kind::Element || particle.kind == Particle::Kind::Any) {
    see(particle);
  }
  for (const Particle& part : particle.parts) {
    forEachLeaf(part, see);
  }
}

/// Reads XSD definitions as they are asked for. One that cannot be found is a warning, and opaque.
class Schemas {
public:
  /// `Loose` puts wildcards where derived types and substitution groups may add elements. `Exact` lists the members
  /// of a group as a choice, and leaves derived types to `variantsOf` and nil elements to `Type::nillable`.
  enum class Reading { Loose, Exact };

  explicit Schemas(Library& library, Reading reading = Reading::Loose)
      : library_(library), isExact_(reading == Reading::Exact) {}

  /// The type that `attribute` of `user` names.
  const Type& typeNamed(const Node& user, const std::string& attribute);
  /// The type of the element that `attribute` of `user` names.
  const Type& elementNamed(const Node& user, const std::string& attribute);
  /// The type of an element or attribute declaration; opaque for none.
  const Type& typeOfDeclaration(const Node* declaration);
  /// The type and all that are derived from it, except for the abstract ones.
  std::vector<const Type*> variantsOf(const Type& type);
  const Type& builtIn(const std::string& name);
  const Type& opaque() const { return opaque_; }

private:
  const Node* lookUp(const std::string& kind, const Node& user, const std::string& attribute);
  const Type& typeOfDefinition(const Node& definition);
  Type readSimpleType(const Node& definition);
  std::vector<SimpleType> readMembers(const Node& variety);
  void addSubstitutes(const Node& declaration, Particle& choice);
  Type readComplexType(const Node& definition);
  Type baseOf(const Node& derivation);
  void addContent(const Node& holder, Type& type);
  void addAttribute(const Node& use, Type& type);
  Particle readParticle(const Node& node);
  Particle readElement(const Node& node, Particle particle);
  QName nameOf(const Node& declaration, const std::string& formDefault) const;
  /// Groups and types are written out at each use, so a small schema can grow without measure.
  void countParts(std::size_t parts, const Node& node);
  /// Runs `read` unless `definition` is being read already, as only a circular one can be.
  template <class Read>
  void enter(const Node& definition, const Read& read);

  Library& library_;
  bool isExact_;
  Type opaque_{.opaque = true};
  std::map<const Node*, Type> types_;
  std::map<std::string, Type> builtIns_;
  std::set<const Node*> open_;
  std::size_t parts_ = 0;
};

/// Nothing if XML Schema has no such type.
std::optional<SimpleType> builtInType(const std::string& name);
/// Adds the facets among the children of `restriction`.
void restrict(SimpleType& type, const Node& restriction);

} // namespace lowerc::xml
