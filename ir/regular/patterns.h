#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <string_view>

namespace lowerc::ir {

/// The length of the bracket expression with which a POSIX regular expression starts.
std::size_t bracketLength(llvm::StringRef pattern);

/// A string that is likely to match the POSIX extended regular expression: always the first alternative, and each
/// repetition as seldom as it may be. With `optionalParts`, what stands before `?` is there.
std::string exampleOf(std::string_view pattern, bool optionalParts);

} // namespace lowerc::ir
