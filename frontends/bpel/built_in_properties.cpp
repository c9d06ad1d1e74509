#include "frontends/bpel/built_in_properties.h"

#include <span>

namespace lowerc::bpel {

using namespace ir;

namespace {

Monitor::Edge onFault(const std::string& standardFault) {
  return {0, 1, "fault", {Expr::string("bpel:" + standardFault)}};
}

void forbid(Round& round, const std::string& name, std::vector<Monitor::Edge> edges) {
  const Monitor monitor{
      .name = name, .states = {"fine", "seen"}, .marked = {1}, .edges = std::move(edges), .origin = round.origin};
  round.model().queries.push_back(
      {name, Query::Kind::Monitor, append(round.model().monitors, monitor), {}, round.origin});
}

/// For some threads: that one is about to access a variable, that one is about to write it, and that two conflict.
struct Contention {
  Expr accesses;
  Expr writes;
  Expr races = Expr::boolean(false);
};

/// Halves the threads, so that the formula does not list every pair.
Contention contentionAmong(std::span<const Contention> threads) {
  if (threads.size() == 1) {
    return threads.front();
  }
  const Contention left = contentionAmong(threads.first(threads.size() / 2));
  const Contention right = contentionAmong(threads.subspan(threads.size() / 2));
  return {left.accesses || right.accesses, left.writes || right.writes,
          anyOf({left.races, right.races, left.writes && right.accesses, left.accesses && right.writes})};
}

Expr someRace(const Control& control) {
  std::vector<Expr> races;
  for (const auto& [unit, accesses] : control.accesses()) {
    std::vector<Contention> threads;
    for (const auto& [thread, conditions] : accesses.any) {
      const auto writing = accesses.writing.find(thread);
      threads.push_back(
          {anyOf(conditions), writing == accesses.writing.end() ? Expr::boolean(false) : anyOf(writing->second)});
    }
    races.push_back(contentionAmong(threads).races);
  }
  return anyOf(races) && control.isCalm();
}

} // namespace

void addBuiltInProperties(Round& round, const Control& control, const Expr& owesReply,
                          const std::vector<Start>& starts) {
  Model& model = round.model();
  const auto require = [&](const std::string& name, const Expr& formula) {
    model.queries.push_back({name, Query::Kind::Formula, none, formula, round.origin});
  };
  model.queries.push_back({"deadlock-free", Query::Kind::DeadlockFree, none, {}, round.origin});
  forbid(round, "no-missing-reply", {onFault("missingReply"), {0, 1, "", {}, control.hasEnded() && owesReply}});
  forbid(round, "no-conflicting-receive",
         {onFault("conflictingReceive"), onFault("ambiguousReceive"), onFault("conflictingRequest")});
  forbid(round, "no-uninitialized-read", {onFault("uninitializedVariable")});
  forbid(round, "no-selection-failure", {onFault("selectionFailure")});
  forbid(round, "no-unhandled-fault", {{0, 1, "unhandled"}});
  require("no-data-race",
          Expr::apply(Op::AG, {!round.builder.addPredicate("data race", someRace(control), round.origin)}));
  std::vector<Expr> goals;
  for (const Start& start : starts) {
    const std::string name = model.outline[start.origin.element].label + " starts";
    goals.push_back(Expr::apply(Op::EF, {round.builder.addPredicate(name, start.condition, start.origin)}));
  }
  require("no-dead-activity", allOf(goals));
}

} // namespace lowerc::bpel
