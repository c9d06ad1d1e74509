// Which faults keep an activity from ever starting. The outline says what has to happen before it, and the events say
// which rules make that happen.
#pragma once

#include "tools/lowerc/traces/event_site.h"

#include <functional>
#include <map>
#include <set>

namespace lowerc::driver {

/// What is known about all runs of a model.
struct RunFacts {
  /// For each element that is asked to start in some run, whether it is proved to start in none.
  std::map<ir::Id, bool> isDead;
  /// The keys of the violations and causes of findings, and of sites that only an approximation reaches.
  std::set<std::string> reported;
  std::set<std::string> suspected;
  /// Whether it is proved that none of these rules fires, and whether it is not. Both are true while the question is
  /// open, so that one pass asks all that may matter.
  std::function<bool(const std::vector<ir::Id>&)> noneFires;
  std::function<bool(const std::vector<ir::Id>&)> mayFire;
};

/// For each dead element, the faults that it lies behind: those of steps that are tried and never succeed. An element
/// that aborts is meant to end its branch, so it counts only if it is reported.
std::map<ir::Id, std::vector<EventSite>> causesOfDeadCode(const ir::Model& model, const RunFacts& facts);

} // namespace lowerc::driver
