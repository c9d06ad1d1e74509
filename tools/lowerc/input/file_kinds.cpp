#include "tools/lowerc/input/file_kinds.h"

#include "frontends/common/xml/document.h"
#include "ir/core/ranges.h"
#include "tools/lowerc/cli/option_table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <filesystem>
#include <set>

namespace lowerc::driver {

using namespace ir;
using frontends::Frontend;
using frontends::registry;

namespace {

/// What is wrong with a file that has no root element is for its reader to say.
std::string rootElementOf(const std::string& path) try {
  // A pipe can be read only once.
  std::error_code problem;
  return std::filesystem::is_regular_file(path, problem) ? xml::parseDocument(path, readBytes(path))->name.local : "";
} catch (const Error&) {
  return "";
}

bool isModelOf(const Frontend& frontend, const std::string& path) {
  return llvm::is_contained(frontend.extensions, extensionOf(path)) ||
         llvm::is_contained(frontend.fileNames, std::filesystem::path(path).filename().string());
}

bool isFoundInFolders(const std::string& path) {
  return llvm::any_of(registry(), [&](const Frontend& each) { return each.isFoundInFolders && isModelOf(each, path); });
}

bool isPassedOver(const std::string& path) {
  const auto mustName = [&](const Frontend& each) { return !each.isFoundInFolders && isModelOf(each, path); };
  return !holdsDefinitions(path) && (isShared(path) || llvm::any_of(registry(), mustName));
}

/// Links to folders are followed, but no folder is taken twice.
std::vector<std::string> filesUnder(const std::string& folder, bool (*isWanted)(const std::string&),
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
      } else if (isWanted(entry->path().string())) {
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

} // namespace

std::string extensionOf(const std::string& path) {
  return llvm::StringRef(std::filesystem::path(path).extension().string()).lower();
}

bool holdsDefinitions(const std::string& path) {
  return extensionOf(path) == ".wsdl" || extensionOf(path) == ".xsd";
}

bool holdsProperties(const std::string& path) {
  return extensionOf(path) == ".props" || extensionOf(path) == ".policy";
}

bool isShared(const std::string& path) {
  const auto hasRulesIn = [&](const Frontend& each) {
    return llvm::is_contained(each.ruleExtensions, extensionOf(path));
  };
  return holdsProperties(path) || holdsDefinitions(path) || llvm::any_of(registry(), hasRulesIn);
}

std::vector<std::string> modelsUnder(const std::string& folder, std::vector<Diagnostic>& warnings) {
  std::vector<std::string> brokenLinks;
  std::vector<std::string> paths = filesUnder(folder, isFoundInFolders, brokenLinks);
  std::vector<std::string> extensions;
  for (const Frontend& frontend : registry()) {
    if (frontend.groupFiles) {
      paths = frontend.groupFiles(folder, std::move(paths));
    }
    if (frontend.isFoundInFolders) {
      llvm::append_range(extensions, frontend.extensions);
    }
  }
  for (const std::string& link : brokenLinks) {
    warnings.push_back(
        {Severity::Warning, code::unreadableFile, wholeFile(link), "this link leads nowhere, and is skipped"});
  }
  if (paths.empty()) {
    throw Error(code::unreadableFile, wholeFile(folder),
                "there is no " + alternatives(extensions) + " file under this folder");
  }
  return paths;
}

std::vector<std::string> filesPassedOverUnder(const std::string& folder) {
  std::vector<std::string> brokenLinks;
  return filesUnder(folder, isPassedOver, brokenLinks);
}

const Frontend* frontendByName(const std::string& path) {
  return findOrNull(registry(), [&](const Frontend& frontend) {
    return isModelOf(frontend, path) || llvm::is_contained(frontend.partExtensions, extensionOf(path)) ||
           llvm::is_contained(frontend.ruleExtensions, extensionOf(path));
  });
}

const Frontend& frontendOf(const std::string& path, const Options& options) {
  if (const Frontend* named = options.frontend != nullptr ? options.frontend : frontendByName(path)) {
    return *named;
  }
  const std::string root = rootElementOf(path);
  const auto found =
      llvm::find_if(registry(), [&](const Frontend& each) { return llvm::is_contained(each.rootElements, root); });
  return found != registry().end() ? *found : registry().front();
}

} // namespace lowerc::driver
