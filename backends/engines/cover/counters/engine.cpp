#include "backends/engines/cover/counters/engine.h"

#include "backends/engines/cover/counters/evidence.h"
#include "backends/engines/cover/counters/pruning.h"
#include "backends/engines/cover/counters/search.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {
namespace counters {
namespace {

class NetDecision {
public:
  NetDecision(const CoverQuestion& question, const CounterPlan& plan)
      : question_(question), plan_(plan),
        net_(translateToNet(question.model, question.target, question.settings.resources)) {}

  Answer run(ir::Warnings& warnings) {
    if (net_.starts.empty()) {
      warnings.add(ir::code::noInitialState, {}, "no state meets the initial condition, so the model has no run");
    }
    removed_ = removeDeadParts(net_);
    RaceResult result = searchAllWays(plan_.workBeforePairs);
    if (std::holds_alternative<GaveUp>(result.conclusion)) {
      const std::string obstacle = std::move(result.obstacle);
      result = searchWithPairs();
      if (result.obstacle.empty()) {
        result.obstacle = obstacle;
      }
    }
    return answerOf(std::move(result));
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
    return race(std::move(searches), question_.settings.resources, mostWork);
  }

  RaceResult searchWithPairs() try {
    pairs_ = findPairs(net_, question_.settings.resources);
    llvm::append_range(removed_, removeDeadParts(net_, pairs_));
    return searchAllWays(std::numeric_limits<std::uint64_t>::max());
  } catch (const OutOfBudget& reason) {
    return {GaveUp{reason.stop()}};
  }

  Answer answerOf(RaceResult result) const {
    Answer answer{.method = std::move(result.method)};
    if (const auto* gaveUp = std::get_if<GaveUp>(&result.conclusion)) {
      answer.method = "searching backwards and forwards";
      answer.stop = gaveUp->stop + (result.obstacle.empty() ? "" : "; " + result.obstacle);
    } else if (auto* path = std::get_if<Path>(&result.conclusion)) {
      answer.resolution = Resolution::Refuted;
      answer.trace = traceOf(question_.model, net_, std::move(*path));
    } else {
      answer.resolution = Resolution::Proved;
      if (question_.settings.wantsCertificate) {
        answer.certificate =
            std::make_shared<llvm::json::Object>(certificateOf(net_, removed_, pairs_, result.conclusion));
      }
    }
    return answer;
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

Answer coverCounters(const CoverQuestion& question, ir::Warnings& warnings, const CounterPlan& plan) try {
  return counters::NetDecision(question, plan).run(warnings);
} catch (const OutOfBudget& reason) {
  return {.stop = reason.stop(), .method = "turning the model into a net"};
}

} // namespace lowerc::backends
