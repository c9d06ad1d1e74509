#include "backends/emitters/ispl/choosers.h"

#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends {

using namespace ir;

namespace {

/// Some inputs, and the conjuncts of the guard that read them.
struct TiedInputs {
  std::vector<Transition::Input> inputs;
  std::vector<Expr> conjuncts;
};

/// Leaves the conjuncts that read no input.
std::map<unsigned, TiedInputs> takeTiedInputs(const FlatModel& flat, const Transition& transition,
                                              std::vector<Expr>& conjuncts) {
  llvm::IntEqClasses classes(flat.grounding.inputs().size());
  for (const Expr& conjunct : conjuncts) {
    const std::set<Id> read = idsWhere(conjunct, isInput);
    for (const Id input : read) {
      classes.join(*read.begin(), input);
    }
  }
  std::map<unsigned, TiedInputs> tied;
  for (const Transition::Input& input : transition.inputs) {
    tied[classes.findLeader(input.variable.id())].inputs.push_back(input);
  }
  std::erase_if(conjuncts, [&](const Expr& conjunct) {
    const std::set<Id> read = idsWhere(conjunct, isInput);
    if (!read.empty()) {
      tied[classes.findLeader(*read.begin())].conjuncts.push_back(conjunct);
    }
    return !read.empty();
  });
  return tied;
}

std::vector<Chooser::Action> actionsFor(const Model& model, const Rule& rule, const TiedInputs& tied) {
  std::vector<std::vector<Value>> domains;
  std::size_t combinations = 1;
  for (const Transition::Input& input : tied.inputs) {
    combinations *= domains.emplace_back(model.valuesOf(input.variable.sort())).size();
    if (combinations > limits::groundRules) {
      throw Error(code::limit, rule.origin.place,
                  "the parameters of rule " + inQuotes(rule.name) + " that depend on one another have more than " +
                      std::to_string(limits::groundRules) + " combinations");
    }
  }
  std::vector<Chooser::Action> actions;
  forEachCombination(domains, [&](const std::vector<Value>& values) {
    Expr allowed = allOf(tied.conjuncts);
    for (const auto& [input, value] : llvm::zip(tied.inputs, values)) {
      allowed = withValue(allowed, input.variable, value);
    }
    if (!allowed.isFalse()) {
      actions.push_back({values, allowed});
    }
    return true;
  });
  return actions;
}

/// Inputs that no assignment reads need no chooser.
std::vector<Chooser> choosersOf(const FlatModel& flat, Id id, Transition& transition) {
  std::set<Id> assigned;
  for (const Expr& value : llvm::make_second_range(transition.assignments)) {
    assigned.merge(idsWhere(value, isInput));
  }
  const auto isAssigned = [&](const Transition::Input& input) { return assigned.contains(input.variable.id()); };
  std::vector<Expr> conjuncts = transition.isPossible().conjuncts();
  std::vector<Chooser> choosers;
  const std::map<unsigned, TiedInputs> allTied = takeTiedInputs(flat, transition, conjuncts);
  const Expr onState = allOf(conjuncts);
  for (const auto& [leader, tied] : allTied) {
    Chooser chooser{id, tied.inputs, actionsFor(flat.model(), flat.model().rules[transition.step.rule], tied)};
    conjuncts.push_back(anyOf(mapToVector(chooser.actions, &Chooser::Action::allowed)));
    if (llvm::any_of(tied.inputs, isAssigned)) {
      choosers.push_back(std::move(chooser));
    }
  }
  transition.guard = allOf(conjuncts);
  // While the step is not possible, a chooser is idle, which spares an enumeration its joint actions.
  for (Chooser& chooser : choosers) {
    for (Chooser::Action& action : chooser.actions) {
      action.allowed = onState && action.allowed;
    }
  }
  transition.inRange = Expr();
  if (transition.guard.isFalse()) {
    transition.assignments.clear();
    choosers.clear();
  }
  return choosers;
}

} // namespace

std::vector<Chooser> separateChoosers(FlatModel& flat) {
  std::vector<Chooser> choosers;
  for (Id id = 0; id < countOf(flat.transitions); ++id) {
    if (flat.transitions[id].isOpen) {
      llvm::append_range(choosers, choosersOf(flat, id, flat.transitions[id]));
    }
  }
  return choosers;
}

} // namespace lowerc::backends
