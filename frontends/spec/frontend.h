#pragma once

#include "ir/diagnostics.h"
#include "ir/model.h"

namespace lowerc::spec {

/// A net in mist's format, as one object with an integer field for each counter and the query `target-unreachable`.
ir::Model lowerNet(const ir::Source& source, ir::Warnings& warnings);

} // namespace lowerc::spec
