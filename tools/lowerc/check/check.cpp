#include "tools/lowerc/check/check.h"

namespace lowerc::driver {

using namespace ir;

void check(Model model, const Options& options, const Pipeline& pipeline, Warnings& warnings, Report& report,
           const OnResult& onResult) {
  const std::size_t asked = model.queries.size();
  const std::vector<VacuityProbe> probes = addVacuityProbes(model);
  Decided decided = decide(model, options, pipeline, warnings, onResult);
  report.results = std::move(decided.results);
  report.statistics = std::move(decided.statistics);
  std::set<Id> warned;
  for (const VacuityProbe& probe : probes) {
    const bool bothHold = report.results[probe.subject].verdict == Verdict::Holds &&
                          report.results[probe.probe].verdict == Verdict::Holds;
    if (bothHold && warned.insert(probe.subject).second) {
      const Query& query = model.queries[probe.subject];
      warnings.add(code::vacuous, query.origin.place, inQuotes(query.name) + " holds vacuously: " + probe.finding);
    }
  }
  report.results.resize(asked);
  explainConflicts(model, options, pipeline, report.results);
  if (!options.messages.empty()) {
    addWitnesses(model, options, pipeline, report.results);
  }
  report.isOptimised = pipeline.mayOptimise(model);
  report.notes = notesOn(model);
  explainDeadCode(model, options, pipeline, report);
  probeAssumptions(model, options, pipeline, warnings);
}

} // namespace lowerc::driver
