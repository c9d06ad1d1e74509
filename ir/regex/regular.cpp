#include "ir/regex/regular.h"

#include "ir/core/limits.h"
#include "ir/core/strings.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <unordered_map>

namespace lowerc::ir {

namespace {

class RegularParser {
public:
  explicit RegularParser(const std::string& pattern) : rest_(pattern) {}

  std::optional<Regular> run() {
    Regular whole = choice(0);
    return isUnderstood_ && rest_.empty() ? std::optional(std::move(whole)) : std::nullopt;
  }

private:
  Regular choice(int depth) {
    Regular options{Regular::Kind::Choice};
    do {
      options.parts.emplace_back();
      while (isUnderstood_ && !rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
        options.parts.back().parts.push_back(repeated(atom(depth)));
      }
    } while (rest_.consume_front("|"));
    return options;
  }

  Regular atom(int depth) {
    if (rest_.consume_front("(.^)")) {
      return {Regular::Kind::Bytes}; // No string has a byte before its start.
    }
    if (rest_.consume_front("(")) {
      isUnderstood_ = depth < limits::nesting;
      Regular inner = choice(depth + 1);
      isUnderstood_ = isUnderstood_ && rest_.consume_front(")");
      return inner;
    }
    if (rest_.front() == '[' || rest_.front() == '.') {
      return oneOf(take(rest_.front() == '.' ? 1 : rest_.size() - afterBracket(rest_.drop_front()).size()));
    }
    const bool isEscaped = rest_.consume_front("\\");
    isUnderstood_ =
        !rest_.empty() && (isEscaped ? !llvm::isDigit(rest_.front()) : rest_.front() != '^' && rest_.front() != '$');
    return Regular::literal(take(1));
  }

  /// The matcher itself says which bytes are members.
  Regular oneOf(const std::string& set) {
    static thread_local std::unordered_map<std::string, ByteSet> known;
    if (const auto found = known.find(set); found != known.end()) {
      return {Regular::Kind::Bytes, found->second};
    }
    const llvm::Regex matcher("^" + set + "$");
    isUnderstood_ = matcher.isValid() && !set.starts_with("[[:<:]") && !set.starts_with("[[:>:]");
    Regular one{Regular::Kind::Bytes};
    for (std::size_t byte = 0; isUnderstood_ && byte < one.bytes.size(); ++byte) {
      one.bytes[byte] = matcher.match(std::string(1, static_cast<char>(byte)));
    }
    if (isUnderstood_) {
      known.emplace(set, one.bytes);
    }
    return one;
  }

  Regular repeated(Regular item) {
    Regular repeat{Regular::Kind::Repeat};
    if (rest_.consume_front("+")) {
      repeat.least = 1;
    } else if (rest_.consume_front("?")) {
      repeat.most = 1;
    } else if (rest_.size() > 1 && rest_[0] == '{' && llvm::isDigit(rest_[1])) {
      const auto [counts, after] = rest_.drop_front().split('}');
      const auto [least, most] = counts.split(',');
      least.getAsInteger(10, repeat.least);
      (counts.contains(',') ? most : least).getAsInteger(10, repeat.most);
      rest_ = after;
    } else if (!rest_.consume_front("*")) {
      return item;
    }
    repeat.parts.push_back(std::move(item));
    return repeat;
  }

  std::string take(std::size_t bytes) {
    std::string taken = rest_.take_front(bytes).str();
    rest_ = rest_.substr(bytes);
    return taken;
  }

  llvm::StringRef rest_;
  bool isUnderstood_ = true;
};

} // namespace

Regular Regular::literal(const std::string& text) {
  Regular sequence;
  for (const char byte : text) {
    sequence.parts.push_back({Kind::Bytes, ByteSet().set(static_cast<unsigned char>(byte))});
  }
  return sequence;
}

std::optional<Regular> parseRegular(const std::string& pattern) {
  return llvm::Regex("^(" + pattern + ")$").isValid() ? RegularParser(pattern).run() : std::nullopt;
}

const Expr* testedString(const Expr& condition) {
  if (condition.is(Op::IsNumber) || condition.is(Op::IsInteger)) {
    return &condition[0];
  }
  if (condition.operands().size() != 2 || !condition[1].isConstant()) {
    return nullptr;
  }
  if (isComparison(condition.op())) {
    return condition[0].is(Op::Length) ? &condition[0][0] : nullptr;
  }
  return condition.is(Op::Matches) || condition.is(Op::Contains) || condition.is(Op::StartsWith) ? &condition[0]
                                                                                                 : nullptr;
}

std::optional<Regular> languageOf(const Expr& test) {
  const Regular anything{.kind = Regular::Kind::Repeat, .parts = {{Regular::Kind::Bytes, ByteSet().set()}}};
  switch (test.op()) {
  case Op::Matches:
    return parseRegular(test[1].value().string());
  case Op::Contains:
    return Regular{.parts = {anything, Regular::literal(test[1].value().string()), anything}};
  case Op::StartsWith:
    return Regular{.parts = {Regular::literal(test[1].value().string()), anything}};
  case Op::IsNumber:
    return parseRegular("[ \t\r\n]*[-+]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][-+]?[0-9]+)?[ \t\r\n]*");
  case Op::IsInteger:
    return parseRegular("0|-?[1-9][0-9]*");
  default:
    return std::nullopt;
  }
}

} // namespace lowerc::ir
