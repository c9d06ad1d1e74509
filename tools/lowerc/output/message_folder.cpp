// The folder of `--messages`. A manifest in it lists what lowerc has written there, with a digest of each file. A file
// that is not listed, or has changed since, is the user's.
#include "ir/build/builder.h"
#include "tools/lowerc/output/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SHA256.h>

#include <set>

namespace lowerc::driver {

using namespace ir;
namespace fs = std::filesystem;

namespace {

constexpr const char* manifestName = ".lowerc-messages";
constexpr const char* manifestHeading = "# The files that lowerc has written here, and may replace.\n";

/// By their paths within the folder.
using TextsByPath = std::map<std::string, std::string>;

/// A name from a model cannot lead out of the folder.
std::string fileNameFor(const std::string& name) {
  constexpr std::size_t longest = 60;
  std::string safe;
  for (const char each : firstCharacters(name, longest)) {
    if (llvm::isAlnum(each) || !llvm::isASCII(each) || each == '_') {
      safe += each;
    } else if (!safe.empty() && safe.back() != '-') {
      safe += '-';
    }
  }
  return safe.empty() ? "unnamed" : llvm::StringRef(safe).rtrim('-').str();
}

void addMessagesOf(const SourceTrace& trace, const std::string& folder, TextsByPath& messages) {
  const std::size_t digits = std::max<std::size_t>(2, std::to_string(trace.steps.size()).size());
  int count = 0;
  for (const SourceStep& step : trace.steps) {
    if (!step.message.empty()) {
      const std::string number = std::to_string(++count);
      messages[folder + "/" + std::string(digits - number.size(), '0') + number + "-" + fileNameFor(step.event) +
               ".xml"] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + step.message;
    }
  }
}

std::string sha256Of(const std::string& text) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)), true);
}

/// Nothing unless it is a plain file that can be read.
std::optional<std::string> textAt(const fs::path& path) {
  if (std::error_code problem; !is_regular_file(fs::symlink_status(path, problem))) {
    return std::nullopt;
  }
  const auto contents = llvm::MemoryBuffer::getFile(path.string());
  return contents ? std::optional((*contents)->getBuffer().str()) : std::nullopt;
}

bool isTaken(const fs::path& path) {
  std::error_code problem;
  return exists(fs::symlink_status(path, problem));
}

[[noreturn]] void refuseForeignFile(const fs::path& path) {
  throw Error(code::unwritableFile, wholeFile(path.string()),
              "lowerc has not written this file as it is, and does not overwrite it; move it, or name another folder "
              "for --messages");
}

/// The digests of the listed files that are still as they were written.
TextsByPath readManifest(const fs::path& folder) {
  TextsByPath digests;
  if (!isTaken(folder / manifestName)) {
    return digests;
  }
  const std::string text = textAt(folder / manifestName).value_or("");
  llvm::StringRef entries = text;
  if (!entries.consume_front(manifestHeading)) {
    refuseForeignFile(folder / manifestName);
  }
  for (const llvm::StringRef entry : llvm::split(entries, '\n')) {
    const auto [digest, path] = entry.split("  ");
    const std::optional<std::string> message = path.contains("..") ? std::nullopt : textAt(folder / path.str());
    if (message && sha256Of(*message) == digest) {
      digests[path.str()] = digest;
    }
  }
  return digests;
}

void writeManifest(const fs::path& folder, const TextsByPath& digests) {
  std::string text = manifestHeading;
  for (const auto& [path, digest] : digests) {
    text += digest + "  " + path + "\n";
  }
  writeWhole((folder / manifestName).string(), text);
}

void makeFolder(const fs::path& folder) {
  if (std::error_code problem; !fs::create_directories(folder, problem) && problem) {
    throw Error(code::unwritableFile, wholeFile(folder.string()), "cannot make the folder: " + problem.message());
  }
}

} // namespace

void writeMessages(const std::vector<Result>& results, const std::string& folder) {
  const fs::path root = folder;
  TextsByPath messages;
  std::set<std::string> checked;
  UniqueNames properties("-");
  for (const Result& result : results) {
    const std::string own = *checked.insert(properties.take(fileNameFor(result.property))).first;
    if (result.trace) {
      addMessagesOf(*result.trace, own, messages);
    }
    UniqueNames goals("-");
    for (const auto& [goal, trace] : result.witnesses) {
      addMessagesOf(trace, own + "/" + goals.take(fileNameFor(goal)), messages);
    }
  }
  TextsByPath digests = readManifest(root);
  if (messages.empty() && digests.empty()) {
    return;
  }
  for (const auto& [path, text] : messages) {
    if (isTaken(root / path) && !digests.contains(path) && textAt(root / path) != text) {
      refuseForeignFile(root / path);
    }
  }
  std::erase_if(digests, [&](const auto& entry) {
    const std::string& path = entry.first;
    std::error_code problem;
    return checked.contains(path.substr(0, path.find('/'))) && fs::remove(root / path, problem);
  });
  for (const auto& [path, text] : messages) {
    digests[path] = sha256Of(text);
  }
  // The manifest comes first, so that a failure leaves no message that seems to be the user's.
  makeFolder(root);
  writeManifest(root, digests);
  for (const auto& [path, text] : messages) {
    makeFolder((root / path).parent_path());
    writeWhole((root / path).string(), text);
  }
}

} // namespace lowerc::driver
