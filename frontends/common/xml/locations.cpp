#include "frontends/common/xml/locations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace lowerc::xml {

namespace fs = std::filesystem;

namespace {

bool isRegularFile(const fs::path& path) {
  std::error_code problem;
  return fs::is_regular_file(path, problem);
}

std::vector<fs::path> pathsInAnyCase(const fs::path& path) {
  std::error_code problem;
  if (path.empty() || fs::exists(path, problem)) {
    return {path};
  }
  const std::string wanted = foldedCase(path.filename());
  std::vector<fs::path> found;
  for (const fs::path& folder : path.has_relative_path() ? pathsInAnyCase(path.parent_path()) : found) {
    for (fs::directory_iterator entry(folder / ".", problem); !problem && entry != end(entry);
         entry.increment(problem)) {
      if (foldedCase(entry->path().filename()) == wanted) {
        found.push_back(folder / entry->path().filename());
      }
    }
  }
  return found;
}

} // namespace

fs::path pathOfLocation(const std::string& location) {
  llvm::StringRef rest = location;
  rest.consume_front("file://") || rest.consume_front("file:") || rest.consume_front("oramds:");
  std::string path;
  while (!rest.empty()) {
    std::string byte;
    const bool escaped = rest.size() >= 3 && rest.front() == '%' && llvm::tryGetFromHex(rest.substr(1, 2), byte);
    path += escaped ? byte.front() : rest.front();
    rest = rest.drop_front(escaped ? 3 : 1);
  }
  std::replace(path.begin(), path.end(), '\\', '/');
  return path;
}

std::string foldedCase(const std::string& name) {
  std::wstring characters;
  if (!llvm::ConvertUTF8toWide(name, characters)) {
    return name;
  }
  llvm::transform(characters, characters.begin(), llvm::sys::unicode::foldCharSimple);
  std::string folded;
  llvm::convertWideToUTF8(characters, folded);
  return folded;
}

std::vector<fs::path> filesMeantBy(const std::vector<fs::path>& candidates) {
  for (const fs::path& path : candidates) {
    if (isRegularFile(path.lexically_normal())) {
      return {path.lexically_normal()};
    }
  }
  std::vector<fs::path> found;
  for (const fs::path& path : candidates) {
    // No file has a longer path, and the search takes time for each part of it.
    constexpr std::size_t longestPath = 4096;
    if (found.empty() && path.native().size() <= longestPath) {
      llvm::copy_if(pathsInAnyCase(path.lexically_normal()), std::back_inserter(found), isRegularFile);
    }
  }
  llvm::sort(found);
  return found;
}

} // namespace lowerc::xml
