#include "tools/lowerc/traces/messages.h"

#include "ir/builder.h"
#include "tools/lowerc/output_file.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

namespace lowerc::driver {

using namespace ir;

namespace {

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

void removeEarlierMessages(const std::filesystem::path& folder) {
  static const llvm::Regex numbered(R"(^[0-9]{2,}-.*\.xml$)");
  std::vector<std::filesystem::path> earlier;
  std::error_code problem;
  for (std::filesystem::recursive_directory_iterator entry(folder, problem); !problem && entry != end(entry);
       entry.increment(problem)) {
    if (entry.depth() <= 1 && numbered.match(entry->path().filename().string())) {
      earlier.push_back(entry->path());
    }
  }
  llvm::for_each(earlier, [&](const std::filesystem::path& path) { std::filesystem::remove(path, problem); });
}

void writeRun(const SourceTrace& trace, const std::filesystem::path& folder) {
  if (std::error_code problem; !std::filesystem::create_directories(folder, problem) && problem) {
    throw Error(code::unwritableFile, wholeFile(folder.string()), "cannot make the folder: " + problem.message());
  }
  const std::size_t digits = std::max<std::size_t>(2, std::to_string(trace.steps.size()).size());
  int count = 0;
  for (const SourceStep& step : trace.steps) {
    if (step.message.empty()) {
      continue;
    }
    const std::string number = std::to_string(++count);
    const std::filesystem::path path =
        folder / (std::string(digits - number.size(), '0') + number + "-" + fileNameFor(step.event) + ".xml");
    writeWhole(path.string(), R"(<?xml version="1.0" encoding="UTF-8"?>)"
                              "\n" +
                                  step.message);
  }
}

void writeMessages(const std::vector<Result>& results, const std::string& folder) {
  UniqueNames properties("-");
  for (const Result& result : results) {
    const std::filesystem::path own = std::filesystem::path(folder) / properties.take(fileNameFor(result.property));
    removeEarlierMessages(own);
    if (result.trace) {
      writeRun(*result.trace, own);
    }
    UniqueNames goals("-");
    for (const auto& [goal, trace] : result.witnesses) {
      writeRun(trace, own / goals.take(fileNameFor(goal)));
    }
  }
}

} // namespace

void renderMessages(const conversation::Conversation& source, std::vector<Result>& results, Warnings& warnings) {
  const auto render = [&](SourceTrace& trace) {
    for (SourceStep& step : trace.steps) {
      step.message = source.render(step.fired, warnings);
    }
  };
  for (Result& result : results) {
    if (result.trace) {
      render(*result.trace);
    }
    llvm::for_each(result.findings, [&](Result::Finding& each) { render(each.trace); });
    llvm::for_each(result.lookalikes, [&](Result::Lookalike& each) { render(each.trace); });
    llvm::for_each(llvm::make_second_range(result.witnesses), render);
  }
}

void addMessages(const Loaded& loaded, const Options& options, std::vector<Result>& results, Warnings& warnings) {
  if (loaded.conversation == nullptr) {
    return;
  }
  renderMessages(*loaded.conversation, results, warnings);
  if (!options.messages.empty()) {
    writeMessages(results, options.messages);
  }
}

} // namespace lowerc::driver
