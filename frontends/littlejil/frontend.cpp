#include "frontends/littlejil/analyse/static_checks.h"
#include "frontends/littlejil/lower/lowering.h"
#include "frontends/littlejil/read/reader.h"
#include "frontends/registry.h"

namespace lowerc::jil {

using namespace ir;

namespace {

Options optionsOf(const frontends::Request& request) {
  const Options usual;
  Options options{.root = request.value("--root"),
                  .depth = request.bound("depth", usual.depth),
                  .handlers = request.bound("handlers", usual.handlers),
                  .queue = request.bound("queue", usual.queue)};
  if (request.bounds.contains("instances")) {
    options.instances = request.bounds.at("instances");
  }
  return options;
}

frontends::Lowered lowerProcess(const frontends::Request& request, Warnings& warnings) {
  const Options options = optionsOf(request);
  const Program program = readProgram(request.files, warnings);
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
  return {std::move(code.model())};
}

/// From `--root`, or else from every step that could be the root.
LintReport lintModule(const frontends::Request& request) {
  const std::string& path = request.files.front();
  const Options options = optionsOf(request);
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
  llvm::append_range(report.diagnostics, warnings.all());
  sortByPlace(path, report.diagnostics);
  return report;
}

} // namespace

frontends::Frontend frontend() {
  return {.names = {"littlejil", "ljx"},
          .description = "this is Little-JIL",
          .extensions = {".ljx", ".jul"},
          .rootElements = {"littlejil"},
          .composes = true,
          .filesInHelp = "Little-JIL .ljx and .jul files",
          .bounds = {"instances", "queue", "handlers", "depth"},
          .options = {"--root"},
          .lower = lowerProcess,
          .lint = lintModule};
}

} // namespace lowerc::jil
