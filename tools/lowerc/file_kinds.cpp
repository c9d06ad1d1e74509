#include "tools/lowerc/file_kinds.h"

#include "frontends/conversation/frontend.h"
#include "frontends/xml/document.h"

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

std::vector<std::string> filesUnder(const std::string& folder, const std::set<std::string>& extensions) {
  std::vector<std::string> paths;
  std::error_code problem;
  for (std::filesystem::recursive_directory_iterator entry(folder, problem); !problem && entry != end(entry);
       entry.increment(problem)) {
    if (extensions.contains(extensionOf(entry->path().string()))) {
      paths.push_back(entry->path().string());
    }
  }
  if (problem) {
    throw Error(code::unreadableFile, wholeFile(folder), "cannot read the folder: " + problem.message());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<std::string> modelsUnder(const std::string& folder) {
  std::vector<std::string> paths = filesUnder(folder, {".bpel", ".ispl", ".ljx", ".jul", ".sess", ".spec", ".usage"});
  if (paths.empty()) {
    throw Error(code::unreadableFile, wholeFile(folder),
                "there is no .bpel, .ispl, .ljx, .jul, .sess, .spec or .usage file under this folder");
  }
  return paths;
}

Language languageOf(const std::string& path, const Options& options) {
  static const std::map<std::string, Language> known = {
      {".bpel", Language::Bpel},   {".ljx", Language::LittleJil},     {".jul", Language::LittleJil},
      {".usage", Language::Usage}, {".sess", Language::Sessions},     {".spec", Language::Net},
      {".lir", Language::Lir},     {".wscl", Language::Conversation}, {".clix", Language::Conversation},
      {".ispl", Language::Ispl}};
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
