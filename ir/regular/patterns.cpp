#include "ir/regular/patterns.h"

#include "ir/limits.h"
#include "ir/strings.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace lowerc::ir {

namespace {

class ExampleMaker {
public:
  ExampleMaker(std::string_view pattern, bool optionalParts)
      : rest_(pattern.data(), pattern.size()), optionalParts_(optionalParts) {}

  std::string alternatives(int depth) {
    std::string first = sequence(depth);
    while (rest_.consume_front("|")) {
      sequence(depth);
    }
    return first;
  }

private:
  std::string sequence(int depth) {
    std::string text;
    while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
      const std::string item = atom(depth);
      for (unsigned count = repetitions(); count > 0; --count) {
        text = concatenated(text, item);
      }
    }
    return text;
  }

  std::string atom(int depth) {
    if (depth < limits::nesting && rest_.consume_front("(")) {
      std::string inner = alternatives(depth + 1);
      rest_.consume_front(")");
      return inner;
    }
    if (rest_.front() == '[') {
      return memberOf(take(bracketLength(rest_)));
    }
    rest_.consume_front("\\");
    return take(1);
  }

  static std::string memberOf(const std::string& set) {
    for (const char* usual : {"1", "0", "a", "A", " "}) {
      if (matches(usual, set)) {
        return usual;
      }
    }
    return set.substr(1, 1);
  }

  unsigned repetitions() {
    constexpr unsigned most = 255;
    if (rest_.consume_front("?")) {
      return optionalParts_ ? 1 : 0;
    }
    if (rest_.consume_front("*")) {
      return 0;
    }
    unsigned least = 1;
    if (!rest_.consume_front("+") && rest_.consume_front("{")) {
      rest_.consumeInteger(10, least);
      rest_ = rest_.split('}').second;
    }
    return std::min(least, most);
  }

  std::string take(std::size_t bytes) {
    std::string taken = rest_.take_front(bytes).str();
    rest_ = rest_.substr(bytes);
    return taken;
  }

  llvm::StringRef rest_;
  bool optionalParts_;
};

} // namespace

std::size_t bracketLength(llvm::StringRef pattern) {
  // A closing bracket is a member where it comes first, and ends only the class in [:alpha:].
  std::size_t end = pattern.startswith("[^") ? 2 : 1;
  for (const std::size_t first = end; end < pattern.size() && (end == first || pattern[end] != ']'); ++end) {
    if (pattern.substr(end).startswith("[:")) {
      end = std::min(pattern.find(":]", end), pattern.size()) + 1;
    }
  }
  return end + 1;
}

std::string exampleOf(std::string_view pattern, bool optionalParts) {
  return ExampleMaker(pattern, optionalParts).alternatives(0);
}

} // namespace lowerc::ir
