// Each of these functions is a sequential transducer, so a regular language has a regular preimage (Ginsburg and Rose).
// A key is the state of the automaton that reads the function's result, followed by what the function remembers.
#include "ir/core/strings.h"
#include "ir/regex/conditions.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::ir {

namespace {

using Key = Dfa::Key;

Dfa::State readerIn(const Key& key) {
  return static_cast<Dfa::State>(key[0]);
}

Key keyOf(Dfa::State reader, char32_t memory) {
  return {static_cast<char32_t>(reader), memory};
}

Dfa::Judge asReaderSays(const SharedDfa& reader) {
  return [reader](const Key& key) { return reader->outlook(readerIn(key)); };
}

SharedDfa throughConcat(const SharedDfa& reader, const std::string& prefix, const std::string& suffix) {
  const auto next = [reader](const Key& key, unsigned char byte) {
    return keyOf(reader->step(readerIn(key), byte), 0);
  };
  const auto judge = [reader, suffix](const Key& key) {
    const int outcome = reader->outlook(reader->run(readerIn(key), suffix)).outcome;
    return Dfa::Outlook{outcome, reader->outlook(readerIn(key)).isSettled};
  };
  return std::make_shared<Dfa>(reader->classes(), keyOf(reader->run(Dfa::start, prefix), 0), next, judge);
}

SharedDfa throughNormalizeSpace(const SharedDfa& reader) {
  enum Phase : char32_t { Leading, InWord, AfterWord };
  static const ByteSet spaces = ByteSet().set(' ').set('\t').set('\r').set('\n');
  const auto next = [reader](const Key& key, unsigned char byte) {
    if (spaces[byte]) {
      return keyOf(readerIn(key), key[1] == Leading ? Leading : AfterWord);
    }
    return keyOf(reader->step(reader->run(readerIn(key), key[1] == AfterWord ? " " : ""), byte), InWord);
  };
  ByteClasses classes = reader->classes();
  classes.refine(spaces);
  return std::make_shared<Dfa>(classes, keyOf(Dfa::start, Leading), next, asReaderSays(reader));
}

/// It remembers the bytes of a character that may yet turn out to be one of `from`.
SharedDfa throughTranslate(const SharedDfa& reader, const std::string& from, const std::string& to) {
  const auto next = [reader, from, to](const Key& key, unsigned char byte) {
    std::string pending(key.begin() + 1, key.end());
    pending += static_cast<char>(byte);
    const bool isStart = !continuationBytes()[static_cast<unsigned char>(pending.front())];
    const std::size_t found = isStart ? from.find(pending) : std::string::npos;
    if (found == std::string::npos) {
      return Key(1, reader->run(readerIn(key), pending));
    }
    const std::size_t end = found + pending.size();
    if (end < from.size() && continuationBytes()[static_cast<unsigned char>(from[end])]) {
      return key + static_cast<char32_t>(byte);
    }
    return Key(1, reader->run(readerIn(key), translate(pending, from, to)));
  };
  ByteClasses classes = reader->classes();
  classes.isolate(from);
  return std::make_shared<Dfa>(classes, Key(1, Dfa::start), next, asReaderSays(reader));
}

/// It remembers the position, as long as that matters.
SharedDfa throughSubstring(const SharedDfa& reader, const Number& first, const std::optional<Number>& end) {
  const auto next = [reader, first, end](const Key& key, unsigned char byte) {
    const bool counts = !continuationBytes()[byte] && (end || Number(key[1]) < first);
    const char32_t position = key[1] + (counts ? 1 : 0);
    const bool isKept = Number(position) >= first && (!end || Number(position) < *end);
    return keyOf(isKept ? reader->step(readerIn(key), byte) : readerIn(key), position);
  };
  const auto judge = [reader, end](const Key& key) {
    const Dfa::Outlook inner = reader->outlook(readerIn(key));
    return Dfa::Outlook{inner.outcome, inner.isSettled || (end && Number(key[1]) >= *end)};
  };
  ByteClasses classes = reader->classes();
  classes.refine(continuationBytes());
  return std::make_shared<Dfa>(classes, keyOf(Dfa::start, 0), next, judge);
}

/// It remembers how much of the separator it has just read. Without the separator, both parts are empty.
SharedDfa throughSplit(const SharedDfa& reader, const std::string& separator, bool keepsBefore) {
  const auto next = [reader, separator, keepsBefore](const Key& key, unsigned char byte) {
    if (key[1] == separator.size()) {
      return keyOf(reader->step(readerIn(key), byte), key[1]);
    }
    const std::string pending = separator.substr(0, key[1]) + static_cast<char>(byte);
    std::size_t passed = 0;
    while (!separator.starts_with(std::string_view(pending).substr(passed))) {
      ++passed;
    }
    return keyOf(reader->run(readerIn(key), pending.substr(0, keepsBefore ? passed : 0)), pending.size() - passed);
  };
  const auto judge = [reader, length = separator.size(), keepsBefore](const Key& key) {
    if (key[1] < length) {
      return reader->outlook(Dfa::start);
    }
    const Dfa::Outlook inner = reader->outlook(readerIn(key));
    return Dfa::Outlook{inner.outcome, inner.isSettled || keepsBefore};
  };
  ByteClasses classes = reader->classes();
  classes.isolate(separator);
  return std::make_shared<Dfa>(classes, keyOf(Dfa::start, 0), next, judge);
}

/// Whether `end` is the length of `text` and at least one more.
bool isPastTheEnd(const Expr& end, const Expr& text) {
  return end.is(Op::Add) && end[0].is(Op::Length) && end[0][0] == text && end[1].isConstant() &&
         end[1].value().number() >= 1;
}

/// The preimage under the outermost function, whose first operand is the string.
SharedDfa throughFunction(const SharedDfa& reader, const Expr& term) {
  if (term.is(Op::Substring) && term[1].isConstant() && isPastTheEnd(term[2], term[0])) {
    return throughSubstring(reader, term[1].value().number(), std::nullopt);
  }
  if (term.operands().empty() ||
      !llvm::all_of(llvm::drop_begin(term.operands()), [](const Expr& operand) { return operand.isConstant(); })) {
    return nullptr;
  }
  switch (term.op()) {
  case Op::Concat:
    return throughConcat(reader, "", term[1].value().string());
  case Op::NormalizeSpace:
    return throughNormalizeSpace(reader);
  case Op::Translate:
    return throughTranslate(reader, term[1].value().string(), term[2].value().string());
  case Op::Substring:
    return throughSubstring(reader, term[1].value().number(), term[2].value().number());
  case Op::SubstringBefore:
  case Op::SubstringAfter:
    return throughSplit(reader, term[1].value().string(), term.is(Op::SubstringBefore));
  default:
    return nullptr;
  }
}

} // namespace

Expr placeholder(const Sort& sort) {
  return Expr::variable("x", sort);
}

SharedDfa preimageOf(const SharedDfa& dfa, const Expr& term) {
  if (dfa == nullptr || term == placeholder(Sort::string())) {
    return dfa;
  }
  if (term.is(Op::Concat) && term[0].isConstant()) {
    return preimageOf(throughConcat(dfa, term[0].value().string(), ""), term[1]);
  }
  const SharedDfa inner = throughFunction(dfa, term);
  return inner == nullptr ? nullptr : preimageOf(inner, term[0]);
}

} // namespace lowerc::ir
