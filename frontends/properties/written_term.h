// Terms as properties write them, before any name is looked up in a model.
#pragma once

#include "frontends/properties/syntax.h"
#include "frontends/properties/values.h"

namespace lowerc::props {

struct WrittenTerm {
  enum class Kind {
    Truth,
    Number,
    String,
    Word,     ///< A name that need not be data.
    Data,     ///< A name with `$`, or a path of names and positions.
    Query,    ///< Any other path.
    Operator, ///< `-` has one operand or two.
    Call,
  };

  Kind kind = Kind::Word;
  /// The constant without quotes, the name or canonical path, the operator or the function.
  std::string text;
  /// Of the operator, if it is one.
  ir::Place place;
  antlr4::ParserRuleContext* context = nullptr;
  std::vector<WrittenTerm> operands;

  bool isWord() const { return kind == Kind::Word; }
  bool isName() const { return isWord() || kind == Kind::Data || kind == Kind::Query; }
  bool isNone() const { return isWord() && text == noneWord; }
  /// As it stands in the file.
  std::string str() const;
};

WrittenTerm readTerm(const Parse& parse, Grammar::TermContext* context);
/// The argument of `at` or `present`, which is a name even if it is written as a constant.
WrittenTerm readSubject(const Parse& parse, Grammar::TermContext* context);
/// The two sides of a comparison, or the one term or call that is all of a condition. None for any other formula.
std::vector<WrittenTerm> sidesOf(const Parse& parse, Grammar::UnaryContext* context);

/// The one argument of a test such as `at(x)`; null if it has any other number.
Grammar::TermContext* subjectOf(Grammar::UnaryContext* test);
/// Null unless the whole formula is in parentheses.
Grammar::FactorContext* bracketsOf(Grammar::UnaryContext* context);
/// Whether a test has the form and the name of a function. An event may have both too.
bool isCallOfFunction(Grammar::UnaryContext* test);

/// The data that the file asks a front end for, as `PropertyFile::valueNames`.
std::vector<std::string> dataNamedIn(const Parse& parse, Grammar::FileContext* file,
                                     const std::vector<std::string>& predicates);

} // namespace lowerc::props
