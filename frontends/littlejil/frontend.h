#pragma once

#include "frontends/littlejil/read/options.h"
#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

namespace lowerc::jil {

/// Lowers the process that these modules and packages make together. Throws a located `ir::Error`.
ir::Model lowerProcess(const std::vector<std::string>& paths, const Options& options, ir::Warnings& warnings);

/// Checks one module or package, from `options.root` or else from every step that could be its root.
ir::LintReport lint(const std::string& path, const Options& options);

} // namespace lowerc::jil
