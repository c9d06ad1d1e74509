#include "frontends/common/xsd/content.h"

#include "frontends/common/xsd/facets.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

Occurs occurrencesWhere(const Particle& content, const LeafTest& test) {
  Occurs once = isLeaf(content) && test(content) ? Occurs{1, 1} : Occurs();
  bool isFirst = true;
  for (const Particle& part : content.parts) {
    if (part.isBarred()) {
      continue;
    }
    const Occurs own = occurrencesWhere(part, test);
    if (content.kind == Particle::Kind::Choice) {
      once = {std::exchange(isFirst, false) ? own.least : std::min(once.least, own.least),
              std::max(once.most, own.most)};
    } else {
      once = {saturated(std::int64_t{once.least} + own.least), saturated(std::int64_t{once.most} + own.most)};
    }
  }
  return {saturated(std::int64_t{once.least} * content.least), saturated(std::int64_t{once.most} * content.most)};
}

bool mayBeEmpty(const Particle& particle) {
  return occurrencesWhere(particle, [](const Particle&) { return true; }).least == 0;
}

/// Whether any one of its leaves alone makes up the particle. With `isStrict`, it never has more than that one.
bool takesEachAlone(const Particle& particle, bool isStrict) {
  const auto takes = [&](const Particle& part) {
    return part.least <= 1 && (!isStrict || part.most <= 1) && takesEachAlone(part, isStrict);
  };
  const bool isOneOf = particle.kind == Particle::Kind::Choice || particle.parts.size() <= 1;
  return llvm::all_of(particle.parts, takes) && (isOneOf || (!isStrict && llvm::all_of(particle.parts, mayBeEmpty)));
}

/// For two leaves, each after the groups around it; nothing if they never occur together.
std::optional<Order> orderOfLeaves(const std::vector<const Particle*>& first,
                                   const std::vector<const Particle*>& second) {
  const auto [left, right] = std::mismatch(first.begin(), first.end(), second.begin(), second.end());
  const Particle& common = **std::prev(left);
  const bool isTogether = left != first.end() && common.kind == Particle::Kind::Sequence;
  const bool isInOrder = isTogether && (common.isUnordered || *left < *right);
  const auto repeated = std::find_if(first.begin(), left, [](const Particle* each) { return each->most > 1; });
  if (repeated == left) {
    return isTogether ? std::optional(isInOrder ? Order::Always : Order::Never) : std::nullopt;
  }
  if (takesEachAlone(**repeated, (*repeated)->most != unbounded)) {
    return Order::Always;
  }
  return isInOrder ? Order::OnceEach : Order::Perhaps;
}

/// What an opaque type admits.
Wildcard wildcardOfOpaque(const Type& type) {
  return {.processing = type.isSkipped ? Wildcard::Processing::Skip : Wildcard::Processing::Lax,
          .isUnknown = type.isUnknown};
}

} // namespace

Contents& Schemas::contents() {
  if (contents_ == nullptr) {
    contents_ = std::make_shared<Contents>(*this);
  }
  return *contents_;
}

const Particle& Contents::of(const Type& type) {
  const auto [entry, isNew] = own_.try_emplace(&type);
  if (isNew) {
    for (const AttributeUse& use : type.attributes) {
      entry->second.parts.push_back({.kind = Particle::Kind::Element,
                                     .least = use.required ? 1 : 0,
                                     .name = attributeName(use.name),
                                     .type = use.type});
    }
    entry->second.parts.push_back(type.content);
    if (type.opaque) {
      entry->second.parts.push_back(
          {.kind = Particle::Kind::Any, .least = 0, .most = unbounded, .wildcard = wildcardOfOpaque(type)});
    }
  }
  return entry->second;
}

const Particle& Contents::ofAnyVariant(const Type& type) {
  return getOrCreate(united_, &type, [&] {
    Particle choice{Particle::Kind::Choice};
    for (const Type* each : variantsOf(type)) {
      choice.parts.push_back(of(*each));
    }
    return choice.parts.empty() ? of(type) : choice;
  });
}

bool Contents::hasInstances(const Type& type) {
  return hasOwnInstances(type) ||
         llvm::any_of(variantsOf(type), [&](const Type* variant) { return hasOwnInstances(*variant); });
}

bool Contents::hasOwnInstances(const Type& type) {
  // A type that is met again within itself is taken to have some.
  if (!hasInstances_.try_emplace(&type, true).second || type.nillable) {
    return hasInstances_.at(&type);
  }
  bool hasText = true;
  if (type.text && !type.text->restrictions.empty() && !type.valueIfEmpty && !type.isFixed) {
    const SimpleType& text = *type.text;
    hasText = getOrCreate(hasValues_, text.restrictions, [&] { return !isContradictory(text); });
  }
  return hasInstances_[&type] = hasText && canBeFilled(of(type));
}

bool Contents::canOccur(const Particle& leaf) try {
  return leaf.kind != Particle::Kind::Element || hasInstances(typeOf(leaf));
} catch (const Error&) {
  return true; // A declaration that cannot be read is reported where something asks for it.
}

bool Contents::canBeFilled(const Particle& particle) {
  const auto isFillable = [&](const Particle& part) { return canBeFilled(part); };
  if (particle.least == 0 || particle.isBarred() || (!isLeaf(particle) && particle.parts.empty())) {
    return true;
  }
  if (isLeaf(particle)) {
    return canOccur(particle);
  }
  return particle.kind == Particle::Kind::Choice ? llvm::any_of(particle.parts, isFillable)
                                                 : llvm::all_of(particle.parts, isFillable);
}

bool Contents::mayReach(const Type& type, const std::function<bool(const Type&)>& test) {
  std::set<const Type*> seen = {&type};
  std::vector<const Type*> open = {&type};
  while (!open.empty()) {
    const Type& next = *open.back();
    open.pop_back();
    if (test(next)) {
      return true;
    }
    forEachLeaf(ofAnyVariant(next), [&](const Particle& leaf) {
      if (leaf.kind == Particle::Kind::Element && seen.insert(&typeOf(leaf)).second) {
        open.push_back(&typeOf(leaf));
      }
    });
  }
  return false;
}

bool Contents::mayHold(const Type& type, const LeafTest& test) {
  return mayReach(type, [&](const Type& each) { return occurrencesWhere(ofAnyVariant(each), test).most > 0; });
}

bool Contents::mayHold(const Type& type, const NameTest& test) {
  // Whatever element a wildcard admits can hold anything.
  const auto isFound = [&](const Particle& leaf) {
    return leaf.kind == Particle::Kind::Any || test.accepts(leaf.name);
  };
  const auto admitsAttribute = [&](const Type* variant) {
    return test.isForAttributes && variant->anyAttribute &&
           (!test.space || variant->attributeWildcard.admits(*test.space));
  };
  const auto holdsDirectly = [&](const Type& each) {
    const std::vector<const Type*> variants = variantsOf(each);
    return occurrencesWhere(ofAnyVariant(each), isFound).most > 0 || llvm::any_of(variants, admitsAttribute) ||
           (each.nillable && test.accepts(names::nil)) || (variants != std::vector{&each} && test.accepts(names::type));
  };
  return getOrCreate(holds_, {&type, test}, [&] { return mayReach(type, holdsDirectly); });
}

const Contents::Index& Contents::indexOf(const Type& type) {
  const auto [entry, isNew] = indexes_.try_emplace(&type);
  Index& index = entry->second;
  if (!isNew) {
    return index;
  }
  Path path;
  const std::function<void(const Particle&)> add = [&](const Particle& particle) {
    if (particle.most == 0) {
      forEachLeaf(particle, [&](const Particle& leaf) { index.barred.insert(leaf.name); });
      return;
    }
    path.push_back(&particle);
    if (particle.kind == Particle::Kind::Any) {
      index.wildcards.push_back(path);
    } else if (particle.kind == Particle::Kind::Element) {
      if (!index.elements.contains(particle.name)) {
        index.names.push_back(particle.name);
      }
      index.elements[particle.name].push_back(path);
    }
    for (const auto& each : particle.parts) {
      add(each);
    }
    path.pop_back();
  };
  add(of(type));
  if (!index.wildcards.empty()) {
    index.names.push_back(names::otherElements);
  }
  if (type.anyAttribute || type.opaque) {
    index.names.push_back(names::otherAttributes);
  }
  return index;
}

Admission Contents::admissionBy(const Wildcard& wildcard, const QName& name) {
  const bool isOther = name == names::otherElements || name == names::otherAttributes;
  if (isOther ? !wildcard.isNegated && wildcard.spaces.empty() : !wildcard.admits(name.space)) {
    return {};
  }
  if (wildcard.isUnknown) {
    return {&schemas_.opaque(), true};
  }
  const bool isOfAttribute = isAttribute(name);
  const Node* declaration = isOther || wildcard.processing == Wildcard::Processing::Skip ? nullptr
                            : isOfAttribute ? schemas_.global("attribute", {name.space, name.local.substr(1)})
                                            : schemas_.global("element", name);
  if (declaration != nullptr) {
    return {isAbstractElement(*declaration) ? nullptr : &schemas_.typeOfDeclaration(declaration)};
  }
  if (!isOfAttribute && wildcard.processing == Wildcard::Processing::Skip) {
    return {&schemas_.skipped()};
  }
  // A partner may know declarations that we do not.
  return {isOfAttribute ? &schemas_.builtIn("anySimpleType") : &schemas_.anyType(),
          wildcard.processing == Wildcard::Processing::Strict};
}

Admission Contents::admission(const Type& type, const Particle& leaf, const QName& element) {
  if (leaf.kind == Particle::Kind::Element) {
    if (leaf.name != element) {
      return {};
    }
    // A partner may know types that we do not.
    const bool lacksTypes = typeOf(leaf).isAbstract && variantsOf(typeOf(leaf)).empty();
    // What stands in for an engine's schema can say that it does not know.
    return {&typeOf(leaf),
            lacksTypes || (leaf.declaration != nullptr && leaf.declaration->find("isUnsure") != nullptr)};
  }
  // A definition that is missing is taken not to declare again what is declared beside it.
  const bool isTaken =
      leaf.wildcard.isUnknown && (indexOf(type).elements.contains(element) || indexOf(type).barred.contains(element));
  return isTaken || isAttribute(element) ? Admission() : admissionBy(leaf.wildcard, element);
}

Admission Contents::admissionOfAttribute(const Type& type, const QName& attribute) {
  for (const AttributeUse& use : type.attributes) {
    if (attributeName(use.name) == attribute) {
      return {use.type, false, use.required};
    }
  }
  if (attribute.space == instanceNamespace && attribute.local.ends_with("chemaLocation")) {
    return {&schemas_.builtIn("anyURI")};
  }
  if (type.opaque) {
    return admissionBy(wildcardOfOpaque(type), attribute);
  }
  return type.anyAttribute ? admissionBy(type.attributeWildcard, attribute) : Admission();
}

std::vector<const Contents::Path*> Contents::leavesFor(const Type& type, const QName& name) {
  const Index& index = indexOf(type);
  std::vector<const Path*> found;
  if (const std::vector<Path>* declared = lookupOrNull(index.elements, name)) {
    llvm::append_range(found, llvm::make_pointer_range(*declared));
  }
  for (const Path& path : index.wildcards) {
    if (admission(type, *path.back(), name).type != nullptr) {
      found.push_back(&path);
    }
  }
  return found;
}

bool Contents::canAlwaysOccur(const Type& type, const QName& name) {
  const auto excludesOthers = [](const Particle* group) {
    return group->kind == Particle::Kind::Choice && group->parts.size() > 1 && group->most < unbounded;
  };
  const auto isFree = [&](const Path& path) { return llvm::none_of(path, excludesOthers) && canOccur(*path.back()); };
  const Index& index = indexOf(type);
  return index.elements.contains(name) && llvm::any_of(index.elements.at(name), isFree);
}

bool Contents::isRequiredInItsBranch(const Type& type, const QName& name) {
  const auto isRequired = [](const Path& path) {
    return llvm::all_of(path, [](const Particle* each) { return each->least > 0; });
  };
  const Index& index = indexOf(type);
  return index.elements.contains(name) && llvm::any_of(index.elements.at(name), isRequired);
}

Occurs Contents::occurrences(const Type& type, const QName& name) {
  if (isAttribute(name)) {
    const Admission admitted = admissionOfAttribute(type, name);
    const int most = name == names::otherAttributes ? unbounded : 1;
    return {admitted.isRequired ? 1 : 0, admitted.type != nullptr ? most : 0};
  }
  if (leavesFor(type, name).empty()) {
    return {};
  }
  const auto admits = [&](const Particle& leaf) { return admission(type, leaf, name).type != nullptr; };
  return {occurrencesOf(of(type), name).least, occurrencesWhere(of(type), admits).most};
}

std::vector<const Type*> Contents::typesOfItems(const Type& type, const QName& name, int first, int last) {
  if (isAttribute(name)) {
    const Type* only = admissionOfAttribute(type, name).type;
    return only != nullptr ? std::vector{only} : std::vector<const Type*>();
  }
  const std::vector<const Path*> leaves = leavesFor(type, name);
  const auto typeAt = [&](const Path* path) { return admission(type, *path->back(), name).type; };
  std::vector<const Type*> types;
  for (const Path* leaf : leaves) {
    if (llvm::none_of(types, [&](const Type* known) { return areAlike(*known, *typeAt(leaf)); })) {
      types.push_back(typeAt(leaf));
    }
  }
  if (types.size() != 2) {
    return types;
  }
  // Most often a declared element is followed by a wildcard that admits its name again.
  std::set<const Particle*> leading;
  for (const Path* leaf : leaves) {
    if (areAlike(*typeAt(leaf), *types.front())) {
      leading.insert(leaf->back());
    }
  }
  for (const Path* early : leaves) {
    for (const Path* late : leaves) {
      if (leading.contains(early->back()) && !leading.contains(late->back()) &&
          orderOfLeaves(*late, *early).value_or(Order::Never) != Order::Never) {
        return types;
      }
    }
  }
  const Occurs occurs = occurrencesWhere(of(type), [&](const Particle& leaf) { return leading.contains(&leaf); });
  const auto isDeclared = [](const Particle* leaf) { return leaf->kind == Particle::Kind::Element; };
  if (last <= occurs.least && llvm::all_of(leading, isDeclared)) {
    return {types.front()};
  }
  return first > occurs.most ? std::vector{types.back()} : types;
}

Order Contents::order(const Type& type, const QName& first, const QName& second) {
  std::set<Order> orders;
  for (const Path* left : leavesFor(type, first)) {
    for (const Path* right : leavesFor(type, second)) {
      if (const std::optional<Order> own = orderOfLeaves(*left, *right)) {
        orders.insert(*own);
      }
    }
  }
  if (orders.empty()) {
    return Order::Never;
  }
  return orders.size() > 1 && orders.contains(Order::Never) ? Order::Perhaps : *orders.begin();
}

std::vector<std::pair<QName, const Type*>> declaredChildren(Schemas& schemas, const Type& type) {
  Contents& contents = schemas.contents();
  std::vector<std::pair<QName, const Type*>> children;
  std::set<QName> seen;
  const auto add = [&](const Particle& leaf) {
    if (leaf.kind == Particle::Kind::Element && seen.insert(leaf.name).second) {
      children.emplace_back(leaf.name, &contents.typeOf(leaf));
    }
  };
  forEachLeaf(contents.ofAnyVariant(type), add);
  std::stable_partition(children.begin(), children.end(), [](const auto& child) { return !isAttribute(child.first); });
  return children;
}

bool hasIdentityConstraints(const Type& type) {
  return type.declaration != nullptr && llvm::any_of(type.declaration->children, [](const auto& child) {
           return child->first("selector") != nullptr;
         });
}

bool areAlike(const Type& left, const Type& right) {
  const auto facts = [](const Type& type) {
    return std::tie(type.definition, type.name, type.opaque, type.isUnknown, type.nillable, type.valueIfEmpty,
                    type.isFixed, type.blocked, type.isSkipped);
  };
  return &left == &right || (facts(left) == facts(right) && left.text.has_value() == right.text.has_value() &&
                             (!left.text || left.text->enumeration == right.text->enumeration) &&
                             !hasIdentityConstraints(left) && !hasIdentityConstraints(right));
}

Occurs occurrencesOf(const Particle& content, const QName& name) {
  return occurrencesWhere(content, [&](const Particle& leaf) { return leaf.name == name; });
}

bool repeatsAlone(const Particle& content, const QName& name) {
  const auto holds = [&](const Particle& part) { return occurrencesOf(part, name).most > 0; };
  const auto isFine = [&](const Particle& part) { return !holds(part) || repeatsAlone(part, name); };
  if (isLeaf(content)) {
    return content.least <= 1;
  }
  if (content.most > 1) {
    // Whole rounds can be left out if each is one element.
    const auto isSingle = [](const Particle& part) { return isLeaf(part) && part.least <= 1; };
    return content.least <= 1 && (content.kind == Particle::Kind::Choice || content.parts.size() == 1) &&
           llvm::all_of(content.parts, isSingle);
  }
  return (content.kind == Particle::Kind::Choice || llvm::count_if(content.parts, holds) == 1) &&
         llvm::all_of(content.parts, isFine);
}

bool alwaysPrecedes(const Particle& content, const QName& first, const QName& second) {
  if (occurrencesOf(content, first).most == 0 || occurrencesOf(content, second).most == 0) {
    return true;
  }
  bool mayHaveSecond = false;
  for (const Particle& part : content.parts) {
    if (!alwaysPrecedes(part, first, second) || (mayHaveSecond && occurrencesOf(part, first).most > 0)) {
      return false;
    }
    mayHaveSecond = mayHaveSecond || (content.kind == Particle::Kind::Sequence && occurrencesOf(part, second).most > 0);
  }
  return content.most == 1 && !content.isUnordered;
}

} // namespace lowerc::xml
