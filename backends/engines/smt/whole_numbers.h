#pragma once

#include "ir/core/model.h"

namespace lowerc::backends::smt {

/// A model with the same traces, in which a decimal field that only ever holds whole numbers is an integer, and a
/// string field that only ever spells one has an integer field beside it, which is read in place of `to_number`.
ir::Model withWholeNumbers(ir::Model model);

} // namespace lowerc::backends::smt
