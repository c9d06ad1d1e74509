#include "backends/emitters/common/limitations.h"

#include "backends/engines/explicit/engine.h"
#include "backends/flat/flat_model.h"
#include "backends/registry.h"
#include "ir/core/doubles.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

namespace {

/// A whole number that is rounded stays on its side of any constant that is small enough.
bool comparesWholeWithSmall(const Expr& node) {
  return isComparison(node.op()) && node[0].is(Op::ToDouble) && node[0][0].sort().isWhole() && node[1].isConstant() &&
         node[1].value().number().abs() < largestExactInteger;
}

bool mayRound(const Expr& expr) {
  if (comparesWholeWithSmall(expr)) {
    return mayRound(expr[0][0]);
  }
  return isInDoubles(expr.op()) || llvm::any_of(expr.operands(), mayRound);
}

} // namespace

void requireFinite(const Model& model, const std::string& language) {
  const Features features(model);
  if (const std::string obstacle = obstacleToFlattening(features); !obstacle.empty()) {
    const Features::Use* use = features.firstOf({Feature::Calls, Feature::DynamicObjects, Feature::UnboundedData});
    throw Error(code::unsupported, use != nullptr ? use->place : Place(),
                language + " cannot express this model: " + obstacle);
  }
}

bool isSoonSeenToBeExact(const Model& model, const Resources& resources) {
  constexpr Work fewStates = 20'000;
  constexpr Work fewNodes = 1'000'000;
  if (llvm::none_of(model.rules, [](const Rule& rule) { return rule.isApproximate() || rule.marksBound(); })) {
    return true;
  }
  if (!hasWideInput(model)) {
    return isExactWhereReached(model, {resources, fewStates});
  }
  Model probed = model;
  probed.fairness.clear();
  probed.queries = {{.isProbe = true}};
  Warnings unasked;
  const Answer answer = solve(symbolicEngine(), probed, {resources, fewNodes}, unasked).answers.front();
  return answer.resolution == Resolution::Proved && answer.approximateRule == none && answer.boundRule == none;
}

Expr unrounded(const Expr& node) {
  if (const std::optional<Op> exact = withoutRounding(node.op())) {
    return Expr::apply(*exact, node.operands());
  }
  return node.is(Op::ToDouble) ? node[0] : node;
}

std::vector<std::pair<Place, std::string>> differencesFromSource(const Model& model) {
  std::vector<std::pair<Place, std::string>> differences;
  for (const Rule& rule : model.rules) {
    if (rule.marksBound() || rule.isApproximate()) {
      differences.emplace_back(rule.origin.place, rule.marksBound() ? rule.bound.reason : rule.approximation().reason);
    }
  }
  bool rounds = false;
  forEachExpr(model, [&](const Expr& expr, const Place& place) {
    if (!rounds && mayRound(expr)) {
      rounds = true;
      differences.emplace_back(place, "numbers are exact, where the source rounds them to doubles");
    }
  });
  return differences;
}

} // namespace lowerc::backends
