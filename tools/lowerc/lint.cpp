#include "tools/lowerc/lint.h"

#include "frontends/bpel/lint.h"
#include "frontends/littlejil/frontend.h"
#include "tools/lowerc/inputs.h"

#include <algorithm>
#include <filesystem>

namespace lowerc::driver {

using namespace ir;
namespace fs = std::filesystem;

namespace {

/// The static checks of a model in a text file are those of its reader and verifier.
LintReport lintByReading(const std::string& path, Options options) {
  options.files = {path};
  Warnings warnings;
  try {
    loadModel(options, warnings);
    return {warnings.all()};
  } catch (const Error& error) {
    return {error.diagnostics(), error.diagnostic().code != code::unreadableFile};
  }
}

} // namespace

bool lint(const Options& options, Report& report) {
  std::vector<std::string> models;
  bpel::Options forProcesses = options.bpel;
  for (const std::string& path : options.files) {
    if (std::error_code problem; fs::is_directory(path, problem)) {
      const std::vector<std::string> found = modelsUnder(path);
      models.insert(models.end(), found.begin(), found.end());
    } else if (holdsProperties(path)) {
      throw Error(code::badCommandLine, wholeFile(path), "properties need their model; give both to 'check'");
    } else {
      (holdsDefinitions(path) ? forProcesses.definitionFiles : models).push_back(path);
    }
  }
  if (models.empty()) {
    throw Error(code::badCommandLine, {}, "no model is given; name some files, or a folder");
  }
  bool allWereRead = true;
  // Processes that share a WSDL file would each repeat what is wrong with it.
  std::set<std::string> seen;
  for (const std::string& path : models) {
    const Language language = languageOf(path, options);
    LintReport found = !hasManyFiles(language)           ? lintByReading(path, options)
                       : language == Language::LittleJil ? jil::lint(path, options.jil)
                                                         : bpel::lint(path, forProcesses);
    allWereRead = allWereRead && found.wasRead;
    for (Diagnostic& each : found.diagnostics) {
      if (seen.insert(each.place.str() + each.code + each.message).second) {
        report.diagnostics.push_back(std::move(each));
      }
    }
  }
  return allWereRead;
}

} // namespace lowerc::driver
