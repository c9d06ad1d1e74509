#include "tools/lowerc/each.h"

#include "tools/lowerc/checking/check.h"
#include "tools/lowerc/inputs.h"
#include "tools/lowerc/traces/messages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <map>

namespace lowerc::driver {

using namespace ir;
using backends::Verdict;

namespace {

/// Returns the model's notes.
std::vector<std::string> checkOne(const std::string& path, const Options& options, std::ostream& log, Report& report) {
  Warnings warnings;
  Report own;
  try {
    const Loaded loaded = loadInputs(options, warnings);
    const Options settled = withDefaultsOfLanguage(options);
    check(loaded.model, settled, Pipeline(settled, log), warnings, own);
    addMessages(loaded, options, own.results, warnings);
  } catch (const Error& error) {
    if (error.diagnostic().place && holdsProperties(error.diagnostic().file()) &&
        error.diagnostic().code != code::unknownName) {
      throw; // It would be the same for every model.
    }
    own.diagnostics = error.diagnostics();
  }
  // That a service never does what a contract speaks of is one way to respect it.
  const auto isNoise = [&](const Diagnostic& each) {
    return options.command == Command::Match && holdsProperties(each.file());
  };
  llvm::copy_if(warnings.all(), std::back_inserter(report.diagnostics), std::not_fn(isNoise));
  llvm::append_range(report.diagnostics, own.diagnostics);
  if (report.matches && !own.results.empty() &&
      llvm::all_of(own.results, [](const Result& each) { return each.verdict == Verdict::Holds; })) {
    report.matches->push_back(path);
  }
  report.models.push_back(path);
  for (Result& result : own.results) {
    report.results.emplace_back(std::move(result)).model = path;
  }
  return own.notes;
}

std::string resultsOf(const Report& report, const std::string& model) {
  Report own;
  llvm::copy_if(report.results, std::back_inserter(own.results),
                [&](const Result& each) { return each.model == model; });
  const std::string text = own.results.empty() ? "It has no verdict; see the messages above." : formatResults(own);
  return llvm::StringRef(text).rtrim().str() + "\n\n";
}

std::string notesOf(const Report& report) {
  std::string text;
  llvm::for_each(report.notes, [&](const std::string& note) { text += oneLine(note) + "\n"; });
  return text;
}

} // namespace

Report checkEach(const Options& options, std::ostream& log) {
  Options shared = options;
  shared.files.clear();
  std::vector<std::string> models;
  for (const std::string& path : options.files) {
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
  if (models.empty() || (options.command == Command::Match && llvm::none_of(shared.files, holdsProperties))) {
    throw Error(code::badCommandLine, {},
                models.empty() ? "no model is given; name some files, or a folder"
                               : "'lowerc match' needs the contract, as a .policy file");
  }
  Report report;
  if (options.command == Command::Match) {
    report.matches.emplace();
  }
  std::map<std::string, std::vector<std::string>> modelsByNote;
  for (const std::string& path : models) {
    Options own = shared;
    own.files.insert(own.files.begin(), path);
    for (const std::string& note : checkOne(path, own, log, report)) {
      modelsByNote[note].push_back(path);
    }
  }
  for (const auto& [note, about] : modelsByNote) {
    report.notes.push_back(about.size() >= models.size() ? note : "In " + llvm::join(about, ", ") + ": " + note);
  }
  return report;
}

std::string formatEach(const Report& report) {
  std::string text;
  for (const std::string& model : report.models) {
    text += "== " + oneLine(model) + "\n" + resultsOf(report, model);
  }
  return text + notesOf(report);
}

std::string formatMatches(const Report& report) {
  const std::vector<std::string> matches = report.matches.value_or(std::vector<std::string>());
  std::string text = std::to_string(matches.size()) + " of " + std::to_string(report.models.size()) +
                     " services respect the contract" + (matches.empty() ? ".\n" : ":\n");
  llvm::for_each(matches, [&](const std::string& model) { text += "  " + oneLine(model) + "\n"; });
  text += "\n";
  for (const std::string& model : report.models) {
    text +=
        llvm::is_contained(matches, model) ? "" : "== " + oneLine(model) + " is left out\n" + resultsOf(report, model);
  }
  return text + notesOf(report);
}

} // namespace lowerc::driver
