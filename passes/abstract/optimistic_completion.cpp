// A model with bounds is a partial Kripke structure, and this is Bruns and Godefroid's optimistic completion of it.
// Each rule that marks a bound becomes a step that sets a flag for good, and wherever the flag is set, every condition
// has the value that suits the formula. The other rules go on regardless, so that they stay independent of that step.
#include "ir/build/builder.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"
#include "ir/logic/problem.h"
#include "ir/semantics/views.h"
#include "passes/abstract/abstract.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether the agent observes all that the condition reads, and so knows it wherever it is true.
bool isObserved(const Model& model, Id agent, const Expr& condition) {
  const std::set<Cell> observed = cellsObservedBy(model, agent);
  return !model.expandPredicates(condition).contains([&](const Expr& node) {
    if (!node.is(Op::Field) && !node.is(Op::At)) {
      return false;
    }
    const std::vector<Id> objects =
        node[0].isConstant() ? std::vector{node[0].value().object()} : model.objectsOf(node[0].sort().id);
    const Id field = node.is(Op::Field) ? node.id() : none;
    return llvm::any_of(objects, [&](Id object) { return !observed.contains({object, field}); });
  });
}

/// Whether a formula about knowledge comes to no more than its operand.
bool isAboutWhatIsObserved(const Model& model, const Formula& knowledge) {
  const std::vector<Id> agents = subjectsOf(model, knowledge);
  return knowledge[0].isAtom() && !agents.empty() &&
         llvm::all_of(agents, [&](Id agent) { return isObserved(model, agent, knowledge[0].condition()); });
}

class FormulaCompletion {
public:
  /// Under `areRunsFiltered`, a run that leaves the bounds may have no continuation that counts.
  FormulaCompletion(const Model& model, Expr isBeyond, bool areRunsFiltered)
      : model_(model), isBeyond_(std::move(isBeyond)), areRunsFiltered_(areRunsFiltered) {}

  const std::string& loss() const { return loss_; }

  /// With `suits` true, what the formula implies; with `suits` false, what implies it. Beyond the bounds it is `suits`.
  Formula complete(const Formula& formula, bool suits) {
    const auto overRuns = [&] {
      return isLostRun(asksForRun(formula, suits)) ? Expr::boolean(suits) : within(formula, suits);
    };
    return match(
        formula.op(), [&](Atom) { return orBeyond(formula, suits); },
        [&](Connective) { return within(formula, suits); }, [&](Ctl) { return overRuns(); },
        [&](Quantifier) { return overRuns(); }, [&](Temporal) { return within(formula, suits); },
        [&](Epistemic) -> Formula {
          if (suits) {
            return orBeyond(within(formula, suits), suits);
          }
          // Some state beyond the bounds may look the same, and differ in all that is not observed.
          return isAboutWhatIsObserved(model_, formula) ? complete(formula[0], suits) : Expr::boolean(false);
        },
        [&](Strategic strategic) -> Formula {
          if (isLostRun(true)) {
            return Expr::boolean(suits);
          }
          const Formula completed = within(formula, suits);
          loss_ = "it asks for a strategy, and who would choose the steps beyond them is not known";
          // What a group can enforce holds on some run, and it can enforce what holds on all.
          return Formula::apply(Ctl{suits ? Quantifier::Some : Quantifier::All, strategic.temporal},
                                completed.operands());
        });
  }

private:
  Formula orBeyond(const Formula& formula, bool suits) const {
    return suits ? formula || isBeyond_ : formula && !isBeyond_;
  }

  /// The same operator over the completed operands.
  Formula within(const Formula& formula, bool suits) {
    std::vector<Formula> operands;
    operands.reserve(formula.operands().size());
    for (std::size_t index = 0; index < formula.operands().size(); ++index) {
      operands.push_back(complete(formula[index], suits != flipsOperand(formula, index)));
    }
    return Formula::apply(formula.op(), operands, formula.subject());
  }

  bool isLostRun(bool asksForOne) {
    if (areRunsFiltered_ && asksForOne) {
      loss_ = "it asks for a run under fairness or assumptions, which may go on beyond them";
    }
    return areRunsFiltered_ && asksForOne;
  }

  const Model& model_;
  Expr isBeyond_;
  bool areRunsFiltered_;
  std::string loss_;
};

/// Returns the loss.
std::string completeQuery(const Model& before, const Expr& isBeyond, Query& query) {
  auto& [formula, conditions] = query.claim.emplace<FairFormula>(fairFormulaOf(before, query));
  if (before.haltsWhenStuck || !llvm::all_of(conditions, std::mem_fn(&Formula::isAtom))) {
    query.claim = FairFormula{Formula::apply(AG, {Expr()})};
    return "which of its runs count depends on what lies beyond them";
  }
  const bool areRunsFiltered = !conditions.empty() || (isLtl(formula) && before.hasAssumptions());
  FormulaCompletion completion(before, isBeyond, areRunsFiltered);
  formula = completion.complete(formula, true);
  if (areRunsFiltered) {
    // Only a run that stays within the bounds is known to count.
    conditions.insert(conditions.begin(), !isBeyond);
  }
  return completion.loss();
}

} // namespace

OptimisticCompletion completeOptimistically(const Model& model) {
  Model after = model;
  Builder builder(after);
  const Expr isBeyond = builder.addField(builder.addSingleton("bounds", {}), "are left", Sort::boolean(), {});
  std::vector<bool> leavesBounds;
  for (Rule& rule : after.rules) {
    leavesBounds.push_back(rule.marksBound());
    if (leavesBounds.back()) {
      rule.bound = {};
      rule.events.clear();
      rule.agent = environment;
      rule.agentParameter = none;
      rule.guard = rule.guard && !isBeyond;
      assign(rule, isBeyond, Expr());
    }
  }
  std::vector<std::string> losses =
      mapToVector(after.queries, [&](Query& query) { return completeQuery(model, isBeyond, query); });
  after.fairness.clear();
  const auto cut = [leavesBounds](Trace trace) {
    const auto leaving = llvm::find_if(trace.steps, [&](const Step& step) { return leavesBounds[step.rule]; });
    if (leaving != trace.steps.end()) {
      trace.steps.erase(leaving, trace.steps.end());
      trace.loopStart.reset();
    }
    return trace;
  };
  return {{std::move(after), cut}, std::move(losses)};
}

} // namespace lowerc::passes
