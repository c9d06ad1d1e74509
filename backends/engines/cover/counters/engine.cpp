#include "backends/engines/cover/counters/engine.h"

#include "backends/common/budget.h"
#include "backends/engines/cover/counters/backward.h"
#include "backends/engines/cover/counters/certificate.h"
#include "backends/engines/cover/counters/dead_parts.h"
#include "backends/engines/cover/counters/forward.h"
#include "backends/engines/cover/counters/translation.h"
#include "backends/engines/cover/counters/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {
namespace counters {
namespace {

class NetDecision {
public:
  NetDecision(const CoverQuestion& question, const CounterPlan& plan)
      : question_(question), plan_(plan), net_(translateToNet(question.model, question.target, question.resources)) {}

  Coverability run(ir::Warnings& warnings) {
    if (net_.starts.empty()) {
      warnings.add(ir::code::noInitialState, {}, "no state meets the initial condition, so the model has no run");
    }
    removed_ = removeDeadParts(net_);
    RaceResult result = searchAllWays(plan_.workBeforePairs);
    if (std::holds_alternative<GaveUp>(result.conclusion)) {
      const std::string doubt = std::move(result.doubt);
      result = searchWithPairs();
      result.doubt = result.doubt.empty() ? doubt : result.doubt;
    }
    return coverabilityOf(std::move(result));
  }

private:
  RaceResult searchAllWays(std::uint64_t mostWork) const {
    if (net_.targets.empty()) {
      return {BackwardProof(), pairs_.size() == 0 ? "finding the places that never get a token"
                                                  : "finding the places that are never marked together"};
    }
    const StateEquation equation(net_);
    std::vector<std::unique_ptr<Search>> searches;
    if (plan_.searchesBackward) {
      searches.push_back(backwardSearch(net_, equation, pairs_));
    }
    if (plan_.followsNovelty) {
      searches.push_back(forwardSearch(net_, noveltyGuide(net_)));
    }
    if (plan_.followsDistance) {
      searches.push_back(forwardSearch(net_, distanceGuide(net_, equation)));
    }
    return race(std::move(searches), question_.resources, mostWork);
  }

  RaceResult searchWithPairs() try {
    pairs_ = findPairs(net_, question_.resources);
    llvm::append_range(removed_, removeDeadParts(net_, pairs_));
    return searchAllWays(std::numeric_limits<std::uint64_t>::max());
  } catch (const OutOfBudget& reason) {
    return {GaveUp{reason.what()}};
  }

  Coverability coverabilityOf(RaceResult result) const {
    Coverability coverability{.method = std::move(result.method)};
    if (const auto* gaveUp = std::get_if<GaveUp>(&result.conclusion)) {
      coverability.method = "searching backwards and forwards";
      coverability.answer.reason = gaveUp->reason + (result.doubt.empty() ? "" : "; " + result.doubt);
    } else if (auto* path = std::get_if<Path>(&result.conclusion)) {
      coverability.answer.verdict = Verdict::Violated;
      coverability.answer.trace = traceOf(question_.model, net_, std::move(*path));
    } else {
      coverability.answer.verdict = Verdict::Holds;
      if (question_.wantsCertificate) {
        coverability.certificate = certificateOf(net_, removed_, pairs_, result.conclusion);
      }
    }
    return coverability;
  }

  const CoverQuestion& question_;
  const CounterPlan& plan_;
  Net net_;
  /// The names of the places that never get a token.
  std::vector<std::string> removed_;
  Pairs pairs_;
};

} // namespace
} // namespace counters

Coverability coverCounters(const CoverQuestion& question, ir::Warnings& warnings, const CounterPlan& plan) try {
  return counters::NetDecision(question, plan).run(warnings);
} catch (const OutOfBudget& reason) {
  return {{.reason = reason.what()}, "turning the model into a net"};
}

} // namespace lowerc::backends
