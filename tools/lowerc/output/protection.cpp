// What an option must not write over.
#include "ir/core/diagnostics.h"
#include "tools/lowerc/input/file_kinds.h"
#include "tools/lowerc/output/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

namespace lowerc::driver {

using namespace ir;
namespace fs = std::filesystem;

namespace {

/// What writing to the path would destroy; null if there is nothing.
std::unique_ptr<llvm::MemoryBuffer> contentsAt(const std::string& path) {
  std::error_code problem;
  if (namesOpenFile(path) || !fs::is_regular_file(path, problem) || fs::is_empty(path, problem)) {
    return nullptr;
  }
  auto contents = llvm::MemoryBuffer::getFile(path, false, false);
  if (!contents) {
    throw Error(code::unwritableFile, wholeFile(path),
                "the file that is there cannot be read, and is not overwritten: " + contents.getError().message());
  }
  return std::move(*contents);
}

bool beginsWith(llvm::StringRef text, const char* pattern) {
  constexpr std::size_t longestBeginning = 2000;
  text.consume_front("\xEF\xBB\xBF");
  return llvm::Regex(std::string("^") + pattern).match(text.ltrim().take_front(longestBeginning));
}

bool isCertificate(llvm::StringRef text) {
  return beginsWith(text,
                    R"(\{[[:space:]]*"certificate"[[:space:]]*:[[:space:]]*[0-9]+[[:space:]]*,[[:space:]]*"proofs")");
}

/// What the file is to lowerc, if it is an input; else null.
const char* kindOfInput(const std::string& path, llvm::StringRef text, const std::string& emit) {
  const std::string extension = extensionOf(path);
  const bool isEarlierTranslation =
      (emit == "ispl" && beginsWith(text, "-- The model [^\n]*(\n--[^\n]*)*translated(\n--)? by(\n--)? lowerc")) ||
      (emit == "ir" && beginsWith(text, "lir [0-9]+\nmodel [^\n]*\nsource "));
  if (isEarlierTranslation) {
    return nullptr;
  }
  // A translation may be given one of these extensions, so their contents decide.
  static const std::map<std::string, const char*> keywords = {{".lir", "model"}, {".ispl", "Agent"}};
  const bool isSource = keywords.contains(extension)
                            ? text.contains(keywords.at(extension))
                            : frontendByName(path) != nullptr || holdsProperties(path) || extension == ".scenario";
  if (isSource || beginsWith(text, "lir [0-9]")) {
    return "a model, or a part of one";
  }
  const bool isXml = beginsWith(text, "<[?!_[:alpha:]]") || text.startswith("\xFF\xFE<") || text.startswith("\xFE\xFF");
  if (isXml && extension != ".html" && !beginsWith(text, "<!DOCTYPE html")) {
    return "an XML document";
  }
  if (beginsWith(text, R"(\{[[:space:]]*"baseline")")) {
    return "a baseline";
  }
  return isCertificate(text) ? "a certificate" : nullptr;
}

void requireWritable(const std::string& path, const std::vector<std::string>& inputs) {
  std::error_code problem;
  for (const std::string& input : inputs) {
    if (fs::equivalent(input, path, problem)) {
      throw Error(code::unwritableFile, wholeFile(path), "this is one of the inputs, and is not overwritten");
    }
  }
  if (fs::is_directory(path, problem)) {
    refuseToWrite(path, std::make_error_code(std::errc::is_a_directory));
  }
  if (!fs::is_directory(fs::absolute(path, problem).parent_path(), problem)) {
    refuseToWrite(path, std::make_error_code(std::errc::no_such_file_or_directory));
  }
}

void requireDistinct(const std::vector<std::pair<const char*, std::string>>& outputs) {
  std::map<fs::path, const char*> options;
  for (const auto& [option, path] : outputs) {
    if (path.empty() || namesOpenFile(path)) {
      continue;
    }
    if (const auto [other, isNew] = options.emplace(targetOf(path), option); !isNew) {
      throw Error(code::badCommandLine, {}, other->second + std::string(" names a file that ") + option + " names too");
    }
  }
}

} // namespace

void requireReplaceable(const std::string& path, const std::vector<std::string>& inputs, const std::string& emit) {
  requireWritable(path, inputs);
  const std::unique_ptr<llvm::MemoryBuffer> contents = contentsAt(path);
  if (!contents) {
    return;
  }
  // A link and its file may have different extensions.
  for (const std::string& name : {targetOf(path).string(), path}) {
    if (const char* kind = kindOfInput(name, contents->getBuffer(), emit)) {
      throw Error(code::unwritableFile, wholeFile(path),
                  std::string("this file is ") + kind +
                      ", and is not overwritten; name another file, or remove this one");
    }
  }
}

void requireOutputsWritable(const Options& options, const std::vector<std::string>& filesRead) {
  std::vector<std::string> inputs = options.files;
  llvm::append_range(inputs, filesRead);
  const std::string certificate = options.command == Command::Check ? options.certificate : "";
  requireDistinct({{"-o", options.output},
                   {"--certificate", certificate},
                   {"--write-baseline", options.newBaseline},
                   {"--messages", options.messages}});
  if (!options.output.empty()) {
    requireReplaceable(options.output, inputs, options.emit);
  }
  if (!certificate.empty()) {
    requireWritable(certificate, inputs);
    if (const auto contents = contentsAt(certificate); contents && !isCertificate(contents->getBuffer())) {
      throw Error(code::unwritableFile, wholeFile(certificate),
                  "this file is no certificate, and is not overwritten; name another file for --certificate");
    }
  }
  // The gate has read any file that is there, and found it to be a baseline.
  if (!options.newBaseline.empty()) {
    requireWritable(options.newBaseline, options.files);
  }
}

} // namespace lowerc::driver
