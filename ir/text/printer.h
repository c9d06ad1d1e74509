#pragma once

#include "ir/core/model.h"

#include <string>

namespace lowerc::ir {

/// The model as `.lir`. Reading that text and printing it again gives the same text.
std::string print(const Model& model);

} // namespace lowerc::ir
