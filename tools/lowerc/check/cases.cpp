// A case split on a boolean that stands for one unknown fact, such as whether an engine follows a rule.
#include "passes/common/select.h"
#include "tools/lowerc/check/methods.h"
#include "tools/lowerc/check/plan.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

/// One that a result has met, since any other would cost time in vain. Null if there is none.
const Parameter* uniformValueInTheWay(const Checking& checking, const Attempt::Queries& open) {
  std::set<Approximation> met;
  for (const Id query : open) {
    met.insert(checking.ledger[query].approximation);
    for (const Result::Unconfirmed& site : checking.ledger[query].unconfirmed) {
      met.insert(site.approximation);
    }
  }
  for (const Rule& rule : checking.model.rules) {
    for (const Parameter& parameter : rule.parameters) {
      if (parameter.isUniform && parameter.sort.is(Sort::Kind::Bool) && met.contains(parameter.approximate)) {
        return &parameter;
      }
    }
  }
  return nullptr;
}

/// The rules keep their parameters, so a run of the case is a run of the model.
Model caseOf(Model model, const std::string& name, bool value) {
  for (Rule& rule : model.rules) {
    for (Parameter& parameter : rule.parameters) {
      if (parameter.isUniform && parameter.name == name) {
        parameter.approximate = {};
        parameter.isUniform = false;
        rule.guard = (value ? parameter.expr() : !parameter.expr()) && rule.guard;
      }
    }
  }
  return model;
}

/// What both cases show. If they are violated in different places, those of the first stand for both.
Result commonTo(Result first, const Result& second, const Result& open) {
  const auto isOnlyInFirst = [&](const Result::Finding& finding) {
    return llvm::none_of(second.findings,
                         [&](const auto& other) { return other.violation.key() == finding.violation.key(); });
  };
  if (!llvm::all_of(first.findings, isOnlyInFirst)) {
    std::erase_if(first.findings, isOnlyInFirst);
  }
  const auto isReachedInSecond = [&](const Result::Unreached& goal) {
    return llvm::none_of(second.unreached, [&](const auto& other) { return other.position == goal.position; });
  };
  if (!llvm::all_of(first.unreached, isReachedInSecond)) {
    std::erase_if(first.unreached, isReachedInSecond);
  }
  if (!first.findings.empty()) {
    first.unconfirmed = open.unconfirmed;
    tidyFindings(first);
  }
  return first;
}

} // namespace

void splitCases(Checking& checking, const Attempt& attempt, const Attempt::Queries& queries) {
  const Parameter* uniform = uniformValueInTheWay(checking, queries);
  if (uniform == nullptr) {
    return;
  }
  const auto decide = [&](bool value) {
    return decideQuietly(caseOf(passes::selectQueries(checking.model, queries), uniform->name, value), checking.options,
                         checking.pipeline);
  };
  // Where the value decides whether a step faults, the findings without that fault are the ones that do not rest on it.
  const std::vector<Result> first = decide(false);
  if (llvm::all_of(first, [](const Result& result) { return result.verdict == Verdict::Unknown; })) {
    return;
  }
  const std::vector<Result> second = decide(true);
  for (const auto& [query, one, other] : llvm::zip(queries, first, second)) {
    if (one.verdict == other.verdict && one.verdict != Verdict::Unknown) {
      const backends::Resolution resolution =
          one.verdict == Verdict::Violated ? backends::Resolution::Refuted : backends::Resolution::Proved;
      const EngineAnswer both{
          {.resolution = resolution, .dataflow = one.dataflow, .method = one.method}, one.engine, one.whyEngine};
      record(checking, attempt, query, commonTo(one, other, checking.ledger[query]), both, {});
    }
  }
}

} // namespace lowerc::driver
