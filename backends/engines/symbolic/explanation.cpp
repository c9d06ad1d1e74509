// Linear counterexamples and witnesses, after Clarke, Grumberg, McMillan and Zhao. Each stage is as short as it can be.
#include "backends/engines/symbolic/evidence.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

/// Whether a run can show some of the claim that the formula has this value.
bool needsRun(const Formula& formula, bool truth) {
  if (formula.is<Connective>()) {
    for (std::size_t index = 0; index < formula.operands().size(); ++index) {
      if (needsRun(formula[index], truth != flipsOperand(formula, index))) {
        return true;
      }
    }
  }
  return formula.is<Epistemic>() ? !truth : asksForRun(formula, truth);
}

class Explainer {
public:
  explicit Explainer(Evaluator& evaluator)
      : evaluator_(evaluator), machine_(evaluator.machine()), here_(machine_.initial() & evaluator.universe()) {}

  void explain(const Formula& formula, bool truth, Answer& answer) {
    if (!formula.is(AG)) {
      here_ = evaluator_.where(formula, truth, here_);
    }
    const bool isShown = show(formula, truth);
    if (!isShown && runs_.size() == 1 && runs_.front().second.states.size() <= 1) {
      return;
    }
    settle();
    if (runs_.size() == 1 && !runs_.front().second.loopStart) {
      finish();
    }
    (truth ? answer.witness : answer.trace) = machine_.traceOf(runs_.front().second);
    for (const auto& [agents, path] : llvm::drop_begin(runs_, truth ? runs_.size() : 1)) {
      answer.indistinguishable.push_back({agents, machine_.traceOf(path)});
    }
  }

private:
  void follow(const Path& path) {
    extend(runs_.back().second, path);
    here_ = path.states.back();
  }

  /// Picks the first state, if that is still open.
  void settle() {
    if (runs_.back().second.states.empty()) {
      follow({{machine_.pick(here_)}});
    }
  }

  /// A goal that is out of reach stays so, and a run that then comes to a halt shows it. Where steps are approximate,
  /// only an endless run can be confirmed to be fair.
  void finish() {
    const std::vector<Rule>& rules = machine_.model().rules;
    const auto isExact = [](const Rule& rule) { return !rule.isApproximate(); };
    const Path halting = isGoalLost_ ? machine_.path(here_, bddtrue, machine_.stuck() & evaluator_.universe()) : Path();
    if (!halting.states.empty()) {
      follow({halting.states, halting.states.size() - 1});
    } else if (!evaluator_.fairness().empty() && !llvm::all_of(rules, isExact)) {
      follow(machine_.lasso(here_, evaluator_.universe(), evaluator_.fairness()));
    }
  }

  /// Extends the last run. Returns whether it ends in something that a reader can check on the run itself.
  bool show(const Formula& formula, bool truth) {
    if (formula.is<Connective>()) {
      return connective(formula, truth);
    }
    if (!needsRun(formula, truth)) {
      isGoalLost_ = formula.is(EF);
      return formula.isAtom();
    }
    if (formula.is<Quantifier>()) {
      return showRun(formula, truth);
    }
    return formula.is<Epistemic>() ? ignorance(formula) : temporal(formula, truth);
  }

  bool connective(const Formula& formula, bool truth) {
    std::vector<std::pair<Formula, bool>> parts;
    for (const Formula& operand : formula.operands()) {
      parts.emplace_back(operand, truth != flipsOperand(formula, parts.size()));
    }
    if (formula.is(Connective::And) == truth) {
      // One run can go on for only one of the parts: the last that has anything to show.
      const auto interest = [](const auto& part) {
        return std::pair(needsRun(part.first, part.second), !part.first.isAtom());
      };
      const auto duller = [&](const auto& left, const auto& right) { return interest(left) < interest(right); };
      const auto& [part, value] = *std::max_element(parts.rbegin(), parts.rend(), duller);
      return show(part, value);
    }
    const auto effort = [](const auto& part) {
      return std::pair(!part.first.isAtom(), !needsRun(part.first, part.second));
    };
    llvm::stable_sort(parts, [&](const auto& left, const auto& right) { return effort(left) < effort(right); });
    const auto applies = [&](const auto& part) { return !isEmpty(evaluator_.where(part.first, part.second, here_)); };
    const auto& [part, value] = *llvm::find_if(parts, applies);
    here_ = evaluator_.where(part, value, here_);
    return show(part, value);
  }

  bool temporal(const Formula& formula, bool truth) {
    const Temporal temporal = std::get<Ctl>(formula.op()).temporal;
    const bdd first = evaluator_.where(formula[0], truth);
    if (temporal == Temporal::Next) {
      settle();
      follow({{here_, machine_.pick(machine_.successors(here_) & first)}});
      return show(formula[0], truth);
    }
    if (formula.is(AG) || formula.is(EF)) {
      const bool isFromStart = same(here_, machine_.initial() & evaluator_.universe());
      follow(isFromStart ? machine_.pathTo(first) : machine_.path(here_, evaluator_.universe(), first));
      return show(formula[0], truth);
    }
    const bdd last = evaluator_.where(formula.operands().back(), truth);
    if (temporal == Temporal::Until && truth) {
      follow(machine_.path(here_, first, last));
      return show(formula[1], truth);
    }
    if (const Path broken = temporal == Temporal::Until ? machine_.path(here_, last, first & last) : Path();
        !broken.states.empty()) {
      follow(broken);
      return show(formula[0], truth);
    }
    follow(machine_.lasso(here_, machine_.always(last, evaluator_.fairness()), evaluator_.fairness()));
    return true;
  }

  bool showRun(const Formula& formula, bool truth) {
    const Formula& run = formula[0];
    // A condition on a state that is to be met at some time is better shown in that state.
    if (run.is(truth ? Temporal::Eventually : Temporal::Always) && !isPathFormula(run[0]) && needsRun(run[0], truth)) {
      const bdd endless = machine_.always(evaluator_.universe(), evaluator_.fairness());
      follow(machine_.path(here_, endless, evaluator_.where(run[0], truth, endless)));
      return show(run[0], truth);
    }
    follow(evaluator_.tableauOf(formula).runFrom(here_));
    return true;
  }

  /// Common knowledge may take a chain of lookalikes, each nearer to a state in which the fact is false.
  bool ignorance(const Formula& formula) {
    settle();
    const std::vector<std::vector<Id>> viewpoints = viewpointsOf(machine_.model(), formula);
    const auto neighboursOf = [&](const bdd& states) {
      bdd near;
      for (const auto& agents : viewpoints) {
        near |= evaluator_.lookingLike(states, agents);
      }
      return near;
    };
    std::vector<bdd> rings = {here_};
    while (isEmpty(evaluator_.where(formula[0], false, rings.back()))) {
      rings.push_back(neighboursOf(rings.back()));
    }
    rings.back() = evaluator_.where(formula[0], false, rings.back());
    for (std::size_t index = rings.size() - 1; index > 1; --index) {
      rings[index - 1] &= neighboursOf(rings[index]);
    }
    for (const bdd& ring : llvm::drop_begin(rings)) {
      const auto alike = [&](const std::vector<Id>& agents) { return evaluator_.lookingLike(here_, agents) & ring; };
      const auto& agents = *llvm::find_if(viewpoints, [&](const auto& each) { return !isEmpty(alike(each)); });
      const Path path = machine_.pathTo(alike(agents));
      runs_.emplace_back(agents, Path());
      follow(path);
    }
    return show(formula[0], false);
  }

  Evaluator& evaluator_;
  const Machine& machine_;
  /// The last state of the last run or, until that has one, the states in which it may start.
  bdd here_;
  /// Each with the agents to which its end looks like the end of the one before.
  std::vector<std::pair<std::vector<Id>, Path>> runs_ = {{}};
  /// Whether the run has come to a state that is only said, not shown, to have no way to a goal.
  bool isGoalLost_ = false;
};

} // namespace

void explain(const Formula& formula, bool truth, Evaluator& evaluator, Answer& answer) {
  Explainer(evaluator).explain(formula, truth, answer);
}

} // namespace lowerc::backends::symbolic
