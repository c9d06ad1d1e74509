#include "frontends/scenario/scenario.h"
#include "grammars/parse.h"
#include "ir/core/spelling.h"

#include <ScenarioLexer.h>
#include <ScenarioParser.h>

#include <map>
#include <set>

namespace lowerc::scenario {

using namespace ir;
using Grammar = grammars::ScenarioParser;
using Parse = grammars::Parse<grammars::ScenarioLexer, Grammar>;
using Kind = Statement::Kind;

namespace {

constexpr int scenarioVersion = 1;

std::string withoutBackticks(const std::string& text) {
  return text.starts_with('`') ? text.substr(1, text.size() - 2) : text;
}

/// `line[1]` is another way to write `line`.
Name withoutFirstPositions(Name path) {
  constexpr std::string_view first = "[1]";
  for (std::size_t at = path.text.find(first); at != std::string::npos; at = path.text.find(first, at)) {
    path.text.erase(at, first.size());
  }
  return path;
}

class Reader {
public:
  explicit Reader(const Source& source) : parse_(source), scenario_{wholeFile(source->name())} {}

  Scenario run() {
    refuseUnknownStatements();
    for (Grammar::StatementContext* each : parse_.parser().file()->statement()) {
      if (each->clock() != nullptr) {
        setClock(each->clock());
      } else if (each->whenever() != nullptr) {
        addStandingAnswer(each->whenever());
      } else if (each->version() == nullptr) {
        statement(each);
      }
    }
    return std::move(scenario_);
  }

private:
  /// Comes before parsing, so that a later format is refused as such, and a misspelt first word gets a hint.
  void refuseUnknownStatements() {
    static const std::vector<std::string> words = {"send", "answer", "wait", "expect", "whenever", "clock", "scenario"};
    antlr4::CommonTokenStream& tokens = parse_.tokens();
    bool startsLine = true;
    bool inBrackets = false;
    while (tokens.LA(1) != antlr4::Token::EOF) {
      const antlr4::Token* token = tokens.LT(1);
      tokens.consume();
      if (startsLine && token->getType() == Grammar::IDENTIFIER) {
        throw Error(code::syntax, parse_.place(token), unknownNameMessage("statement", token->getText(), words));
      }
      if (startsLine && token->getText() == "scenario" && tokens.LA(1) == Grammar::NUMBER &&
          number(tokens.LT(1)) != scenarioVersion) {
        throw Error(code::formatVersion, parse_.place(tokens.LT(1)),
                    "this lowerc reads scenarios of version " + std::to_string(scenarioVersion));
      }
      inBrackets = token->getText() == "(" || (inBrackets && token->getText() != ")");
      startsLine = token->getType() == Grammar::NEWLINE && !inBrackets;
    }
    tokens.seek(0);
  }

  void statement(Grammar::StatementContext* context) {
    Statement made{.place = parse_.place(context), .text = textOf(context)};
    if (Grammar::SendContext* send = context->send()) {
      made.message = {name(send->name()), {}, values(send->data(), false)};
    } else if (Grammar::AnswerContext* answer = context->answer()) {
      made.kind = Kind::Answer;
      made.message = {name(answer->name()), fault(answer->fault()), values(answer->data(), true)};
    } else if (context->wait() != nullptr) {
      made.kind = Kind::Wait;
      made.seconds = seconds(context->wait()->duration());
    } else {
      readExpectation(context->expect(), made);
    }
    scenario_.statements.push_back(std::move(made));
  }

  void setClock(Grammar::ClockContext* context) {
    if (scenario_.clock || !scenario_.statements.empty()) {
      throw Error(code::syntax, parse_.place(context), "the clock is set once, before anything happens; use 'wait'");
    }
    scenario_.clock = {string(context->STRING()), parse_.place(context->STRING())};
  }

  void addStandingAnswer(Grammar::WheneverContext* context) {
    const Message asked = call(context->call());
    scenario_.standingAnswers.push_back({asked,
                                         {asked.port, fault(context->fault()), values(context->data(), true)},
                                         context->duration() != nullptr ? seconds(context->duration()) : Number()});
  }

  void readExpectation(Grammar::ExpectContext* context, Statement& made) {
    made.isNegated = context->no != nullptr;
    if (context->duration() != nullptr) {
      made.seconds = seconds(context->duration());
    }
    if (Grammar::ReplyContext* reply = context->reply()) {
      made.kind = Kind::ExpectReply;
      made.message = {name(reply->name()), fault(reply->fault()), data(reply->data())};
    } else if (context->invoke() != nullptr) {
      made.kind = Kind::ExpectInvoke;
      made.message = call(context->invoke()->call());
    } else if (Grammar::UnhandledContext* unhandled = context->unhandled()) {
      made.kind = Kind::ExpectFault;
      made.message.fault = fault(unhandled->fault());
      made.carriesNothing = unhandled->nothing != nullptr;
      if (unhandled->literal() != nullptr) {
        made.faultData = literal(unhandled->literal());
      }
    } else {
      made.kind = context->ending->getText() == "exit" ? Kind::ExpectExit : Kind::ExpectEnd;
    }
  }

  Message call(Grammar::CallContext* context) {
    Message message{name(context->name()), {}, data(context->data())};
    if (context->STRING() != nullptr) {
      message.address = string(context->STRING());
    }
    return message;
  }

  std::vector<Datum> data(Grammar::DataContext* context, bool mayEcho = false) {
    std::vector<Datum> all;
    if (context != nullptr) {
      for (Grammar::DatumContext* each : context->datum()) {
        all.push_back(datum(each));
        if (all.back().kind == Datum::Kind::Echoed && !mayEcho) {
          throw Error(code::syntax, all.back().echo.place, "only an answer can repeat a piece of its request");
        }
      }
    }
    return all;
  }

  /// A number is sent as it is written, as in `007`.
  std::vector<Datum> values(Grammar::DataContext* context, bool mayEcho) {
    std::vector<Datum> all = data(context, mayEcho);
    std::set<std::string> given;
    for (std::size_t index = 0; index < all.size(); ++index) {
      Datum& each = all[index];
      if (Grammar::LiteralContext* written = context->datum(index)->literal();
          written != nullptr && each.value.isNumber()) {
        each.value = Value(written->getText());
        each.isBareNumber = true;
      }
      if (each.comparison != Op::Equal) {
        throw Error(code::syntax, each.path.place, "a message that is sent needs a value; write '='");
      }
      if (!given.insert(each.path.text).second) {
        throw Error(code::duplicateName, each.path.place, inQuotes(each.path.text) + " is given twice");
      }
    }
    return all;
  }

  Datum datum(Grammar::DatumContext* context) {
    Datum made{.path = withoutFirstPositions(name(context->name()))};
    if (context->presence != nullptr) {
      made.kind = context->presence->getText() == "present" ? Datum::Kind::Present : Datum::Kind::Absent;
      return made;
    }
    made.comparison = operatorSpelled(context->op->getText(), Op::Equal, Op::GreaterEqual).value_or(Op::Equal);
    if (context->ECHO() != nullptr) {
      made.kind = Datum::Kind::Echoed;
      made.echo = withoutFirstPositions(
          {withoutBackticks(context->ECHO()->getText().substr(1)), parse_.place(context->ECHO())});
      return made;
    }
    made.value = literal(context->literal());
    if (!isEquality(made.comparison) && !made.value.isNumber()) {
      throw Error(code::sortMismatch, parse_.place(context->literal()), "only numbers are ordered");
    }
    return made;
  }

  Value literal(Grammar::LiteralContext* context) {
    if (context->truth != nullptr) {
      return Value(context->getText() == "true");
    }
    return context->STRING() != nullptr ? Value(string(context->STRING())) : Value(number(context->getStart()));
  }

  Number seconds(Grammar::DurationContext* context) {
    static const std::map<std::string, Number> units = {
        {"ms", Number(1) / 1000}, {"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    const auto unit = units.find(context->unit->getText());
    if (unit == units.end()) {
      throw Error(code::unknownName, parse_.place(context->unit),
                  "unknown unit " + inQuotes(context->unit->getText()) + "; write ms, s, min, h or d");
    }
    const Number amount = number(context->getStart());
    if (amount < 0) {
      throw Error(code::syntax, parse_.place(context), "time does not run backwards");
    }
    return locatedAt(parse_.place(context), [&] { return amount * unit->second; });
  }

  Number number(const antlr4::Token* token) const {
    return locatedAt(parse_.place(token), [&] { return Number::parse(token->getText()).value_or(0); });
  }

  std::string string(antlr4::tree::TerminalNode* node) const {
    return locatedAt(parse_.place(node), [&] { return unquote(node->getText()); });
  }

  Name name(Grammar::NameContext* context) const {
    return {withoutBackticks(context->getText()), parse_.place(context)};
  }

  Name fault(Grammar::FaultContext* context) const { return context != nullptr ? name(context->name()) : Name(); }

  std::string textOf(antlr4::ParserRuleContext* context) {
    std::string text;
    const antlr4::Token* last = nullptr;
    for (const antlr4::Token* token :
         parse_.tokens().getTokens(context->getStart()->getTokenIndex(), context->getStop()->getTokenIndex())) {
      if (token->getType() != Grammar::NEWLINE) {
        const bool isApart = last != nullptr && last->getStopIndex() + 1 != token->getStartIndex();
        text += (isApart ? " " : "") + token->getText();
        last = token;
      }
    }
    return text;
  }

  Parse parse_;
  Scenario scenario_;
};

} // namespace

Scenario readScenario(const Source& source) {
  return Reader(source).run();
}

} // namespace lowerc::scenario
