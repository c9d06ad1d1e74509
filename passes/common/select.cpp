#include "passes/common/select.h"

#include "ir/core/walk.h"

namespace lowerc::passes {

using namespace ir;

void dropUnusedPredicates(Model& model) {
  for (Field& field : model.fields) {
    field.definedWhen = model.expandPredicates(field.definedWhen);
  }
  const std::vector<Predicate> all = std::exchange(model.predicates, {});
  std::vector<bool> used(all.size());
  const auto mark = [&](const Expr& expr, const Place& /*place*/) {
    expr.visit([&](const Expr& node) {
      if (node.is(Op::Predicate)) {
        used[node.id()] = true;
      }
    });
  };
  forEachExpr(model, mark);
  for (Id id = countOf(all) - 1; id >= 0; --id) {
    if (used[id]) {
      mark(all[id].body, {});
    }
  }
  std::vector<Id> renumbered(all.size(), none);
  for (Id id = 0; id < countOf(all); ++id) {
    renumbered[id] = used[id] ? append(model.predicates, all[id]) : none;
  }
  forEachExpr(model, [&](Expr& expr, const Place& /*place*/) {
    expr = expr.rewrite(
        [&](const Expr& node) { return node.is(Op::Predicate) ? Expr::predicate(renumbered[node.id()]) : node; });
  });
}

Model selectQueries(const Model& model, const std::vector<Id>& queries) {
  Model selected = model;
  selected.queries.clear();
  std::erase_if(selected.monitors, [](const Monitor& monitor) { return monitor.kind != Monitor::Kind::Assume; });
  for (const Id id : queries) {
    Query query = model.queries[id];
    if (query.monitor() != none) {
      const Monitor& monitor = model.monitors[query.monitor()];
      const Id known = findNamed(selected.monitors, monitor.name);
      query.claim = MonitorClaim{known != none ? known : append(selected.monitors, monitor)};
    }
    selected.queries.push_back(std::move(query));
  }
  dropUnusedPredicates(selected);
  return selected;
}

Model withoutApproximateRules(Model model) {
  for (Rule& rule : model.rules) {
    if (rule.isApproximate()) {
      rule = {.name = rule.name, .guard = Expr::boolean(false), .origin = rule.origin};
    }
  }
  return model;
}

} // namespace lowerc::passes
