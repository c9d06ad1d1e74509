#include "ir/logic/observation.h"

#include "ir/core/walk.h"
#include "ir/logic/formulas.h"
#include "ir/logic/problem.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {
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

Aspects aspectsOf(Temporal temporal) {
  switch (temporal) {
  case Temporal::Next:
    return {Aspect::Steps};
  case Temporal::Eventually:
  case Temporal::Always:
  case Temporal::Until:
    break;
  }
  return {};
}

} // namespace

const char* describe(Aspect aspect) {
  switch (aspect) {
  case Aspect::Ends:
    return "deadlocks and the ends of runs";
  case Aspect::Fairness:
    return "fairness conditions";
  case Aspect::Paths:
    return "LTL or CTL*";
  case Aspect::UniformStrategies:
    return "uniform strategies";
  case Aspect::Strategies:
    return "strategies";
  case Aspect::Knowledge:
    return "knowledge";
  case Aspect::Steps:
    return "single steps";
  case Aspect::Branching:
    break;
  }
  return "branching time";
}

Observation::Observation(const Model& model) {
  if (model.queries.empty()) {
    aspects_ = {Aspect::Ends, Aspect::Branching};
  }
  for (const Query& query : model.queries) {
    add(model, query);
  }
  // Passes rewrite all of these, whether a query needs them or not.
  for (const Formula& condition : model.fairness) {
    add(model, condition);
  }
  for (const Monitor& monitor : model.monitors) {
    add(monitor);
  }
}

Observation::Observation(const Model& model, const Query& query) {
  add(model, query);
  if (query.monitor() != none) {
    add(model.monitors[query.monitor()]);
  }
}

void Observation::add(const Model& model, const Query& query) {
  match(
      problemOf(model, query),
      [&](const Reachability& problem) {
        if (problem.isAboutEnds()) {
          aspects_.insert(Aspect::Ends);
        }
      },
      [&](const FairFormula& fair) {
        if (!asksOnlyAboutStates(model, query)) {
          aspects_ = aspects_ | Aspects{Aspect::Ends, Aspect::Branching};
        }
        add(model, fair.formula);
        for (const Formula& condition : fair.conditions) {
          aspects_.insert(Aspect::Fairness);
          add(model, condition);
        }
      });
}

void Observation::add(const Model& model, const Formula& formula) {
  const auto viewed = [&](Aspect aspect) {
    for (const Id agent : subjectsOf(model, formula)) {
      viewers_.insert(agent);
    }
    return Aspects{aspect};
  };
  const Aspects own = match(
      formula.op(), [](Atom) { return Aspects(); }, [](Connective) { return Aspects(); },
      [](Ctl ctl) { return aspectsOf(ctl.temporal); }, [](Quantifier) { return Aspects{Aspect::Paths}; },
      [](Temporal temporal) { return aspectsOf(temporal); }, [&](Epistemic) { return viewed(Aspect::Knowledge); },
      [&](Strategic strategic) {
        const bool isUniform = model.groups[formula.subject()].isUniform;
        return aspectsOf(strategic.temporal) | Aspects{Aspect::Strategies} |
               (isUniform ? viewed(Aspect::UniformStrategies) : Aspects());
      });
  aspects_ = aspects_ | own;
  for (const Formula& operand : formula.operands()) {
    add(model, operand);
  }
}

void Observation::add(const Monitor& monitor) {
  if (countsSteps(monitor)) {
    aspects_.insert(Aspect::Steps);
  }
  const bool lists = monitor.listsViolations();
  for (const Monitor::Edge& edge : monitor.edges) {
    edges_.emplace(edge.event, std::pair(&edge, lists));
  }
}

bool Observation::watches(const Event& event, bool toList) const {
  return llvm::any_of(llvm::make_range(edges_.equal_range(event.name)), [&](const auto& entry) {
    const auto [edge, lists] = entry.second;
    return (lists || !toList) && edge->mayMatch(event);
  });
}

bool Observation::watchesAnEventOf(const Rule& rule, bool toList) const {
  return llvm::any_of(rule.events, [&](const Event& event) { return watches(event, toList); });
}

} // namespace lowerc::ir
