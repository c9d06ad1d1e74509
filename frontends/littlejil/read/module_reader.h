#pragma once

#include "frontends/common/xml/document.h"
#include "frontends/littlejil/read/syntax.h"

namespace lowerc::jil {

/// Adds a module in the editor's format or the nested dialect. Throws a located `ir::Error`.
void readModule(const xml::Node& document, Program& program, ir::Warnings& warnings);

} // namespace lowerc::jil
