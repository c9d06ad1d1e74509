#include "tools/lowerc/check/uniform_guesses.h"

#include "passes/common/select.h"
#include "tools/lowerc/check/check.h"
#include "tools/lowerc/check/merging.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

/// One that a result gives as its reason, since any other would cost time in vain. Null if there is none.
const Parameter* guessInTheWay(const Model& model, const std::vector<Result>& results) {
  for (const Rule& rule : model.rules) {
    for (const Parameter& parameter : rule.parameters) {
      const auto namesIt = [&](const Result& result) {
        const auto says = [&](llvm::StringRef reason) { return reason.contains(parameter.approximate.reason); };
        return result.verdict == Verdict::Unknown &&
               (says(result.reason) ||
                llvm::any_of(result.unconfirmed, [&](const auto& each) { return says(each.reason); }));
      };
      if (parameter.isUniform && parameter.sort.is(Sort::Kind::Bool) && llvm::any_of(results, namesIt)) {
        return &parameter;
      }
    }
  }
  return nullptr;
}

/// The rules keep their parameters, so a run of the case is a run of the model.
Model caseOf(Model model, const std::string& guess, bool value) {
  for (Rule& rule : model.rules) {
    for (Parameter& parameter : rule.parameters) {
      if (parameter.isUniform && parameter.name == guess) {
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
    return llvm::none_of(second.unreached, [&](const auto& other) { return other.what == goal.what; });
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

void decideByCases(const Model& model, const Options& options, const Pipeline& pipeline, std::vector<Result>& results) {
  const Parameter* guess = guessInTheWay(model, results);
  // Beyond a bound, neither case could be proved.
  const auto isBounded = [](const Result& result) { return result.verdict == Verdict::Bounded; };
  if (guess == nullptr || options.resources.isOver() || llvm::any_of(results, isBounded)) {
    return;
  }
  std::vector<Id> open;
  for (Id query = 0; query < countOf(model.queries); ++query) {
    if (results[query].verdict == Verdict::Unknown) {
      open.push_back(query);
    }
  }
  const auto decide = [&](bool value) {
    Warnings repeated;
    std::optional<backends::Statistics> statistics;
    return decideQueries(caseOf(passes::selectQueries(model, open), guess->name, value), options, pipeline, repeated,
                         statistics);
  };
  // Where a guess decides whether a step faults, the findings without that fault are the ones that do not rest on it.
  const std::vector<Result> first = decide(false);
  if (llvm::all_of(first, [](const Result& result) { return result.verdict == Verdict::Unknown; })) {
    return;
  }
  const std::vector<Result> second = decide(true);
  for (const auto& [query, one, other] : llvm::zip(open, first, second)) {
    if (one.verdict == other.verdict && one.verdict != Verdict::Unknown) {
      results[query] = commonTo(one, other, results[query]);
    }
  }
}

} // namespace lowerc::driver
