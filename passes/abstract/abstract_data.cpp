// Makes data finite in four stages, each with a file under data/: find the fields that take few values; isolate what
// is inexact and gather the tests made of the rest; choose values for each family of cells; and encode. Where not every
// kind of value can be found, more is guessed, and the last three stages start again.
#include "ir/analysis/features.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "passes/abstract/abstract.h"
#include "passes/abstract/data/stages.h"
#include "passes/common/select.h"
#include "passes/optimise/optimise.h"

namespace lowerc::passes {

using namespace ir;

namespace {

void refuseWhatCannotBeCounted(const Model& model) {
  if (const Features features(model);
      const Features::Use* use = features.firstOf({Feature::Calls, Feature::DynamicObjects})) {
    throw Error(code::unsupported, use->place, "data cannot be made finite, since " + use->explain());
  }
  for (const Monitor& monitor : model.monitors) {
    for (const Parameter& parameter : monitor.parameters) {
      if (parameter.sort.isUnbounded()) {
        throw Error(code::unsupported, monitor.origin.place,
                    "the parameter " + inQuotes(parameter.name) + " of monitor " + inQuotes(monitor.name) +
                        " has no finite sort");
      }
    }
  }
}

/// Returns how to read the enumerations that stand for data.
Decoding encodeMostExactly(Model& model, Inexact policy) {
  std::vector<Expr> certain = mapToVector(model.rules, [&](Rule& rule) { return constrainUnknowns(rule); });
  forEachExpr(model, [](Expr& expr, const Place& /*place*/) { expr = simplifyData(expr); });
  DataCells known(model);
  useIntegerArithmetic(model, known);
  const Model exact = model;
  for (;; model = exact) {
    DataCells cells = known;
    isolateInexactData(model, cells, policy);
    for (Id id = 0; id < countOf(model.rules); ++id) {
      markWhereUnknownsMayNotFit(model.rules[id], countOf(exact.rules[id].parameters), certain[id]);
    }
    if (std::optional<std::vector<Domain>> domains = chooseDomains(model, cells, policy, known)) {
      dropAlikeUnknowns(model, cells, *domains);
      return encodeData(model, cells, *domains, policy);
    }
  }
}

Transformed makeFinite(Model model, Inexact policy) {
  refuseWhatCannotBeCounted(model);
  std::vector<std::size_t> parameterCounts;
  for (Rule& rule : model.rules) {
    parameterCounts.push_back(rule.parameters.size());
    // A guess belongs to a rule, so what a rule tests must stand in the rule.
    forEachRuleExpr(rule, [&](Expr& expr) { expr = model.expandPredicates(expr); });
  }
  dropUnusedPredicates(model);
  Decoding decoding = encodeMostExactly(model, policy);
  const auto lift = [decoding = std::move(decoding), parameterCounts = std::move(parameterCounts)](Trace trace) {
    const auto decode = [&](Value& value) {
      if (value.isMember() && decoding.contains(value.member().enumeration)) {
        value = decoding.at(value.member().enumeration)[value.member().index];
      }
    };
    for (auto& [cell, value] : trace.start) {
      decode(value);
    }
    for (Step& step : trace.steps) {
      step.arguments.resize(parameterCounts[step.rule]);
      for (auto& each : step.arguments) {
        decode(each);
      }
    }
    return trace;
  };
  return {std::move(model), lift};
}

Transformed sliceThenMakeFinite(const Model& model, Inexact policy) {
  Transformed result = sliceUnboundedData(model);
  if (Features(result.model).use(Feature::UnboundedData) != nullptr) {
    result.then(makeFinite(std::move(result.model), policy));
  }
  if (policy == Inexact::Approximate) {
    for (Rule& rule : result.model.rules) {
      limitUnknownsInGuard(result.model, rule);
      settleUnreadUnknowns(rule);
    }
  }
  return result;
}

} // namespace

Transformed abstractData(const Model& model) {
  return sliceThenMakeFinite(model, Inexact::Approximate);
}

Transformed sampleData(const Model& model) {
  return sliceThenMakeFinite(model, Inexact::Sample);
}

} // namespace lowerc::passes
