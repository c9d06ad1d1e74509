// A character of Z3 has eight bits. The upper half of them stands for the characters beyond ASCII that a model names.
#include "backends/engines/smt/arithmetic.h"
#include "backends/engines/smt/string_encoding.h"
#include "ir/core/ranges.h"
#include "ir/core/strings.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

class SequenceStrings : public StringEncoding {
public:
  explicit SequenceStrings(z3::context& context) : context_(context) {}

  z3::sort sort() override { return context_.string_sort(); }

  z3::expr constant(const std::string& text) override {
    std::string codes;
    for (const std::string_view character : charactersOf(text)) {
      codes += character.size() == 1 ? character.front() : codeOf(std::string(character));
    }
    return sequenceOf(codes);
  }

  const Expr* subjectOf(const Expr& condition) const override {
    const bool isPattern = condition.is(Op::Matches) && condition[1].isConstant();
    return isPattern || condition.is(Op::IsNumber) || condition.is(Op::IsInteger) ? &condition[0] : nullptr;
  }

  z3::expr test(const Expr& condition, const z3::expr& text, const z3::expr& /*matters*/) override {
    std::vector<Expr> operands = condition.operands();
    operands.front() = subjectOfTests();
    const std::optional<Regular> language = languageOf(Expr::apply(condition.op(), operands));
    return language ? z3::in_re(text, expressionFor(*language))
                    : z3::expr(context_, Z3_mk_fresh_const(context_, "test", context_.bool_sort()));
  }

  z3::expr apply(const Expr& call, const z3::expr_vector& operands, const z3::expr& /*matters*/) override {
    const z3::expr first = operands[0];
    const z3::expr last = operands.back();
    const z3::expr zero = context_.int_val(0);
    switch (call.op()) {
    case Op::Equal:
    case Op::NotEqual:
      return applyOperator(call.op(), first, last);
    case Op::Concat:
      return z3::concat(first, last);
    case Op::Length:
      return first.length();
    case Op::Contains:
      return first.contains(last);
    case Op::StartsWith:
      return z3::prefixof(last, first);
    case Op::Substring: {
      const z3::expr from = z3::max(ceilingOf(operands[1]), context_.int_val(1));
      return first.extract(from - 1, ceilingOf(last) - from);
    }
    case Op::SubstringBefore:
      return first.extract(zero, z3::indexof(first, last, zero));
    case Op::SubstringAfter:
      return z3::ite(first.contains(last),
                     first.extract(z3::indexof(first, last, zero) + last.length(), first.length()), constant(""));
    case Op::ToString:
      return first.is_int() ? z3::ite(first < 0, z3::concat(constant("-"), (-first).itos()), first.itos())
                            : uninterpreted(call.op(), call.sort(), operands, sort());
    case Op::ToNumber:
      return numberIn(first, uninterpreted(call.op(), call.sort(), operands, sort()));
    case Op::NormalizeSpace:
      // A solution with blanks may not replay, but most need none.
      return operands[0];
    default:
      return uninterpreted(call.op(), call.sort(), operands, sort());
    }
  }

  bool accepts(const z3::model& /*solution*/) override { return true; }

  std::string valueOf(const z3::model& solution, const z3::expr& text, const std::string& /*hint*/) override {
    const z3::expr value = solution.eval(text, true);
    std::string bytes;
    const int length = solution.eval(value.length(), true).get_numeral_int();
    for (int index = 0; index < length; ++index) {
      const z3::expr character = solution.eval(value.at(context_.int_val(index)), true);
      unsigned byte = 0;
      while (byte < lastByte && !z3::eq(character, sequenceOf(std::string(1, static_cast<char>(byte))))) {
        ++byte;
      }
      bytes += readable(byte);
    }
    return bytes;
  }

  std::vector<z3::expr> numbers() override { return {}; }

private:
  static constexpr unsigned firstWide = 128;
  static constexpr unsigned lastByte = 255;

  z3::expr sequenceOf(const std::string& codes) {
    return {context_, Z3_mk_lstring(context_, static_cast<unsigned>(codes.size()), codes.data())};
  }

  char codeOf(const std::string& character) {
    addOnce(wide_, character);
    return static_cast<char>(firstWide + (llvm::find(wide_, character) - wide_.begin()) % firstWide);
  }

  /// Z3 fills what is free with any code, which XML may not allow. The replay shows whether letters do as well.
  std::string readable(unsigned code) const {
    if (code >= firstWide) {
      return code - firstWide < wide_.size() ? wide_[code - firstWide] : "é";
    }
    const bool isControl = (code < ' ' || code > '~') && code != '\t' && code != '\n' && code != '\r';
    return {static_cast<char>(isControl ? 'z' - code % 26 : code)};
  }

  /// Exact for whole numbers.
  z3::expr numberIn(const z3::expr& text, const z3::expr& otherwise) {
    const z3::expr rest = text.extract(context_.int_val(1), text.length()).stoi();
    const z3::expr isNegative = z3::prefixof(constant("-"), text) && rest >= 0;
    return z3::ite(text.stoi() >= 0, asReal(text.stoi()), z3::ite(isNegative, asReal(-rest), otherwise));
  }

  /// A pattern is over the bytes of UTF-8. A first byte is taken for any wide character, and a further byte for none.
  z3::expr oneOf(ByteSet bytes) {
    constexpr unsigned firstLeading = 0xC0;
    const ByteSet wide = ByteSet().set() << firstWide;
    const bool hasLeading = (bytes >> firstLeading).any();
    if (!hasLeading && (bytes & wide).any()) {
      return z3::to_re(constant(""));
    }
    if (hasLeading) {
      bytes = bytes | wide;
    }
    z3::expr choice = z3::re_empty(z3::to_re(constant("")).get_sort());
    const auto character = [&](std::size_t byte) { return sequenceOf(std::string(1, static_cast<char>(byte))); };
    for (std::size_t first = 0; first < bytes.size(); ++first) {
      std::size_t end = first;
      while (end < bytes.size() && bytes[end]) {
        ++end;
      }
      if (end > first) {
        choice = choice + z3::range(character(first), character(end - 1));
      }
      first = end;
    }
    return choice;
  }

  z3::expr expressionFor(const Regular& language) {
    if (language.kind == Regular::Kind::Bytes) {
      return oneOf(language.bytes);
    }
    z3::expr whole = language.kind == Regular::Kind::Choice ? oneOf({}) : z3::to_re(constant(""));
    for (const Regular& part : language.parts) {
      z3::expr next = expressionFor(part);
      if (language.kind != Regular::Kind::Repeat) {
        whole = language.kind == Regular::Kind::Choice ? whole + next : z3::concat(whole, next);
      } else if (language.most == Regular::unbounded) {
        whole = language.least == 0 ? z3::star(next)
                                    : z3::concat(next.loop(language.least, language.least), z3::star(next));
      } else if (language.most > 0) {
        whole = next.loop(language.least, language.most);
      }
    }
    return whole;
  }

  z3::context& context_;
  std::vector<std::string> wide_;
};

} // namespace

std::unique_ptr<StringEncoding> sequenceStrings(z3::context& context) {
  return std::make_unique<SequenceStrings>(context);
}

} // namespace lowerc::backends::smt
