// What a complex type allows of the few children that rules mention.
#pragma once

#include "frontends/common/trees/tree.h"

#include <functional>

namespace lowerc::xml {

struct Occurs {
  int least = 0;
  int most = 0;

  auto operator<=>(const Occurs& other) const = default;
};

using LeafTest = std::function<bool(const Particle&)>;

/// Whether and as what an element or attribute of some name can stand somewhere.
struct Admission {
  /// Null if it cannot.
  const Type* type = nullptr;
  /// That depends on definitions which are missing.
  bool isUnsure = false;
  bool isRequired = false;
};

/// Whether an element of one name may stand before one of another, given that their numbers are allowed.
enum class Order {
  Never,
  /// That depends on the other children.
  Perhaps,
  /// Certainly if there is one of each.
  OnceEach,
  Always,
};

/// Content models in which an attribute is an element whose name starts with `@`.
class Contents {
public:
  explicit Contents(Schemas& schemas) : schemas_(schemas) {}

  Schemas& schemas() { return schemas_; }
  /// Of exactly this type.
  const Particle& of(const Type& type);
  /// Of the type or of any that `xsi:type` can put in its place.
  const Particle& ofAnyVariant(const Type& type);
  std::vector<const Type*> variantsOf(const Type& type) { return schemas_.variantsOf(type); }
  const Type& typeOf(const Particle& leaf) {
    return leaf.type != nullptr ? *leaf.type : schemas_.typeOfDeclaration(leaf.declaration);
  }
  /// Whether a leaf that passes the test can stand at any depth within an element of the type.
  bool mayHold(const Type& type, const LeafTest& test);
  /// The same for a node, which a wildcard may admit too.
  bool mayHold(const Type& type, const NameTest& test);

  /// False only if nothing is valid for the type or any variant, since facets in it contradict each other.
  bool hasInstances(const Type& type);
  /// The same for exactly the type.
  bool hasOwnInstances(const Type& type);
  /// The same for the declared element of a leaf.
  bool canOccur(const Particle& leaf);

  // These are about exactly the type. They count what wildcards admit, and take `names::otherElements` and
  // `names::otherAttributes` for names.

  /// The elements and attributes that it declares, and the two names above where it has wildcards.
  const std::vector<QName>& namesIn(const Type& type) { return indexOf(type).names; }
  Admission admission(const Type& type, const Particle& leaf, const QName& element);
  Admission admissionOfAttribute(const Type& type, const QName& attribute);
  /// Whether the name is declared outside every choice, so that having it rules out no other.
  bool canAlwaysOccur(const Type& type, const QName& name);
  /// Whether the name is declared, and is not optional once its branch of each choice is taken.
  bool isRequiredInItsBranch(const Type& type, const QName& name);
  Occurs occurrences(const Type& type, const QName& name);
  /// The types of which the items from the position `first` to `last` can be.
  std::vector<const Type*> typesOfItems(const Type& type, const QName& name, int first, int last);
  Order order(const Type& type, const QName& first, const QName& second);

private:
  /// A leaf, after the groups around it.
  using Path = std::vector<const Particle*>;
  struct Index {
    std::vector<QName> names;
    std::map<QName, std::vector<Path>> elements;
    std::vector<Path> wildcards;
    std::set<QName> barred;
  };

  const Index& indexOf(const Type& type);
  std::vector<const Path*> leavesFor(const Type& type, const QName& name);
  Admission admissionBy(const Wildcard& wildcard, const QName& name);
  bool canBeFilled(const Particle& particle);
  bool mayReach(const Type& type, const std::function<bool(const Type&)>& test);

  Schemas& schemas_;
  std::map<const Type*, Particle> own_;
  std::map<const Type*, Particle> united_;
  std::map<const Type*, Index> indexes_;
  std::map<std::pair<const Type*, NameTest>, bool> holds_;
  std::map<const Type*, bool> hasInstances_;
  /// By the elements that hold the facets.
  std::map<std::vector<const Node*>, bool> hasValues_;
};

/// The elements and attributes of the type and of its variants, each name once.
std::vector<std::pair<QName, const Type*>> declaredChildren(Schemas& schemas, const Type& type);
bool hasIdentityConstraints(const Type& type);
/// Whether the types of two declarations allow the same.
bool areAlike(const Type& left, const Type& right);

/// A count that stops at `unbounded`.
inline int saturated(std::int64_t count) {
  return static_cast<int>(std::min<std::int64_t>(count, unbounded));
}

/// Of the elements that are declared with the name.
Occurs occurrencesOf(const Particle& content, const QName& name);
/// Whether one leaf alone gives the name its repetitions, so that leaving some out changes nothing else.
bool repeatsAlone(const Particle& content, const QName& name);
/// Whether every element of the first name stands before every one of the second.
bool alwaysPrecedes(const Particle& content, const QName& first, const QName& second);

} // namespace lowerc::xml
