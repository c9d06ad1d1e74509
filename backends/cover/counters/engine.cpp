#include "backends/cover/counters/engine.h"

#include "backends/budget.h"
#include "backends/cover/counters/backward.h"
#include "backends/cover/counters/dead_parts.h"
#include "backends/cover/counters/forward.h"
#include "backends/cover/counters/translation.h"
#include "backends/cover/counters/witness.h"

namespace lowerc::backends {
namespace counters {
namespace {

llvm::json::Object byName(const Net& net, const Vector& vector) {
  llvm::json::Object object;
  for (const auto& [place, count] : vector) {
    object[net.places[place].name] = count == omega ? llvm::json::Value("any") : llvm::json::Value(count);
  }
  return object;
}

llvm::json::Array byName(const Net& net, const std::vector<Vector>& vectors) {
  llvm::json::Array array;
  for (const Vector& vector : vectors) {
    array.push_back(byName(net, vector));
  }
  return array;
}

llvm::json::Object certificateOf(const Net& net, const std::vector<std::string>& empty, const Conclusion& proof) {
  llvm::json::Object certificate{{"empty", empty}};
  if (const auto* forward = std::get_if<ForwardProof>(&proof)) {
    certificate["reachable"] = byName(net, forward->markings);
    return certificate;
  }
  llvm::json::Array invariants;
  for (const Invariant& invariant : std::get<BackwardProof>(proof).invariants) {
    invariants.push_back(llvm::json::Object{{"weights", byName(net, invariant.weights)}, {"at_most", invariant.bound}});
  }
  certificate["invariants"] = std::move(invariants);
  certificate["basis"] = byName(net, std::get<BackwardProof>(proof).basis);
  return certificate;
}

RaceResult searchAllWays(const Net& net, const Resources& resources) {
  if (net.targets.empty()) {
    return {BackwardProof(), "the target needs a token in a place that never has one"};
  }
  const StateEquation equation(net);
  std::vector<std::unique_ptr<Search>> searches;
  searches.push_back(backwardSearch(net, equation));
  searches.push_back(forwardSearch(net, noveltyGuide(net)));
  searches.push_back(forwardSearch(net, distanceGuide(net, equation)));
  return race(std::move(searches), resources);
}

Coverage decide(const CoverQuestion& question, ir::Warnings& warnings) {
  Net net = translateToNet(question.model, question.target, question.resources);
  if (net.starts.empty()) {
    warnings.add(ir::code::noInitialState, {}, "no state meets the initial condition, so the model has no run");
  }
  const std::vector<std::string> empty = removeDeadParts(net);
  RaceResult result = searchAllWays(net, question.resources);
  Coverage coverage{.method = std::move(result.method)};
  if (const auto* gaveUp = std::get_if<GaveUp>(&result.conclusion)) {
    coverage.answer.reason = gaveUp->reason;
  } else if (auto* path = std::get_if<Path>(&result.conclusion)) {
    coverage.answer.verdict = Verdict::Violated;
    coverage.answer.trace = traceOf(question.model, net, std::move(*path));
  } else {
    coverage.answer.verdict = Verdict::Holds;
    if (question.wantsCertificate) {
      coverage.certificate = certificateOf(net, empty, result.conclusion);
    }
  }
  return coverage;
}

} // namespace
} // namespace counters

Coverage coverCounters(const CoverQuestion& question, ir::Warnings& warnings) try {
  return counters::decide(question, warnings);
} catch (const OutOfBudget& reason) {
  return {{.reason = reason.what()}};
}

} // namespace lowerc::backends
