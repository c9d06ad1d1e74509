#include "passes/optimise/editing.h"

#include "ir/analysis/features.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

void rewriteNodes(Model& model, const std::function<Expr(const Expr&)>& change) {
  const auto rewritten = [&](const Expr& expr) { return expr.isConstant() ? expr : expr.rewrite(change); };
  forEachExpr(model, [&](Expr& expr, const Place& /*place*/) { expr = rewritten(expr); });
  for (Field& field : model.fields) {
    field.definedWhen = rewritten(field.definedWhen);
  }
}

void relocate(Model& model, const std::vector<std::vector<Id>>& newIds) {
  for (Object& object : model.objects) {
    object.location = newIds[object.owner].empty() ? 0 : newIds[object.owner][object.location];
  }
  for (Rule& rule : model.rules) {
    for (Move& move : rule.moves) {
      const std::vector<Id>& ids = newIds[move.object.sort().id];
      move.from = move.from == none ? none : ids[move.from];
      move.to = ids[move.to];
    }
  }
}

void keepLocations(Model& model, const std::vector<std::vector<bool>>& kept) {
  if (llvm::none_of(kept, [](const std::vector<bool>& each) { return llvm::is_contained(each, false); })) {
    return;
  }
  std::vector<std::vector<Id>> newIds(model.classes.size());
  for (Id owner = 0; owner < countOf(model.classes); ++owner) {
    std::vector<Location> all = std::exchange(model.classes[owner].locations, {});
    for (Id id = 0; id < countOf(all); ++id) {
      newIds[owner].push_back(kept[owner][id] ? append(model.classes[owner].locations, std::move(all[id])) : none);
    }
  }
  relocate(model, newIds);
  rewriteNodes(model, [&](const Expr& node) {
    if (!node.is(Op::At)) {
      return node;
    }
    const Id id = newIds[node[0].sort().id][node.id()];
    return id == none ? Expr::boolean(false) : Expr::at(node[0], id);
  });
}

Transformed keepRules(Model model, const std::vector<bool>& kept) {
  std::vector<Id> formerIds = filterToVector(idsOf(model.rules), [&](Id id) { return kept[id]; });
  model.rules = mapToVector(formerIds, [&](Id id) { return std::move(model.rules[id]); });
  const auto lift = [formerIds = std::move(formerIds)](Trace trace) {
    for (Step& step : trace.steps) {
      step.rule = formerIds[step.rule];
    }
    return trace;
  };
  return {std::move(model), lift};
}

Trace withArguments(Trace trace, const DroppedArguments& dropped) {
  for (Step& step : trace.steps) {
    for (const auto& [index, value] : dropped[step.rule]) {
      step.arguments.insert(step.arguments.begin() + index, value);
    }
  }
  return trace;
}

Transformed ifStillFinite(const Model& model, Transformed result) {
  const auto isFinite = [](const Model& each) { return Features(each).use(Feature::UnboundedData) == nullptr; };
  if (!isFinite(result.model) && isFinite(model)) {
    return {model};
  }
  return result;
}

} // namespace lowerc::passes
