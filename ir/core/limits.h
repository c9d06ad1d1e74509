#pragma once

#include <cstddef>

/// Input beyond these is refused. docs/command-line.md lists them for users.
namespace lowerc::ir::limits {

inline constexpr std::size_t fileMegabytes = 64;
/// Of XML elements, outline elements and effects.
inline constexpr int nesting = 500;
inline constexpr int expressionDepth = 1000;
/// Operators in one expression, counting shared parts at each use.
inline constexpr std::size_t expressionSize = 2'000'000;
/// Of a string that is computed, which can double at each step.
inline constexpr std::size_t stringBytes = 1U << 20U;
/// Rules of a finite model, once each combination of parameters has its own.
inline constexpr std::size_t groundRules = 500'000;

} // namespace lowerc::ir::limits
