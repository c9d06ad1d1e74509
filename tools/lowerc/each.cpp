#include "tools/lowerc/each.h"

#include "tools/lowerc/inputs.h"
#include "tools/lowerc/reports/parcel.h"
#include "tools/lowerc/subject.h"
#include "tools/lowerc/supervisor.h"
#include "tools/lowerc/workers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <map>
#include <sstream>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

/// Returns the models, and leaves in `shared` the files that belong to them all.
std::vector<std::string> takeModels(Options& shared) {
  std::vector<std::string> models;
  for (const std::string& path : std::exchange(shared.files, {})) {
    if (std::error_code problem; std::filesystem::is_directory(path, problem)) {
      llvm::append_range(models, modelsUnder(path));
    } else {
      (holdsProperties(path) || holdsDefinitions(path) || extensionOf(path) == ".clix" ? shared.files : models)
          .push_back(path);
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

/// A folder does not say which of these belong together, nor whether a `.lir` file is only a translation.
std::vector<std::string> filesPassedOver(const std::vector<std::string>& named) {
  std::vector<std::string> found;
  std::error_code problem;
  for (const std::string& path : named) {
    if (std::filesystem::is_directory(path, problem)) {
      llvm::append_range(found, filesUnder(path, {".wscl", ".clix", ".lir", ".props", ".policy"}));
    }
  }
  std::erase_if(found, [&](const std::string& file) {
    return llvm::any_of(named,
                        [&](const std::string& path) { return std::filesystem::equivalent(path, file, problem); });
  });
  return found;
}

Parcel checkOne(const std::string& path, Options options, const Console& console) {
  options.files.insert(options.files.begin(), path);
  options.startClock();
  if (options.passStatistics) {
    options.passStatistics = std::make_shared<std::vector<PassStatistics>>();
  }
  const Supervisor supervisor(options.resources, console, false);
  const FilesRead read;
  Warnings warnings;
  std::ostringstream log;
  Parcel parcel;
  try {
    parcel.report = checkSubject(options, log, warnings);
  } catch (...) {
    parcel.report.diagnostics = errorsThrown();
  }
  std::vector<Diagnostic>& diagnostics = parcel.report.diagnostics;
  parcel.isFatal = !diagnostics.empty() && holdsProperties(diagnostics.front().file()) &&
                   diagnostics.front().code != code::unknownName && diagnostics.front().code != code::sortMismatch;
  for (Diagnostic& error : diagnostics) {
    error.place = error.place ? error.place : wholeFile(path);
  }
  diagnostics.insert(diagnostics.begin(), warnings.all().begin(),
                     parcel.isFatal ? warnings.all().begin() : warnings.all().end());
  if (options.passStatistics) {
    parcel.report.passes = *options.passStatistics;
  }
  parcel.log = log.str();
  parcel.filesRead = read.paths;
  return parcel;
}

/// What is left of a model that has given no report.
Parcel parcelFor(const std::string& path, const Delivery& delivery) {
  if (delivery.wasStarted && delivery.failure.empty()) {
    return unpack(delivery.bytes);
  }
  const std::string why = delivery.wasStarted ? delivery.failure : backends::stop::byUser;
  Parcel parcel{.filesRead = {path}};
  if (why == backends::stop::byUser || why == backends::stop::byTime) {
    parcel.report.subjects[""] = {std::filesystem::path(path).stem().string(), {wholeFile(path)}};
    parcel.report.results.push_back(
        {.property = "all-properties", .engine = "none", .reason = why + " before any verdict"});
  } else {
    parcel.report.diagnostics.push_back({Severity::Error, code::internal, wholeFile(path), why});
  }
  return parcel;
}

std::vector<Parcel> checkAll(const std::vector<std::string>& models, Options shared, const Console& console) {
  std::vector<Parcel> parcels;
  if (shared.resources.cluster != nullptr) {
    // The ranks share each search instead, and MPI does not survive a fork.
    llvm::transform(models, std::back_inserter(parcels),
                    [&](const std::string& path) { return checkOne(path, shared, console); });
    return parcels;
  }
  const auto width = static_cast<unsigned>(std::min<std::size_t>(shared.resources.threads, models.size()));
  shared.resources.threads /= width;
  shared.resources.memoryBytes /= shared.hasMemoryLimit ? 1 : width;
  backends::Resources overall;
  const Supervisor supervisor(overall, console, shared.showsProgress);
  overall.showActivity("checking");
  const auto job = [&](std::size_t index) { return pack(checkOne(models[index], shared, console)); };
  for (const Delivery& delivery : runInWorkers(models.size(), width, shared.timeLimit, overall, job)) {
    parcels.push_back(parcelFor(models[parcels.size()], delivery));
  }
  return parcels;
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

Report checkEach(const Options& options, const Console& console, std::vector<std::string>& filesRead) {
  Options shared = options;
  const std::vector<std::string> models = takeModels(shared);
  std::vector<Parcel> parcels = checkAll(models, shared, console);
  Report report;
  if (options.command == Command::Match) {
    report.matches.emplace();
  }
  std::map<std::string, std::vector<std::string>> modelsByNote;
  std::set<std::string> said;
  for (auto [path, parcel] : llvm::zip(models, parcels)) {
    llvm::append_range(filesRead, parcel.filesRead);
    if (parcel.isFatal) {
      throw Error(parcel.report.diagnostics);
    }
    console.err << parcel.log;
    if (options.passStatistics) {
      addRuns(*options.passStatistics, parcel.report.passes.value_or(std::vector<PassStatistics>()));
    }
    for (const std::string& note : parcel.report.notes) {
      modelsByNote[note].push_back(path);
    }
    addTo(report, path, std::move(parcel.report), said);
  }
  for (const auto& [note, about] : modelsByNote) {
    const bool isOfAll = about.size() >= report.subjects.size();
    report.notes.push_back(isOfAll ? note : "In " + llvm::join(about, ", ") + ": " + note);
  }
  if (const std::vector<std::string> unused = filesPassedOver(options.files); !unused.empty()) {
    report.notes.push_back("Not used, since they are not named: " + llvm::join(unused, ", ") + ".");
  }
  return report;
}

} // namespace lowerc::driver
