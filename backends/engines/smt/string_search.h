#pragma once

#include "ir/semantics/state.h"

namespace lowerc::backends::smt {

/// Whether strings are only copied, compared, tested and read as numbers.
bool hasPlainStrings(const ir::Model& model);

/// The trace with other strings for arguments, so that every step is possible and `last` holds at the end. Nothing if a
/// short search finds none.
std::optional<ir::Trace> withFittingStrings(const ir::Model& model, const ir::Trace& trace, const ir::Expr& last);

} // namespace lowerc::backends::smt
