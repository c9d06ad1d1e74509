#pragma once

#include "frontends/bpel/options.h"
#include "ir/diagnostics.h"

namespace lowerc::bpel {

struct LintReport {
  /// In the order of their places. Broken static rules, and whatever leaves the process no meaning, are errors.
  std::vector<ir::Diagnostic> diagnostics;
  /// False if reading could not go on, so that rules may have gone unchecked.
  bool wasRead = true;
};

/// Checks one process against the static rules of WS-BPEL 2.0, appendix B.
LintReport lint(const std::string& path, const Options& options);

} // namespace lowerc::bpel
