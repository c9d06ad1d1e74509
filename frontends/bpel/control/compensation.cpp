#include "frontends/bpel/control/compensation.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

void lowerHandler(Lowering& lowering, Compensable& made, const Site& ending, Context context, Ledger* own,
                  const Initialised& initialised) {
  Threads& threads = lowering.threads;
  const Activity& scope = *made.scope;
  const Branch* handler = scope.handler(Role::CompensationHandler);
  context.element = ending.origin.element;
  Site site = ending.within(threads.addThread("compensation " + ending.label, scope.place, context));
  site = (handler != nullptr ? siteOf(lowering, *handler, site) : site).shielded();
  made.thread = site.context.thread;
  made.catcher = &lowering.faults.addCatcher(site);
  site.context.catcher = made.catcher;
  site.context.ledger = nullptr;
  site.context.compensated = own;
  site.context.inHandler = true;
  site.context.exitsOnStandardFault = scope.exitsOnStandardFault;
  made.start = handler != nullptr ? threads.startOf(*handler->body, site.context).location
                                  : threads.addLocation(site, "compensating");
  made.done = threads.addLocation(site.context, "done");
  if (scope.isIsolated && !context.inIsolation) {
    made.canStart = lowering.isolation.canEnter(scope);
    lowering.isolation.hold(scope, !lowering.round.at(made.thread, Threads::idle));
    site.context.inIsolation = true;
  }
  if (handler != nullptr) {
    lower(lowering, *handler->body, site.at(made.start), initialised, {made.done});
  } else {
    compensate(lowering, site.at(made.start), "", {made.done});
  }
}

void addRuns(Lowering& lowering, Compensable& made, Ledger& ledger, const Site& ending, int depth) {
  constexpr std::size_t mostSavedFields = 100'000;
  if (made.live.size() * depth > mostSavedFields) {
    throw Error(code::limit, ending.origin.place,
                "loops of scopes that can be compensated nest too deeply; try --bound compensations=1");
  }
  for (int run = 1; run <= depth; ++run) {
    const std::string name = ending.label + " completion" + (depth == 1 ? "" : " " + std::to_string(run));
    std::vector<Expr>& fields = made.runs.emplace_back();
    fields.push_back(lowering.instance.addField(name, ledger.count.sort(), ending.origin.place));
    for (const Expr& field : made.live) {
      const std::string saved = name + " has " + lowering.round.model().fields[field.id()].name;
      fields.push_back(lowering.instance.addField(saved, field.sort(), ending.origin.place));
    }
    ledger.stamps.push_back(fields.front());
    ledger.state.insert(ledger.state.end(), fields.begin(), fields.end());
  }
  ledger.capacity += depth;
  lowering.round.pieces.measureAtLeast(ledger.key, ledger.capacity);
}

void push(const Compensable& child, const Ledger& ledger, Transaction& transaction) {
  transaction.write(ledger.count, plus(ledger.count, 1));
  transaction.write(child.stamp(), plus(ledger.count, 1));
  for (std::size_t index = 0; index < child.live.size(); ++index) {
    transaction.write(child.runs.front()[index + 1], child.live[index]);
  }
  for (std::size_t run = 1; run < child.runs.size(); ++run) {
    for (std::size_t index = 0; index < child.runs[run].size(); ++index) {
      transaction.write(child.runs[run][index], child.runs[run - 1][index]);
    }
  }
}

void pop(const Compensable& child, Transaction& transaction) {
  for (std::size_t index = 0; index < child.live.size(); ++index) {
    transaction.write(child.live[index], child.runs.front()[index + 1]);
  }
  for (std::size_t run = 0; run < child.runs.size(); ++run) {
    for (std::size_t index = 0; index < child.runs[run].size(); ++index) {
      const Expr& field = child.runs[run][index];
      transaction.write(field, run + 1 < child.runs.size() ? child.runs[run + 1][index] : blankOf(field));
    }
  }
}

/// A handler that has started is left to finish, even if the activity that called it is terminated.
void call(Lowering& lowering, const Site& choosing, const Compensable& child, Transaction transaction) {
  Threads& threads = lowering.threads;
  Faults& faults = lowering.faults;
  const std::string& name = child.scope->name;
  const Site waiting = choosing.shielded().at(threads.addLocation(choosing.shielded(), "undoing " + name));
  pop(child, transaction);
  threads.step(choosing.awaiting(child.canStart), "undoes " + name, transaction, {}, event("undo", {name}),
               waiting.from, {threads.move(child.thread, Threads::idle, child.start)});
  threads.step(waiting, "has undone " + name, lowering.round.begin(), {}, event("undone", {name}), choosing.from,
               {threads.move(child.thread, child.done, Threads::idle)});
  if (Catcher& catcher = *child.catcher; !catcher.arriving.empty()) {
    Transaction resetting = lowering.round.begin();
    resetting.write(faults.fieldOf(catcher), Expr::number(0));
    faults.forward(waiting, resetting, {}, faults.fieldOf(catcher), catcher.arriving,
                   {threads.move(child.thread, faults.landingOf(catcher).from.location, Threads::idle)});
  }
}

/// Counts the stamps down, past those that `compensateScope` has used up. Returns that it is done.
Expr compensateAll(Lowering& lowering, const Site& choosing, const Ledger& ledger) {
  const Site due = choosing.awaiting(!isBlank(ledger.count));
  Transaction counting = lowering.round.begin();
  counting.write(ledger.count, plus(ledger.count, -1));
  std::vector<Expr> latest;
  for (const Compensable& child : ledger.children) {
    latest.push_back(equal(child.stamp(), ledger.count));
    call(lowering, due.awaiting(latest.back()), child, counting);
  }
  lowering.threads.step(due.awaiting(!anyOf(latest)), "passes what is undone", counting, {},
                        event("compensate", {choosing.label}), choosing.from);
  return isBlank(ledger.count);
}

/// A scope has several entries where it runs beside itself.
Expr compensateNamed(Lowering& lowering, const Site& choosing, const Ledger& ledger, const std::string& target) {
  std::vector<const Compensable*> named;
  std::vector<Expr> undone;
  for (const Compensable& child : ledger.children) {
    if (child.scope->name == target) {
      named.push_back(&child);
      undone.push_back(isBlank(child.stamp()));
    }
  }
  for (const Compensable* child : named) {
    std::vector<Expr> isLatest = {!isBlank(child->stamp())};
    for (const Compensable* other : named) {
      isLatest.push_back(atMost(other->stamp(), child->stamp()));
    }
    call(lowering, choosing.awaiting(allOf(isLatest)), *child, lowering.round.begin());
  }
  return allOf(undone);
}

} // namespace

std::unique_ptr<Ledger> openLedger(Lowering& lowering, const Activity& scope, const Site& site) {
  bool isNeeded = false;
  forEachChild(scope, [&](const Activity& child) {
    isNeeded = isNeeded || (child.holdsCompensation && (child.role == Role::Body || child.role == Role::EventHandler));
  });
  if (!isNeeded) {
    return nullptr;
  }
  const std::string key = "ledger " + scope.place.str();
  const Expr count =
      lowering.instance.addField(site.label + " completions", lowering.round.countSort(key), scope.place);
  return std::make_unique<Ledger>(Ledger{.key = key, .count = count, .state = {count}, .stamps = {count}});
}

Site installCompensation(Lowering& lowering, const Activity& scope, const Site& ending, const Context& outside,
                         Ledger* own, const Initialised& initialised, Transaction& completion) {
  Ledger& ledger = *outside.ledger;
  Compensable& made = ledger.children.emplace_back(Compensable{&scope});
  lowerHandler(lowering, made, ending.at(none), outside, own, initialised);
  std::vector<Expr> state;
  if (outside.inLoop) {
    state = lowering.declarations.lastingFields(scope);
    if (own != nullptr) {
      state.insert(state.end(), own->state.begin(), own->state.end());
    }
  }
  std::vector<Expr>& keeper = outside.repeatsInScope ? made.live : ledger.state;
  keeper.insert(keeper.end(), state.begin(), state.end());
  const int depth = outside.repeatsInScope ? lowering.round.options.bounds.compensations : 1;
  addRuns(lowering, made, ledger, ending, depth);
  push(made, ledger, completion);
  if (!outside.repeatsInScope) {
    return ending;
  }
  const Expr hasRoom = isBlank(made.runs.back().front());
  lowering.threads.bound(
      ending, !hasRoom,
      boundMessage("more runs of " + ending.label + " wait to be compensated", "compensations", depth));
  return ending.awaiting(hasRoom);
}

void compensate(Lowering& lowering, const Site& site, const std::string& target, const Point& to) {
  Threads& threads = lowering.threads;
  const Ledger* ledger = site.context.compensated;
  const Event starting = event("compensate", {site.label});
  if (ledger == nullptr) {
    threads.step(site, "compensates nothing", lowering.round.begin(), {}, starting, to);
    return;
  }
  const Site choosing = site.at(threads.addLocation(site, "choosing"));
  threads.step(site, "compensates", lowering.round.begin(), {}, starting, choosing.from);
  const Expr isDone = target.empty() ? compensateAll(lowering, choosing, *ledger)
                                     : compensateNamed(lowering, choosing, *ledger, target);
  threads.step(choosing.awaiting(isDone), "has compensated", lowering.round.begin(), {},
               event("compensated", {site.label}), to);
}

} // namespace lowerc::bpel
