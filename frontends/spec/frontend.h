#pragma once

#include "ir/diagnostics.h"
#include "ir/model.h"

namespace lowerc::spec {

/// Only comments can hold more than ASCII, so any encoding that extends it will do.
ir::Source decodeNet(const std::string& name, const std::string& bytes);

/// A net in mist's format, as one object with an integer field for each counter and the query `target-unreachable`.
ir::Model lowerNet(const ir::Source& source, ir::Warnings& warnings);

} // namespace lowerc::spec
