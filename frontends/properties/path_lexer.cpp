#include "frontends/properties/path_lexer.h"

#include <PropsParser.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::props {
namespace {

/// Wider than XML's rule, since the reader of XPath has the last word. It leaves out the blanks of `Words.g4`.
bool startsName(char32_t character) {
  if (character < 0x80) {
    return llvm::isAlpha(static_cast<char>(character)) || character == '_';
  }
  return character != 0xA0 && (character < 0x2000 || character > 0x202F) && character != 0x3000 && character != 0xFEFF;
}

bool isWithinName(char32_t character) {
  return startsName(character) || (character >= '0' && character <= '9');
}

bool isNameToken(std::size_t type) {
  return type == grammars::PropsLexer::IDENTIFIER || type == grammars::PropsLexer::QUOTED;
}

/// No plain word, as the names of predicates, events and members are.
bool looksLikeData(llvm::StringRef name) {
  return name.startswith("$") || name.contains('.');
}

/// Finds where a path ends, in the characters that follow its first name. Positions count those, and each function
/// gives the position after its construct, or the one that it was given if the construct is not there.
class PathScanner {
public:
  /// `offset` is that of the first of these characters from the next one of `input`.
  PathScanner(antlr4::CharStream& input, llvm::StringRef name, std::ptrdiff_t offset = 0)
      : input_(input), name_(name), offset_(offset) {}

  std::size_t length() const {
    const std::size_t end = afterSteps(afterLastName(), false);
    if (!isAtDescendantStep(end) || (end == 0 && !looksLikeData(name_))) {
      return end;
    }
    const std::size_t further = afterSteps(end, true);
    return end > 0 || isPasted(further) || goesOnAsFormula(further) ? further : end;
  }

  bool isAtDescendantStep(std::size_t position) const {
    return has(position, "//") && afterStep(position + 2) > position + 2;
  }

private:
  /// Zero at the end of the text.
  char32_t at(std::size_t position) const {
    const std::ptrdiff_t ahead = offset_ + static_cast<std::ptrdiff_t>(position);
    const std::size_t character = input_.LA(ahead >= 0 ? ahead + 1 : ahead);
    return character == antlr4::Token::EOF ? 0 : static_cast<char32_t>(character);
  }

  bool isOneOf(std::size_t position, std::u32string_view characters) const {
    return characters.find(at(position)) != std::u32string_view::npos;
  }

  bool has(std::size_t position, std::string_view text) const {
    return llvm::all_of(text, [&](char each) { return at(position++) == static_cast<char32_t>(each); });
  }

  std::size_t afterAll(std::size_t position, std::u32string_view characters) const {
    while (isOneOf(position, characters)) {
      ++position;
    }
    return position;
  }

  std::size_t afterBlanks(std::size_t position) const { return afterAll(position, U" \t\r\n"); }

  /// A name or `*`. As in other names, `-` and `.` need more behind them, so that `->` and `--` are none of it.
  std::size_t afterName(std::size_t position) const {
    if (!startsName(at(position))) {
      return at(position) == '*' ? position + 1 : position;
    }
    while (isWithinName(at(position)) || (isOneOf(position, U"-.") && isWithinName(at(position + 1)))) {
      ++position;
    }
    return position;
  }

  /// What can follow the first name of a step: if that is an axis or a prefix, the next name; and the `()` of `text()`.
  std::size_t afterRestOfStep(std::size_t position) const {
    for (const std::string_view colons : {"::", ":"}) {
      const std::size_t next = position + colons.size();
      if (has(position, colons) && afterName(next) > next) {
        position = afterName(next);
      }
    }
    return has(position, "()") ? position + 2 : position;
  }

  /// The first name may have taken the start of a step. Without more of a path, `a/b()` is an event.
  std::size_t afterLastName() const {
    const bool endsInStep = name_.contains('/') && !name_.endswith("]") && !name_.endswith("`");
    return endsInStep && (looksLikeData(name_) || at(0) == ':') ? afterRestOfStep(0) : 0;
  }

  std::size_t afterStep(std::size_t position) const {
    if (at(position) == '.') {
      return position + (has(position, "..") ? 2 : 1);
    }
    const std::size_t name = at(position) == '@' ? position + 1 : position;
    return afterName(name) > name ? afterRestOfStep(afterName(name)) : position;
  }

  /// One that is not closed takes the rest of the text, in which the reader of XPath finds the mistake.
  std::size_t afterPredicate(std::size_t position) const {
    char32_t quote = 0;
    for (int depth = 0; at(position) != 0; ++position) {
      const char32_t character = at(position);
      if (quote != 0) {
        if (character == quote) {
          quote = 0;
        }
      } else if (character == '\'' || character == '"') {
        quote = character;
      } else if (character == '[') {
        ++depth;
      } else if (character == ']' && --depth == 0) {
        return position + 1;
      }
    }
    return position;
  }

  std::size_t afterSteps(std::size_t position, bool takesDescendants) const {
    for (;;) {
      const std::size_t sign = afterBlanks(position);
      const std::size_t step = afterBlanks(sign + 1);
      if (at(sign) == '[') {
        position = afterPredicate(sign);
      } else if (takesDescendants && isAtDescendantStep(position)) {
        position = afterStep(position + 2);
      } else if (at(sign) == '/' && afterStep(step) > step) {
        position = afterStep(step);
      } else {
        return position;
      }
    }
  }

  /// Whether the path starts at a variable and has a prefix or an axis, as in a process.
  bool isPasted(std::size_t end) const {
    return name_.startswith("$") &&
           llvm::any_of(llvm::seq<std::size_t>(0, end), [&](std::size_t position) { return at(position) == ':'; });
  }

  /// Whether the rest of the line can hardly be a comment: it compares, or closes a parenthesis that it has not opened.
  bool goesOnAsFormula(std::size_t position) const {
    position = afterAll(position, U" \t");
    const bool hasOperator = isOneOf(position, U"=!<>+-*") || has(position, "div ") || has(position, "mod ");
    for (int depth = 0; at(position) != 0 && at(position) != '\n'; ++position) {
      if (at(position) == '(') {
        ++depth;
      } else if ((at(position) == ')' && --depth < 0) || (hasOperator && isOneOf(position, U"=<>"))) {
        return true;
      }
    }
    return false;
  }

  antlr4::CharStream& input_;
  llvm::StringRef name_;
  std::ptrdiff_t offset_;
};

} // namespace

void PathLexer::follow(const std::string& word) {
  if (word == "property" || word == "assume") {
    part_ = Part::Heading;
  } else if (word == "where" && part_ == Part::Heading) {
    part_ = Part::Restriction;
  } else if (word == ":" || word == "{" || (word == "=" && part_ == Part::Heading)) {
    part_ = Part::Body;
  }
}

antlr4::Token* PathLexer::emit() {
  const std::string word = getText();
  follow(word);
  const std::size_t length = part_ == Part::Body && isNameToken(type) ? PathScanner(*_input, word).length() : 0;
  for (std::size_t taken = 0; taken < length; ++taken) {
    getInterpreter<antlr4::atn::LexerATNSimulator>()->consume(_input);
  }
  if (length > 0) {
    setType(grammars::PropsParser::PATH);
  }
  return PropsLexer::emit();
}

bool isBeforeDoubtfulComment(const antlr4::Token& name) {
  if (!isNameToken(name.getType())) {
    return false;
  }
  antlr4::CharStream& input = *name.getInputStream();
  const std::string text = name.getText();
  const auto offset = static_cast<std::ptrdiff_t>(name.getStopIndex() + 1) - static_cast<std::ptrdiff_t>(input.index());
  return looksLikeData(text) && PathScanner(input, text, offset).isAtDescendantStep(0);
}

} // namespace lowerc::props
