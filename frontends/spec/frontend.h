#pragma once

#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

namespace lowerc::spec {

/// A net in mist's format, as one object with an integer field for each counter and the query `target-unreachable`.
ir::Model lowerNet(const ir::Source& source, ir::Warnings& warnings);

} // namespace lowerc::spec
