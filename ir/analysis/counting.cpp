// Recognises loops and sums over numbers from the input.
#include "ir/analysis/features.h"
#include "ir/analysis/relevance.h"
#include "ir/analysis/subterms.h"
#include "ir/core/walk.h"

namespace lowerc::ir {

namespace {

std::set<Id> unboundedFieldsIn(const Expr& expr) {
  return idsWhere(expr, [](const Expr& node) { return node.is(Op::Field) && node.sort().isUnbounded(); });
}

/// The fields that a sum which is assigned to one of them reads.
std::vector<std::pair<Id, std::set<Id>>> sumsOf(const Model& model) {
  std::vector<std::pair<Id, std::set<Id>>> sums;
  for (const Rule& rule : model.rules) {
    forEachEffect(rule.effects, [&](const Effect& effect) {
      effect.value.visit([&](const Expr& node) {
        if (node.is(Op::Add) || node.is(Op::Subtract) || node.is(Op::DoubleAdd)) {
          if (std::set<Id> read = unboundedFieldsIn(node); read.contains(effect.field)) {
            sums.emplace_back(effect.field, std::move(read));
          }
        }
      });
    });
  }
  return sums;
}

bool isComparedWithField(const Model& model, Id counter) {
  return llvm::any_of(model.rules, [&](const Rule& rule) {
    return rule.guard.contains([&](const Expr& node) {
      const std::set<Id> read = isComparison(node.op()) ? unboundedFieldsIn(node) : std::set<Id>();
      return read.size() > 1 && read.contains(counter);
    });
  });
}

bool takesNumbers(const Model& model, const Relevance& relevance) {
  for (Id rule = 0; rule < countOf(model.rules); ++rule) {
    for (Id index = 0; index < countOf(model.rules[rule].parameters); ++index) {
      const Parameter& parameter = model.rules[rule].parameters[index];
      if (parameter.sort.isUnbounded() && parameter.sort.isNumeric() && parameter.approximate.empty() &&
          relevance.ofParameter(rule, index)) {
        return true;
      }
    }
  }
  return false;
}

} // namespace

bool countsOnInput(const Model& model) {
  const std::vector<std::pair<Id, std::set<Id>>> sums = sumsOf(model);
  if (sums.empty()) {
    return false;
  }
  const Relevance relevance(model);
  return takesNumbers(model, relevance) && llvm::any_of(sums, [&](const auto& sum) {
           return relevance.ofField(sum.first) && (sum.second.size() > 1 || isComparedWithField(model, sum.first));
         });
}

} // namespace lowerc::ir
