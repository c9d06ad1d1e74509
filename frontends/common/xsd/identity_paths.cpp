// The selectors and fields of identity constraints, and where they lead in the parts of a document that a model lacks.
#include "frontends/common/xsd/identity.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::xml {

using namespace ir;

namespace {

NameTest readIdentityStep(llvm::StringRef step, const Node& node) {
  NameTest test;
  step.consume_front("child::");
  test.isForAttributes = step.consume_front("@") || step.consume_front("attribute::");
  if (step != "*") {
    const QName name = node.resolve(step.str(), node.place, false);
    test.space = name.space;
    test.local = name.local != "*" ? std::optional(name.local) : std::nullopt;
  }
  return test;
}

/// Whether a child of the name can be there whichever others are.
bool standsOutsideChoices(const Particle& particle, const QName& name) {
  if (isLeaf(particle)) {
    return particle.kind == Particle::Kind::Element && particle.name == name && particle.most > 0;
  }
  const bool isFixed = particle.least > 0 && (particle.kind == Particle::Kind::Sequence || particle.parts.size() == 1);
  return (isFixed || particle.most == unbounded) &&
         llvm::any_of(particle.parts, [&](const Particle& part) { return standsOutsideChoices(part, name); });
}

/// Follows a path through the nodes that a model has, and on through the declarations of the others.
class PathFollower {
public:
  PathFollower(IdentityPath path, Schemas& schemas, FieldReach& reach)
      : path_(std::move(path)), schemas_(schemas), reach_(reach) {}

  void follow(const Occurrence& node, const Expr& present, std::size_t step) {
    if (step == path_.steps.size()) {
      reach_.types.insert(node.type);
      reach_.canHaveNode = reach_.canHaveNode || (present && !node.isNil);
      if (!searchesBelow(step)) {
        return;
      }
    }
    std::set<QName> listed;
    for (const Occurrence& child : node.children) {
      listed.insert(child.name);
      for (const std::size_t next : stepsAfter(step, child.name)) {
        follow(child, present && child.present, next);
      }
    }
    const Unlisted rest = below(*node.type, step, listed);
    reach_.mayNeedUnlisted = reach_.mayNeedUnlisted || (present && Expr::boolean(rest.mayBeNeeded));
    reach_.canHaveNode = reach_.canHaveNode || (present && !node.isNil && Expr::boolean(rest.canBeAdded));
  }

private:
  struct Unlisted {
    bool mayBeNeeded = false;
    bool canBeAdded = false;
  };

  bool searchesBelow(std::size_t step) const { return step == 0 && path_.startsAnywhere; }

  std::vector<std::size_t> stepsAfter(std::size_t step, const QName& name) const {
    std::vector<std::size_t> next;
    if (step < path_.steps.size() && path_.steps[step].accepts(name)) {
      next.push_back(step + 1);
    }
    if (searchesBelow(step) && !isAttribute(name)) {
      next.push_back(step);
    }
    return next;
  }

  /// An attribute that is left out has its default.
  bool mayBeRequired(const Type& parent, const QName& name, const Type& child) const {
    const auto requiresIt = [&](const Particle& leaf) { return leaf.name == name && leaf.least > 0; };
    return anyLeaf(schemas_.contents().ofAnyVariant(parent), requiresIt) || (isAttribute(name) && child.valueIfEmpty);
  }

  Unlisted below(const Type& type, std::size_t step, const std::set<QName>& listed) {
    Unlisted all;
    for (const auto& [name, child] : declaredChildren(schemas_, type)) {
      for (const std::size_t next : stepsAfter(step, name)) {
        const Unlisted own = from(*child, next);
        if (!listed.contains(name)) {
          all.mayBeNeeded = all.mayBeNeeded || (own.mayBeNeeded && mayBeRequired(type, name, *child));
          all.canBeAdded =
              all.canBeAdded || (own.canBeAdded && standsOutsideChoices(schemas_.contents().of(type), name));
        }
      }
    }
    return all;
  }

  Unlisted from(const Type& type, std::size_t step) {
    if (step == path_.steps.size()) {
      reach_.types.insert(&type);
      return {true, true};
    }
    // The entry comes first, since a type may hold itself.
    const auto [entry, isNew] = known_.try_emplace({&type, step});
    if (isNew) {
      entry->second = below(type, step, {});
    }
    return entry->second;
  }

  IdentityPath path_;
  Schemas& schemas_;
  FieldReach& reach_;
  std::map<std::pair<const Type*, std::size_t>, Unlisted> known_;
};

} // namespace

IdentityPaths readIdentityPaths(const Node& node) {
  const std::string written = join(words(node["xpath"]), "");
  llvm::SmallVector<llvm::StringRef> alternatives;
  llvm::StringRef(written).split(alternatives, '|');
  IdentityPaths paths;
  for (llvm::StringRef alternative : alternatives) {
    IdentityPath& path = paths.emplace_back(IdentityPath{alternative.consume_front(".//")});
    llvm::SmallVector<llvm::StringRef> steps;
    alternative.split(steps, '/');
    for (const llvm::StringRef step : steps) {
      if (step.empty() || step == ".." || step.find_first_of("[(") != llvm::StringRef::npos) {
        throw Error(code::invalidDocument, node.place, inQuotes(written) + " is no path of an identity constraint");
      }
      if (step != ".") {
        path.steps.push_back(readIdentityStep(step, node));
      }
    }
  }
  return paths;
}

std::vector<FieldReach> reachOfFields(const Node& constraint, const Occurrence& scope, Schemas& schemas) {
  std::vector<FieldReach> all;
  for (const Node* field : constraint.all("field")) {
    FieldReach& reach = all.emplace_back();
    for (const IdentityPath& selector : readIdentityPaths(*constraint.first("selector"))) {
      for (const IdentityPath& within : readIdentityPaths(*field)) {
        if (within.startsAnywhere) {
          // Such a field is not followed, so it may pick anything.
          reach.mayNeedUnlisted = Expr::boolean(true);
          reach.areTypesKnown = false;
          continue;
        }
        IdentityPath whole = selector;
        llvm::append_range(whole.steps, within.steps);
        PathFollower(std::move(whole), schemas, reach).follow(scope, Expr(), 0);
      }
    }
  }
  return all;
}

} // namespace lowerc::xml
