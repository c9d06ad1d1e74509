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
LintReport lintByReading(std::vector<std::string> paths, Options options) {
  options.files = std::move(paths);
  Warnings warnings;
  try {
    loadModel(options, warnings);
    return {warnings.all()};
  } catch (const Error& error) {
    return {error.diagnostics(), error.diagnostic().code != code::unreadableFile};
  }
}

/// A WSCL file and its rules mean nothing alone, so these are read together. Without them each WSDL file stands alone.
std::vector<LintReport> lintModels(const std::vector<std::string>& models, const bpel::Options& forProcesses,
                                   const Options& options) {
  std::vector<LintReport> reports;
  std::vector<std::string> conversation = forProcesses.definitionFiles;
  for (const std::string& path : models) {
    const Language language = languageOf(path, options);
    if (language == Language::Conversation) {
      conversation.push_back(path);
    } else {
      reports.push_back(!hasManyFiles(language)           ? lintByReading({path}, options)
                        : language == Language::LittleJil ? jil::lint(path, options.jil)
                                                          : bpel::lint(path, forProcesses));
    }
  }
  if (conversation.size() > forProcesses.definitionFiles.size()) {
    reports.push_back(lintByReading(conversation, options));
  }
  for (const std::string& path : models.empty() ? conversation : std::vector<std::string>()) {
    if (extensionOf(path) == ".wsdl") {
      std::vector<std::string> paths = conversation;
      std::erase_if(paths, [&](const std::string& other) { return other != path && extensionOf(other) == ".wsdl"; });
      reports.push_back(lintByReading(paths, options));
    }
  }
  return reports;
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
  std::vector<LintReport> reports = lintModels(models, forProcesses, options);
  if (reports.empty()) {
    throw Error(code::badCommandLine, {}, "no model is given; name some files, or a folder");
  }
  bool allWereRead = true;
  // Processes that share a WSDL file would each repeat what is wrong with it.
  std::set<std::string> seen;
  for (LintReport& found : reports) {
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
