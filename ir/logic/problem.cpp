#include "ir/logic/problem.h"

#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {
namespace {

using Polarity = Reachability::Polarity;
using TargetKind = Reachability::Target::Kind;

Problem problemOfFormula(const Model& model, FairFormula fair) {
  if (!fair.conditions.empty()) {
    return fair;
  }
  if (fair.formula.isPlain(AG)) {
    return Reachability{Polarity::Avoid, {{.condition = !fair.formula[0].condition()}}};
  }
  const std::optional<std::vector<Expr>> goals = goalsOf(fair.formula);
  if (!goals || !model.hasOneStart()) {
    return fair;
  }
  Reachability problem{Polarity::Reach};
  for (const Expr& goal : *goals) {
    problem.targets.push_back({.condition = goal});
  }
  return problem;
}

Reachability problemOfMonitor(const Model& model, Id monitor) {
  switch (model.monitors[monitor].kind) {
  case Monitor::Kind::Accept:
    return {Polarity::Avoid, {{TargetKind::Offending}, {TargetKind::UnmarkedEnd}}, monitor};
  case Monitor::Kind::Goal:
    return {Polarity::Reach, {{TargetKind::Marked}}, monitor};
  case Monitor::Kind::Never:
  case Monitor::Kind::Assume:
    break;
  }
  return {Polarity::Avoid, {{TargetKind::Marked}}, monitor};
}

} // namespace

bool Reachability::isAboutEnds() const {
  return llvm::any_of(targets, std::mem_fn(&Target::isEnd));
}

const Expr* Reachability::forbidden() const {
  return !seeksGoals() && targets.front().kind == TargetKind::Condition ? &targets.front().condition : nullptr;
}

Problem problemOf(const Model& model, const Query& query) {
  return match(
      query.claim, [&](const FairFormula&) { return problemOfFormula(model, fairFormulaOf(model, query)); },
      [&](MonitorClaim claim) { return Problem(problemOfMonitor(model, claim.monitor)); },
      [](DeadlockFreedom) { return Problem(Reachability{Polarity::Avoid, {{TargetKind::Deadlock}}}); });
}

std::optional<Reachability> reachabilityOf(const Model& model, const Query& query) {
  Problem problem = problemOf(model, query);
  auto* reachability = std::get_if<Reachability>(&problem);
  return reachability != nullptr ? std::optional(std::move(*reachability)) : std::nullopt;
}

FairFormula fairFormulaOf(const Model& model, const Query& query) {
  FairFormula fair = std::get<FairFormula>(query.claim);
  fair.conditions.insert(fair.conditions.begin(), model.fairness.begin(), model.fairness.end());
  return fair;
}

bool asksOnlyAboutStates(const Model& model, const Query& query) {
  const auto* fair = std::get_if<FairFormula>(&query.claim);
  const auto isPlain = [](const Formula& part) { return part.isPlain(AG) || part.isPlain(EF); };
  return fair != nullptr && fair->conditions.empty() && model.fairness.empty() &&
         llvm::all_of(fair->formula.conjuncts(), isPlain);
}

} // namespace lowerc::ir
