// The parts of the lowering, which call one another as steps nest.
#pragma once

#include "frontends/littlejil/lower/code.h"

#include <functional>

namespace lowerc::jil {

/// Lowers one instance of the root step, and adds the built-in properties.
void runProcess(Code& code);

// The life cycle that steps of every kind share.

/// What a step's parent makes of its start and its end.
struct Surroundings {
  /// Where it is posted. Its first step leaves from there.
  ir::Id posted = ir::none;
  /// Adds to the rule by which it leaves `posted`.
  std::function<void(ir::Rule&)> onLeaving = [](ir::Rule& /*rule*/) {};
  /// Adds to the rule by which it ends.
  std::function<void(ir::Rule&, Outcome)> onEnding = [](ir::Rule& /*rule*/, Outcome /*outcome*/) {};
  /// If set, the location after any outcome.
  ir::Id after = ir::none;
  /// Otherwise the location after each outcome. Those that are missing are added as they are needed.
  std::map<Outcome, ir::Id> exits;
};

Activation activate(Code& code, const Site& site, Activation* parent, const Carrier& carrier);

/// Makes `rule` post a new instance, if `condition` holds.
void post(Code& code, ir::Rule& rule, const Activation& step, const ir::Expr& condition = {});
/// The same for one that takes the place of a retracted instance.
void postAgain(Code& code, ir::Rule& rule, const Activation& step, const ir::Expr& condition);
/// Lowers a posted step from `starting` to its end.
void perform(Code& code, Activation& step, Surroundings& around);
/// The rule by which it is posted.
ir::Rule postingRule(Code& code, const Activation& step, ir::Id from, ir::Id to, const ir::Expr& guard = {});
/// The rule by which the agent declines an optional instance.
ir::Rule optOut(Code& code, const Activation& step, ir::Id from, ir::Id to);

/// Where the step has done its work, and where it starts over.
ir::Id doneLocation(Code& code, Activation& step);
ir::Id restartLocation(Code& code, Activation& step);

// Parameters, channels and the predicates that read them.

void declareData(Code& code, Activation& step);

bool readsChannel(const Site& site);

/// Gives a step that is being posted its values. The rule waits for any channel that the step waits for.
void copyIn(ir::Rule& rule, const Activation& step);
/// The same for a step that was retracted, which keeps what it had from channels.
void copyInAgain(ir::Rule& rule, const Activation& step);
/// Lets the agent of a leaf choose its out-parameters, or of the root its in-parameters.
void chooseValues(ir::Rule& rule, const Activation& step, bool (Declaration::*isChosen)() const);
/// Hands on the results of a step that completes. Returns whether its channels have room for them.
ir::Expr copyOut(ir::Rule& rule, const Activation& step);

/// The predicate in the scope of `step`. What is not known becomes a parameter of the rule.
ir::Expr lowerCondition(Code& code, ir::Rule& rule, const Activation& step, const Connector& connector);

// How each kind of step runs its substeps, handlers and reactions. Each goes from the location where the step has
// started to its `done`, its `restart` or one of its `endings`.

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

/// Once an instance is wanted, it waits for its channels; the question is not asked again. Where that matters, adds
/// `posting` as the question, leaves in it the move from where the instance waits, and returns that location.
ir::Id waitOnceWanted(Code& code, ir::Rule& posting, const Activation& step);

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
