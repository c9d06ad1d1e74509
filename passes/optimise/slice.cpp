// Weiser's slicing, for data only: control, and so every step, stays.
#include "ir/analysis/features.h"
#include "ir/analysis/relevance.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/state.h"
#include "passes/optimise/editing.h"
#include "passes/optimise/optimise.h"

namespace lowerc::passes {

using namespace ir;

namespace {

class Slicer {
public:
  Slicer(const Model& model, bool unboundedOnly)
      : before_(model), after_(model), relevance_(model), unboundedOnly_(unboundedOnly) {
    for (Id id = 0; id < countOf(model.fields); ++id) {
      dropped_.push_back(!relevance_.ofField(id) && (!unboundedOnly || model.fields[id].sort.isUnbounded()));
    }
    while (dropDependents()) {
    }
  }

  Transformed run() {
    DroppedArguments standIns = mapToVector(idsOf(after_.rules), [&](Id id) { return sliceRule(id); });
    std::vector<Id> formerIds = removeFields();
    const auto lift = [standIns = std::move(standIns), formerIds = std::move(formerIds)](Trace trace) {
      for (auto& [cell, value] : trace.start) {
        cell.field = formerIds[cell.field];
      }
      return withArguments(std::move(trace), standIns);
    };
    return {std::move(after_), lift};
  }

private:
  bool readsDropped(const Expr& expr) const {
    return expr.contains([&](const Expr& node) { return node.is(Op::Field) && dropped_[node.id()]; });
  }

  /// A field that does not matter must also go if it is computed from unbounded data.
  bool dropDependents() {
    bool changed = false;
    for (const Rule& rule : before_.rules) {
      forEachEffect(rule.effects, [&](const Effect& effect) {
        const bool mayGo =
            effect.kind == Effect::Kind::Assign && !dropped_[effect.field] && !relevance_.ofField(effect.field);
        if (mayGo &&
            (readsDropped(effect.value) || readsDropped(effect.object) || effect.value.contains(needsUnboundedData))) {
          dropped_[effect.field] = true;
          changed = true;
        }
      });
    }
    return changed;
  }

  void sliceEffects(std::vector<Effect>& effects) const {
    std::erase_if(effects,
                  [&](const Effect& effect) { return effect.kind == Effect::Kind::Assign && dropped_[effect.field]; });
    for (Effect& effect : effects) {
      sliceEffects(effect.body);
    }
  }

  /// Returns the stand-in of each parameter that goes.
  std::map<Id, Value> sliceRule(Id id) {
    const Rule& original = before_.rules[id];
    Rule& rule = after_.rules[id];
    sliceEffects(rule.effects);
    std::erase_if(rule.events,
                  [&](const Event& event) { return !event.condition.isTrue() && !relevance_.ofEvent(event); });
    for (Event& event : rule.events) {
      const auto isComputed = [](const Expr& argument) { return !argument.isConstant(); };
      const auto firstComputed = llvm::find_if(event.arguments, isComputed);
      if (firstComputed != event.arguments.end() && !relevance_.ofEvent(event)) {
        event.arguments.erase(firstComputed, event.arguments.end());
      }
    }
    std::map<Id, Value> standIns;
    rule.parameters.clear();
    for (Id index = 0; index < countOf(original.parameters); ++index) {
      const Parameter& parameter = original.parameters[index];
      const std::optional<Value>& standIn = relevance_.standIn(id, index);
      if (standIn && (!unboundedOnly_ || parameter.sort.isUnbounded())) {
        standIns.emplace(index, *standIn);
      } else {
        rule.parameters.push_back(parameter);
        // A mark on a value that cannot matter would only cast doubt on exact verdicts.
        rule.parameters.back().approximate = standIn ? "" : parameter.approximate;
      }
    }
    if (original.agentParameter != none) {
      rule.agentParameter = rule.findParameter(original.parameters[original.agentParameter].name);
    }
    const auto stays = [&](const Expr& conjunct) {
      return !standIns.contains(constrainedParameter(original, conjunct));
    };
    rule.guard = allOf(filterToVector(rule.guard.conjuncts(), stays));
    return standIns;
  }

  /// Returns the former id of each field that stays.
  std::vector<Id> removeFields() {
    std::vector<Id> formerIds;
    std::vector<Id> newIds(before_.fields.size(), none);
    after_.fields.clear();
    for (Id id = 0; id < countOf(before_.fields); ++id) {
      if (!dropped_[id]) {
        newIds[id] = append(after_.fields, before_.fields[id]);
        formerIds.push_back(id);
      }
    }
    const auto renumberList = [&](auto& list, const auto& fieldOf) {
      std::erase_if(list, [&](auto item) { return fieldOf(item) != none && dropped_[fieldOf(item)]; });
      for (auto& item : list) {
        fieldOf(item) = fieldOf(item) == none ? none : newIds[fieldOf(item)];
      }
    };
    for (Field& field : after_.fields) {
      if (readsDropped(field.definedWhen)) {
        field.definedWhen = Expr();
      }
    }
    rewriteNodes(after_, [&](const Expr& node) {
      const bool moves = node.is(Op::Field) && newIds[node.id()] != node.id();
      return moves ? Expr::field(node[0], newIds[node.id()], node.sort()) : node;
    });
    for (Rule& rule : after_.rules) {
      forEachEffect(rule.effects,
                    [&](Effect& effect) { effect.field = effect.field == none ? none : newIds[effect.field]; });
    }
    for (Class& owner : after_.classes) {
      renumberList(owner.fields, [](Id& field) -> Id& { return field; });
    }
    for (Object& object : after_.objects) {
      renumberList(object.values, [](std::pair<Id, Value>& given) -> Id& { return given.first; });
    }
    for (Agent& agent : after_.agents) {
      renumberList(agent.observes, [](Cell& cell) -> Id& { return cell.field; });
      for (ClassView& view : agent.observesClasses) {
        renumberList(view.fields, [](Id& field) -> Id& { return field; });
      }
    }
    return formerIds;
  }

  const Model& before_;
  Model after_;
  Relevance relevance_;
  bool unboundedOnly_;
  std::vector<bool> dropped_;
};

} // namespace

Transformed slice(const Model& model) {
  return Slicer(model, false).run();
}

Transformed sliceUnboundedData(const Model& model) {
  return Slicer(model, true).run();
}

} // namespace lowerc::passes
