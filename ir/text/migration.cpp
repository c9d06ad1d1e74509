#include "ir/text/migration.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace lowerc::ir {
namespace {

void declareOption(Bound& bound) {
  // The reasons of version 1 name the value, except for these defaults.
  constexpr int instances = 2;
  constexpr int repeats = 3;
  static const llvm::Regex named("--bound ([a-z]+)(=([0-9]+))?");
  llvm::SmallVector<llvm::StringRef> parts;
  if (bound.option.empty() && named.match(bound.reason, &parts)) {
    bound.option = parts[1].str();
    if (parts[3].getAsInteger(10, bound.value)) {
      bound.value = bound.option == "repeats" ? repeats : instances;
    }
  }
}

void declareAdvice(Approximation& approximation) {
  const llvm::StringRef why = approximation.reason;
  if (why.contains("a definition is missing")) {
    approximation.advice = "give the missing file on the command line, or its folder with -I";
  } else if (why.contains("raise --bound repeats")) {
    approximation.advice = "check with a higher --bound repeats, or try real values with 'lowerc run --interactive'";
  }
}

} // namespace

void migrateFromVersion1(Model& model) {
  for (Rule& rule : model.rules) {
    declareOption(rule.bound);
    declareAdvice(rule.approximate);
    for (Parameter& parameter : rule.parameters) {
      declareAdvice(parameter.approximate);
    }
  }
}

} // namespace lowerc::ir
