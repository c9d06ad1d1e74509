#include "ir/core/ranges.h"
#include "tools/lowerc/input/json_file.h"
#include "tools/lowerc/report/json.h"
#include "tools/lowerc/run/steered.h"

#include <array>
#include <charconv>
#include <filesystem>

namespace lowerc::driver {

using namespace ir;

namespace {

Shown savedValue(const llvm::json::Value& value) {
  if (const auto truth = value.getAsBoolean()) {
    return {*truth};
  }
  if (const auto string = value.getAsString()) {
    return {string->str()};
  }
  if (const auto whole = value.getAsInteger()) {
    return {Number(*whole)};
  }
  if (const auto real = value.getAsNumber()) {
    // The parser keeps no more digits than these.
    std::array<char, 16> digits{};
    const auto [end, problem] = std::to_chars(digits.begin(), digits.end(), *real, std::chars_format::fixed);
    const std::optional<Number> number = problem == std::errc() ? Number::parse({digits.begin(), end}) : std::nullopt;
    return number ? Shown{*number} : unknownValue();
  }
  return {};
}

NamedValues savedValues(const llvm::json::Object& owner, llvm::StringRef key) {
  NamedValues values;
  if (const llvm::json::Object* object = owner.getObject(key)) {
    for (const auto& [name, value] : *object) {
      values.emplace_back(name.str(), savedValue(value));
    }
  }
  llvm::sort(values, llvm::less_first());
  return values;
}

SourceStep savedStep(const llvm::json::Object& saved) {
  SourceStep step{.event = textIn(saved, "event"),
                  .agent = textIn(saved, "agent"),
                  .place = {nullptr, static_cast<int>(saved.getInteger("line").getValueOr(0))},
                  .path = textIn(saved, "path"),
                  .choices = savedValues(saved, "choices"),
                  .actions = savedValues(saved, "actions"),
                  .changes = savedValues(saved, "changes")};
  if (const llvm::json::Array* arguments = saved.getArray("args")) {
    step.arguments = mapToVector(*arguments, savedValue);
  }
  return step;
}

void addSavedTrace(const std::string& name, const llvm::json::Object* owner, std::vector<SavedTrace>& all) {
  if (owner == nullptr || owner->getArray("trace") == nullptr) {
    return;
  }
  SourceTrace trace{.start = savedValues(*owner, "start")};
  const llvm::json::Object* omitted = owner->getObject("omitted");
  for (const llvm::json::Object* saved : objectsIn(*owner, "trace")) {
    if (omitted != nullptr && omitted->getInteger("after") == static_cast<std::int64_t>(trace.steps.size())) {
      break;
    }
    // That time passes is no step of the model.
    if (SourceStep step = savedStep(*saved); step.event != "clock" || !step.path.empty()) {
      trace.steps.push_back(std::move(step));
    }
  }
  if (omitted != nullptr) {
    trace.gap = {trace.steps.size(), 0, true};
  }
  all.push_back({name, std::move(trace)});
}

/// Of a report on many models, the results that are about another are not wanted.
bool isWanted(const llvm::json::Object& result, const Options& options) {
  const std::filesystem::path model = textIn(result, "model");
  const auto isTheModel = [&](const std::string& file) {
    std::error_code problem;
    return exists(model, problem) ? equivalent(model, file, problem)
                                  : model.filename() == std::filesystem::path(file).filename();
  };
  return (model.empty() || llvm::any_of(options.files, isTheModel)) &&
         (options.properties.empty() || llvm::is_contained(options.properties, textIn(result, "property")));
}

} // namespace

std::vector<SavedTrace> readSavedTraces(const std::string& path, const Options& options) {
  const llvm::json::Object root = readJsonFile(
      path, {"schema", schemaVersion, "results", code::badTrace, "report of lowerc; --format=json writes one"});
  std::vector<SavedTrace> all;
  for (const llvm::json::Object* result : objectsIn(root, "results")) {
    if (!isWanted(*result, options)) {
      continue;
    }
    const std::string property = textIn(*result, "property");
    const std::vector<const llvm::json::Object*> findings = objectsIn(*result, "findings");
    if (findings.size() > 1) {
      for (std::size_t index = 0; index < findings.size(); ++index) {
        addSavedTrace(property + ", finding " + std::to_string(index + 1), findings[index], all);
      }
    } else {
      addSavedTrace(property, result, all);
    }
    addSavedTrace(property + ", witness", result->getObject("witness"), all);
    for (const llvm::json::Object* indistinguishable : objectsIn(*result, "lookalikes")) {
      addSavedTrace(property + ", lookalike", indistinguishable, all);
    }
  }
  if (all.empty()) {
    throw Error(code::badTrace, wholeFile(path),
                std::string("this report has no trace for this model") +
                    (options.properties.empty() ? "" : " and property"));
  }
  return all;
}

} // namespace lowerc::driver
