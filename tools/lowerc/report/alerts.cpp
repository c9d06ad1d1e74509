#include "tools/lowerc/report/alerts.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SHA256.h>

#include <filesystem>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Messages name other places, and folders.
std::string withoutPlaces(std::string text) {
  static const llvm::Regex place(R"([^ ']*:[0-9]+:[0-9]+|line [0-9]+|[^ ']*/)");
  while (place.match(text)) {
    text = place.sub("", text);
  }
  return text;
}

/// Of a fault, only the name: its explanation is free to be reworded.
std::string identityOf(const EventSite& eventSite) {
  return join({eventSite.path, eventSite.event, eventSite.arguments.empty() ? "" : eventSite.arguments.front()}, "\n");
}

std::string identityOf(const std::vector<ControlLocation>& controlLocations) {
  std::vector<std::string> paths = mapToVector(controlLocations, &ControlLocation::path);
  llvm::sort(paths);
  return join(paths, "\n");
}

void moveToSite(Alert& alert, const Place& place, const std::string& path, Mark& mark) {
  if (place) {
    alert.place = place;
  }
  alert.path = path;
  alert.mark = &mark;
}

Alert alertForFinding(Alert alert, Result::Finding& finding) {
  moveToSite(alert, finding.violation.place, finding.violation.path, finding.mark);
  alert.message = finding.inWords();
  alert.related = finding.trace.controlLocations;
  alert.identity += identityOf(finding.violation);
  if (const EventSite* cause = finding.otherCause()) {
    alert.related.push_back({cause->path, cause->place});
    alert.identity += "\n" + identityOf(*cause);
  }
  if (finding.cause && finding.cause->handler) {
    alert.related.push_back({"the handler", finding.cause->handler});
  }
  alert.trace = &finding.trace;
  return alert;
}

Alert alertForUnconfirmed(Alert alert, Result::Unconfirmed& unconfirmed) {
  moveToSite(alert, unconfirmed.violation.place, unconfirmed.violation.path, unconfirmed.mark);
  alert.level = wordFor(Verdict::Unknown);
  alert.message = "perhaps " + unconfirmed.violation.inWords() + "; not certain: " + unconfirmed.reason;
  alert.identity += "perhaps\n" + identityOf(unconfirmed.violation);
  return alert;
}

Alert alertForGoal(Alert alert, Result::Unreached& goal) {
  moveToSite(alert, goal.place, goal.path, goal.mark);
  alert.message = "in no run: " + goal.what;
  alert.identity += goal.path.empty() ? goal.what : goal.path;
  for (const EventSite& cause : goal.causes) {
    alert.related.push_back({cause.path, cause.place});
  }
  alert.goal = &goal;
  return alert;
}

Alert alertForWhole(Alert alert, const Result& result) {
  alert.message = result.property + " is " + alert.level;
  if (result.verdict != Verdict::Violated || (!result.trace && !result.reason.empty())) {
    alert.message += ": " + result.reason;
  }
  if (result.conflict) {
    alert.related = result.conflict->constraints;
  } else if (result.trace) {
    alert.trace = &*result.trace;
    alert.related = result.trace->controlLocations;
  }
  alert.identity += identityOf(alert.related);
  if (!alert.related.empty()) {
    alert.place = alert.related.front().place;
    alert.path = alert.related.front().path;
  }
  return alert;
}

std::string identityOf(const Report& report, const Result& result) {
  const Subject* subject = lookupOrNull(report.subjects, result.model);
  return (subject != nullptr ? subject->name : "") + "\n" + result.property + "\n" + wordFor(result.verdict) + "\n";
}

void addAlerts(const Report& report, Result& result, std::vector<Alert>& alerts) {
  Alert common{.name = result.property,
               .level = wordFor(result.verdict),
               .place = result.place,
               .subject = lookupOrNull(report.subjects, result.model),
               .result = &result,
               .identity = identityOf(report, result),
               .mark = &result.mark};
  if (!common.place && common.subject != nullptr) {
    common.place = common.subject->home();
  }
  // To accept one site that is in doubt must not accept the next that a change brings.
  for (Result::Unconfirmed& each : result.unconfirmed) {
    alerts.push_back(alertForUnconfirmed(common, each));
  }
  if (result.verdict == Verdict::Unknown && !result.unconfirmed.empty() && !result.mayHaveMore) {
    return;
  }
  if (result.verdict != Verdict::Violated || (result.findings.empty() && result.unreached.empty())) {
    alerts.push_back(alertForWhole(common, result));
    return;
  }
  for (Result::Finding& each : result.findings) {
    alerts.push_back(alertForFinding(common, each));
  }
  for (Result::Unreached& each : result.unreached) {
    alerts.push_back(alertForGoal(common, each));
  }
  // To accept the sites that are known says nothing about those that the search has not come to.
  if (!result.findings.empty() && result.mayHaveMore) {
    common.level = wordFor(Verdict::Unknown);
    common.message = result.property + " may be violated at further sites";
    common.identity += "further sites";
    alerts.push_back(common);
  }
}

Alert alertForDiagnostic(const Diagnostic& diagnostic, Mark& mark) {
  // The first words at its place tell two mistakes of one kind apart.
  const std::string words = llvm::StringRef(diagnostic.place.excerpt()).split('>').first.str();
  return {.name = diagnostic.code,
          .level = wordFor(diagnostic.severity),
          .message = diagnostic.message,
          .place = diagnostic.place,
          .identity = join({std::filesystem::path(diagnostic.file()).filename().string(), diagnostic.code,
                            withoutPlaces(diagnostic.message), words},
                           "\n"),
          .mark = &mark};
}

std::string digestOf(const std::string& text) {
  constexpr std::size_t bytes = 8;
  return llvm::toHex(llvm::makeArrayRef(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text))).take_front(bytes), true);
}

} // namespace

std::string Alert::file() const {
  const Place& where = subject != nullptr && !subject->files.empty() ? subject->files.front() : place;
  return where ? where.file->name() : "";
}

std::vector<Alert> alertsOf(Report& report) {
  std::vector<Alert> alerts;
  for (Result& result : report.results) {
    if (result.verdict != Verdict::Holds) {
      addAlerts(report, result, alerts);
    }
  }
  report.diagnosticMarks.resize(report.diagnostics.size());
  for (std::size_t index = 0; index < report.diagnostics.size(); ++index) {
    alerts.push_back(alertForDiagnostic(report.diagnostics[index], report.diagnosticMarks[index]));
  }
  return alerts;
}

void addFingerprints(Report& report) {
  for (Result& result : report.results) {
    result.mark.fingerprint = result.verdict == Verdict::Holds ? "" : digestOf(identityOf(report, result));
  }
  // Alerts of one file that are otherwise alike are numbered from its top.
  std::vector<Alert> alerts = alertsOf(report);
  llvm::stable_sort(alerts, [](const Alert& left, const Alert& right) {
    return std::pair(left.place.line, left.place.column) < std::pair(right.place.line, right.place.column);
  });
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const Alert& alert : alerts) {
    alert.mark->fingerprint =
        digestOf(alert.identity + "\n" + std::to_string(++counts[{alert.file(), alert.identity}]));
  }
}

} // namespace lowerc::driver
