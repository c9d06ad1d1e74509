#pragma once

#include "backends/engines/flavers/net.h"

namespace lowerc::backends::flavers {

/// What can come to hold from some facts by some actions, if no fact ever ceased to hold. That is more than can really.
class PlanningGraph {
public:
  PlanningGraph(const Net& net, FactSet start, const std::vector<bool>& allowed);

  const FactSet& facts() const { return facts_; }
  View view() const { return {nullptr, &facts_}; }
  /// Actions that bring about what the goal requires, earliest first. The goal must be possible in the end.
  std::vector<ir::Id> planFor(const Action& goal) const;

private:
  struct Support {
    int level = 0;
    std::vector<Fact> facts;
  };

  void advance(const std::vector<ir::Id>& tried, int level, std::vector<Fact>& added);
  /// The earliest facts that give the term this value.
  std::optional<Support> supportFor(const Term& term, std::int64_t value) const;
  void addNeeds(const Action& action, std::vector<Fact>& needs) const;

  const Net& net_;
  FactSet facts_;
  /// For each fact, after how many rounds it holds, and by which action.
  std::vector<int> levels_;
  std::vector<ir::Id> achievers_;
};

} // namespace lowerc::backends::flavers
