// Fresh names that are never compared with one another, and that no monitor has a parameter for, might as well be one
// name: the dummy resource of LocUsT.
#include "ir/analysis/fresh_names.h"
#include "ir/analysis/subterms.h"
#include "ir/build/builder.h"
#include "ir/core/walk.h"
#include "ir/semantics/views.h"
#include "passes/lower/lower.h"
#include "passes/lower/names/object_ids.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

std::set<Id> forgettableClasses(const Model& model, const FreshNames& fresh) {
  std::set<Id> classes = fresh.classes();
  const auto keep = [&](const Sort& sort) {
    if (fresh.isFresh(sort)) {
      classes.erase(sort.id);
    }
  };
  forEachSubterm(model, [&](const Expr& node) {
    if (isEquality(node.op()) && !node[1].isConstant()) {
      keep(node[0].sort());
    }
  });
  for (const Monitor& monitor : model.monitors) {
    for (const Parameter& parameter : monitor.parameters) {
      keep(parameter.sort);
    }
  }
  // An agent that sees a field, or the class, can tell the names apart. One that sees everything knows what is true.
  for (const Id viewer : Observation(model).viewers()) {
    if (model.agents[viewer].observesAll) {
      continue;
    }
    for (const Id field : fieldsObservedBy(model, viewer)) {
      keep(model.fields[field].sort);
    }
    for (const ClassView& view : model.agents[viewer].observesClasses) {
      classes.erase(view.owner);
    }
  }
  return classes;
}

bool watchesNull(const Model& model) {
  return llvm::any_of(model.monitors, [](const Monitor& monitor) {
    return llvm::any_of(monitor.edges, [](const Monitor::Edge& edge) {
      return llvm::any_of(edge.arguments, [](const std::optional<Expr>& pattern) {
        return pattern && pattern->isConstant() && pattern->value() == Value(ObjectRef{});
      });
    });
  });
}

} // namespace

Transformed forgetObjects(const Model& model) {
  const FreshNames fresh(model);
  Model after = model;
  Builder builder(after);
  std::map<Id, Expr> others;
  for (const Id owner : forgettableClasses(model, fresh)) {
    others[owner] = after.objectExpr(builder.addObject("other", owner, {}));
  }
  const bool tellsNullApart = watchesNull(model);
  for (Id id = 0; id < countOf(after.rules); ++id) {
    Rule& rule = after.rules[id];
    const auto mayBeStatic = [&](Id family) { return fresh.mayBeStatic(family); };
    for (Event& event : rule.events) {
      for (Expr& argument : event.arguments) {
        // Then nothing reads the field any more, and it can be sliced away.
        if (argument.is(Op::Field) && fresh.isFresh(argument.sort()) && others.contains(argument.sort().id) &&
            !tellsNullApart && llvm::none_of(fresh.familiesOf(argument, id), mayBeStatic)) {
          argument = others.at(argument.sort().id);
        }
      }
    }
    const auto isForgotten = [&](const Effect& effect) {
      return effect.kind == Effect::Kind::New && others.contains(effect.owner);
    };
    std::map<std::string, Expr> replaced;
    for (const Effect& effect : llvm::make_filter_range(rule.effects, isForgotten)) {
      replaced.emplace(effect.name, others.at(effect.owner));
    }
    std::erase_if(rule.effects, isForgotten);
    forEachRuleExpr(rule, [&](Expr& expr) {
      expr = expr.rewrite([&](const Expr& node) {
        const auto found = node.is(Op::Variable) ? replaced.find(node.name()) : replaced.end();
        return found != replaced.end() && found->second.sort() == node.sort() ? found->second : node;
      });
    });
  }
  Lift lift = renumbering(model, after);
  return {std::move(after), std::move(lift)};
}

} // namespace lowerc::passes
