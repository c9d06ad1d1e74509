#include "frontends/bpel/lower/control/built_in_properties.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;

namespace {

Monitor::Edge onFault(const std::string& standardFault) {
  return {0, 1, "fault", {Expr::string("bpel:" + standardFault)}};
}

/// That each instance which exists and has not ended can move again, even if others can for ever.
Formula noneIsStuck(Round& round, const std::deque<Lowering>& instances) {
  std::vector<Formula> conditions;
  for (const Lowering& each : instances) {
    const Instance& instance = each.instance;
    const Expr isFine = !instance.isCreated() || each.threads.hasEnded() || each.threads.canMove();
    conditions.push_back(
        Formula::apply(EF, {round.builder.addPredicate(instance.name() + " can move", isFine, instance.origin)}));
  }
  return Formula::apply(AG, {Formula::all(conditions)});
}

std::vector<Monitor::Edge> onRaces(std::deque<Lowering>& instances) {
  std::vector<Monitor::Edge> edges = {{0, 1, "race"}};
  for (Lowering& each : instances) {
    for (const Expr& race : findRaces(each.instance, each.threads)) {
      edges.push_back({0, 1, "", {}, race});
    }
  }
  return edges;
}

Formula allStart(Round& round, const std::deque<Lowering>& instances) {
  // A subprocess has an element for each call, and is alive if one of them starts.
  std::map<std::pair<std::string, std::string>, Id> firstElements;
  std::map<Id, std::vector<Expr>> starts;
  for (const Lowering& each : instances) {
    for (const auto& [id, conditions] : each.starts) {
      const Element& element = round.model().outline[id];
      std::vector<Expr>& all = starts[firstElements.try_emplace({element.place.str(), element.kind}, id).first->second];
      llvm::append_range(all, conditions);
    }
  }
  std::vector<Formula> goals;
  for (const auto& [id, conditions] : starts) {
    const Element& element = round.model().outline[id];
    const Expr goal = round.builder.addPredicate(element.label + " starts", anyOf(conditions), {element.place, id});
    goals.push_back(Formula::apply(EF, {goal}));
  }
  return Formula::all(goals);
}

} // namespace

void addBuiltInProperties(Round& round, std::deque<Lowering>& instances) {
  Model& model = round.model();
  const Origin& origin = instances.front().instance.origin;
  const auto require = [&](const std::string& name, const Formula& formula) {
    model.queries.push_back({name, FairFormula{formula}, origin});
  };
  const auto forbid = [&](const std::string& name, std::vector<Monitor::Edge> edges) {
    const Monitor monitor{
        .name = name, .states = {"fine", "seen"}, .marked = {1}, .edges = std::move(edges), .origin = origin};
    model.queries.push_back({name, MonitorClaim{append(model.monitors, monitor)}, origin});
  };
  if (round.isComposed) {
    require("deadlock-free", noneIsStuck(round, instances));
  } else {
    model.queries.push_back({"deadlock-free", DeadlockFreedom(), origin});
  }
  forbid("no-missing-reply", {onFault("missingReply"), {0, 1, "unanswered"}});
  forbid("no-conflicting-receive",
         {onFault("conflictingReceive"), onFault("ambiguousReceive"), onFault("conflictingRequest")});
  forbid("no-uninitialized-read", {onFault("uninitializedVariable")});
  forbid("no-selection-failure", {onFault("selectionFailure")});
  forbid("no-unhandled-fault", {{0, 1, "unhandled"}});
  forbid("no-data-race", onRaces(instances));
  require("no-dead-activity", allStart(round, instances));
  for (Query& query : model.queries) {
    query.isBuiltIn = true;
  }
}

} // namespace lowerc::bpel
