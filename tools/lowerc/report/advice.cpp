#include "tools/lowerc/report/advice.h"

#include "frontends/common/xml/library.h"
#include "tools/lowerc/process/workers.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace lowerc::driver {

using backends::Verdict;

namespace {

std::string adviceOnBound(const Result& result, const Options& options) {
  static const llvm::Regex named("--bound ([a-z]+)(=([0-9]+))?");
  const std::string accept = "--fail-on=unknown lets a bounded verdict pass";
  llvm::SmallVector<llvm::StringRef> parts;
  if (!named.match(result.reason, &parts)) {
    return "raise that bound in the model; " + accept;
  }
  const std::string name = parts[1].str();
  int value = options.bounds.instances;
  if (parts[3].getAsInteger(10, value) && name == "repeats") {
    value = options.givenBounds.contains(name) ? options.givenBounds.at(name) : 3;
  }
  const int larger = std::min(value < 4 ? value + 1 : 2 * value, mostOfBound(name));
  return larger > value ? "check with --bound " + name + "=" + std::to_string(larger) + "; " + accept
                        : "that bound goes no higher; " + accept;
}

/// Ways to make a search smaller.
std::string savings(const Options& options) {
  std::vector<std::string> ways;
  if (options.engine != Engine::Auto) {
    ways.emplace_back("leave out --engine");
  }
  if (options.level == 0) {
    ways.emplace_back("leave out -O0");
  }
  if (!options.givenBounds.empty()) {
    ways.emplace_back("lower a --bound");
  }
  if (options.properties.size() != 1) {
    ways.emplace_back("check one --property at a time");
  }
  return ways.empty() ? "" : ", or " + ir::join(ways, ", or ");
}

std::string adviceOnUnknown(const Result& result, const Options& options) {
  const auto says = [&](const char* words) { return llvm::StringRef(result.reason).contains(words); };
  if (says(backends::stop::byUser)) {
    return "let it run for longer" + savings(options);
  }
  if (says(backends::stop::byTime)) {
    return "raise --time-limit" + savings(options);
  }
  if (says(backends::stop::byMemory) || says(memoryRanOut)) {
    return "raise --memory-limit" + savings(options);
  }
  if (options.command == Command::Certify) {
    return "write the certificate again, with 'lowerc check --certificate'";
  }
  if (options.engine != Engine::Auto || options.passes) {
    return std::string("leave out ") + (options.passes ? "--passes" : "--engine") +
           ", so that lowerc picks what can decide it";
  }
  if (says("a definition is missing")) {
    return "give the missing file on the command line, or its folder with -I";
  }
  if (says("it is not settled whether the engine")) {
    return "assign the variable or element before it is used, so that the process does not depend on that";
  }
  if (says("raise --bound repeats")) {
    return "check with a higher --bound repeats, or try real values with 'lowerc run --interactive'";
  }
  if (says("spurious") || says("approximation") || !result.unconfirmed.empty()) {
    return "try real values with 'lowerc run --interactive', or rewrite what is approximated there";
  }
  return options.properties.size() == 1 ? "simplify the property or the model at that point"
                                        : "check it alone with --property, or simplify it or the model at that point";
}

} // namespace

void addAdvice(const Options& options, std::vector<Result>& results) {
  for (Result& result : results) {
    if (result.verdict == Verdict::Bounded) {
      result.advice = adviceOnBound(result, options);
    } else if (result.verdict == Verdict::Unknown) {
      result.advice = adviceOnUnknown(result, options);
    }
  }
}

} // namespace lowerc::driver
