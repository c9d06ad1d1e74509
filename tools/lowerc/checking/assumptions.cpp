#include "tools/lowerc/checking/assumptions.h"

#include "backends/explicit/engine.h"
#include "passes/select.h"
#include "tools/lowerc/checking/check.h"
#include "tools/lowerc/checking/engines.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

/// Whether a run ends, as the verdict on the claim that none does.
Verdict noRunEnds(const Model& model, const Options& options, const Pipeline& pipeline) {
  Model probed = passes::selectQueries(model, {});
  std::string name = "no run ends";
  while (findNamed(probed.monitors, name) != none) {
    name += "'";
  }
  const Id monitor = append(probed.monitors, {name, Monitor::Kind::Accept, {}, {"running", "endless"}, {1}});
  probed.queries.push_back({name, Query::Kind::Monitor, monitor});
  Warnings repeated;
  std::optional<backends::Statistics> statistics;
  return decideQueries(probed, options, pipeline, repeated, statistics).front().verdict;
}

} // namespace

void probeAssumptions(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings,
                      Report& report) {
  const auto isAssumed = [](const Monitor& monitor) { return monitor.kind == Monitor::Kind::Assume; };
  std::vector<std::string> names;
  llvm::for_each(llvm::make_filter_range(model.monitors, isAssumed),
                 [&](const Monitor& each) { names.push_back(inQuotes(each.name)); });
  if (names.empty()) {
    return;
  }
  report.notes.push_back("Only runs that keep to " + join(names, " and ") + " are considered.");
  const Verdict verdict = noRunEnds(model, options, pipeline);
  if (verdict == Verdict::Violated) {
    return;
  }
  const Place& place = llvm::find_if(model.monitors, isAssumed)->origin.place;
  const std::string subject = names.size() == 1 ? "the assumption " + names.front() + " excludes"
                                                : "the assumptions " + join(names, " and ") + " exclude";
  const Prepared prepared = pipeline.prepare(model, {});
  Model unassumed = passes::selectQueries(model, {});
  unassumed.monitors.clear();
  if (prepared.transformed &&
      backends::excludesEveryRun(prepared.transformed->model, {options.resources, false, quickStates})) {
    warnings.add(code::noRunLeft, place, subject + " every run, so a property is judged only on how runs begin");
  } else if (verdict != Verdict::Unknown && noRunEnds(unassumed, options, pipeline) == Verdict::Violated) {
    warnings.add(code::noRunLeft, place,
                 subject + " every run that ends" + (verdict == Verdict::Bounded ? " within the bounds" : ""));
  }
}

} // namespace lowerc::driver
