#pragma once

#include "passes/abstract/data/domains.h"

namespace lowerc::passes {

/// For each enumeration that stands for data, the value of each member.
using Decoding = std::map<ir::Id, std::vector<ir::Value>>;

/// Gives every data cell its range or its domain's enumeration, and turns the operations on them into tables.
Decoding encodeData(ir::Model& model, DataCells& cells, const std::vector<Domain>& domains, Inexact policy);

} // namespace lowerc::passes
