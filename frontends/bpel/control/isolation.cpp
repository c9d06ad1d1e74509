#include "frontends/bpel/control/isolation.h"

namespace lowerc::bpel {

using namespace ir;

Expr Isolation::addLock(const std::string& name, const Place& place) {
  return round_.builder.addPredicate(name + " is locked", Expr::boolean(false), {place});
}

Expr Isolation::canEnter(const Activity& scope) {
  std::vector<Expr> locks;
  for (const Variable* variable : scope.shared) {
    const Piece& root = *instance_.variables[variable].root;
    if (!variableLocks_.contains(root.id)) {
      variableLocks_[root.id] = addLock(root.name, variable->place);
    }
    locks.push_back(variableLocks_.at(root.id));
  }
  return !anyOf(locks);
}

void Isolation::hold(const Activity& scope, const Expr& isRunning) {
  for (const Variable* variable : scope.shared) {
    holders_[variableLocks_.at(instance_.variables[variable].root->id).id()].push_back(isRunning);
  }
}

void Isolation::declare(const Link& link) {
  for (const Activity* outer = link.source->parent; !encloses(outer, link.target); outer = outer->parent) {
    if (outer->isIsolated) {
      linkLocks_[&link] = addLock(instance_.prefix + link.name, link.place);
      return;
    }
  }
}

Expr Isolation::hides(const Link& link) const {
  const auto found = linkLocks_.find(&link);
  return found != linkLocks_.end() ? found->second : Expr::boolean(false);
}

void Isolation::hideLinks(const Activity& scope, const Expr& isRunning) {
  for (const Link* link : scope.leaving) {
    if (linkLocks_.contains(link) && link->source != &scope) {
      holders_[linkLocks_.at(link).id()].push_back(isRunning);
    }
  }
}

void Isolation::finish() {
  for (const auto& [lock, holders] : holders_) {
    round_.model().predicates[lock].body = anyOf(holders);
  }
}

} // namespace lowerc::bpel
