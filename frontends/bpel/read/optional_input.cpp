// The assumption that partners send some of what their schemas call optional.
#include "frontends/bpel/read/element_readers.h"
#include "frontends/common/xml/comments.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::bpel {

namespace {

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

/// Empty if each name in the path is declared somewhere.
std::string whyIdle(const std::string& path, xml::Library& library) {
  if (path == "all") {
    return "";
  }
  std::set<std::string> names = library.declaredNames();
  for (const std::string& step : stepsOf(path)) {
    if (!names.contains(step)) {
      library.loadFolders();
      names = library.declaredNames();
    }
    if (!names.contains(step)) {
      return ir::unknownNameMessage("name", step, {names.begin(), names.end()});
    }
  }
  return "";
}

void addFromComments(Reading& reading, const ir::Source& source, std::vector<std::string>& assumed) {
  // A name may have a prefix, whose colon has no space after it.
  for (const xml::Directive& directive : xml::directivesIn(source, "lowerc-assume-present", ": ")) {
    if (directive.names.empty()) {
      reading.findings.flaw(ir::code::badIgnore, directive.comment.place,
                            "this assumes nothing; write <!-- lowerc-assume-present NAME: reason -->");
    }
    for (const std::string& path : directive.names) {
      if (const std::string why = whyIdle(path, reading.library); !why.empty()) {
        reading.findings.flaw(ir::code::badIgnore, directive.comment.place, "this assumes nothing: " + why);
      } else {
        assumed.push_back(path);
      }
    }
  }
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
  std::erase_if(assumed, [&](const std::string& path) {
    const std::string why = whyIdle(path, reading.library);
    // The option may be meant for another process of the run, so this is no warning.
    if (!why.empty()) {
      reading.process.notes.push_back("--assume-present " + path + " changes nothing in " + reading.process.name.local +
                                      ": " + why + (why.ends_with('?') ? "" : "."));
    }
    return !why.empty();
  });
  // That of the process, and those of the subprocesses that it calls.
  std::vector<ir::Source> sources;
  forEachActivity(*reading.process.root, [&](const Activity& activity) { addOnce(sources, activity.place.file); });
  for (const ir::Source& source : sources) {
    addFromComments(reading, source, assumed);
  }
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
  const std::vector<std::vector<std::string>> paths = ir::mapToVector(assumed, stepsOf);
  reading.schemas.isAssumedPresent = [assumesAll, paths, tested = reading.testedNames](const std::string& path,
                                                                                       const std::string& rootElement) {
    const std::vector<std::string> fromPart = stepsOf(path);
    std::vector<std::string> fromElement = fromPart;
    fromElement.front() = rootElement;
    const auto leadsHere = [&](const std::vector<std::string>& each) {
      return isOnPath(fromPart, each) || isOnPath(fromElement, each);
    };
    return (assumesAll && !tested.contains(llvm::StringRef(fromPart.back()).ltrim('@').str())) ||
           llvm::any_of(paths, leadsHere);
  };
}

} // namespace lowerc::bpel
