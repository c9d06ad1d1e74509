// One exception is a location of the thread that carries it. Several at once are counts in a bag.
#include "frontends/littlejil/lowering/control.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::jil {

using namespace ir;

void collect(Code& code, Rule& rule, const Activation& step, Outcome outcome, Bag& bag) {
  if (outcome == severalExceptions) {
    pour(code, rule, step.site.thrown, step.carrier.thread->bag, bag);
  } else if (outcome != completion) {
    raise(rule, code.countIn(bag, outcome), Expr::number(1));
  }
}

void pour(Code& code, Rule& rule, const Thrown& exceptions, Bag& from, Bag& to) {
  for (const Id exception : llvm::make_first_range(exceptions.most)) {
    raise(rule, code.countIn(to, exception), code.countIn(from, exception));
    reset(rule, code.countIn(from, exception));
  }
}

Expr isEmpty(Code& code, const Thrown& exceptions, Bag& bag) {
  std::vector<Expr> conditions;
  for (const Id exception : llvm::make_first_range(exceptions.most)) {
    conditions.push_back(compared(code.countIn(bag, exception), Op::Equal, 0));
  }
  return allOf(conditions);
}

std::map<Outcome, Id> sortOut(Code& code, const Activation& step, Id from, const Thrown& exceptions,
                              const Expr& guard) {
  Bag& bag = step.carrier.thread->bag;
  std::map<Outcome, Id> exits;
  const auto leave = [&](Outcome outcome, const Expr& condition) {
    const std::string name = "holds " + code.nameOf(outcome);
    Rule rule = code.rule(step, name, from, code.location(exits.try_emplace(outcome, none).first->second, step, name));
    rule.guard = guard && condition;
    if (outcome != severalExceptions) {
      reset(rule, code.countIn(bag, outcome));
    }
    code.add(std::move(rule), step.carrier);
  };
  // Each case starts from the first exception that is there, so that no two overlap.
  Thrown earlier;
  Thrown later = exceptions;
  for (const Id exception : llvm::make_first_range(exceptions.most)) {
    const Expr count = code.countIn(bag, exception);
    later.most.erase(exception);
    const Expr isFirst = isEmpty(code, earlier, bag) && compared(count, Op::Greater, 0);
    const Expr isAlone = (count.sort().high > 1 ? compared(count, Op::Equal, 1) : Expr()) && isEmpty(code, later, bag);
    leave(exception, exceptions.several ? isFirst && isAlone : compared(count, Op::Greater, 0));
    if (exceptions.several && !isAlone.isTrue()) {
      leave(severalExceptions, isFirst && !isAlone);
    }
    earlier.most.emplace(exception, 1);
  }
  return exits;
}

} // namespace lowerc::jil
