#pragma once

#include "frontends/conversation/lower/parts.h"
#include "ir/semantics/state.h"

namespace lowerc::conversation {

/// The values that make a guard false, in words: those of the message, and those of the history.
std::vector<std::string> evidenceAgainst(const ir::Expr& guard, const ir::State& state, const ir::Bindings& arguments,
                                         const History* sent, Histories& histories);

} // namespace lowerc::conversation
