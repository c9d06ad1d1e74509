#include "ir/build/builder.h"
#include "ir/logic/problem.h"
#include "passes/common/select.h"
#include "passes/optimise/fusion.h"

namespace lowerc::passes {

using namespace ir;

std::vector<ReachTarget> takeTargets(Model& model) {
  std::vector<ReachTarget> sought;
  const auto take = [&](ReachTarget::Kind kind, Id owner, Id edge, const Expr& written) {
    const Expr condition = model.expandPredicates(written);
    sought.push_back({kind, owner, edge, kind == ReachTarget::Kind::Breach ? !condition : condition,
                      written.is(Op::Predicate) ? model.predicates[written.id()] : Predicate()});
  };
  for (Id id = 0; id < countOf(model.queries); ++id) {
    Query& query = model.queries[id];
    if (!asksOnlyAboutStates(model, query)) {
      continue;
    }
    for (const Formula& part : std::exchange(std::get<FairFormula>(query.claim).formula, {}).conjuncts()) {
      take(part.is(EF) ? ReachTarget::Kind::Goal : ReachTarget::Kind::Breach, id, none, part[0].condition());
    }
  }
  for (Id id = 0; id < countOf(model.monitors); ++id) {
    Monitor& monitor = model.monitors[id];
    const bool seeks = monitor.kind == Monitor::Kind::Never || monitor.kind == Monitor::Kind::Goal;
    if (!seeks || !monitor.isLatch() || !monitor.parameters.empty() || !monitor.condition.isTrue()) {
      continue;
    }
    for (Id edge = 0; edge < countOf(monitor.edges); ++edge) {
      if (monitor.edges[edge].event.empty()) {
        take(ReachTarget::Kind::Edge, id, edge, std::exchange(monitor.edges[edge].guard, {}));
      }
    }
  }
  return sought;
}

void putBack(Model& model, const std::vector<ReachTarget>& sought) {
  dropUnusedPredicates(model);
  UniqueNames names;
  for (const auto& list : {namesOf(model.objects), namesOf(model.predicates)}) {
    for (const std::string& name : list) {
      names.reserve(name);
    }
  }
  std::map<Id, std::vector<Formula>> parts;
  for (const ReachTarget& each : sought) {
    Expr written = each.kind == ReachTarget::Kind::Breach ? !each.condition : each.condition;
    if (!each.predicate.name.empty()) {
      written =
          Expr::predicate(append(model.predicates, {names.take(each.predicate.name), written, each.predicate.origin}));
    }
    if (each.kind == ReachTarget::Kind::Edge) {
      model.monitors[each.owner].edges[each.edge].guard = written;
    } else {
      parts[each.owner].push_back(Formula::apply(each.kind == ReachTarget::Kind::Goal ? EF : AG, {written}));
    }
  }
  for (const auto& [query, conjuncts] : parts) {
    model.queries[query].claim = FairFormula{Formula::all(conjuncts)};
  }
}

} // namespace lowerc::passes
