// Weiser's slicing again, now of steps. It works back from what the queries read: a rule is needed if it writes what a
// needed one reads, or leads to a location that a needed one leaves. Runs lose their other steps, so they may end or
// loop differently, but they reach the same.
#include "ir/core/walk.h"
#include "ir/logic/observation.h"
#include "passes/common/size.h"
#include "passes/optimise/editing.h"
#include "passes/optimise/optimise.h"
#include "passes/optimise/slots.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether reports can speak of the rule, whatever it leads to.
bool isReported(const Model& model, const Rule& rule) {
  return mayOverflow(model, rule) || !rule.events.empty() || rule.marksBound() || rule.isApproximate();
}

std::vector<bool> neededRules(const Model& model) {
  WorkBudget budget = budgetFor(model);
  const Slots slots(model, budget);
  // The rules that lead to each location and, under the code `none`, all that write a slot.
  std::map<Setting, std::vector<Id>> sources;
  std::vector<Id> pending;
  for (Id id = 0; id < countOf(model.rules); ++id) {
    const Rule& rule = model.rules[id];
    for (const Id slot : slots.writtenBy(rule)) {
      sources[{slot, none}].push_back(id);
    }
    for (const Move& move : rule.moves) {
      sources[{slots.of(move), move.to}].push_back(id);
    }
    if (isReported(model, rule)) {
      pending.push_back(id);
    }
  }
  const auto need = [&](const Setting& setting) { llvm::append_range(pending, std::exchange(sources[setting], {})); };
  const auto needReads = [&](const Expr& expr) {
    for (const Id slot : slots.readBy(expr)) {
      need({slot, none});
    }
  };
  forEachSpecificationExpr(model, [&](const Expr& expr, const Place& /*place*/) { needReads(expr); });
  std::vector<bool> isNeeded(model.rules.size());
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    if (isNeeded[id]) {
      continue;
    }
    isNeeded[id] = true;
    forEachRuleExpr(model.rules[id], needReads);
    for (const Move& move : model.rules[id].moves) {
      if (move.from != none) {
        need({slots.of(move), move.from});
      }
    }
  }
  return isNeeded;
}

} // namespace

Transformed sliceControl(const Model& model) {
  const Observation observation(model);
  Model sliced = model;
  for (Rule& rule : sliced.rules) {
    std::erase_if(rule.events, [&](const Event& event) { return !observation.watches(event); });
  }
  if (!observation.aspects().empty()) {
    return {std::move(sliced)};
  }
  const std::vector<bool> isNeeded = neededRules(sliced);
  return keepRules(std::move(sliced), isNeeded);
}

} // namespace lowerc::passes
