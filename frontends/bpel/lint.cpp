#include "frontends/bpel/lint.h"

#include "frontends/bpel/analyse/static_rules.h"
#include "frontends/bpel/read/reader.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using ir::Diagnostic;
using ir::LintReport;
using ir::Severity;

namespace {

/// A name that the process uses and nothing defines breaks SA00010, unless a file that was not found may define it.
void reportUndefinedNames(const std::string& path, std::vector<Diagnostic>& diagnostics) {
  const auto isMissingImport = [](const Diagnostic& each) { return each.code == ir::code::missingImport; };
  if (llvm::any_of(diagnostics, isMissingImport)) {
    return;
  }
  for (Diagnostic& each : diagnostics) {
    if (each.code == ir::code::unknownType && each.file() == path) {
      each.code = "SA00010";
    }
  }
}

LintReport lintProcess(const ProcessFile& file, const Options& options, ir::Warnings warnings) {
  const std::string& path = file.path;
  Findings findings(warnings);
  std::vector<Diagnostic> errors;
  bool hasImports = false;
  try {
    Document document(file, options, findings);
    checkStaticRules(document, findings);
    hasImports = document.process().needsImports();
  } catch (const ir::Error& error) {
    errors = error.diagnostics();
  }
  LintReport report{warnings.all(), errors.empty()};
  if (hasImports) {
    reportUndefinedNames(path, report.diagnostics);
  }
  for (Diagnostic& each : report.diagnostics) {
    each.severity = each.code.starts_with("SA") ? Severity::Error : Severity::Warning;
  }
  llvm::append_range(errors, findings.fatal());
  for (Diagnostic& each : errors) {
    each.severity = Severity::Error;
    report.diagnostics.push_back(std::move(each));
  }
  ir::sortByPlace(path, report.diagnostics);
  return report;
}

} // namespace

LintReport lint(const std::string& path, const Options& options) try {
  ir::Warnings warnings;
  LintReport report;
  for (const ProcessFile& file : processFilesAt({path}, options.searchFolders, warnings)) {
    const LintReport own = lintProcess(file, options, warnings);
    llvm::append_range(report.diagnostics, own.diagnostics);
    report.wasRead = report.wasRead && own.wasRead;
  }
  return report;
} catch (const ir::Error& error) {
  return {error.diagnostics(), false};
}

} // namespace lowerc::bpel
