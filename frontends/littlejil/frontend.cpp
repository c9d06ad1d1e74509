#include "frontends/littlejil/frontend.h"

#include "frontends/littlejil/analyse/static_checks.h"
#include "frontends/littlejil/lower/process.h"
#include "frontends/littlejil/read/files.h"

namespace lowerc::jil {

using namespace ir;

Model lowerProcess(const std::vector<std::string>& paths, const Options& options, Warnings& warnings) {
  const Program program = readProgram(paths, warnings);
  const StepNames names(program, warnings);
  Code code(program, names.chooseRoot(options.root), names, options, warnings);
  StaticChecks checks;
  checks.check(code.tree(), code.exceptions());
  for (const Diagnostic& finding : checks.findings()) {
    if (finding.code != code::unreachableHandler) {
      warnings.add(finding.code, finding.place, finding.message);
    }
  }
  runProcess(code);
  return std::move(code.model());
}

LintReport lint(const std::string& path, const Options& options) {
  Warnings warnings;
  LintReport report;
  try {
    const Program program = readProgram({path}, warnings);
    const StepNames names(program, warnings);
    StaticChecks checks;
    for (const Step* root :
         options.root.empty() ? names.possibleRoots() : std::vector{&names.chooseRoot(options.root)}) {
      Tree tree = expand(*root, names);
      const Throws exceptions(tree);
      checks.check(tree, exceptions);
    }
    report.diagnostics = checks.findings();
  } catch (const Error& error) {
    report = {error.diagnostics(), false};
  }
  report.diagnostics.insert(report.diagnostics.end(), warnings.all().begin(), warnings.all().end());
  sortByPlace(path, report.diagnostics);
  return report;
}

} // namespace lowerc::jil
