// Reads files, the modules in them, and the predicates in those.
#pragma once

#include "frontends/common/xml/document.h"
#include "frontends/littlejil/read/syntax.h"
#include "ir/core/diagnostics.h"

namespace lowerc::jil {

/// Reads `.ljx` modules and `.jul` packages. Throws a located `ir::Error`.
Program readProgram(const std::vector<std::string>& paths, ir::Warnings& warnings);
/// Adds a module in the editor's format or the nested dialect. Throws a located `ir::Error`.
void readModule(const xml::Node& document, Program& program, ir::Warnings& warnings);
/// Text that is not understood gives a condition of the kind `Unknown`.
Condition readCondition(const std::string& text);

} // namespace lowerc::jil
