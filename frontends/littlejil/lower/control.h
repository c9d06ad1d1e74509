// How each kind of step runs its substeps, handlers and reactions. Each goes from the location where the step has
// started to its `done`, its `restart` or one of its `endings`.
#pragma once

#include "frontends/littlejil/lower/steps.h"

namespace lowerc::jil {

/// Retractions grow with the square of a step's width. This many count as one step towards the limit on size.
inline constexpr std::size_t eventsPerStep = 20;

/// A sequential or try step.
void runInOrder(Code& code, Activation& step, ir::Id started);
void runChoice(Code& code, Activation& step, ir::Id started);
void runParallel(Code& code, Activation& step, ir::Id started);

/// A location at which exceptions have reached a step's handlers, and the one from which `continue` goes on.
struct Raise {
  ir::Id from;
  Outcome outcome;
  ir::Id resume;
};

/// Adds a raise for each exit but completion.
void addRaises(const std::map<Outcome, ir::Id>& exits, ir::Id resume, std::vector<Raise>& raises);
void handle(Code& code, Activation& step, const std::vector<Raise>& raises);

/// Makes `rule`, by which `step` ends, put its exceptions into the bag.
void collect(Code& code, ir::Rule& rule, const Activation& step, Outcome outcome, Bag& bag);
/// Makes `rule` move the `exceptions` of one bag into another.
void pour(Code& code, ir::Rule& rule, const Thrown& exceptions, Bag& from, Bag& to);
ir::Expr isEmpty(Code& code, const Thrown& exceptions, Bag& bag);
/// Leaves `from`, where the thread's bag has some of the `exceptions`, for a location for each outcome.
std::map<Outcome, ir::Id> sortOut(Code& code, const Activation& step, ir::Id from, const Thrown& exceptions);

/// Whether the predicate or the control parameter asks for one more instance. `isDue` if the lower bound does.
ir::Expr asksForInstance(Code& code, ir::Rule& rule, const Activation& step, const Connector& connector,
                         const ir::Expr& isDue);

/// Counts the instances of a substep that runs on its parent's thread, as far as its cardinality cares.
class Repetition {
public:
  /// `mayRepeat` is false where no instance can be followed by another.
  Repetition(Code& code, Activation& step, const Connector& connector, bool mayRepeat);

  /// That fewer instances have left their posting than the lower bound, and than the upper.
  ir::Expr isDue() const;
  ir::Expr isAllowed() const;
  void count(ir::Rule& rule) const;
  void clear(ir::Rule& rule) const;

private:
  const Connector& connector_;
  std::optional<ir::Expr> count_;
};

/// The threads that run a step's reactions while it is started.
class Reactions {
public:
  Reactions(Code& code, Activation& step);

  /// Makes the rule by which the step has started let messages in.
  void open(ir::Rule& rule) const;
  /// Makes every way out of the step's work so far wait for its reactions.
  void close();

private:
  void react(const Connector& connector);
  /// Returns the location at which the step then waits.
  ir::Id stopListening(const Ending& way);
  /// The ways on from there if a reaction has failed, with the step's `own` outcome among the exceptions.
  std::map<Outcome, ir::Id> joinFailed(ir::Id closing, Outcome own, const Thrown& possible);

  Code& code_;
  Activation& step_;
  std::optional<ir::Expr> listens_;
  ir::Expr allIdle_;
  Bag bag_;
  Thrown thrown_;
};

/// Fills in when the messages that reactions wait for can be sent, once all senders have been lowered.
void connectMessages(Code& code);

} // namespace lowerc::jil
