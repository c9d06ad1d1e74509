// Which combinations of tests a string can pass, and by how many strings.
#pragma once

#include "ir/core/expr.h"

#include <map>
#include <optional>

namespace lowerc::backends::alloy {

/// For each test, whether a string passes it.
using StringKind = std::vector<bool>;

/// The one string that `condition` tests against patterns, constant parts and constant lengths, if it does no more.
std::optional<ir::Expr> subjectOfTests(const ir::Expr& condition);
/// The operands of an `and` or `or`, where those that test the same string are joined.
std::vector<ir::Expr> groupTests(const ir::Expr& connective);
/// Such a test, of `other` in place of its string.
ir::Expr testOn(const ir::Expr& test, const ir::Expr& other);

StringKind kindOf(const std::string& text, const std::vector<ir::Expr>& tests);
/// Every kind that exists, with at least `wanted` of its strings or else all. Nothing if that is too much work.
std::optional<std::map<StringKind, std::vector<std::string>>> stringKinds(const std::vector<ir::Expr>& tests,
                                                                          std::size_t wanted);

} // namespace lowerc::backends::alloy
