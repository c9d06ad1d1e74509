#pragma once

#include "frontends/littlejil/reading/syntax.h"
#include "frontends/xml/document.h"

namespace lowerc::jil {

/// Adds a module in the editor's format or the nested dialect. Throws a located `ir::Error`.
void readModule(const xml::Node& document, Program& program, ir::Warnings& warnings);

} // namespace lowerc::jil
