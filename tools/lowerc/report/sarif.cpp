#include "frontends/registry.h"
#include "ir/core/ranges.h"
#include "tools/lowerc/report/causes.h"
#include "tools/lowerc/report/json.h"
#include "tools/lowerc/report/trace_text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <filesystem>

namespace lowerc::driver {

using namespace ir;

namespace {

using JsonArray = llvm::json::Array;
using JsonObject = llvm::json::Object;

/// A viewer would read braces as placeholders, and `[text](target)` as a link.
JsonObject sarifMessage(const std::string& text) {
  std::string escaped;
  for (const char each : asUtf8(text)) {
    escaped += each == '(' && escaped.ends_with(']') ? " " : "";
    escaped.append(each == '{' || each == '}' ? 2 : 1, each);
  }
  return JsonObject{{"text", escaped}};
}

/// Code review knows files by their paths within the checkout, so those under the current folder are relative.
std::string uriOf(const std::string& file) {
  std::error_code problem;
  const std::filesystem::path absolute = std::filesystem::absolute(file, problem).lexically_normal();
  const std::filesystem::path relative = absolute.lexically_relative(std::filesystem::current_path(problem));
  const bool isWithin = !relative.empty() && *relative.begin() != "..";
  std::string uri = isWithin ? "" : "file://";
  for (const char each : (isWithin ? relative : absolute).generic_string()) {
    uri += llvm::isAlnum(each) || llvm::StringRef("/-._~").contains(each)
               ? std::string{each}
               : "%" + llvm::toHex(llvm::StringRef(&each, 1));
  }
  return uri;
}

JsonObject sarifLocation(const Place& place, const std::string& path) {
  JsonObject location;
  if (place) {
    JsonObject physical{{"artifactLocation", JsonObject{{"uri", uriOf(place.file->name())}}}};
    physical["region"] = JsonObject{{"startLine", std::max(place.line, 1)}, {"startColumn", std::max(place.column, 1)}};
    location["physicalLocation"] = std::move(physical);
  }
  if (!path.empty()) {
    location["logicalLocations"] = JsonArray{JsonObject{{"fullyQualifiedName", asUtf8(path)}}};
  }
  return location;
}

JsonObject codeFlowOf(const SourceTrace& trace, const Place& fallback) {
  JsonArray steps;
  for (const SourceStep& step : trace.steps) {
    JsonObject location = sarifLocation(step.place ? step.place : fallback, step.path);
    std::vector<std::string> lines = detailsOf(step);
    lines.insert(lines.begin(), oneLine(headOf(step)));
    location["message"] = sarifMessage(join(lines, step.message.empty() ? "; " : "\n"));
    steps.push_back(JsonObject{{"location", std::move(location)}, {"executionOrder", countOf(steps) + 1}});
  }
  JsonObject flow{{"threadFlows", JsonArray{JsonObject{{"locations", std::move(steps)}}}}};
  const std::string gap = trace.gap ? "  " + std::to_string(trace.gap->count) + " steps are left out.\n" : "";
  if (const std::string around = formatStart(trace.start) + gap + formatEnding(trace); !around.empty()) {
    flow["message"] = sarifMessage(llvm::StringRef(around).trim().str());
  }
  return flow;
}

JsonArray relatedLocationsOf(const Alert& alert, const Causes& causes) {
  JsonArray related;
  const auto add = [&](const Place& place, const std::string& path, const std::string& message) {
    JsonObject location = sarifLocation(place, path);
    location["id"] = countOf(related) + 1;
    location["message"] = sarifMessage(message);
    related.push_back(std::move(location));
  };
  for (const ControlLocation& each : alert.related) {
    add(each.place, each.path, each.path);
  }
  for (const Consequence& each : causes.consequencesOf(*alert.mark)) {
    add(each.place, each.path, each.result->property + ": " + each.what);
  }
  return related;
}

std::string sarifTextOf(const Alert& alert, const Causes& causes) {
  std::string text = alert.message;
  if (alert.goal != nullptr) {
    text =
        "in no run: " + causes.inWords(*alert.goal) +
        (alert.goal->causes.empty() ? "" : ". It lies behind a step at which " + alert.goal->causes.front().inWords());
  }
  std::vector<std::string> others;
  for (const Consequence& each : causes.consequencesOf(*alert.mark)) {
    if (each.result != alert.result) {
      addOnce(others, each.result->property);
    }
  }
  if (!others.empty()) {
    text += ". As a consequence, it violates " + join(others, ", ");
  }
  const bool hasAdvice = alert.result != nullptr && !alert.result->advice.empty();
  return text + (hasAdvice ? ". Next: " + alert.result->advice + "." : "");
}

JsonObject sarifResult(const Alert& alert, const Causes& causes, Id rule, bool hasBaseline) {
  JsonObject result{{"ruleId", asUtf8(alert.name)},
                    {"ruleIndex", rule},
                    {"level", alert.level == "violated" || alert.level == "error" ? "error"
                              : alert.level == "bounded"                          ? "note"
                                                                                  : "warning"},
                    {"message", sarifMessage(sarifTextOf(alert, causes))},
                    {"partialFingerprints", JsonObject{{"lowerc/v1", alert.mark->fingerprint}}}};
  if (alert.place) {
    result["locations"] = JsonArray{sarifLocation(alert.place, alert.path)};
  }
  if (JsonArray related = relatedLocationsOf(alert, causes); !related.empty()) {
    result["relatedLocations"] = std::move(related);
  }
  if (alert.trace != nullptr && !alert.trace->steps.empty()) {
    result["codeFlows"] = JsonArray{codeFlowOf(*alert.trace, alert.place)};
  }
  if (alert.result != nullptr) {
    result["properties"] = JsonObject{{"verdict", alert.level}, {"engine", alert.result->engine}};
  }
  const std::optional<Acceptance>& acceptance = alert.mark->acceptance;
  JsonArray suppressions;
  if (acceptance) {
    const bool isComment = acceptance->by == Acceptance::By::Comment;
    suppressions.push_back(
        JsonObject{{"kind", isComment ? "inSource" : "external"},
                   {"justification", isComment ? acceptance->reason : "--" + std::string(wordFor(acceptance->by))}});
  }
  result["suppressions"] = std::move(suppressions);
  if (hasBaseline) {
    result["baselineState"] = acceptance && acceptance->by == Acceptance::By::Baseline ? "unchanged" : "new";
  }
  return result;
}

JsonObject sarifRule(const std::string& name, bool isProperty) {
  std::string description =
      isProperty ? "The property " + inQuotes(name) + " holds." : "The static check " + name + ".";
  for (const frontends::Frontend& frontend : frontends::registry()) {
    if (frontend.builtInProperties.contains(name)) {
      description = frontend.builtInProperties.at(name);
      break;
    }
  }
  return JsonObject{{"id", asUtf8(name)}, {"shortDescription", sarifMessage(description)}};
}

} // namespace

std::string formatSarif(Report report, Status status, bool hasBaseline) {
  std::map<std::string, Id> positions;
  JsonArray rules;
  const auto ruleFor = [&](const std::string& name, bool isProperty) {
    const auto [entry, isNew] = positions.try_emplace(name, countOf(rules));
    if (isNew) {
      rules.push_back(sarifRule(name, isProperty));
    }
    return entry->second;
  };
  for (const Result& each : report.results) {
    ruleFor(each.property, true);
  }
  JsonArray results;
  JsonArray notifications;
  const Causes causes(report.results);
  for (const Alert& alert : alertsOf(report)) {
    if (causes.isConsequence(*alert.mark)) {
      continue;
    }
    if (alert.place || alert.result != nullptr) {
      results.push_back(sarifResult(alert, causes, ruleFor(alert.name, false), hasBaseline));
    } else {
      notifications.push_back(JsonObject{{"level", alert.level},
                                         {"descriptor", JsonObject{{"id", alert.name}}},
                                         {"message", sarifMessage(alert.message)}});
    }
  }
  for (const std::string& note : report.notes) {
    notifications.push_back(JsonObject{{"level", "note"}, {"message", sarifMessage(note)}});
  }
  JsonObject driver{{"name", "lowerc"},
                    {"semanticVersion", LOWERC_VERSION},
                    {"version", LOWERC_VERSION},
                    {"rules", std::move(rules)}};
  JsonObject invocation{{"executionSuccessful", status != Status::BadInput},
                        {"exitCode", static_cast<int>(status)},
                        {"toolExecutionNotifications", std::move(notifications)}};
  JsonObject run{{"tool", JsonObject{{"driver", std::move(driver)}}},
                 {"invocations", JsonArray{std::move(invocation)}},
                 {"columnKind", "unicodeCodePoints"},
                 {"results", std::move(results)}};
  const llvm::json::Value log = JsonObject{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", JsonArray{std::move(run)}}};
  return llvm::formatv("{0:2}\n", log);
}

} // namespace lowerc::driver
