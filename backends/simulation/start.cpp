// Arbitrary fields are solved for like the parameters of a rule whose guard is the initial condition.
#include "backends/simulation/solver.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/semantics/values.h"

#include <map>

namespace lowerc::backends {

using namespace ir;

namespace {

constexpr int mostAttempts = 1000;

/// The conjuncts of the initial condition that read only fields of named objects, with parameters for those.
std::vector<Expr> conditionsOn(const Model& model, const std::map<Cell, Expr>& values) {
  std::vector<Expr> conditions = model.expandPredicates(model.initially).conjuncts();
  for (Expr& condition : conditions) {
    condition = condition.rewrite([&](const Expr& node) {
      const bool isNamed = node.is(Op::Field) && node[0].isConstant();
      return isNamed ? lookupOr(values, Cell{node[0].value().object(), node.id()}, node) : node;
    });
  }
  std::erase_if(conditions, readsState);
  return conditions;
}

} // namespace

State chooseStart(const Model& model, std::mt19937_64& random) {
  Rule starting;
  std::vector<std::pair<Cell, Value>> arbitrary;
  std::map<Cell, Expr> values;
  for (Id object = 0; object < countOf(model.objects); ++object) {
    for (const Id field : model.classes[model.objects[object].owner].fields) {
      const Cell cell{object, field};
      if (const std::optional<Value> fixed = model.initialValue(cell)) {
        values[cell] = Expr::constant(*fixed, model.fields[field].sort);
      } else {
        starting.parameters.push_back({std::to_string(arbitrary.size()), model.fields[field].sort});
        arbitrary.emplace_back().first = cell;
        values[cell] = starting.parameters.back().expr();
      }
    }
  }
  const std::vector<Expr> conditions = conditionsOn(model, values);
  std::vector<std::vector<Value>> candidates(arbitrary.size());
  for (int attempt = 0; attempt < mostAttempts; ++attempt) {
    for (Id index = 0; index < countOf(arbitrary); ++index) {
      const Sort& sort = starting.parameters[index].sort;
      candidates[index] =
          sort.is(Sort::Kind::Ref) ? fieldValuesOf(model, sort) : candidatesFor(model, {}, starting, index, conditions);
      llvm::shuffle(candidates[index].begin(), candidates[index].end(), random);
    }
    const std::optional<std::vector<Value>> solution = solve(model, {}, starting, conditions, candidates);
    if (!solution) {
      break;
    }
    for (Id index = 0; index < countOf(arbitrary); ++index) {
      arbitrary[index].second = (*solution)[index];
    }
    if (std::optional<State> state = Interpreter(model).start(arbitrary)) {
      return std::move(*state);
    }
  }
  throw Error(code::noInitialState, {}, "no state was found that meets the initial condition");
}

} // namespace lowerc::backends
