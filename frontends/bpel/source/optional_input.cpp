#include "frontends/bpel/source/optional_input.h"

#include "frontends/xml/comments.h"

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

/// Empty if some schema declares the name that the path ends in.
std::string whyIdle(const std::string& path, const xml::Library& library) {
  const std::set<std::string> names = library.declaredNames();
  const std::string name = llvm::StringRef(stepsOf(path).back()).ltrim('@').str();
  if (path == "all" || names.contains(name)) {
    return "";
  }
  return ir::unknownNameMessage("element", name, {names.begin(), names.end()});
}

void addFromComments(Reading& reading, std::vector<std::string>& assumed) {
  // A name may have a prefix, whose colon has no space after it.
  for (const xml::Directive& directive :
       xml::directivesIn(reading.process.root->place.file, "lowerc-assume-present", ": ")) {
    if (directive.names.empty()) {
      reading.findings.flaw(ir::code::badIgnore, directive.comment.place,
                            "this assumes nothing; write <!-- lowerc-assume-present NAME: reason -->");
    }
    for (const std::string& path : directive.names) {
      if (const std::string why = whyIdle(path, reading.library); !why.empty()) {
        reading.findings.flaw(ir::code::badIgnore, directive.comment.place, "this assumes nothing: " + why);
      }
      assumed.push_back(path);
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
  // The option may be meant for another process of the run, so this is no warning.
  for (const std::string& path : assumed) {
    if (const std::string why = whyIdle(path, reading.library); !why.empty()) {
      reading.process.notes.push_back("--assume-present " + path + " changes nothing in " + reading.process.name.local +
                                      ": " + why + (why.ends_with('?') ? "" : "."));
    }
  }
  addFromComments(reading, assumed);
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
