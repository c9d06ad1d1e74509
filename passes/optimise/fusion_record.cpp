#include "ir/logic/problem.h"
#include "passes/optimise/fusion.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::passes {

using namespace ir;

namespace {

bool isAimedAt(const ReachTarget& sought, const Model& model, Id query, Id edge) {
  if (query == none) {
    return sought.kind != ReachTarget::Kind::Goal;
  }
  if (sought.kind == ReachTarget::Kind::Edge) {
    return sought.owner == model.queries[query].monitor() && (edge == none || edge == sought.edge);
  }
  // Of several goals, the aim has to name one.
  return sought.owner == query &&
         (sought.kind == ReachTarget::Kind::Breach || std::get<FairFormula>(model.queries[query].claim).formula.is(EF));
}

bool mayBeShownByHalting(const Model& model, const Query& query) {
  const std::optional<Reachability> problem = reachabilityOf(model, query);
  return !problem || problem->isAboutEnds() || (problem->seeksGoals() && problem->monitor == none);
}

} // namespace

Trace FusionRecord::lift(const Trace& trace, const Aim& aim) const {
  Retracing run(before, trace,
                [&](Retracing& soFar, const Step& step) { return perform(soFar, rules[step.rule], step); });
  if (run.hasLoop() || run.isLost()) {
    return run.finish();
  }
  const Id query = before.queries.size() == 1 ? 0 : findNamed(before.queries, aim.query);
  if (aim.goal != none && query != none) {
    const auto isOwn = [&](const ReachTarget& each) {
      return each.kind == ReachTarget::Kind::Goal && each.owner == query;
    };
    if (const Id first = llvm::find_if(sought, isOwn) - sought.begin(); first + aim.goal < countOf(sought)) {
      reach(run, first + aim.goal, true);
    }
    return run.finish();
  }
  bool isReached = false;
  for (const bool triesAnyway : {false, true}) {
    for (Id index = 0; index < countOf(sought) && !isReached; ++index) {
      isReached = isAimedAt(sought[index], before, query, aim.edge) && reach(run, index, triesAnyway);
    }
  }
  if (trace.loopStart || query == none || (!isReached && mayBeShownByHalting(before, before.queries[query]))) {
    halt(run);
  }
  return run.finish();
}

/// A step that it needs may have been taken already, for a rule that only had to see it done.
bool FusionRecord::perform(Retracing& run, const Recipe& recipe, Step step) const {
  const std::size_t length = run.length();
  step.rule = recipe.rule;
  for (const Id needed : llvm::reverse(recipe.needs)) {
    if (run.fire(step)) {
      return true;
    }
    perform(run, postponed[needed], {});
  }
  if (run.fire(step)) {
    return true;
  }
  run.goBackTo(length);
  return false;
}

/// The sought condition takes every postponed step to be still open. So it can be false where one has been taken for
/// a rule that had to see it done, and then only trying the remaining steps tells.
bool FusionRecord::reach(Retracing& run, Id index, bool triesAnyway) const {
  const auto holds = [&](const Expr& condition) { return evaluate(before, run.state(), condition).truth(); };
  const bool isSure = holds(sought[index].condition);
  if (!isSure && (!triesAnyway || revisions[index].empty())) {
    return false;
  }
  const std::size_t length = run.length();
  for (const Revision& revision : llvm::reverse(revisions[index])) {
    if (!holds(revision.condition)) {
      perform(run, postponed[revision.postponed], {});
    }
  }
  if (!isSure && !holds(revisions[index].front().condition)) {
    run.goBackTo(length);
    return false;
  }
  return true;
}

/// Takes what is still put off, if that leaves nothing else to do.
void FusionRecord::halt(Retracing& run) const {
  const std::size_t length = run.length();
  std::set<Id> open;
  for (const Recipe& recipe : postponed) {
    open.insert(recipe.rule);
  }
  const Interpreter interpreter(before);
  // Postponed steps form no cycle, so the limit only keeps a run that is not about to halt from going far.
  for (std::size_t known = SIZE_MAX; known != run.length() && run.length() <= length + 2 * postponed.size();) {
    known = run.length();
    for (const Id rule : open) {
      if (interpreter.mightFire(run.state(), before.rules[rule])) {
        run.fire({rule});
      }
    }
  }
  if (!run.isStuck()) {
    run.goBackTo(length);
  }
}

} // namespace lowerc::passes
