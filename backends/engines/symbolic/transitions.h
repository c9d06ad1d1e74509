#pragma once

#include "backends/engines/symbolic/relation.h"
#include "backends/engines/symbolic/translator.h"

namespace lowerc::backends::symbolic {

/// One transition of a flat model as constraints on the state, its inputs and the next state.
class Constraints {
public:
  Constraints(const Encoding& encoding, Translator& translate, const Transition& transition);

  const Transition& transition() const { return *transition_; }
  /// For one that is not open.
  Change change() const { return {conjunction(all_), written_}; }
  /// Its steps that satisfy `extra` too. Sets may speak of the inputs that are `kept`.
  Relation relation(const std::vector<ir::Expr>& kept = {}, const bdd& extra = bddtrue) const;
  /// Where the guard and `extra` hold, for some values of the inputs that are not `kept`.
  bdd allowed(const std::vector<ir::Expr>& kept, const bdd& extra = bddtrue) const;
  /// From now on it needs to be right only from these states. Returns whether that has let it become one diagram.
  bool confine(const bdd& states);
  /// A step that fits what the point has of both states, and satisfies `extra`.
  std::optional<ir::Step> stepAt(const Point& point, const bdd& extra = bddtrue) const;

private:
  std::vector<bdd> guards() const { return {all_.begin(), all_.begin() + static_cast<std::ptrdiff_t>(guards_)}; }
  std::vector<bdd> updates() const { return {all_.begin() + static_cast<std::ptrdiff_t>(guards_), all_.end()}; }
  Relation relationOf(std::vector<std::vector<bdd>> stages, const std::vector<ir::Id>& written,
                      const std::vector<ir::Expr>& kept, const bdd& extra) const;
  ir::Id caseAt(const Point& point, std::size_t choice) const;

  const Encoding* encoding_;
  const Transition* transition_;
  /// The guard's come first.
  std::vector<bdd> all_;
  std::size_t guards_;
  std::vector<ir::Id> written_;
  std::vector<std::vector<Change>> cases_;
};

} // namespace lowerc::backends::symbolic
