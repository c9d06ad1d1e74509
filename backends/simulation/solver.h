// Finds values for what a model leaves open, for whoever picks the steps of a run one by one: its start, and the
// arguments and choices of a rule.
#pragma once

#include "ir/analysis/rules.h"
#include "ir/semantics/interpreter.h"

#include <optional>
#include <random>
#include <vector>

namespace lowerc::backends {

/// The earliest of each parameter's `candidates` with which all `conditions` hold. Throws an `ir::Error` if the search
/// takes too long.
std::optional<std::vector<ir::Value>> solve(const ir::Model& model, const ir::State& state, const ir::Rule& rule,
                                            const std::vector<ir::Expr>& conditions,
                                            const std::vector<std::vector<ir::Value>>& candidates);

/// Values to try for a parameter: all of a small sort, or else those at and around what `conditions` mention.
std::vector<ir::Value> candidatesFor(const ir::Model& model, const ir::State& state, const ir::Rule& rule,
                                     ir::Id parameter, const std::vector<ir::Expr>& conditions);

/// An initial state, with random values in its arbitrary fields. Throws an `ir::Error` if none is found.
ir::State chooseStart(const ir::Model& model, std::mt19937_64& random);

/// For each parameter, its value if that is settled. It may be shorter than the parameters.
using GivenArguments = std::vector<std::optional<ir::Value>>;

/// At most `most` of the ways in which the rule can fire. Numbers and strings that are not given take only values near
/// those that the guard mentions.
std::vector<ir::Outcome> outcomesOf(const ir::Model& model, const ir::State& state, ir::Id rule,
                                    const GivenArguments& given, std::size_t most);

/// By the SMT solver, for guards that ask more of numbers or strings than trying values will meet.
std::optional<ir::Outcome> solvedOutcome(const ir::Model& model, const ir::State& state, ir::Id rule,
                                         const GivenArguments& given);

} // namespace lowerc::backends
