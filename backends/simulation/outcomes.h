// The ways in which one rule can fire in one state, for whoever picks the steps of a run one by one.
#pragma once

#include "ir/semantics/interpreter.h"

namespace lowerc::backends {

/// For each parameter, its value if that is settled. It may be shorter than the parameters.
using GivenArguments = std::vector<std::optional<ir::Value>>;

/// At most `most`. Numbers and strings that are not given take only values near those that the guard mentions.
std::vector<ir::Outcome> outcomesOf(const ir::Model& model, const ir::State& state, ir::Id rule,
                                    const GivenArguments& given, std::size_t most);

/// By the SMT solver, for guards that ask more of numbers or strings than trying values will meet.
std::optional<ir::Outcome> solvedOutcome(const ir::Model& model, const ir::State& state, ir::Id rule,
                                         const GivenArguments& given);

} // namespace lowerc::backends
