#include "tools/lowerc/emit/promela.h"

#include "backends/emitters/promela/emitter.h"
#include "backends/engines/explicit/engine.h"

namespace lowerc::driver {

using namespace ir;

std::string toPromela(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  constexpr std::uint64_t quickLook = 20'000;
  backends::PromelaOptions wanted;
  std::vector<Id> queries = allQueries(model);
  const auto leaveOut = [&](const std::function<std::string(Id)>& obstacleTo) {
    return std::erase_if(queries, [&](Id query) {
      const std::string why = obstacleTo(query);
      if (!why.empty()) {
        wanted.omissions.emplace_back(model.queries[query], why);
      }
      return !why.empty();
    });
  };
  // Before the passes, since knowledge would keep all data alive.
  leaveOut([&](Id query) { return backends::obstacleToPromela(model, model.queries[query]); });
  Prepared prepared = pipeline.prepare(model, queries);
  if (const std::optional<Diagnostic> failure = prepared.failure; failure && queries.size() > 1) {
    // Some passes take the question of deadlocks only by itself.
    const auto ofDeadlocks = [&](Id query) {
      return std::holds_alternative<DeadlockFreedom>(model.queries[query].claim) ? failure->message + "; use --property"
                                                                                 : "";
    };
    if (leaveOut(ofDeadlocks) > 0) {
      prepared = pipeline.prepare(model, queries);
    }
  }
  const Model& made = prepared.made().model;
  leaveOut([&](Id query) { return prepared.refused.contains(query) ? prepared.refused.at(query).message : ""; });
  wanted.isExact = backends::isExactWhereReached(made, {options.resources, false, quickLook});
  return backends::emitPromela(made, wanted, warnings);
}

} // namespace lowerc::driver
