// A single exception is handled on the step's own thread, so that a handler can recurse without a bound. Several at
// once get a thread each.
#include "frontends/littlejil/lower/lowering.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

namespace {

/// Runs one handler for one exception, whichever substep has raised it.
class SingleHandling {
public:
  SingleHandling(Code& code, Activation& step, const Connector& handler)
      : code_(code), step_(step), handler_(handler) {}

  void run(const std::vector<Raise>& raises) {
    if (handler_.step == nullptr) {
      for (const Raise& raise : raises) {
        code_.jump(step_, "handles", raise.from, target(raise));
      }
      return;
    }
    Activation child = activate(code_, *step_.body().child(handler_), &step_, step_.carrier);
    Surroundings around{code_.location(child, "posted")};
    std::optional<Expr> origin;
    if (handler_.continuation == Continuation::Continue && raises.size() > 1) {
      origin = code_.scratchField(step_, "failed substep", Sort::range(0, countOf(raises) - 1));
    }
    for (int index = 0; index < countOf(raises); ++index) {
      Rule posting = postingRule(code_, child, raises[index].from, around.posted);
      if (origin) {
        assign(posting, *origin, Expr::number(index));
      }
      code_.add(std::move(posting), step_.carrier);
    }
    const Id handled = around.exits[completion] = origin ? code_.location(step_, "handled") : target(raises.front());
    perform(code_, child, around);
    if (origin) {
      for (int index = 0; index < countOf(raises); ++index) {
        Rule resume =
            code_.rule(step_, "continues", handled, raises[index].resume, compared(*origin, Op::Equal, index));
        reset(resume, *origin);
        code_.add(std::move(resume), step_.carrier);
      }
    }
    step_.passOn(around.exits);
  }

private:
  Id target(const Raise& raise) {
    switch (handler_.continuation) {
    case Continuation::Continue:
      return raise.resume;
    case Continuation::Complete:
      return doneLocation(code_, step_);
    case Continuation::Restart:
      return restartLocation(code_, step_);
    default:
      return step_.endings.emplace_back(Ending{code_.location(step_, "rethrowing"), raise.outcome}).from;
    }
  }

  Code& code_;
  Activation& step_;
  const Connector& handler_;
};

/// Runs the handlers of all exceptions in the thread's bag side by side, and then lets any of their continuations win
/// that the language allows.
class JointHandling {
public:
  JointHandling(Code& code, Activation& step)
      : code_(code), step_(step), bag_(step.carrier.thread->bag), waiting_(code.location(step, "handling")) {}

  void run(const Raise& raise) {
    Rule dispatch = code_.rule(step_, "dispatches", raise.from, waiting_);
    const Id handled = code_.location(step_, "handled");
    join_ = code_.rule(step_, "has handled", waiting_, handled);
    for (const auto& [exception, count] : step_.body().raised.most) {
      assignHandlers(dispatch, exception, count);
    }
    code_.add(std::move(dispatch), step_.carrier);
    code_.add(join_, step_.carrier);
    goOn(handled, raise.resume);
  }

private:
  /// Whether a handler with this continuation has completed. For `rethrow`: whether an exception must leave the step
  /// that no handler has rethrown, since none took it or a handler failed.
  Expr flag(Continuation continuation) {
    return getOrCreate(flags_, continuation,
                       [&] { return code_.threadField(bag_.object, "continuation", Sort::boolean()); });
  }

  Expr flagIfAny(Continuation continuation) const { return lookupOr(flags_, continuation, Expr::boolean(false)); }

  void note(Rule& rule, Continuation continuation, const Expr& condition = {}) {
    assign(rule, flag(continuation), condition || pendingValue(rule, flag(continuation)));
  }

  void assignHandlers(Rule& dispatch, Id exception, int most) {
    const Expr count = code_.countIn(bag_, exception);
    const std::vector<const Connector*> handlers = code_.exceptions().handlersOf(step_.step(), exception);
    const bool isBare = handlers.size() == 1 && handlers.front()->step == nullptr;
    if (handlers.empty() || (isBare && handlers.front()->continuation == Continuation::Rethrow)) {
      escaping_.most.emplace(exception, most);
      if (handlers.empty()) {
        note(dispatch, Continuation::Rethrow, compared(count, Op::Greater, 0));
      }
      return;
    }
    reset(dispatch, count);
    if (isBare) {
      note(dispatch, handlers.front()->continuation, compared(count, Op::Greater, 0));
      return;
    }
    const int threads =
        std::min(most == Thrown::many ? code_.options().handlers : most, static_cast<int>(count.sort().high));
    for (int number = 1; number <= threads; ++number) {
      addThread(dispatch, exception, handlers, compared(count, Op::GreaterEqual, number));
    }
    if (most == Thrown::many && threads < count.sort().high) {
      const std::string bound = std::to_string(threads);
      const Expr overflows = compared(count, Op::Greater, threads);
      dispatch.guard = dispatch.guard && !overflows;
      code_.addBound(code_.rule(step_, "handlers", dispatch.moves.front().from, waiting_, overflows), step_.carrier,
                     Bound::raisedBy("handlers", code_.options().handlers,
                                     "more than " + bound + " exceptions of one type would be handled at once"));
    }
  }

  void addThread(Rule& dispatch, Id exception, const std::vector<const Connector*>& handlers, const Expr& isNeeded) {
    const Site* first = step_.body().child(*handlers.front());
    const Carrier thread = code_.addThread(first != nullptr ? *first : step_.site);
    if (step_.carrier.isFrame()) {
      thread.thread->waitingFrame = {step_.carrier.self, waiting_, waiting_};
    }
    const Activation proxy{step_.site, step_.parent, thread};
    const Expr hasWork = code_.threadField(thread.thread->object, "needed", Sort::boolean());
    const Id due = code_.location(proxy, "due");
    const Id ended = code_.builder().addLocation(thread.thread->object, "ended");
    dispatch.moves.push_back({thread.self, thread.thread->idle, due});
    assign(dispatch, hasWork, isNeeded);
    join_.moves.push_back({thread.self, ended, thread.thread->idle});
    reset(join_, hasWork);
    code_.jump(proxy, "has no exception", due, ended, !hasWork);
    for (const Connector* handler : handlers) {
      if (handler->step != nullptr) {
        runHandler(*handler, exception, thread, {.posted = due, .after = ended}, hasWork);
        continue;
      }
      Rule bare = code_.rule(proxy, "handles", due, ended, hasWork);
      conclude(bare, *handler, exception);
      code_.add(std::move(bare), thread);
    }
  }

  /// `around.posted` is where the thread waits to post it.
  void runHandler(const Connector& handler, Id exception, const Carrier& thread, Surroundings around,
                  const Expr& hasWork) {
    Activation child = activate(code_, *step_.body().child(handler), &step_, thread);
    const Id due = std::exchange(around.posted, code_.location(child, "posted"));
    code_.add(postingRule(code_, child, due, around.posted, hasWork), thread);
    around.onEnding = [&](Rule& rule, Outcome outcome) {
      if (outcome == completion) {
        conclude(rule, handler, exception);
      } else {
        collect(code_, rule, child, outcome, bag_);
        note(rule, Continuation::Rethrow);
      }
    };
    escaping_.include(child.site.thrown);
    perform(code_, child, around);
  }

  void conclude(Rule& rule, const Connector& handler, Id exception) {
    if (handler.continuation == Continuation::Rethrow) {
      escaping_.most.emplace(exception, 1);
      raise(rule, code_.countIn(bag_, exception), Expr::number(1));
    } else {
      note(rule, handler.continuation);
    }
  }

  /// A step cannot complete or continue past an exception that is still there. It can restart, if all that are left
  /// were rethrown.
  void goOn(Id handled, Id resume) {
    const Expr noneIsLeft = isEmpty(code_, escaping_, bag_);
    const auto leave = [&](const std::string& name, Id to, const Expr& guard) {
      Rule rule = code_.rule(step_, name, handled, to, guard);
      for (const Expr& each : llvm::make_second_range(flags_)) {
        reset(rule, each);
      }
      return rule;
    };
    // The first also takes the case that none is earned, which never comes, so that plainly one applies.
    Expr noneIsEarned =
        !flagIfAny(Continuation::Continue) && !flagIfAny(Continuation::Complete) && !flagIfAny(Continuation::Restart);
    const auto isEarned = [&](Continuation continuation) {
      return flag(continuation) || (std::exchange(noneIsEarned, Expr::boolean(false)) && noneIsLeft);
    };
    if (flags_.contains(Continuation::Continue)) {
      code_.add(leave("continues", resume, noneIsLeft && isEarned(Continuation::Continue)), step_.carrier);
    }
    if (flags_.contains(Continuation::Complete)) {
      code_.add(leave("is completed", doneLocation(code_, step_), noneIsLeft && isEarned(Continuation::Complete)),
                step_.carrier);
    }
    if (flags_.contains(Continuation::Restart)) {
      Rule restart = leave("is restarted", restartLocation(code_, step_),
                           isEarned(Continuation::Restart) && (noneIsLeft || !flagIfAny(Continuation::Rethrow)));
      for (const Id exception : llvm::make_first_range(escaping_.most)) {
        reset(restart, code_.countIn(bag_, exception));
      }
      code_.add(std::move(restart), step_.carrier);
    }
    if (!escaping_.most.empty()) {
      const Id failing = code_.location(step_, "failing");
      code_.add(leave("fails", failing, !noneIsLeft || noneIsEarned), step_.carrier);
      escaping_.several = step_.site.thrown.several;
      step_.passOn(sortOut(code_, step_, failing, escaping_));
    }
  }

  Code& code_;
  Activation& step_;
  Bag& bag_;
  Id waiting_;
  Rule join_;
  std::map<Continuation, Expr> flags_;
  Thrown escaping_;
};

} // namespace

void addRaises(const std::map<Outcome, Id>& exits, Id resume, std::vector<Raise>& raises) {
  for (const auto& [outcome, location] : exits) {
    if (outcome != completion) {
      raises.push_back({location, outcome, resume});
    }
  }
}

void handle(Code& code, Activation& step, const std::vector<Raise>& raises) {
  std::map<Id, std::vector<Raise>> byException;
  for (const Raise& raise : raises) {
    if (raise.outcome != severalExceptions) {
      byException[raise.outcome].push_back(raise);
    } else if (step.step().has(Connector::Role::Handler)) {
      JointHandling(code, step).run(raise);
    } else {
      step.endings.push_back({raise.from, raise.outcome});
    }
  }
  for (const auto& [exception, same] : byException) {
    const std::vector<const Connector*> handlers = code.exceptions().handlersOf(step.step(), exception);
    for (const Connector* handler : handlers) {
      SingleHandling(code, step, *handler).run(same);
    }
    if (handlers.empty()) {
      for (const Raise& raise : same) {
        step.endings.push_back({raise.from, exception});
      }
    }
  }
}

} // namespace lowerc::jil
