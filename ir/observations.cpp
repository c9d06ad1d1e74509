#include "ir/diagnostics.h"
#include "ir/verifier.h"
#include "ir/walk.h"

#include <set>

namespace lowerc::ir {
namespace {

/// Checks one agent's view of one rule.
class ChoiceCheck {
public:
  /// `self` is the object that the rule's agent parameter stands for, if it has one.
  ChoiceCheck(const Model& model, const std::vector<bool>& varies, const Rule& rule, Id agent, Id self)
      : model_(model), varies_(varies), rule_(rule), agent_(agent), self_(self) {}

  void run(const std::set<Cell>& observed) const {
    for (const Move& move : rule_.moves) {
      if (move.from != none) {
        reads(Expr::at(move.object, move.from), observed);
      }
    }
    reads(model_.expandPredicates(rule_.guard), observed);
  }

private:
  std::vector<Id> candidates(const Expr& object) const {
    if (object.isConstant()) {
      return object.value().object() == none ? std::vector<Id>() : std::vector{object.value().object()};
    }
    if (self_ != none && object == rule_.parameters[rule_.agentParameter].expr()) {
      return {self_};
    }
    return model_.objectsOf(object.sort().id);
  }

  void reads(const Expr& condition, const std::set<Cell>& observed) const {
    condition.visit([&](const Expr& node) {
      if (!node.is(Op::At) && !(node.is(Op::Field) && varies_[node.id()])) {
        return;
      }
      for (const Id object : candidates(node[0])) {
        const Cell cell{object, node.is(Op::At) ? none : node.id()};
        if (!observed.contains(cell)) {
          refuse(cell);
        }
      }
    });
  }

  [[noreturn]] void refuse(const Cell& cell) const {
    const std::string& object = model_.objects[cell.object].name;
    const std::string what =
        cell.field == none ? "the location of " + inQuotes(object) : inQuotes(model_.sourceName(object, cell.field));
    throw Error(code::invalidModel, rule_.origin.place,
                "rule " + inQuotes(rule_.name) + ": it depends on " + what + ", which its agent " +
                    inQuotes(model_.agents[agent_].name) +
                    " does not observe; knowledge and strategies need agents that act on what they see");
  }

  const Model& model_;
  const std::vector<bool>& varies_;
  const Rule& rule_;
  Id agent_;
  Id self_;
};

/// A field that has one value in every state is common knowledge.
std::vector<bool> varyingFields(const Model& model) {
  std::vector<bool> varies;
  varies.reserve(model.fields.size());
  for (const Field& field : model.fields) {
    varies.push_back(field.arbitrary);
  }
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign) {
        varies[effect.field] = true;
      }
    });
  }
  return varies;
}

} // namespace

void verifyObservations(const Model& model) {
  const std::vector<bool> varies = varyingFields(model);
  std::vector<std::set<Cell>> observed;
  observed.reserve(model.agents.size());
  for (const Agent& agent : model.agents) {
    observed.emplace_back(agent.observes.begin(), agent.observes.end());
  }
  for (const Rule& rule : model.rules) {
    const bool byObject = rule.agentParameter != none;
    for (const Id self : byObject ? model.objectsOf(rule.parameters[rule.agentParameter].sort.id) : std::vector{none}) {
      const Id agent = byObject ? model.agentOf(self) : rule.agent;
      if (agent != environment) {
        ChoiceCheck(model, varies, rule, agent, self).run(observed[agent]);
      }
    }
  }
}

} // namespace lowerc::ir
