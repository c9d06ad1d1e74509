#include "tools/lowerc/jobs/subject.h"

#include "backends/emitters/dot/diagram.h"
#include "tools/lowerc/check/certificates.h"
#include "tools/lowerc/check/check.h"
#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/process/memory.h"
#include "tools/lowerc/report/advice.h"

#include <llvm/ADT/STLExtras.h>
#include <unistd.h>

#include <set>

namespace lowerc::driver {

using namespace ir;

namespace {

Subject namesOfSubject(const Model& model) {
  Subject subject{model.name};
  std::set<const SourceFile*> seen;
  const auto add = [&](const Place& place) {
    if (place && seen.insert(place.file.get()).second) {
      subject.files.push_back(place);
    }
  };
  for (const Element& each : model.outline) {
    add(each.place);
  }
  for (const Rule& each : model.rules) {
    add(each.origin.place);
  }
  return subject;
}

Diagnostic lackOfProperties(const Loaded& loaded, const Options& options) {
  return {options.hasManyModels() ? Severity::Warning : Severity::Error, noProperty,
          wholeFile(*llvm::find_if_not(options.files, holdsProperties)),
          "nothing is checked, since the model has no property; " + loaded.frontend->adviceOnProperties};
}

/// An engine that stays within its share stops by itself, and keeps the answers that it has. The rest is for the model,
/// its passes and its traces.
std::size_t shareOfEngines(std::size_t limit) {
  return (limit - std::min(residentBytes(getpid()), limit / 2)) / 4 * 3;
}

Report openReport(const Model& model) {
  Report report{.notes = notesOn(model), .subjects = {{"", namesOfSubject(model)}}};
  for (const Query& query : model.queries) {
    report.results.push_back({.property = query.name, .engine = "none", .place = query.origin.place});
  }
  return report;
}

} // namespace

Subject subjectOf(const Model& model, const Options& options, Warnings& warnings) {
  Subject subject = namesOfSubject(model);
  try {
    subject.picture = options.format == Format::Html ? backends::drawModel(model) : "";
  } catch (const Error& error) {
    warnings.add(code::noPicture, subject.files.empty() ? Place() : subject.files.front(), error.what());
  }
  return subject;
}

Report checkSubject(const JobContext& context) {
  Options options = withDefaultsOfLanguage(context.options);
  const Pipeline pipeline(options, context.log);
  const Loaded loaded = loadInputs(options, context.warnings);
  Report report;
  if (loaded.model.queries.empty()) {
    report.diagnostics.push_back(lackOfProperties(loaded, options));
    report.hasBadInput = report.hasErrors();
  }
  context.saveReport(loaded.model.queries.empty() ? report : openReport(loaded.model));
  options.resources.memoryBytes = shareOfEngines(options.resources.memoryBytes);
  options.resources.showActivity("checking");
  if (options.command == Command::Certify) {
    report.results = certify(loaded.model, options, pipeline);
  } else if (!loaded.model.queries.empty() || options.level == 0) {
    // At -O0, the number of states is of use even without a property.
    check(loaded.model, options, pipeline, context.warnings, report, context.saveResult);
  }
  renderMessages(loaded, report.results, context.warnings);
  report.isCutShort = options.resources.isOver() || llvm::any_of(report.results, std::mem_fn(&Result::isAtLimit));
  addAdvice(context.options, report.results);
  report.subjects[""] = subjectOf(loaded.model, options, context.warnings);
  return report;
}

} // namespace lowerc::driver
