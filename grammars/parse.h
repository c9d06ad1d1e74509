// What every ANTLR reader needs. Only implementation files include this.
#pragma once

#include "grammars/characters.h"
#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"

#include <antlr4-runtime.h>

#include <functional>
#include <string>

namespace lowerc::grammars {

/// The text of a quoted name in LocUsT's languages, whose only escapes are `\"` and `\\`.
inline std::string withoutQuotes(const std::string& token) {
  std::string name;
  for (std::size_t at = 1; at + 1 < token.size(); ++at) {
    const bool isEscape = token[at] == '\\' && (token[at + 1] == '"' || token[at + 1] == '\\');
    name += token[isEscape ? ++at : at];
  }
  return name;
}

/// Parses `text` and owns the tree. The first syntax error, or too deep a nesting, throws an `ir::Error`.
template <class Lexer, class Parser>
class Parse : antlr4::BaseErrorListener, antlr4::tree::ParseTreeListener {
public:
  /// `locate` turns a byte offset of `text` into a place.
  Parse(const std::string& text, std::function<ir::Place(std::size_t)> locate)
      : locate_(std::move(locate)), input_(text), lexer_(&input_), tokens_(&lexer_), parser_(&tokens_) {
    if (input_.size() != text.size()) {
      for (std::size_t offset = 0; offset < text.size();
           offset += ir::firstCharacters(std::string_view(text).substr(offset), 1).size()) {
        offsets_.push_back(offset);
      }
      offsets_.push_back(text.size());
    }
    lexer_.removeErrorListeners();
    lexer_.addErrorListener(this);
    parser_.removeErrorListeners();
    parser_.addErrorListener(this);
    parser_.addParseListener(this);
    parser_.template getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
        antlr4::atn::PredictionMode::SLL);
    refuseTooManyTokens();
  }

  explicit Parse(const ir::Source& source)
      : Parse(source->text(), [source](std::size_t offset) { return source->placeAt(offset); }) {}

  /// How many rules of the grammar may be within one another.
  void allowDepth(int rules) { deepest_ = rules; }
  Parser& parser() { return parser_; }
  antlr4::CommonTokenStream& tokens() { return tokens_; }
  ir::Place place(const antlr4::Token* token) const { return placeOfCharacter(token->getStartIndex()); }
  ir::Place place(antlr4::ParserRuleContext* context) const { return place(context->getStart()); }
  ir::Place place(antlr4::tree::TerminalNode* node) const { return place(node->getSymbol()); }

private:
  /// The tree takes some hundred bytes for each.
  void refuseTooManyTokens() {
    constexpr std::size_t mostTokens = 10'000'000;
    if (input_.size() <= mostTokens) {
      return;
    }
    for (std::size_t count = 0; lexer_.nextToken()->getType() != antlr4::Token::EOF; ++count) {
      if (count == mostTokens) {
        throw ir::Error(ir::code::limit, placeOfCharacter(lexer_.tokenStartCharIndex),
                        "the text has more than " + std::to_string(mostTokens) + " words and signs");
      }
    }
    lexer_.reset();
  }

  ir::Place placeOfCharacter(std::size_t index) const {
    return locate_(offsets_.empty() ? index : offsets_[std::min(index, offsets_.size() - 1)]);
  }

  void syntaxError(antlr4::Recognizer* /*recognizer*/, antlr4::Token* token, std::size_t /*line*/,
                   std::size_t /*column*/, const std::string& /*message*/, std::exception_ptr /*cause*/) override {
    if (token == nullptr) {
      const std::size_t start = lexer_.tokenStartCharIndex;
      const std::string character = input_.getText(antlr4::misc::Interval(start, start));
      ir::refuseUndecoded(character, placeOfCharacter(start));
      const bool opensText = character == "\"" || character == "'" || character == "`";
      throw ir::Error(ir::code::syntax, placeOfCharacter(start),
                      opensText ? "this quotation is not closed" : unexpectedCharacter(character));
    }
    const std::string found = token->getType() == antlr4::Token::EOF ? "end of text" : ir::inQuotes(token->getText());
    throw ir::Error(ir::code::syntax, place(token), "unexpected " + found + expectation(token));
  }

  /// What could have stood here, if the list is short and the parser has not looked beyond it.
  std::string expectation(const antlr4::Token* token) {
    constexpr std::size_t longestList = 8;
    const antlr4::misc::IntervalSet expected = parser_.getExpectedTokens();
    if (token != parser_.getCurrentToken() || expected.contains(token->getType())) {
      return "";
    }
    const antlr4::misc::IntervalSet asNames = wordsThatAreNames();
    const bool takesName = !asNames.isEmpty() && asNames.subtract(expected).isEmpty();
    std::vector<std::string> names;
    for (const auto type : expected.toList()) {
      const std::string name = type < 0 ? "the end" : parser_.getVocabulary().getDisplayName(type);
      if (name == "IDENTIFIER" || (name != "QUOTED" && !(takesName && asNames.contains(type)))) {
        names.push_back(name == "IDENTIFIER" ? "a name" : name);
      }
    }
    return names.size() > longestList ? "" : "; expected " + ir::join(names, " or ");
  }

  /// The tokens of the rule `name`, which may include keywords that are not reserved.
  antlr4::misc::IntervalSet wordsThatAreNames() {
    const std::vector<std::string>& rules = parser_.getRuleNames();
    const auto rule = std::find(rules.begin(), rules.end(), "name");
    const antlr4::atn::ATN& network = parser_.getATN();
    return rule == rules.end() ? antlr4::misc::IntervalSet()
                               : network.nextTokens(network.ruleToStartState[rule - rules.begin()]);
  }

  void enterEveryRule(antlr4::ParserRuleContext* context) override {
    if (++depth_ > deepest_) {
      throw ir::Error(ir::code::limit, place(context), "the text is nested too deeply");
    }
  }
  void exitEveryRule(antlr4::ParserRuleContext* /*context*/) override { --depth_; }
  void visitTerminal(antlr4::tree::TerminalNode* /*node*/) override {}
  void visitErrorNode(antlr4::tree::ErrorNode* /*node*/) override {}

  std::function<ir::Place(std::size_t)> locate_;
  /// The byte offset of each character; empty for ASCII.
  std::vector<std::size_t> offsets_;
  int depth_ = 0;
  /// A pair of brackets passes through every level of precedence.
  int deepest_ = ir::limits::expressionDepth * 10;
  antlr4::ANTLRInputStream input_;
  Lexer lexer_;
  antlr4::CommonTokenStream tokens_;
  Parser parser_;
};

} // namespace lowerc::grammars
