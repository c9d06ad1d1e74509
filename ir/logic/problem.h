// The normal form of a query, which is what engines solve.
#pragma once

#include "ir/core/model.h"

namespace lowerc::ir {

/// Whether runs get into some sets of states.
struct Reachability {
  enum class Polarity {
    Avoid, ///< The query holds if no target is reached.
    Reach, ///< It holds if each is. These targets are its goals.
  };

  struct Target {
    enum class Kind {
      Condition,   ///< The condition holds.
      Deadlock,    ///< The run ends, and some object is not at a final location.
      Marked,      ///< The monitor is in a marked state.
      Offending,   ///< The monitor is in an offending state.
      UnmarkedEnd, ///< The run ends, and the monitor is in no marked state.
    };

    Kind kind = Kind::Condition;
    Expr condition;

    /// A state in which a bound is reached is no end.
    bool isEnd() const { return kind == Kind::Deadlock || kind == Kind::UnmarkedEnd; }
  };

  Polarity polarity = Polarity::Avoid;
  std::vector<Target> targets;
  Id monitor = none;

  bool seeksGoals() const { return polarity == Polarity::Reach; }
  bool isAboutEnds() const;
  /// The condition that it forbids, if it says no more than `AG p`; else null.
  const Expr* forbidden() const;
};

/// A formula has all fairness conditions that apply to it, the model's too.
using Problem = std::variant<Reachability, FairFormula>;

/// Monitors, deadlock freedom and, without fairness, `AG p` and conjunctions of `EF p` from one initial state come down
/// to reachability.
Problem problemOf(const Model& model, const Query& query);
std::optional<Reachability> reachabilityOf(const Model& model, const Query& query);
/// Of a query that is a formula, even where that comes down to reachability.
FairFormula fairFormulaOf(const Model& model, const Query& query);

/// Whether the query can be answered from which states are reached from each initial one, and from nothing else: it is
/// a conjunction of `AG p` and `EF p`, without fairness.
bool asksOnlyAboutStates(const Model& model, const Query& query);

} // namespace lowerc::ir
