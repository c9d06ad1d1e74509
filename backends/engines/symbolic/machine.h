#pragma once

#include "backends/engines/symbolic/reachability.h"

namespace lowerc::backends::symbolic {

/// The reachable states of a flat model, and the steps between them. A stuck state has a loop, unless the model halts.
class Machine : public Graph {
public:
  /// Finds the reachable states.
  explicit Machine(const Encoding& encoding);

  const Encoding& encoding() const { return encoding_; }
  const FlatModel& flat() const { return encoding_.flat(); }
  const ir::Model& model() const { return flat().model(); }
  const std::vector<Constraints>& transitions() const { return transitions_; }
  /// Together they have every step.
  const std::vector<Relation>& relations() const { return relations_; }
  bdd where(const ir::Expr& flatCondition) const { return translate_(flatCondition); }

  /// None of these has a state that breaks an assumption.
  const bdd& initial() const { return initial_; }
  const bdd& reachable() const { return reachable_; }
  const bdd& stuck() const { return stuck_; }
  /// The stuck states, unless the model halts.
  const bdd& idling() const { return idling_; }

  bdd successors(const bdd& states) const override;
  bdd predecessors(const bdd& targets, const bdd& among) const override;
  bdd pick(const bdd& states) const override { return encoding_.pick(states); }
  bdd until(const bdd& hold, const bdd& goal) const override;
  bdd mayRecur() const override;
  /// Null unless the model has a wide input.
  const Chain* chain() const { return chain_ ? &*chain_ : nullptr; }

  /// The values of the bits that agree with one of `states` on all that these agents see.
  bdd asSeenBy(const bdd& states, const std::vector<ir::Id>& agents) const;

  /// From an initial state to one of these, which must be reachable. Only over wide data may there be a shorter one.
  Path pathTo(const bdd& states) const;
  ir::Trace traceOf(const Path& path) const;

private:
  void addRelations();
  void addChain();
  bdd explore();
  void confine();
  /// Returns false if there is no further layer.
  bool addLayer() const;
  /// The relations with which to take one step.
  const std::vector<Relation>& singleSteps() const;
  ir::Step stepBetween(const bdd& source, const bdd& target) const;

  const Encoding& encoding_;
  mutable Translator translate_;
  std::vector<Constraints> transitions_;
  std::vector<Relation> relations_;
  /// With a wide input, there is a relation for each transition, and a chain of them.
  std::optional<Chain> chain_;
  mutable std::vector<Relation> joined_;
  mutable std::optional<bdd> mayRecur_;
  /// Kept where the layers are likely to grow large.
  std::optional<History> history_;
  bdd initial_;
  bdd reachable_;
  bdd stuck_;
  bdd idling_;
  /// The states at each distance from the initial ones, as far as they have been needed, and all of those.
  mutable std::vector<bdd> layers_;
  mutable bdd layered_;
  /// The bits that some agents do not see.
  mutable std::map<std::vector<ir::Id>, bdd> unseen_;
};

} // namespace lowerc::backends::symbolic
