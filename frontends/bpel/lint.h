#pragma once

#include "frontends/bpel/read/options.h"
#include "ir/core/diagnostics.h"

namespace lowerc::bpel {

/// Checks one process, or each of a composite, against the static rules of WS-BPEL 2.0, appendix B.
ir::LintReport lint(const std::string& path, const Options& options);

} // namespace lowerc::bpel
