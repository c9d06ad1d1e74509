#include "frontends/bpel/source/optional_input.h"

#include "frontends/xml/comments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::bpel {

namespace {

constexpr llvm::StringLiteral assumeWord = "lowerc-assume-present";

void addFromComments(const ir::Source& source, Findings& findings, std::vector<std::string>& assumed) {
  if (!llvm::StringRef(source->text()).contains(assumeWord)) {
    return;
  }
  for (const xml::Comment& comment : xml::commentsIn(source)) {
    llvm::StringRef text = llvm::StringRef(comment.text).trim();
    if (!text.consume_front(assumeWord)) {
      continue;
    }
    // A name may have a prefix, whose colon has no space after it.
    const auto [paths, reason] = text.split(": ");
    if (paths.trim().empty() || reason.trim().empty()) {
      findings.flaw(ir::code::badIgnore, comment.place,
                    "this assumes nothing; write <!-- lowerc-assume-present NAME: reason -->");
      continue;
    }
    for (const llvm::StringRef path : llvm::split(paths, ',')) {
      assumed.push_back(path.trim().str());
    }
  }
}

/// The local names of its steps.
std::vector<std::string> stepsOf(llvm::StringRef path) {
  std::vector<std::string> steps;
  for (llvm::StringRef step : llvm::split(path.trim('/'), '/')) {
    step = step.split('[').first;
    const bool isAttribute = step.consume_front("@");
    steps.push_back((isAttribute ? "@" : "") + step.substr(step.find(':') + 1).str());
  }
  return steps;
}

/// An element is there only if those around it are, so each beginning of an assumed path counts.
bool isOnPath(llvm::ArrayRef<std::string> steps, llvm::ArrayRef<std::string> assumed) {
  for (; !assumed.empty(); assumed = assumed.drop_back()) {
    if (steps.take_back(assumed.size()) == assumed) {
      return true;
    }
  }
  return false;
}

} // namespace

void assumePresent(Reading& reading, std::vector<std::string> assumed) {
  addFromComments(reading.process.root->place.file, reading.findings, assumed);
  const bool assumesAll = std::erase(assumed, "all") > 0;
  if (assumesAll) {
    reading.process.notes.emplace_back(
        "Partners send each optional element and attribute that no condition tests for.");
  }
  if (!assumed.empty()) {
    reading.process.notes.push_back("Partners send the optional " + ir::join(assumed, ", ") + ".");
  }
  if (!assumesAll && assumed.empty()) {
    return;
  }
  std::vector<std::vector<std::string>> paths;
  llvm::transform(assumed, std::back_inserter(paths), stepsOf);
  reading.schemas.isAssumedPresent = [assumesAll, paths, tested = reading.testedNames](const std::string& path) {
    const std::vector<std::string> steps = stepsOf(path);
    return (assumesAll && !tested.contains(llvm::StringRef(steps.back()).ltrim('@').str())) ||
           llvm::any_of(paths, [&](const std::vector<std::string>& each) { return isOnPath(steps, each); });
  };
}

} // namespace lowerc::bpel
