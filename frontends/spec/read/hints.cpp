// The `invariants` of a file are claims. They are checked for the author's sake and go no further: the engine finds
// the invariants that it needs.
#include "frontends/spec/read/syntax.h"
#include "ir/core/model.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lowerc::spec {

using namespace ir;

namespace {

/// For each counter, the hints that weigh it, with the weight.
using HintWeights = std::vector<std::vector<std::pair<Id, std::int64_t>>>;

/// What a rule adds to the sums: by hint, and by the counter that the amount is a factor of, or `none`.
std::map<std::pair<Id, Id>, Number> changesBy(const NetRule& rule, const HintWeights& weights) {
  std::map<std::pair<Id, Id>, Number> changes;
  const auto add = [&](Id hint, Id counter, Number amount) {
    const auto fixes = [&](const Constraint& test) { return test.counter == counter && test.isExact(); };
    if (const auto fixed = llvm::find_if(rule.guard, fixes); fixed != rule.guard.end()) {
      amount = amount * fixed->low;
      counter = none;
    }
    changes[{hint, counter}] = changes[{hint, counter}] + amount;
  };
  for (const Update& update : rule.updates) {
    for (const auto& [hint, weight] : weights[update.counter]) {
      add(hint, none, Number(weight) * update.constant);
      if (update.sources.size() == 1 && update.sources.front() == update.counter) {
        continue;
      }
      add(hint, update.counter, -weight);
      for (const Id source : update.sources) {
        add(hint, source, weight);
      }
    }
  }
  return changes;
}

} // namespace

void checkHints(const Net& net, const Source& source, Warnings& warnings) {
  if (net.hints.empty()) {
    return;
  }
  HintWeights weights(net.counters.size());
  for (Id hint = 0; hint < countOf(net.hints); ++hint) {
    for (const Constraint& weight : net.hints[hint]) {
      weights[weight.counter].emplace_back(hint, weight.low);
    }
  }
  std::map<Id, Id> firstBreaker;
  for (Id rule = 0; rule < countOf(net.rules); ++rule) {
    const auto changes = [&] { return changesBy(net.rules[rule], weights); };
    for (const auto& [term, amount] : locatedAt(source->placeAt(net.rules[rule].offset), changes)) {
      if (amount != 0) {
        firstBreaker.try_emplace(term.first, rule);
      }
    }
  }
  for (const auto& [hint, rule] : firstBreaker) {
    warnings.add(code::notInductive, source->placeAt(net.hints[hint].front().offset),
                 "this invariant is not inductive: rule " + std::to_string(rule + 1) + " (line " +
                     std::to_string(source->placeAt(net.rules[rule].offset).line) +
                     ") can change its sum; no verdict rests on it");
  }
}

} // namespace lowerc::spec
