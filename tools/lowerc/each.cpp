#include "tools/lowerc/commands.h"
#include "tools/lowerc/input/inputs.h"
#include "tools/lowerc/jobs/subject.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <map>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Returns the models, and leaves in `shared` the files that belong to them all.
std::vector<std::string> takeModels(Options& shared, std::vector<Diagnostic>& warnings) {
  std::vector<std::string> models;
  for (const std::string& path : std::exchange(shared.files, {})) {
    if (std::error_code problem; std::filesystem::is_directory(path, problem)) {
      llvm::append_range(models, modelsUnder(path, warnings));
    } else {
      (isShared(path) ? shared.files : models).push_back(path);
    }
  }
  if (models.empty()) {
    const auto isWsdl = [](const std::string& path) { return extensionOf(path) == ".wsdl"; };
    llvm::copy_if(shared.files, std::back_inserter(models), isWsdl);
    std::erase_if(shared.files, isWsdl);
  }
  if (models.empty() || (shared.command == Command::Match && llvm::none_of(shared.files, holdsProperties))) {
    throw Error(code::badCommandLine, {},
                models.empty() ? "no model is given; name some files, or a folder"
                               : "'lowerc match' needs the contract, as a .policy file");
  }
  std::set<std::filesystem::path> seen;
  std::erase_if(models, [&](const std::string& path) {
    return !seen.insert(std::filesystem::path(path).lexically_normal()).second;
  });
  return models;
}

std::vector<std::string> filesPassedOver(const std::vector<std::string>& named) {
  std::vector<std::string> found;
  std::error_code problem;
  for (const std::string& path : named) {
    if (std::filesystem::is_directory(path, problem)) {
      llvm::append_range(found, filesPassedOverUnder(path));
    }
  }
  std::erase_if(found, [&](const std::string& file) {
    return llvm::any_of(named,
                        [&](const std::string& path) { return std::filesystem::equivalent(path, file, problem); });
  });
  return found;
}

/// Throws an error that would be the same for every model, and puts any other into the model's report.
Report reportOf(const std::string& path, JobOutcome outcome) {
  const std::vector<Diagnostic>& errors = outcome.errors;
  if (!errors.empty() && holdsProperties(errors.front().file()) && errors.front().code != code::unknownName &&
      errors.front().code != code::sortMismatch && errors.front().code != code::internal) {
    throw Error(errors);
  }
  for (Diagnostic error : errors) {
    if (!error.place) {
      error.place = wholeFile(path);
    }
    outcome.report.diagnostics.push_back(std::move(error));
  }
  return std::move(outcome.report);
}

void addTo(Report& report, const std::string& path, Report own, std::set<std::string>& said) {
  for (Diagnostic& each : own.diagnostics) {
    // That a service never does what a contract speaks of is one way to respect it.
    const bool isNoise = report.matches && each.severity == Severity::Warning && holdsProperties(each.file());
    if (holdsProperties(each.file())) {
      each.message = "for " + path + ": " + each.message;
    }
    // Models that share a WSDL file would each repeat what is wrong with it.
    if (!isNoise && said.insert(each.place.str() + each.code + each.message).second) {
      report.diagnostics.push_back(std::move(each));
    }
  }
  if (report.matches && !own.results.empty() &&
      llvm::all_of(own.results, [](const Result& each) { return each.verdict == Verdict::Holds; })) {
    report.matches->push_back(path);
  }
  report.models.push_back(path);
  for (Result& result : own.results) {
    report.results.emplace_back(std::move(result)).model = path;
  }
  if (!own.subjects.empty()) {
    report.subjects[path] = std::move(own.subjects.begin()->second);
  }
}

} // namespace

Report checkEach(const Options& options, const Console& console, ProgressLine& progress,
                 std::vector<std::string>& filesRead) {
  Options shared = options;
  Report report;
  const std::vector<std::string> models = takeModels(shared, report.diagnostics);
  const std::vector<std::string> unused = filesPassedOver(options.files);
  std::vector<Job> jobs;
  for (const std::string& path : models) {
    std::vector<std::string>& files = jobs.emplace_back(Job{shared, checkSubject}).options.files;
    files.insert(files.begin(), path);
  }
  std::vector<JobOutcome> outcomes = runJobs(std::move(jobs), options, console, progress);
  if (options.command == Command::Match) {
    report.matches.emplace();
  }
  std::map<std::string, std::vector<std::string>> modelsByNote;
  std::set<std::string> said;
  for (auto [path, outcome] : llvm::zip(models, outcomes)) {
    llvm::append_range(filesRead, outcome.filesRead);
    Report own = reportOf(path, std::move(outcome));
    if (options.passStatistics) {
      passes::addRuns(report.passes ? *report.passes : report.passes.emplace(),
                      own.passes.value_or(std::vector<passes::PassStatistics>()));
    }
    for (const std::string& note : own.notes) {
      modelsByNote[note].push_back(path);
    }
    addTo(report, path, std::move(own), said);
  }
  for (const auto& [note, about] : modelsByNote) {
    const bool isOfAll = about.size() >= report.subjects.size();
    report.notes.push_back(isOfAll ? note : "In " + llvm::join(about, ", ") + ": " + note);
  }
  if (!unused.empty()) {
    report.notes.push_back("Not used, since they are not named: " + llvm::join(unused, ", ") + ".");
  }
  if (report.results.empty() && !report.hasErrors()) {
    const std::string example = unused.empty() ? "" : ", since those within a folder count only if they are named";
    report.diagnostics.push_back(
        {Severity::Error,
         noProperty,
         {},
         "nothing is checked, since no model has a property; name a .props or .policy file" + example});
  }
  report.hasBadInput = report.hasErrors();
  return report;
}

} // namespace lowerc::driver
