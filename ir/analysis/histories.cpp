#include "ir/analysis/histories.h"

#include "ir/core/expr.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::ir {
namespace {

void noteUnfit(const std::vector<Effect>& effects, const Effect* creation, std::set<Id>& made, std::set<Id>& unfit) {
  for (const Effect& effect : effects) {
    const bool setsOwn = creation != nullptr && effect.kind == Effect::Kind::Assign &&
                         effect.object == Expr::variable(creation->name, Sort::ref(creation->owner));
    if (!setsOwn) {
      unfit.insert({effect.object.sort().id, creation != nullptr ? creation->owner : none});
    }
    (effect.kind == Effect::Kind::New ? made : unfit).insert(effect.owner);
    noteUnfit(effect.body, effect.kind == Effect::Kind::New ? &effect : nullptr, made, unfit);
  }
}

/// Names the bound variables after their depth, and makes holes of the rest.
Expr withHoles(const Expr& expr, std::size_t depth, QuantifierShape& split) {
  const auto isBound = [](const std::string& name) { return name.starts_with(" bound "); };
  if (depth > 0 && !expr.isConstant() && llvm::none_of(freeVariablesOf(expr), isBound)) {
    const std::size_t index = llvm::find(split.holes, expr) - split.holes.begin();
    split.holes.resize(std::max(split.holes.size(), index + 1), expr);
    return split.hole(index);
  }
  if (!isQuantifier(expr.op())) {
    return expr.mapOperands([&](const Expr& operand) { return withHoles(operand, depth, split); });
  }
  const Expr variable = Expr::variable(" bound " + std::to_string(depth), Sort::ref(expr.id()));
  return Expr::quantifier(expr.op(), variable.name(), expr.id(),
                          withHoles(withVariable(expr[0], expr.name(), variable), depth + 1, split));
}

} // namespace

std::set<Id> historyClasses(const Model& model) {
  std::set<Id> made;
  std::set<Id> unfit;
  const auto noteSort = [&](const Sort& sort) { unfit.insert(sort.is(Sort::Kind::Ref) ? sort.id : none); };
  for (const Rule& rule : model.rules) {
    noteUnfit(rule.effects, nullptr, made, unfit);
    for (const Parameter& parameter : rule.parameters) {
      noteSort(parameter.sort);
    }
  }
  for (const Monitor& monitor : model.monitors) {
    for (const Parameter& parameter : monitor.parameters) {
      noteSort(parameter.sort);
    }
  }
  for (const Field& field : model.fields) {
    noteSort(field.sort);
  }
  for (const Object& object : model.objects) {
    unfit.insert(object.owner);
  }
  std::erase_if(made, [&](Id owner) { return unfit.contains(owner) || !model.classes[owner].locations.empty(); });
  return made;
}

QuantifierShape shapeOf(const Expr& quantifier) {
  QuantifierShape split;
  split.shape = withHoles(quantifier, 0, split);
  return split;
}

std::vector<Expr> widerCounts(const Expr& count) {
  const auto countOfAll = [&](std::vector<Expr> conditions) {
    return Expr::quantifier(Op::Count, count.name(), count.id(), allOf(std::move(conditions)));
  };
  std::vector<Expr> own;
  std::vector<Expr> open;
  for (const Expr& condition : count[0].conjuncts()) {
    (shapeOf(countOfAll({condition})).holes.empty() ? own : open).push_back(condition);
  }
  std::vector<Expr> wider;
  if (open.size() == 1) {
    wider.push_back(countOfAll(own));
  } else if (open.empty() && !own.empty()) {
    wider.push_back(countOfAll({}));
  }
  if (open.size() > 1) {
    for (const Expr& condition : open) {
      own.push_back(condition);
      wider.push_back(countOfAll(own));
      own.pop_back();
    }
  }
  return wider;
}

} // namespace lowerc::ir
