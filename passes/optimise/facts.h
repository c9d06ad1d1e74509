#pragma once

#include "ir/analysis/pair_relation.h"
#include "passes/optimise/slots.h"

#include <unordered_map>

namespace lowerc::passes {

/// Which values the slots of a reachable state may have, and which two may occur together. It errs only towards
/// "may". Plain slots with few values are tracked, as long as they are few enough; of other locations it knows only
/// whether any object gets there. Any question can throw `OutOfWork`.
class Facts {
public:
  /// The reachable states in which every tracked slot has one of some values: a bit for each value, after one that is
  /// clear if there is no such state.
  using States = llvm::BitVector;

  Facts(const ir::Model& model, const Slots& slots, ir::WorkBudget& budget);

  static bool isEmpty(const States& states) { return !states.test(0); }
  const States& all() const { return pairs_.partnersOf(0); }
  /// Those of the states in which the condition may have this truth.
  States where(States states, const ir::Expr& condition, bool truth = true) const;
  bool isCertain(const States& states, const ir::Expr& condition, bool truth = true) const {
    return isEmpty(where(states, condition, !truth));
  }
  /// Where the objects are at the locations that the rule takes them from.
  States readyFor(const ir::Rule& rule) const;
  States enabling(const ir::Rule& rule) const { return where(readyFor(rule), rule.guard); }

  bool isTracked(ir::Id slot) const { return firstBit_[slot] != ir::none; }
  bool allows(const States& states, const Setting& setting) const;
  // These three are for tracked slots.
  ir::Id bitOf(const Setting& setting) const { return firstBit_[setting.slot] + setting.code; }
  std::vector<ir::Id> codesIn(const States& states, ir::Id slot) const;
  /// For each slot that the rule writes, what it may hold afterwards.
  std::vector<std::pair<ir::Id, std::vector<ir::Id>>> writesOf(const States& states, const ir::Rule& rule) const;

  /// Adds the states that have `first` where one that is known has `second`, of the same slot.
  void letStandFor(const Setting& first, const Setting& second);

private:
  /// What an expression comes to for each value of one slot that it reads, as far as that has been asked.
  struct Table {
    ir::Id slot = ir::none;
    std::vector<std::optional<ir::Expr>> results;
  };

  /// For so many operations on whole sets of states.
  void spendOnSets(std::size_t operations) const;
  ir::Id endBitOf(ir::Id slot) const { return firstBit_[slot] + slots_.codeCount(slot); }
  void chooseTracked();
  void start();
  bool solve();
  bool fire(const ir::Rule& rule, const States& before);
  void restrict(States& states, const ir::Expr& condition, bool truth) const;
  void restrictByLeaf(States& states, const ir::Expr& leaf, bool truth) const;
  void restrictTo(States& states, const Setting& setting) const;
  void addCodes(const States& states, ir::Id field, const ir::Expr& value, std::set<ir::Id>& codes) const;
  Table& tableOf(const ir::Expr& expr) const;
  const ir::Expr& resultOf(const ir::Expr& expr, Table& table, ir::Id code) const;

  const ir::Model& model_;
  const Slots& slots_;
  ir::WorkBudget& budget_;
  std::vector<ir::Id> firstBit_;
  /// The partners of a bit are the states that have it.
  ir::PairRelation pairs_;
  /// For each class whose location is not tracked, the locations that are reached.
  std::vector<std::vector<bool>> reached_;
  mutable std::unordered_map<ir::Formula, Table, ir::FormulaHash> tables_;
};

} // namespace lowerc::passes
