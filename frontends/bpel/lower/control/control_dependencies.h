#pragma once

#include "frontends/bpel/read/syntax.h"

namespace lowerc::bpel {

/// The links that must be set before the target of this one may see it dead, and that can still be unset when its
/// source is known to be skipped.
std::vector<const Link*> linksAwaitedIfDead(const Link& link);

/// Whether a link leaves the scope from within, so that what depends on part of it can complete before it does.
bool canBeOvertaken(const Activity& scope);
/// The scopes from within which a path of links leads to this one, or into it.
std::set<const Activity*> overtakenScopes(const Activity& scope);

} // namespace lowerc::bpel
