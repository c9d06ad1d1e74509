#include "ir/core/diagnostics.h"
#include "ir/core/strings.h"

namespace lowerc::ir {

llvm::StringRef afterBracket(llvm::StringRef rest) {
  // A closing bracket is a member where it comes first, and ends only the class in [:alpha:].
  rest.consume_front("^");
  rest.consume_front("]");
  while (!rest.empty() && !rest.consume_front("]")) {
    rest = rest.consume_front("[:") ? rest.split(":]").second : rest.drop_front();
  }
  return rest;
}

void requireModestPattern(const std::string& pattern) {
  constexpr std::size_t mostSigns = 10'000'000;
  std::size_t signs = 0;
  std::size_t lastStart = 0;
  std::vector<std::size_t> groupStarts;
  for (llvm::StringRef rest = pattern; !rest.empty() && signs <= mostSigns;) {
    const char sign = rest.front();
    rest = rest.drop_front();
    if (std::uint8_t count = 0; sign == '{' && !rest.consumeInteger(10, count)) {
      if (rest.consume_front(",")) {
        rest.consumeInteger(10, count);
      }
      signs += (signs - lastStart) * (std::max<std::size_t>(count, 1) - 1);
      rest.consume_front("}");
    } else if (sign == ')' && !groupStarts.empty()) {
      lastStart = groupStarts.back();
      groupStarts.pop_back();
    } else if (sign == '(') {
      groupStarts.push_back(signs++);
    } else {
      lastStart = signs++;
      rest = sign == '[' ? afterBracket(rest) : rest.substr(sign == '\\' ? 1 : 0);
    }
  }
  if (signs > mostSigns) {
    throw Error(code::limit, {},
                "with its counts written out, a pattern has more than " + std::to_string(mostSigns) + " parts");
  }
}

} // namespace lowerc::ir
