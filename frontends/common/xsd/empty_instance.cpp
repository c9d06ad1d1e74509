#include "frontends/common/xsd/empty_instance.h"

#include "frontends/common/trees/trees.h"
#include "frontends/common/xsd/input_choices.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

class EmptyInstance : public Tree {
public:
  /// `around` has the definitions of the types of the elements around it.
  EmptyInstance(const Type& type, const NamedPaths& named, EmptyInstanceRules rules, std::set<const Node*> around)
      : type_(type), named_(named), rules_(std::move(rules)), contents_(rules_.schemas.contents()),
        around_(std::move(around)) {
    if (type.definition != nullptr && type.hasElements()) {
      around_.insert(type.definition);
    }
  }

  Lexical text(Use /*use*/) override { return {}; }

  ListPtr list(const QName& name) override {
    return getOrCreate(lists_, name, [&] { return isMarker(name) ? noItems() : listFor(name); });
  }

  std::vector<QName> names() override {
    std::vector<QName> all = contents_.namesIn(type_);
    for (const QName& name : llvm::make_first_range(named_.below)) {
      addOnce(all, name);
    }
    return all;
  }

  bool mayHaveElements() override {
    return llvm::any_of(names(), [&](const QName& name) { return !isAttribute(name) && list(name)->most() > 0; });
  }

  bool mayPrecede(const QName& first, const QName& second) override {
    const std::vector<QName>& declared = contents_.namesIn(type_);
    const auto one = llvm::find(declared, first);
    const auto other = llvm::find(declared, second);
    return one == declared.end() || other == declared.end() || one < other;
  }

  bool mayHold(const NameTest& test) override { return contents_.mayHold(type_, test); }

private:
  ListPtr listFor(const QName& name) {
    const auto named = named_.below.find(name);
    const bool isNamed = named != named_.below.end();
    const bool isOther = name == names::otherElements || name == names::otherAttributes;
    if (isOther || !llvm::is_contained(contents_.namesIn(type_), name)) {
      return undeclared(name, isNamed ? &named->second : nullptr);
    }
    const Type& type = *contents_.typesOfItems(type_, name, 1, 1).front();
    if (isNamed) {
      return one(type, named->second);
    }
    static const NamedPaths nothing;
    Expr isThere = contents_.isRequiredInItsBranch(type_, name) ? Expr() : rules_.hasOptional();
    if (around_.contains(type.definition)) {
      isThere = isThere && approximator("how deep the engine builds a recursive type is not known")();
    }
    return onlyIf(isThere, one(type, nothing));
  }

  ListPtr undeclared(const QName& name, const NamedPaths* named) {
    const Admission admitted = isAttribute(name) ? contents_.admissionOfAttribute(type_, name) : Admission();
    const auto isUnknown = [](const Type* type) { return type != nullptr && type->isUnknown; };
    if (type_.isUnknown || isUnknown(admitted.type) ||
        llvm::any_of(contents_.typesOfItems(type_, name, 1, 1), isUnknown)) {
      // The engine's compiler holds each path against the schema, so the missing definition has what is named.
      return named != nullptr ? one(rules_.schemas.opaque(), *named)
                              : unknownList(name, approximator(rules_.schemas.whyUndefined() +
                                                               ", so the tree that the engine builds is not known"));
    }
    const auto admitsIt = [&](const Type* variant) { return contents_.occurrences(*variant, name).most > 0; };
    if (named == nullptr || llvm::none_of(contents_.variantsOf(type_), admitsIt)) {
      return noItems();
    }
    const Approximator isBuilt = approximator("whether the engine builds " + inQuotes(name.local) +
                                              ", which only a wildcard or a derived type admits, is not known");
    return onlyIf(isBuilt(), one(rules_.schemas.anyType(), *named));
  }

  ListPtr one(const Type& type, const NamedPaths& named) const {
    return oneItem(std::make_shared<EmptyInstance>(type, named, rules_, around_));
  }

  Approximator approximator(const ir::Approximation& why) const { return {&rules_.choices, {why, rules_.place, true}}; }

  const Type& type_;
  const NamedPaths& named_;
  EmptyInstanceRules rules_;
  Contents& contents_;
  std::set<const Node*> around_;
  std::map<QName, ListPtr> lists_;
};

} // namespace

TreePtr emptyInstance(const Type& type, const NamedPaths& named, const EmptyInstanceRules& rules) {
  return std::make_shared<EmptyInstance>(type, named, rules, std::set<const Node*>());
}

} // namespace lowerc::xml
