// Every event is a rule of its own, so that other threads can come in between. The exceptions are those that the
// language ties together: postings of siblings, and retractions with what causes them.
#include "frontends/littlejil/lower/lowering.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

namespace {

void makeInstance(Code& code, Rule& rule, const Activation& step, const Expr& condition) {
  const auto made = llvm::count_if(rule.effects, std::mem_fn(&Effect::creates));
  const std::string name = made == 0 ? "i" : "i" + std::to_string(made + 1);
  const Expr instance = Expr::variable(name, code.instanceSort());
  rule.effects.push_back({.kind = Effect::Kind::New, .name = name, .owner = code.instanceSort().id});
  assign(rule, step.instance, instance);
  rule.events.push_back(code.event("posted", step, condition));
  rule.events.back().arguments[1] = instance;
}

/// Runs the requisites of one role in document order, and returns the location after the last.
Id runRequisites(Code& code, Activation& step, Connector::Role role, Id from) {
  for (const Connector& connector : step.step().connectors) {
    if (connector.role == role && connector.predicate) {
      const Id passed = code.location(step, "passed");
      const Id failed = code.location(step, "failed");
      for (const bool holds : {true, false}) {
        Rule test = code.rule(step, holds ? "passes" : "fails", from, holds ? passed : failed);
        test.guard = equal(lowerCondition(code, test, step, connector), Expr::boolean(holds));
        code.add(std::move(test), step.carrier);
      }
      step.endings.push_back({failed, code.exceptions().thrownBy(connector)});
      from = passed;
    }
    if (connector.role == role && connector.step != nullptr) {
      const Id after = code.location(step, "checked");
      Activation requisite = activate(code, *step.body().child(connector), &step, step.carrier);
      Surroundings around{.posted = code.location(requisite, "posted"), .exits = {{completion, after}}};
      code.add(postingRule(code, requisite, from, around.posted), step.carrier);
      perform(code, requisite, around);
      step.passOn(around.exits);
      from = after;
    }
  }
  return from;
}

void addFailures(Code& code, Activation& step, Id from, bool hasStarted) {
  for (const Failure& failure : code.exceptions().failuresOf(step.site)) {
    if ((failure.moment != Failure::Moment::Starting) == hasStarted) {
      step.endings.push_back(
          {from, failure.exception, {}, failure.approximate, failure.moment == Failure::Moment::Started});
    }
  }
}

void runSubsteps(Code& code, Activation& step, Id started) {
  switch (step.step().kind) {
  case Step::Kind::Sequential:
  case Step::Kind::Try:
    runInOrder(code, step, started);
    break;
  case Step::Kind::Choice:
    runChoice(code, step, started);
    break;
  case Step::Kind::Parallel:
    runParallel(code, step, started);
    break;
  default:
    step.done = started;
    addFailures(code, step, started, true);
  }
}

void complete(Code& code, Activation& step) {
  const Id completing = code.location(step, "completing");
  Rule rule = code.agentsRule(step, "completing", step.done, completing);
  if (step.step().isLeaf()) {
    chooseValues(rule, step, &Declaration::goesOut);
  }
  rule.events.push_back(code.event("completing", step));
  code.add(std::move(rule), step.carrier);
  const Id checked = runRequisites(code, step, Connector::Role::Postrequisite, completing);
  step.endings.push_back({checked, completion});
}

bool isWithinCut(const Activation& step) {
  return step.parent != nullptr && (step.parent->isCut || isWithinCut(*step.parent));
}

/// Lowers what lies between `starting` and the step's last event, and leaves the ways out in its `endings`.
void runBody(Code& code, Activation& step, Id starting) {
  // One that is too deep still tries its pre-requisite, which is how a recursion usually ends.
  const bool checks = !step.isCut || !isWithinCut(step);
  addFailures(code, step, starting, false);
  const Id ready = checks ? runRequisites(code, step, Connector::Role::Prerequisite, starting) : starting;
  if (step.isCut) {
    const int depth = code.options().depth;
    const std::string why =
        inQuotes(step.step().name) + " would be nested more than " + std::to_string(depth) + " deep";
    code.addBound(code.rule(step, "depth", ready, ready), step.carrier, Bound::raisedBy("depth", depth, why));
    return;
  }
  const Id started = code.location(step, "started");
  code.starts[step.site.written].push_back(step.carrier.someAt(started));
  Reactions reactions(code, step);
  Rule rule = code.agentsRule(step, "started", ready, started);
  rule.events.push_back(code.event("started", step));
  reactions.open(rule);
  code.add(std::move(rule), step.carrier);
  runSubsteps(code, step, started);
  reactions.close();
  if (step.restart != none) {
    Rule again = code.agentsRule(step, "restarts", step.restart, starting);
    for (const Expr& field : step.scratch) {
      reset(again, field);
    }
    again.events.push_back(code.event("starting", step));
    code.add(std::move(again), step.carrier);
  }
  if (step.done != none) {
    complete(code, step);
  }
}

void call(Code& code, Activation& step, const Procedure& procedure, Id from) {
  const Expr callee = Expr::variable("callee", procedure.instance[0].sort());
  Effect effect{
      .kind = Effect::Kind::Call, .object = step.carrier.self, .name = callee.name(), .owner = callee.sort().id};
  const auto pass = [&](const Expr& field, const Expr& value) {
    effect.body.push_back(Effect::assign(Expr::field(callee, field.id(), field.sort()), value));
  };
  pass(procedure.instance, step.instance);
  for (const Declaration& each : step.step().declarations) {
    if (procedure.parameters.contains(&each)) {
      pass(procedure.parameters.at(&each), step.parameters.at(&each));
    }
  }
  std::vector<Outcome> outcomes = {completion};
  llvm::append_range(outcomes, llvm::make_first_range(step.site.thrown.most));
  if (step.site.thrown.several) {
    outcomes.push_back(severalExceptions);
  }
  Rule rule = code.rule(step, "is called", from, code.location(step, "called"));
  for (const Outcome outcome : outcomes) {
    step.endings.push_back({code.location(step, "returned " + code.nameOf(outcome)), outcome});
    effect.exits.emplace_back(code.nameOf(outcome), step.endings.back().from);
  }
  rule.effects.push_back(std::move(effect));
  code.add(std::move(rule), step.carrier);
  step.results = procedure.results;
}

bool isCopiedOut(const Code& code, const Site& procedure, const Declaration& parameter) {
  const auto handsOn = [&](const Binding& binding) {
    return binding.inChild == parameter.name && (binding.copiesOut() || binding.kind == Binding::Kind::Write);
  };
  return llvm::any_of(code.tree(), [&](const Site& site) {
    return &site.body() == &procedure && llvm::any_of(site.bindings(), handsOn);
  });
}

void runAsProcedure(Code& code, Activation& step, Id starting) {
  Activation inner = activate(code, step.site, step.parent, code.addFrames(step.site, step.carrier.thread));
  Procedure procedure{inner.instance, inner.parameters};
  for (const Declaration& each : step.step().declarations) {
    if (inner.parameters.contains(&each) && isCopiedOut(code, step.body(), each)) {
      procedure.results[&each] =
          code.threadField(step.carrier.thread->object, each.name + " returned", inner.parameters.at(&each).sort());
    }
  }
  inner.procedure = &procedure;
  call(code, step, procedure, starting);
  runBody(code, inner, code.location(inner, "entered"));
  for (const Ending& ending : inner.endings) {
    Rule rule = code.rule(inner, "returns", ending.from, ending.from, ending.guard);
    rule.approximate = ending.approximate;
    for (const Declaration& each : step.step().declarations) {
      if (ending.outcome == completion && procedure.results.contains(&each)) {
        assign(rule, procedure.results.at(&each), inner.parameters.at(&each));
      }
    }
    rule.effects.push_back(
        {.kind = Effect::Kind::Return, .object = inner.carrier.self, .name = code.nameOf(ending.outcome)});
    code.add(std::move(rule), inner.carrier);
  }
}

/// The frames that a recursive reference can go on with; null if it has to be unrolled.
const Procedure* procedureFor(const Activation& reference) {
  for (const Activation* above = reference.parent; above != nullptr; above = above->parent) {
    if (above->carrier.thread != reference.carrier.thread || above->site.unrollsRecursion() || above->isCut) {
      break;
    }
    if (&above->body() == &reference.body()) {
      return above->procedure;
    }
  }
  return nullptr;
}

int nestingOf(const Activation& step) {
  int nesting = 0;
  for (const Activation* above = &step; above != nullptr; above = above->parent) {
    nesting += &above->body() == &step.body() ? 1 : 0;
  }
  return nesting;
}

void runBodyOrCall(Code& code, Activation& step, Id starting) {
  if (const Procedure* procedure = step.site.recursesTo != nullptr ? procedureFor(step) : nullptr) {
    code.starts[step.site.written].push_back(step.carrier.someAt(starting));
    call(code, step, *procedure, starting);
    return;
  }
  step.isCut = nestingOf(step) > code.options().depth;
  if (step.body().isProcedure && !step.isCut) {
    runAsProcedure(code, step, starting);
  } else {
    runBody(code, step, starting);
  }
}

Event terminationOf(Code& code, const Activation& step, Outcome outcome) {
  Event event = code.event("terminated", step);
  event.arguments.push_back(code.exceptionValue(outcome));
  if (outcome != severalExceptions) {
    return event;
  }
  for (const Id exception : llvm::make_first_range(step.site.thrown.most)) {
    const Expr isThrown = compared(code.countIn(step.carrier.thread->bag, exception), Op::Greater, 0);
    event.arguments.push_back(ifThenElse(isThrown, code.exceptionValue(exception), code.exceptionValue(completion)));
  }
  return event;
}

Rule endingRule(Code& code, const Activation& step, const Ending& ending, Surroundings& around) {
  Id to = around.after;
  if (to == none) {
    to = getOrCreate(around.exits, ending.outcome, [&] { return code.location(step, code.nameOf(ending.outcome)); });
  }
  Rule rule = code.rule(step, code.nameOf(ending.outcome), ending.from, to, ending.guard);
  rule.agent = ending.isAgentsChoice ? code.agentOf(step.site) : environment;
  rule.approximate = ending.approximate;
  rule.events.push_back(ending.outcome == completion ? code.event("completed", step)
                                                     : terminationOf(code, step, ending.outcome));
  reset(rule, step.instance);
  for (const Expr& field : step.scratch) {
    reset(rule, field);
  }
  return rule;
}

void end(Code& code, const Activation& step, const Ending& ending, Surroundings& around) {
  Rule rule = endingRule(code, step, ending, around);
  if (ending.outcome == completion) {
    const Expr hasRoom = copyOut(rule, step);
    const int queue = code.options().queue;
    code.addBound(
        {.name = rule.name, .moves = rule.moves, .guard = rule.guard && !hasRoom, .origin = rule.origin}, step.carrier,
        Bound::raisedBy("queue", queue, "a channel would hold more than " + std::to_string(queue) + " items"));
    rule.guard = rule.guard && hasRoom;
  }
  if (ending.outcome == completion && step.step().jump) {
    rule.approximate = "'transitionTo' is not followed";
    code.addBound(rule, step.carrier, {"the run would go on through 'transitionTo', which is no part of Little-JIL"});
  }
  around.onEnding(rule, ending.outcome);
  code.add(std::move(rule), step.carrier);
}

} // namespace

Activation activate(Code& code, const Site& site, Activation* parent, const Carrier& carrier) {
  code.grow(site);
  Activation step{site, parent, carrier};
  step.instance = code.field(step, "instance", code.instanceSort());
  declareData(code, step);
  return step;
}

void post(Code& code, Rule& rule, const Activation& step, const Expr& condition) {
  makeInstance(code, rule, step, condition);
  copyIn(rule, step);
}

void postAgain(Code& code, Rule& rule, const Activation& step, const Expr& condition) {
  makeInstance(code, rule, step, condition);
  copyInAgain(rule, step);
}

void perform(Code& code, Activation& step, Surroundings& around) {
  const Id starting = code.location(step, "starting");
  Rule rule = code.agentsRule(step, "starting", around.posted, starting);
  rule.events.push_back(code.event("starting", step));
  around.onLeaving(rule);
  code.add(std::move(rule), step.carrier);
  for (const Failure& failure : code.exceptions().failuresOf(step.site)) {
    if (failure.moment == Failure::Moment::Anytime) {
      Rule expiry = endingRule(code, step, {around.posted, failure.exception, {}, failure.approximate, false}, around);
      around.onLeaving(expiry);
      around.onEnding(expiry, failure.exception);
      code.add(std::move(expiry), step.carrier);
    }
  }
  runBodyOrCall(code, step, starting);
  for (const Ending& ending : step.endings) {
    end(code, step, ending, around);
  }
}

Rule postingRule(Code& code, const Activation& step, Id from, Id to, const Expr& guard) {
  Rule rule = code.rule(step, "posted", from, to, guard);
  post(code, rule, step);
  return rule;
}

Rule optOut(Code& code, const Activation& step, Id from, Id to) {
  Rule rule = code.agentsRule(step, "optedout", from, to);
  rule.events.push_back(code.event("optedout", step));
  reset(rule, step.instance);
  return rule;
}

Id doneLocation(Code& code, Activation& step) {
  return code.location(step.done, step, "done");
}

Id restartLocation(Code& code, Activation& step) {
  return code.location(step.restart, step, "restarting");
}

} // namespace lowerc::jil
