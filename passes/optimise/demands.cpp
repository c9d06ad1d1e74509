#include "passes/optimise/demands.h"

#include "ir/core/walk.h"
#include "passes/optimise/optimise.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether reading the same state twice can take the monitor further than reading it once.
bool countsSteps(const Monitor& monitor) {
  std::set<Id> sources;
  for (const Monitor::Edge& edge : monitor.edges) {
    if (edge.event.empty()) {
      sources.insert(edge.from);
    }
  }
  return llvm::any_of(monitor.edges,
                      [&](const Monitor::Edge& edge) { return edge.event.empty() && sources.contains(edge.to); });
}

} // namespace

bool isOptimisable(const Model& model) {
  bool isStatic = true;
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      isStatic =
          isStatic && !effect.creates() && effect.kind != Effect::Kind::Delete && effect.kind != Effect::Kind::Return;
    });
  }
  return isStatic && !model.haltsWhenStuck;
}

Demands::Demands(const Model& model) : branching(model.queries.empty()) {
  const auto scan = [&](const Expr& node) {
    knowledge = knowledge || isEpistemic(node.op());
    strategies = strategies || isStrategic(node.op());
    steps = steps || isAboutNextStep(node.op());
  };
  for (const Query& query : model.queries) {
    query.formula.visit(scan);
    branching = branching || (query.kind == Query::Kind::Formula && !asksOnlyWhatIsReached(model, query));
    ends = ends || query.kind == Query::Kind::DeadlockFree;
  }
  for (const Expr& condition : model.fairness) {
    condition.visit(scan);
  }
  for (const Monitor& monitor : model.monitors) {
    steps = steps || countsSteps(monitor);
    ends = ends || monitor.kind == Monitor::Kind::Accept;
    const bool lists = monitor.listsViolations();
    for (const Monitor::Edge& edge : monitor.edges) {
      edges_.emplace(edge.event, std::pair(&edge, lists));
    }
  }
  ends = ends || branching;
}

bool Demands::watches(const Event& event, bool toList) const {
  return llvm::any_of(llvm::make_range(edges_.equal_range(event.name)), [&](const auto& entry) {
    const auto [edge, lists] = entry.second;
    return (lists || !toList) && edge->mayMatch(event);
  });
}

bool Demands::watchesAnEventOf(const Rule& rule, bool toList) const {
  return llvm::any_of(rule.events, [&](const Event& event) { return watches(event, toList); });
}

bool asksOnlyWhatIsReached(const Model& model, const Query& query) {
  const auto isPlain = [](const Expr& part) { return part.isPlain(Op::AG) || part.isPlain(Op::EF); };
  return query.kind == Query::Kind::Formula && model.fairness.empty() &&
         llvm::all_of(query.formula.conjuncts(), isPlain);
}

void forEachStateCondition(const Expr& formula, const std::function<void(const Expr&)>& see) {
  if (!formula.isModal()) {
    see(formula);
    return;
  }
  for (const Expr& operand : formula.operands()) {
    forEachStateCondition(operand, see);
  }
}

} // namespace lowerc::passes
