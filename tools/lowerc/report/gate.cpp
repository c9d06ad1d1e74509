#include "tools/lowerc/report/gate.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::driver {

using namespace ir;

namespace {

std::vector<std::string> filesChecked(const Report& report, const std::vector<Alert>& alerts) {
  std::vector<std::string> files = mapToVector(alerts, std::mem_fn(&Alert::file));
  for (const Subject& subject : llvm::make_second_range(report.subjects)) {
    llvm::transform(subject.files, std::back_inserter(files), [](const Place& place) { return place.file->name(); });
  }
  return files;
}

/// A result that is only the sum of its sites is accepted once they all are.
void acceptSums(Report& report, const std::vector<Alert>& alerts) {
  std::map<const Result*, std::vector<const Mark*>> parts;
  for (const Alert& alert : alerts) {
    parts[alert.result].push_back(alert.mark);
  }
  for (Result& result : report.results) {
    const std::vector<const Mark*>& marks = parts[&result];
    if (!marks.empty() && llvm::all_of(marks, [](const Mark* mark) { return mark->acceptance.has_value(); })) {
      result.mark.acceptance = marks.front()->acceptance;
    }
  }
}

} // namespace

Gate::Gate(const Options& options) : options_(options) {
  std::error_code problem;
  // What is about to be replaced must be a baseline too, and not a model that was named in its place.
  if (!options.newBaseline.empty() && std::filesystem::file_size(options.newBaseline, problem) > 0 && !problem) {
    const Baseline replaced(options.newBaseline);
  }
  if (!options.baseline.empty() && options.baseline != options.newBaseline) {
    baseline_.emplace(options.baseline);
  }
}

void Gate::applySkips(Report& report) const {
  if (options_.skipped.empty()) {
    return;
  }
  std::vector<std::string> known = mapToVector(report.results, std::mem_fn(&Result::property));
  llvm::transform(report.diagnostics, std::back_inserter(known), std::mem_fn(&Diagnostic::code));
  for (const std::string& name : options_.skipped) {
    if (!report.results.empty() && options_.properties.empty() && !llvm::is_contained(known, name)) {
      report.diagnostics.push_back({Severity::Warning,
                                    code::badIgnore,
                                    {},
                                    "--skip accepts nothing: " + unknownNameMessage("property", name, known)});
    }
  }
  for (const Alert& alert : alertsOf(report)) {
    if (llvm::is_contained(options_.skipped, alert.name)) {
      alert.mark->acceptance = Acceptance{Acceptance::By::Skip};
    }
  }
}

std::optional<std::string> Gate::review(Report& report, bool isWhole) const {
  if (options_.command != Command::Check && options_.command != Command::Lint) {
    addFingerprints(report);
    return std::nullopt;
  }
  applyIgnoreComments(report);
  applySkips(report);
  addFingerprints(report);
  const std::vector<Alert> alerts = alertsOf(report);
  std::optional<std::string> written;
  if (!options_.newBaseline.empty() && isWhole) {
    const std::vector<Alert> open = filterToVector(alerts, [&](const Alert& alert) {
      return !alert.mark->acceptance && (alert.level != "warning" || options_.failOn == FailOn::Warning);
    });
    for (const Alert& alert : open) {
      alert.mark->acceptance = Acceptance{Acceptance::By::Baseline};
    }
    written = Baseline::format(open, options_.newBaseline);
    report.notes.push_back("Findings in the new baseline: " + std::to_string(open.size()) + ".");
  } else if (!options_.newBaseline.empty()) {
    report.notes.emplace_back("No baseline is written, since not everything was checked.");
  }
  const std::size_t stale = baseline_ && !written ? baseline_->accept(alerts, filesChecked(report, alerts)) : 0;
  if (stale > 0 && isWhole && options_.properties.empty()) {
    report.notes.push_back("Entries of the baseline that match nothing any more: " + std::to_string(stale) +
                           ". --write-baseline drops them.");
  }
  acceptSums(report, alerts);
  return written;
}

Status Gate::statusOf(Report& report) const {
  Status status = Status::Success;
  for (const Alert& alert : alertsOf(report)) {
    const FailOn threshold = failOnNamed(alert.level);
    if (alert.mark->acceptance || threshold > options_.failOn) {
      continue;
    }
    if (threshold == FailOn::Violated || threshold == FailOn::Warning) {
      return Status::Violated;
    }
    status = Status::Undecided;
  }
  return status;
}

} // namespace lowerc::driver
