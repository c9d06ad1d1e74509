// A flat model in terms of facts. A fact is one value of one variable, and a task is an object that has locations.
#pragma once

#include "backends/flat/flat_model.h"

#include <llvm/ADT/BitVector.h>

namespace lowerc::backends::flavers {

using Fact = int;
using FactSet = llvm::BitVector;
/// A fact for each variable, or `none` where its value is not known.
using Valuation = std::vector<Fact>;

/// An expression over the integers that stand for values.
struct Term {
  ir::Op op = ir::Op::Constant;
  /// The constant, or the variable.
  std::int64_t leaf = 0;
  std::vector<Term> operands;
  /// The variables in it, each once.
  std::vector<ir::Id> reads;
};

struct Requirement {
  ir::Id variable;
  /// One of these must hold.
  std::vector<Fact> facts;
};

struct Update {
  ir::Id variable;
  Term value;
  /// The fact that it brings about, if that is always the same.
  Fact fixed = ir::none;
};

/// A transition, or a condition that is sought.
struct Action {
  /// Its guard: what it says of single variables of the model, and the rest.
  std::vector<Requirement> requirements;
  std::vector<Term> tests;
  /// Of the model's variables, and of the monitors'.
  std::vector<Update> updates;
  std::vector<Update> notices;
  /// Whether it may give a variable that is no task anything but its starting value.
  bool setsVariables = false;

  const Update* updateOf(ir::Id variable) const {
    return ir::findOrNull(updates, [&](const Update& update) { return update.variable == variable; });
  }
  bool writes(ir::Id variable) const { return updateOf(variable) != nullptr; }
  /// Its tests, and the values that it gives to the variables which are wanted.
  std::vector<const Term*> termsFor(llvm::function_ref<bool(ir::Id)> isWanted) const;
};

/// What is known: a variable has its value in `values`, or else one of its `facts`, or else any.
struct View {
  const Valuation* values = nullptr;
  const FactSet* facts = nullptr;
};

class Net {
public:
  /// The first `modelVariables` are the model's own. Throws if there are too many facts.
  Net(const FlatModel& flat, ir::Id modelVariables);

  const FlatModel& flat() const { return flat_; }
  const std::vector<Action>& actions() const { return actions_; }
  ir::Id variables() const { return ir::countOf(firstFacts_) - 1; }
  ir::Id modelVariables() const { return modelVariables_; }
  /// The facts of a variable run up to the first of the next.
  Fact firstFact(ir::Id variable) const { return firstFacts_[variable]; }
  Fact modelFacts() const { return firstFacts_[modelVariables_]; }
  ir::Id variableOf(Fact fact) const { return variableOf_[fact]; }
  const ir::Value& valueOf(Fact fact) const { return values_[fact]; }
  std::int64_t codeOf(Fact fact) const { return codes_[fact]; }
  /// `none` if the variable cannot have that value.
  Fact factOf(ir::Id variable, std::int64_t code) const;
  bool isTask(ir::Id variable) const { return flat_.variables()[variable].isLocation(); }
  /// `task NAME` or `variable NAME`.
  std::string describe(ir::Id variable) const;
  /// The fixed starting values.
  Valuation start() const;
  /// Those of the model that may hold at the start.
  FactSet initialFacts() const;

  Term compile(const ir::Expr& expr) const;
  Action actionFor(const ir::Expr& guard) const;
  /// The actions that may become possible, or do something else, once the fact is.
  const std::vector<ir::Id>& waitingFor(Fact fact) const { return requiring_[fact]; }
  const std::vector<ir::Id>& reading(ir::Id variable) const { return reading_[variable]; }

  std::vector<Fact> possibleFacts(ir::Id variable, const View& view) const;
  bool mayBe(const Term& condition, bool truth, const View& view) const;
  bool mayFire(const Action& action, const View& view) const;
  /// The value, where all that it reads is known.
  std::int64_t evaluate(const Term& term, const Valuation& values) const { return range(term, {&values}).low; }
  /// At least the facts that the update can bring about.
  std::vector<Fact> outcomes(const Update& update, const View& view) const;
  /// Calls `see` for each way to fill in the `variables`. Returns false, and does nothing, if there are too many.
  bool forEachValuation(const std::vector<ir::Id>& variables, const View& view,
                        const std::function<void(const Valuation&)>& see) const;
  /// The state after an action that is possible in `state`.
  Valuation fire(const Action& action, const Valuation& state) const;

private:
  using Range = ir::Interval<std::int64_t>;

  void addFacts();
  void addAction(const Transition& transition);
  Requirement requirementFor(const Term& test) const;
  Range range(const Term& term, const View& view) const;
  Range rangeOfVariable(ir::Id variable, const View& view) const;
  Range connect(const Term& term, const View& view) const;
  Range compare(const Term& term, const View& view) const;
  Range calculate(const Term& term, const View& view) const;

  const FlatModel& flat_;
  ir::Id modelVariables_;
  std::vector<Fact> firstFacts_;
  std::vector<ir::Id> variableOf_;
  /// For each fact. A variable's are in ascending order of their codes.
  std::vector<ir::Value> values_;
  std::vector<std::int64_t> codes_;
  std::vector<Action> actions_;
  std::vector<std::vector<ir::Id>> requiring_;
  std::vector<std::vector<ir::Id>> reading_;
  mutable Valuation scratch_;
};

} // namespace lowerc::backends::flavers
