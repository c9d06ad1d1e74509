#include "tools/lowerc/input/file_kinds.h"

#include "frontends/bpel/read/project/project.h"
#include "frontends/common/xml/document.h"
#include "frontends/conversation/frontend.h"

#include <llvm/ADT/StringRef.h>

#include <filesystem>

namespace lowerc::driver {

using namespace ir;

namespace {

/// What is wrong with a file that has no root element is for its reader to say.
Language languageOfRoot(const std::string& path) try {
  const std::string root = xml::parseDocument(path, readBytes(path))->name.local;
  return root == "littlejil"                          ? Language::LittleJil
         : conversation::startsConversationFile(root) ? Language::Conversation
                                                      : Language::Bpel;
} catch (const Error&) {
  return Language::Bpel;
}

} // namespace

std::string extensionOf(const std::string& path) {
  return llvm::StringRef(std::filesystem::path(path).extension().string()).lower();
}

bool hasManyFiles(Language language) {
  return language == Language::Bpel || language == Language::LittleJil || language == Language::Conversation;
}

bool holdsDefinitions(const std::string& path) {
  return extensionOf(path) == ".wsdl" || extensionOf(path) == ".xsd";
}

bool holdsProperties(const std::string& path) {
  return extensionOf(path) == ".props" || extensionOf(path) == ".policy";
}

std::vector<std::string> filesUnder(const std::string& folder, const std::set<std::string>& extensions,
                                    std::vector<std::string>& brokenLinks) {
  namespace fs = std::filesystem;
  std::vector<std::string> paths;
  std::set<fs::path> visited;
  // The links come last, so that a folder goes by its own name if it has one here.
  std::set<std::pair<bool, fs::path>> pending = {{false, folder}};
  while (!pending.empty()) {
    const fs::path current = pending.extract(pending.begin()).value().second;
    std::error_code problem;
    if (!visited.insert(fs::canonical(current, problem)).second) {
      continue;
    }
    for (fs::directory_iterator entry(current, problem); !problem && entry != end(entry); entry.increment(problem)) {
      if (std::error_code ignored; entry->is_directory(ignored)) {
        pending.emplace(entry->is_symlink(ignored), entry->path());
      } else if (extensions.contains(extensionOf(entry->path().string()))) {
        paths.push_back(entry->path().string());
      } else if (entry->is_symlink(ignored) && !entry->exists(ignored)) {
        brokenLinks.push_back(entry->path().string());
      }
    }
    if (problem) {
      throw Error(code::unreadableFile, wholeFile(current.string()), "cannot read the folder: " + problem.message());
    }
  }
  std::sort(paths.begin(), paths.end());
  std::sort(brokenLinks.begin(), brokenLinks.end());
  return paths;
}

std::vector<std::string> modelsUnder(const std::string& folder, std::vector<Diagnostic>& warnings) {
  std::vector<std::string> brokenLinks;
  std::vector<std::string> paths =
      filesUnder(folder, {".bpel", ".ispl", ".ljx", ".jul", ".sess", ".spec", ".usage", ".xml"}, brokenLinks);
  std::erase_if(paths, [&](const std::filesystem::path& path) {
    return (extensionOf(path) == ".xml" && path.filename() != "composite.xml") ||
           bpel::isBuildOutput(path.lexically_relative(folder));
  });
  paths = bpel::groupByComposite(paths);
  for (const std::string& link : brokenLinks) {
    warnings.push_back(
        {Severity::Warning, code::unreadableFile, wholeFile(link), "this link leads nowhere, and is skipped"});
  }
  if (paths.empty()) {
    throw Error(code::unreadableFile, wholeFile(folder),
                "there is no .bpel, .ispl, .ljx, .jul, .sess, .spec or .usage file under this folder");
  }
  return paths;
}

Language languageOf(const std::string& path, const Options& options) {
  static const std::map<std::string, Language> known = {
      {".bpel", Language::Bpel},         {".sbpel", Language::Bpel},  {".ljx", Language::LittleJil},
      {".jul", Language::LittleJil},     {".usage", Language::Usage}, {".sess", Language::Sessions},
      {".spec", Language::Net},          {".lir", Language::Lir},     {".wscl", Language::Conversation},
      {".clix", Language::Conversation}, {".ispl", Language::Ispl}};
  const std::string extension = extensionOf(path);
  if (options.language) {
    return *options.language;
  }
  if (known.contains(extension)) {
    return known.at(extension);
  }
  // A pipe can be read only once.
  std::error_code problem;
  return std::filesystem::is_regular_file(path, problem) ? languageOfRoot(path) : Language::Bpel;
}

} // namespace lowerc::driver
