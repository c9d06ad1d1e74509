// What the assumptions of a model mean for its report.
#include "backends/engines/explicit/engine.h"
#include "passes/common/select.h"
#include "tools/lowerc/check/check.h"
#include "tools/lowerc/check/portfolio.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

std::vector<std::string> namesOfAssumptions(const Model& model) {
  std::vector<std::string> names;
  for (const Monitor& monitor : llvm::make_filter_range(model.monitors, std::mem_fn(&Monitor::isAssumed))) {
    names.push_back(inQuotes(monitor.name));
  }
  return names;
}

/// Whether a run ends, as the verdict on the claim that none does.
Verdict noRunEnds(const Model& model, const Options& options, const Pipeline& pipeline) {
  Model probed = passes::selectQueries(model, {});
  std::string name = "no run ends";
  while (findNamed(probed.monitors, name) != none) {
    name += "'";
  }
  const Id monitor = append(probed.monitors, {name, Monitor::Kind::Accept, {}, {"running", "endless"}, {1}});
  probed.queries.push_back({name, MonitorClaim{monitor}});
  return decideQuietly(probed, options, pipeline).front().verdict;
}

} // namespace

std::vector<std::string> notesOn(const Model& model) {
  std::vector<std::string> notes = model.notes;
  if (const std::vector<std::string> names = namesOfAssumptions(model); !names.empty()) {
    notes.push_back("Only runs that keep to " + join(names, " and ") + " are considered.");
  }
  return notes;
}

void probeAssumptions(const Model& model, const Options& options, const Pipeline& pipeline, Warnings& warnings) {
  const std::vector<std::string> names = namesOfAssumptions(model);
  if (names.empty()) {
    return;
  }
  const Verdict verdict = noRunEnds(model, options, pipeline);
  if (verdict == Verdict::Violated) {
    return;
  }
  const Place& place = llvm::find_if(model.monitors, std::mem_fn(&Monitor::isAssumed))->origin.place;
  const std::string subject = names.size() == 1 ? "the assumption " + names.front() + " excludes"
                                                : "the assumptions " + join(names, " and ") + " exclude";
  const Prepared prepared = pipeline.prepare(model, {});
  Model unassumed = passes::selectQueries(model, {});
  unassumed.monitors.clear();
  if (prepared.transformed &&
      backends::excludesEveryRun(prepared.transformed->model, {options.resources, quickStates})) {
    warnings.add(code::noRunLeft, place, subject + " every run, so a property is judged only on how runs begin");
  } else if (verdict != Verdict::Unknown && noRunEnds(unassumed, options, pipeline) == Verdict::Violated) {
    warnings.add(code::noRunLeft, place,
                 subject + " every run that ends" + (verdict == Verdict::Bounded ? " within the bounds" : ""));
  }
}

} // namespace lowerc::driver
