// One exception is a location of the thread that carries it. Several at once are counts in a bag.
#include "frontends/littlejil/lower/lowering.h"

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
  const auto isAbsent = [&](Id exception) { return compared(code.countIn(bag, exception), Op::Equal, 0); };
  return allOf(mapToVector(keysOf(exceptions.most), isAbsent));
}

std::map<Outcome, Id> sortOut(Code& code, const Activation& step, Id from, const Thrown& exceptions) {
  Bag& bag = step.carrier.thread->bag;
  std::map<Outcome, Id> exits;
  const auto leave = [&](Id source, Outcome outcome, const Expr& guard) {
    const std::string name = "holds " + code.nameOf(outcome);
    const Id exit = getOrCreate(exits, outcome, [&] { return code.location(step, name); });
    Rule rule = code.rule(step, name, source, exit, guard);
    if (outcome != severalExceptions) {
      reset(rule, code.countIn(bag, outcome));
    }
    code.add(std::move(rule), step.carrier);
  };
  // The cases go by the first exception that is there.
  Thrown earlier;
  Thrown later = exceptions;
  for (const Id exception : llvm::make_first_range(exceptions.most)) {
    const Expr count = code.countIn(bag, exception);
    later.most.erase(exception);
    const Expr isFirst =
        isEmpty(code, earlier, bag) && (exceptions.most.size() == 1 ? Expr() : compared(count, Op::Greater, 0));
    const Expr isAlone =
        (count.sort().high > 1 ? compared(count, Op::LessEqual, 1) : Expr()) && isEmpty(code, later, bag);
    if (exceptions.several && !isAlone.isTrue()) {
      const Id found = code.location(step, "first " + code.nameOf(exception));
      code.jump(step, "sorts its exceptions", from, found, isFirst);
      leave(found, exception, isAlone);
      leave(found, severalExceptions, !isAlone);
    } else {
      leave(from, exception, isFirst);
    }
    earlier.most.emplace(exception, 1);
  }
  if (exceptions.most.size() > 1) {
    // The bag is never empty here. With this case, a dataflow analysis need not find that out to see no deadlock.
    code.jump(step, "has no exception", from, from, isEmpty(code, exceptions, bag));
  }
  return exits;
}

} // namespace lowerc::jil
