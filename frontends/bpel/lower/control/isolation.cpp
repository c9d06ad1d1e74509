#include "frontends/bpel/lower/control/isolation.h"

#include "frontends/bpel/lower/control/footprint.h"
#include "ir/core/ranges.h"

namespace lowerc::bpel {

using namespace ir;

Expr Isolation::addLock(const std::string& name, const Place& place) {
  return round_.builder.addPredicate(name, Expr::boolean(false), {place});
}

const Isolation::Lock& Isolation::lockOf(const std::string& name, const Place& place) {
  return getOrCreate(locks_, name, [&] {
    return Lock{addLock(name + " is locked", place), addLock(name + " is locked for writing", place)};
  });
}

std::vector<Isolation::Claim> Isolation::claimsOf(const Activity& scope) {
  const Footprint footprint(scope);
  std::vector<Claim> claims = mapToVector(scope.shared, [&](const Variable* variable) {
    return Claim{lockOf(instance_.variables[variable].root->name, variable->place),
                 footprint.written.contains(variable)};
  });
  for (const PartnerLink& link : instance_.process.partnerLinks) {
    const bool isShared = footprint.addressed.contains(&link) && !encloses(&scope, link.scope);
    if (const std::optional<Expr> address = isShared ? declarations_.assignedAddress(link) : std::nullopt) {
      claims.push_back(
          {lockOf(round_.model().fields[address->id()].name, link.place), footprint.assigned.contains(&link)});
    }
  }
  return claims;
}

Expr Isolation::canEnter(const Activity& scope) {
  const auto conflictOf = [](const Claim& claim) {
    return claim.writes ? claim.lock.isHeld : claim.lock.isHeldToWrite;
  };
  return !anyOf(mapToVector(claimsOf(scope), conflictOf));
}

void Isolation::hold(const Activity& scope, const Expr& isRunning) {
  for (const auto& [lock, writes] : claimsOf(scope)) {
    holders_[lock.isHeld.id()].push_back(isRunning);
    if (writes) {
      holders_[lock.isHeldToWrite.id()].push_back(isRunning);
    }
  }
}

void Isolation::declare(const Link& link) {
  for (const Activity* outer = link.source->parent; !encloses(outer, link.target); outer = outer->parent) {
    if (outer->isIsolated) {
      linkLocks_[&link] = addLock(instance_.prefix + link.name + " is locked", link.place);
      return;
    }
  }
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
