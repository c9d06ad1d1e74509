// Where a name goes on as an XPath depends on what stands around it, which the grammar's tokens cannot say: a colon may
// end a property's name, and `//` may start a comment.
#pragma once

#include <PropsLexer.h>

namespace lowerc::props {

/// The lexer of `Props.g4`, which also makes a `PATH` of a name with the steps and predicates that follow it.
class PathLexer : public grammars::PropsLexer {
public:
  using PropsLexer::emit;
  using PropsLexer::PropsLexer;

  antlr4::Token* emit() override;

private:
  /// A property's name and parameters are its heading, which its `where` may follow. Neither has paths.
  enum class Part { Body, Heading, Restriction };

  void follow(const std::string& word);

  Part part_ = Part::Body;
};

/// Whether the token is a name of data with a comment right behind it that looks like a further step.
bool isBeforeDoubtfulComment(const antlr4::Token& name);

} // namespace lowerc::props
