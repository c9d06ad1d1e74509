// A scenario as it is written: what partners do, how much time passes, and what the process is expected to do.
#pragma once

#include "ir/core/operators.h"
#include "ir/core/source.h"

#include <optional>
#include <string>
#include <vector>

namespace lowerc::scenario {

struct Name {
  std::string text;
  ir::Place place;
};

/// What is said about one piece of a message.
struct Datum {
  enum class Kind { Compared, Echoed, Present, Absent };

  Kind kind = Kind::Compared;
  Name path;
  ir::Op comparison = ir::Op::Equal;
  ir::Value value;
  /// The piece of the request whose value it has.
  Name echo;
  /// Whether the value is the text of a number that has no quotes.
  bool isBareNumber = false;
};

/// A message to be sent, or a pattern for one that the process sends.
struct Message {
  /// `LINK.OPERATION`.
  Name port;
  /// Empty for a request or a normal response.
  Name fault;
  std::vector<Datum> data;
  std::optional<std::string> address;
};

/// How a partner answers every call that fits.
struct StandingAnswer {
  Message call;
  Message answer;
  ir::Number delay;
};

struct Statement {
  enum class Kind { Send, Answer, Wait, ExpectReply, ExpectInvoke, ExpectFault, ExpectExit, ExpectEnd };

  Kind kind = Kind::Send;
  ir::Place place;
  /// As written, on one line.
  std::string text;
  /// Of an expected fault, only `fault` is set.
  Message message;
  /// How long to wait, or how long an expectation may take.
  std::optional<ir::Number> seconds;
  bool isNegated = false;
  std::optional<ir::Value> faultData;
  bool carriesNothing = false;

  bool isExpectation() const { return kind >= Kind::ExpectReply; }
};

struct Scenario {
  ir::Place place;
  /// The date and time at which the run starts, if it is given.
  std::optional<Name> clock;
  std::vector<StandingAnswer> standingAnswers;
  std::vector<Statement> statements;
};

/// Throws a located `ir::Error`.
Scenario readScenario(const ir::Source& source);

} // namespace lowerc::scenario
