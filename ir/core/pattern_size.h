#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace lowerc::ir {

/// What follows the bracket expression that `rest` is within.
llvm::StringRef afterBracket(llvm::StringRef rest);
/// Throws an `Error` if the regular expression would be too large once a matcher has written out its counts.
void requireModestPattern(const std::string& pattern);

} // namespace lowerc::ir
