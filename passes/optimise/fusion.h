// The parts of `fuse`: which rules bear on a step, what putting it off does to them and to the targets, and the way
// back.
#pragma once

#include "passes/common/pass.h"
#include "passes/optimise/retracing.h"
#include "passes/optimise/slots.h"

#include <map>

namespace lowerc::passes {

/// Things by the settings that they have to do with. The code `none` stands for a whole slot.
class SettingIndex {
public:
  const std::set<ir::Id>& operator[](const Setting& setting) const;
  void set(const Setting& setting, ir::Id id, bool isListed);
  /// For each location that the expression names, and each field as a whole.
  void setReads(const Slots& slots, const ir::Expr& expr, ir::Id id, bool isListed);

private:
  std::map<Setting, std::set<ir::Id>> ids_;
};

/// The rules of a model that is being changed, by what they do with each slot.
struct RuleIndex {
  /// Those that fire only at this value.
  SettingIndex requiring;
  /// Those that give it, or under `none` some value that is computed.
  SettingIndex giving;
  SettingIndex reading;
  /// By whole slots: all that write it, and those that do so from any value.
  SettingIndex writing;
  SettingIndex overwriting;

  void set(const Slots& slots, const ir::Rule& rule, ir::Id id, bool isListed);
};

/// For each plain slot at only one value of which the rule can fire, that value.
std::map<ir::Id, ir::Id> requirementsOf(const Slots& slots, const ir::Rule& rule);

/// A step that takes one slot from one value to another, and is to be put off until something needs it. The state
/// before it then also stands for the state after it.
class Postponement {
public:
  /// A condition that also holds where the step would make it hold.
  struct Widened {
    ir::Expr condition;
    /// Whether the step cannot make the old condition false.
    bool isMonotone = true;
    /// Whether it can do so only by leaving a value that is enough by itself.
    bool onlyLeaves = true;
  };

  /// The rule has no parameter, and only assigns plain fields.
  Postponement(const Slots& slots, const ir::Rule& rule, Setting from, Setting to, ir::WorkBudget& budget);

  const Setting& from() const { return from_; }
  const Setting& to() const { return to_; }
  /// What it assigns besides its own slot.
  const std::map<ir::Id, ir::Expr>& assigned() const { return assigned_; }
  /// The conjuncts of its guard that stay true while it waits, and those that need not.
  const std::vector<ir::Expr>& lasting() const { return lasting_; }
  const std::vector<ir::Expr>& passing() const { return passing_; }
  /// Notes which conjuncts a rule that fires meanwhile can make false.
  void expose(const ir::Rule& other, const std::set<ir::Id>& written);

  /// Whether the value may differ before and after the step.
  bool isSeenBy(const ir::Expr& expr) const;
  /// Nothing unless the condition has the passing conjuncts wherever it needs the step.
  std::optional<Widened> widen(const ir::Expr& condition) const;
  /// The step followed by `next`, which takes the slot on from there.
  ir::Rule followedBy(ir::Rule next) const;

private:
  ir::Expr after(const ir::Expr& expr) const;
  std::optional<ir::Expr> widen(const ir::Expr& expr, bool truth, const std::vector<ir::Expr>& beside,
                                Widened& whole) const;
  std::optional<ir::Expr> widenAmong(const ir::Expr& all, bool truth, std::vector<ir::Expr> beside,
                                     Widened& whole) const;
  std::optional<ir::Expr> widenWhole(const ir::Expr& expr, bool truth, const std::vector<ir::Expr>& beside,
                                     Widened& whole) const;

  const Slots& slots_;
  Setting from_;
  Setting to_;
  ir::Expr guard_;
  std::vector<ir::Effect> effects_;
  std::map<ir::Id, ir::Expr> assigned_;
  std::vector<ir::Expr> lasting_;
  std::vector<ir::Expr> passing_;
  ir::WorkBudget& budget_;
};

/// A condition of which it only matters whether some reachable state meets it: a goal, the breach of an invariant, or
/// what marks a simple monitor for good.
struct ReachTarget {
  enum class Kind { Goal, Breach, Edge };

  Kind kind = Kind::Goal;
  /// The query, or for an edge the monitor and the edge.
  ir::Id owner = ir::none;
  ir::Id edge = ir::none;
  /// With no predicate in it.
  ir::Expr condition;
  /// The predicate to write it as; one without a name if it needs none.
  ir::Predicate predicate;
};

/// Leaves `true` in their place.
std::vector<ReachTarget> takeTargets(ir::Model& model);
/// Drops the predicates that nothing uses any more.
void putBack(ir::Model& model, const std::vector<ReachTarget>& sought);

/// What `fuse` has put off, so that its traces can have those steps again. Each is taken only when it is needed.
struct FusionRecord {
  /// A rule of the model before, and the postponed steps that it may need, in the order in which they were put off.
  struct Recipe {
    ir::Id rule = ir::none;
    std::vector<ir::Id> needs;
  };
  /// What a sought condition was before one more step was put off.
  struct Revision {
    ir::Expr condition;
    ir::Id postponed = ir::none;
  };

  ir::Model before;
  /// One for each rule of the result.
  std::vector<Recipe> rules;
  std::vector<Recipe> postponed;
  std::vector<ReachTarget> sought;
  /// For each of those.
  std::vector<std::vector<Revision>> revisions;

  ir::Trace lift(const ir::Trace& trace, const Aim& aim) const;

private:
  bool perform(Retracing& run, const Recipe& recipe, ir::Step step) const;
  bool reach(Retracing& run, ir::Id index, bool triesAnyway) const;
  void halt(Retracing& run) const;
};

} // namespace lowerc::passes
