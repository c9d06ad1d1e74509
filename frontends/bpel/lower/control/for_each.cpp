// A serial `forEach` is a loop. A parallel one has a thread for each branch: all of them if their number is written
// as a constant, and else as many as the bound allows.
#include "frontends/bpel/lower/control/groups.h"
#include "frontends/bpel/lower/control/lowering.h"
#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/expressions.h"
#include "ir/build/expressions.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

Expr minus(const Expr& left, const Expr& right) {
  return Expr::apply(Op::Subtract, {left, right});
}

class ForEachLowering {
public:
  ForEachLowering(Lowering& lowering, const Activity& activity, const ForEach& loop, const Site& site,
                  const Initialised& before)
      : lowering_(lowering), round_(lowering.round), threads_(lowering.threads), activity_(activity), loop_(loop),
        site_(site), beginning_(round_.begin(before)) {}

  Initialised run(const Point& to) {
    const Expr first = evaluate(loop_.first);
    const Expr last = evaluate(loop_.last);
    last_ = remember(lowering_, site_, "last", last, beginning_);
    if (loop_.branches) {
      beginCompletionCondition(*loop_.branches, first, last);
    }
    if (loop_.isParallel) {
      parallel(remember(lowering_, site_, "first", first, beginning_), to);
    } else {
      serial(first, to);
    }
    return beginning_.initialised();
  }

private:
  /// The value, which must be an `xsd:unsignedInt`.
  Expr evaluate(const Expression& expression) {
    const xpath::Atom result =
        Evaluator(beginning_, lowering_.instance.variables, expression.tree.place).number(expression);
    const Expr& value = result.value;
    const Expr whole = floorOf(value);
    const Expr fits = atMost(Expr::number(0), value) && atMost(value, Expr::number(std::int64_t{UINT32_MAX}));
    beginning_.failIf(!(result.isKnown && !result.isInfinite && equal(whole, value) && fits), "invalidExpressionValue",
                      "this is no unsignedInt", expression.tree.place);
    return whole;
  }

  Expr addCounter(const std::string& name, const Expr& initial) {
    Expr field = lowering_.instance.addField(site_.label + " " + name, Sort::integer(), activity_.place);
    beginning_.write(field, initial);
    return field;
  }

  void beginCompletionCondition(const Expression& branches, const Expr& first, const Expr& last) {
    const Expr needed = evaluate(branches);
    const Expr isEmpty = !atMost(first, last);
    const Expr lastNeeded = plus(Expr::apply(Op::Add, {first, needed}), -1);
    beginning_.failIf(ifThenElse(isEmpty, !isBlank(needed), !atMost(lastNeeded, last)), "invalidBranchCondition",
                      "more branches are to complete than there are", branches.tree.place);
    needed_ = addCounter("needs", needed);
    if (loop_.countsOnlySuccess) {
      spare_ = addCounter("can spare", minus(last, lastNeeded));
    }
  }

  void begin(const Point& to) {
    lowering_.faults.attempt(site_, "begins", beginning_, event("forEach", {site_.label}), to);
  }

  /// One run of the scope. It goes on to `next`, or with `finishing` to `finished` once enough have completed.
  void branch(const Site& start, const Expr& counter, const Point& next, const Transaction& finishing,
              const Point& finished) {
    ScopeUse use{[&](const Site& site, Transaction transaction, const Point& to) {
      Contents(transaction, lowering_.instance.schemas)
          .replace(*lowering_.instance.variables[loop_.counter].root,
                   Replacement::text({counter, &xpath::builtInCalled("unsignedInt")}));
      threads_.step(site, "begins", transaction, {}, event("initialise", {site.label}), to);
      return transaction.initialised();
    }};
    const Activity& scope = *activity_.children.front();
    if (!needed_) {
      lower(lowering_, scope, start, beginning_.initialised(), next, use);
      return;
    }
    const Site counting = start.at(threads_.addLocation(start, "counting"));
    const Event counts = event("count", {site_.label});
    if (spare_) {
      use.handled = threads_.addLocation(start, "not counting");
      const Site failing = start.at(use.handled);
      const Expr isMet = isBlank(*needed_);
      const Transaction sparing = round_.writing(*spare_, plus(*spare_, -1));
      threads_.step(failing, "has enough", finishing, isMet, counts, finished);
      threads_.step(failing, "goes on", sparing, !isMet && !atMost(*spare_, Expr::number(0)), counts, next);
      lowering_.faults.raise(failing, round_.begin(), !isMet && atMost(*spare_, Expr::number(0)),
                             Fault::standard("completionConditionFailure", "too few branches can still succeed"));
    }
    lower(lowering_, scope, start, beginning_.initialised(), counting.from, use);
    const Expr isMet = atMost(*needed_, Expr::number(1));
    const Transaction continuing = round_.writing(*needed_, plus(*needed_, -1));
    threads_.step(counting, "has enough", finishing, isMet, counts, finished);
    threads_.step(counting, "goes on", continuing, !isMet, counts, next);
  }

  void serial(const Expr& first, const Point& to) {
    const Expr counter = addCounter("counter", first);
    const Site testing = site_.at(threads_.addLocation(site_, "testing"));
    const Site advancing = site_.at(threads_.addLocation(site_, "advancing"));
    Site start = site_.at(threads_.startOf(*activity_.children.front(), site_.context).location);
    start.context.inLoop = start.context.repeatsInScope = true;
    begin(testing.from);
    threads_.step(testing, "repeats", round_.begin(), atMost(counter, last_), event("loop", {site_.label, "again"}),
                  start.from);
    branch(start, counter, advancing.from, round_.begin(), to);
    const Transaction counting = round_.writing(counter, plus(counter, 1));
    threads_.step(advancing, "advances", counting, {}, event("advance", {site_.label}), testing.from);
    threads_.step(testing, "ends", round_.begin(), !atMost(counter, last_), event("loop", {site_.label, "done"}), to);
  }

  int threadCount(const Expr& first) const {
    constexpr int mostExact = 16;
    const int bound = round_.options.bounds.branches;
    if (!loop_.first.variables.empty() || !loop_.last.variables.empty() || !first.isConstant() || !last_.isConstant()) {
      return bound;
    }
    const Number count = plus(minus(last_, first), 1).value().number();
    return count > mostExact ? bound : static_cast<int>(std::max(count, Number(1)).toInt64().value_or(1));
  }

  void parallel(const Expr& first, const Point& to) {
    const Site forking = site_.at(threads_.addLocation(site_, "forking"));
    begin(forking.from);
    std::optional<Expr> hasEnough;
    Transaction finishing = round_.begin();
    if (needed_) {
      hasEnough = lowering_.instance.addField(site_.label + " has enough", Sort::boolean(), activity_.place);
      finishing.write(*hasEnough, Expr());
    }
    const std::size_t firstRequest = lowering_.declarations.requestCount();
    Group group(round_, threads_, lowering_.faults, site_, hasEnough);
    const Site running = group.addWaiting("running");
    const int count = threadCount(first);
    std::vector<Move> forks;
    std::vector<Move> joins;
    for (int index = 0; index < count; ++index) {
      const Site own = site_.within(group.addThread("branch " + site_.label, activity_.place));
      const Site testing = own.at(threads_.addLocation(own, "testing"));
      const Site start = own.at(threads_.startOf(*activity_.children.front(), own.context).location);
      const Point done{threads_.addLocation(own.context, "done")};
      const Expr counter = plus(first, index);
      threads_.step(testing, "runs a branch", round_.begin(), atMost(counter, last_),
                    event("loop", {site_.label, "again"}), start.from);
      threads_.step(testing, "needs no branch", round_.begin(), !atMost(counter, last_),
                    event("loop", {site_.label, "done"}), done);
      branch(start, counter, done, finishing, done);
      const bool exists = atMost(counter, last_).isTrue();
      forks.push_back(threads_.move(own.context.thread, Threads::idle, (exists ? start : testing).from.location));
      joins.push_back(threads_.move(own.context.thread, done.location, Threads::idle));
    }
    const Expr needsMore = atMost(plus(first, count), last_);
    threads_.bound(forking, needsMore, boundOf(site_.label + " has more branches", "branches", count));
    threads_.step(forking, "forks", round_.begin(), !needsMore, event("flow", {site_.label}), running.from, forks);
    threads_.step(running, "completes", round_.begin(), {}, event("endflow", {site_.label}), to, joins);
    group.close(hasEnough ? afterCuttingShort(firstRequest, to) : Point());
  }

  /// Terminated branches may have left requests open.
  Point afterCuttingShort(std::size_t firstRequest, const Point& to) {
    const Site ending = site_.at(threads_.addLocation(site_, "ending"));
    Transaction transaction = round_.begin();
    lowering_.declarations.requireReplies(firstRequest, transaction);
    lowering_.faults.attempt(ending, "ends", transaction, event("end", {site_.label}), to);
    return ending.from;
  }

  Lowering& lowering_;
  Round& round_;
  Threads& threads_;
  const Activity& activity_;
  const ForEach& loop_;
  const Site& site_;
  Transaction beginning_;
  Expr last_;
  /// How many more branches must complete, and how many more may fail.
  std::optional<Expr> needed_;
  std::optional<Expr> spare_;
};

} // namespace

Initialised lowerForEach(Lowering& lowering, const Activity& activity, const ForEach& loop, const Site& site,
                         const Initialised& before, const Point& to) {
  return ForEachLowering(lowering, activity, loop, site, before).run(to);
}

} // namespace lowerc::bpel
