// What the lowering writes into: threads, frames, and the step instances that run in them.
#pragma once

#include "frontends/littlejil/analyse/data_sorts.h"
#include "frontends/littlejil/analyse/exceptions.h"
#include "ir/build/builder.h"

namespace lowerc::jil {

struct Options {
  /// The step to run; empty for the one that the files suggest.
  std::string root;
  /// Nested instances of a step whose recursion is unrolled.
  int depth = 2;
  /// Optional instances of a substep of a parallel step. Unless it is set, only large cardinalities are cut.
  std::optional<int> instances;
  /// Instances of a reaction or handler step that run at once, where the process sets no limit.
  int handlers = 2;
  /// Items that wait in a channel.
  int queue = 4;
};

/// How many occurrences of each exception are on their way, where there can be several at once.
struct Bag {
  ir::Id object = ir::none;
  std::map<ir::Id, ir::Expr> counts;
};

struct Thread {
  ir::Id object = ir::none;
  /// Where it rests before it is forked and after it is joined.
  ir::Id idle = ir::none;
  Bag bag;
  /// For a thread that runs a handler of a step in a frame: how that frame waits meanwhile.
  std::optional<ir::Move> waitingFrame;
  /// The classes of the frames that can be on its stack.
  std::vector<ir::Id> frameClasses;
};

/// What a rule moves: a thread itself, or a frame on its stack.
struct Carrier {
  ir::Expr self;
  Thread* thread = nullptr;

  bool isFrame() const { return !self.isConstant(); }
  ir::Expr at(ir::Id location) const { return ir::Expr::at(self, location); }
  /// That the thread, or one of these frames, is there.
  ir::Expr someAt(ir::Id location) const;
};

/// An exception, or one of these.
using Outcome = ir::Id;
inline constexpr Outcome completion = -1;
/// The thread's bag has them.
inline constexpr Outcome severalExceptions = -2;

/// A location from which a step can end.
struct Ending {
  ir::Id from;
  Outcome outcome;
  ir::Expr guard;
  std::string approximate;
  bool isAgentsChoice = true;
};

struct Channel {
  ir::Expr length;
  /// Oldest first; none if the items are opaque.
  std::vector<ir::Expr> items;
  /// If nothing takes from it, only its first item can ever be seen.
  bool isTakenFrom = false;
};

/// The recursive part of a step, as a class of frames.
struct Procedure {
  /// The fields of a frame, as the frame reads them.
  ir::Expr instance;
  std::map<const Declaration*, ir::Expr> parameters;
  /// Where a returning frame leaves its out-parameters.
  std::map<const Declaration*, ir::Expr> results;
};

/// One copy of a site in the model. It holds one instance of the step at a time, in each frame if it is in one.
struct Activation {
  const Site& site;
  Activation* parent;
  Carrier carrier;
  ir::Expr instance;
  std::map<const Declaration*, ir::Expr> parameters;
  /// Where its out-parameters are instead, once a frame has returned them.
  std::map<const Declaration*, ir::Expr> results;
  std::map<const Declaration*, Channel> channels;
  /// Fields that go back to their defaults when the step restarts or ends.
  std::vector<ir::Expr> scratch;
  /// Set while its body is lowered into frames.
  const Procedure* procedure = nullptr;
  /// Whether it lies beyond the bound on recursion.
  bool isCut = false;
  /// The ways out of its body, and the locations for `complete` and `restart`, made when first needed.
  std::vector<Ending> endings;
  ir::Id done = ir::none;
  ir::Id restart = ir::none;

  const Step& step() const { return *site.step; }
  const Site& body() const { return site.body(); }
  /// Makes an ending of each exit but completion.
  void passOn(const std::map<Outcome, ir::Id>& exits);
};

class Code {
public:
  Code(const Program& program, const Step& root, const StepNames& names, const Options& options,
       ir::Warnings& warnings);

  const Tree& tree() const { return tree_; }
  const Throws& exceptions() const { return exceptions_; }
  const DataSorts& sorts() const { return sorts_; }
  const Options& options() const { return options_; }
  ir::Warnings& warnings() { return warnings_; }
  ir::Builder& builder() { return builder_; }
  ir::Model& model() { return model_; }
  const std::deque<Thread>& threads() const { return threads_; }

  static ir::Origin originOf(const Site& site) { return {site.written->place, site.element}; }
  std::string labelOf(const Site& site) const { return model_.outline[site.element].label; }
  ir::Sort instanceSort() const { return ir::Sort::ref(instanceClass_); }
  /// Its member of the enumeration of exceptions, which begins with `none` for `completion`, and `several`.
  ir::Expr exceptionValue(Outcome outcome) const { return exceptionValues_.at(outcome); }
  std::string nameOf(Outcome outcome) const;

  Carrier addThread(const Site& site);
  Carrier addFrames(const Site& site, Thread* thread);
  /// Counts towards the limit on the size of the model.
  void grow(const Site& site, std::size_t steps = 1);

  ir::Id location(const Activation& of, const std::string& name);
  /// `known`, which is set to a new location if it is `none`.
  ir::Id location(ir::Id& known, const Activation& of, const std::string& name);
  /// A field that lasts as long as the instance.
  ir::Expr field(const Activation& of, const std::string& name, const ir::Sort& sort);
  /// The same, and reset when the step restarts or ends.
  ir::Expr scratchField(Activation& of, const std::string& name, const ir::Sort& sort);
  /// A field that belongs to no instance.
  ir::Expr threadField(ir::Id thread, const std::string& name, const ir::Sort& sort);
  /// The field of a parameter, as traces and properties name it.
  ir::Expr parameterField(const Activation& of, const Declaration& parameter, const ir::Sort& sort);
  ir::Expr countIn(Bag& bag, ir::Id exception);

  /// A move of the interpreter's, and one that the step's agent chooses.
  ir::Rule rule(const Activation& of, const std::string& name, ir::Id from, ir::Id to,
                const ir::Expr& guard = {}) const;
  ir::Rule agentsRule(const Activation& of, const std::string& name, ir::Id from, ir::Id to) const;
  ir::Id agentOf(const Site& site) const { return agents_.at(site.agent()); }
  ir::Event event(const std::string& name, const Activation& of, const ir::Expr& condition = {}) const;
  void add(ir::Rule rule, const Carrier& carrier);
  /// Marks as a bound the states in which `rule` could fire.
  void addBound(ir::Rule rule, const Carrier& carrier, const ir::Bound& why);
  /// A silent step.
  void jump(const Activation& of, const std::string& name, ir::Id from, ir::Id to, const ir::Expr& guard = {});

  /// For each step as written, where it has just started.
  std::map<const Step*, std::vector<ir::Expr>> starts;
  /// For each reaction, the predicate that says whether its message can arrive.
  std::vector<std::pair<ir::Id, const Connector*>> messages;

private:
  void addOutline(const Program& program);
  ir::Expr holderFor(const Activation& of) const;

  Tree tree_;
  Throws exceptions_;
  DataSorts sorts_;
  const Options& options_;
  ir::Warnings& warnings_;
  ir::Model model_;
  ir::Builder builder_{model_};
  ir::Id instanceClass_ = ir::none;
  std::map<std::string, ir::Id> agents_;
  std::map<ir::Id, ir::Expr> siteValues_;
  std::map<Outcome, ir::Expr> exceptionValues_;
  std::map<std::pair<ir::Id, const Declaration*>, ir::Id> parameterElements_;
  ir::UniqueNames parameterNames_;
  std::deque<Thread> threads_;
  std::size_t size_ = 0;
};

inline ir::Expr defaultFor(const ir::Expr& field) {
  return ir::Expr::constant(ir::Value::defaultOf(field.sort()), field.sort());
}

inline void reset(ir::Rule& rule, const ir::Expr& field) {
  ir::assign(rule, field, defaultFor(field));
}

inline ir::Expr compared(const ir::Expr& count, ir::Op op, int number) {
  return ir::Expr::apply(op, {count, ir::Expr::number(number)});
}

/// Adds to a field of a range, which stays at its top once it is there.
void raise(ir::Rule& rule, const ir::Expr& count, const ir::Expr& amount);

} // namespace lowerc::jil
