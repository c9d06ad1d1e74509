#include "frontends/bpel/lower/control/compensation.h"

#include "frontends/bpel/lower/control/links.h"

#include <llvm/ADT/STLExtras.h>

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
  site.context.alarms.clear();
  if (context.ledger->canBeTerminated) {
    made.isTerminated = lowering.instance.addField(ending.label + " compensation stops", Sort::boolean(), scope.place);
    site.context.stop = *made.isTerminated;
    site.context.isShielded = false;
  }
  made.catcher = &lowering.faults.addCatcher(site);
  made.catcher->body = site.context;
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
    llvm::append_range(ledger.state, fields);
  }
  if (ledger.wasCountedDown) {
    made.wasCalled =
        lowering.instance.addField(ending.label + " was compensated", Sort::boolean(), ending.origin.place);
    ledger.stamps.push_back(*made.wasCalled);
    ledger.state.push_back(*made.wasCalled);
  }
  ledger.capacity += depth;
  lowering.round.pieces.measureAtLeast(ledger.key, ledger.capacity);
}

void push(const Compensable& child, const Ledger& ledger, Transaction& transaction) {
  transaction.write(ledger.count, plus(ledger.count, 1));
  transaction.write(child.stamp(), plus(ledger.count, 1));
  for (std::size_t index = 0; index < child.live.size(); ++index) {
    transaction.write(child.runs.front()[index + 1], transaction.read(child.live[index]));
  }
  for (std::size_t run = 1; run < child.runs.size(); ++run) {
    for (std::size_t index = 0; index < child.runs[run].size(); ++index) {
      transaction.write(child.runs[run][index], child.runs[run - 1][index]);
    }
  }
}

/// How often the activities in one of the scope's handlers can compensate its children; 2 stands for more.
int countCompensations(const Activity& activity) {
  int count = activity.kind == Activity::Kind::Compensate ? 1 : 0;
  forEachChild(activity, [&](const Activity& child) {
    if (child.role == Role::Body || child.role == Role::EventHandler) {
      const bool repeats = activity.kind == Activity::Kind::While || child.role == Role::EventHandler;
      count += countCompensations(child) * (repeats ? 2 : 1);
    }
  });
  return std::min(count, 2);
}

/// In BPEL4WS 1.1, section 14.7, a second call of an installed handler is a fault. Later versions ignore it.
bool canRepeatCompensation(const Activity& scope, const Dialect& dialect) {
  const auto repeats = [](const Branch& handler) {
    return handler.role != Role::EventHandler && countCompensations(*handler.body) > 1;
  };
  return dialect.isBpel4ws() && llvm::any_of(scope.branches, repeats);
}

/// BPEL4WS 1.1 goes by the order of completion alone.
bool waitsForDependents(const Activity& scope, const Dialect& dialect) {
  return canBeOvertaken(scope) && !dialect.isBpel4ws();
}

} // namespace

std::unique_ptr<Ledger> openLedger(Lowering& lowering, const Activity& scope, const Site& site) {
  const bool canRepeat = canRepeatCompensation(scope, lowering.instance.process.dialect);
  const auto installsHandlers = [](const Activity& child) {
    return child.holdsCompensation && (child.role == Role::Body || child.role == Role::EventHandler);
  };
  if (!canRepeat && !anyChild(scope, installsHandlers)) {
    return nullptr;
  }
  const std::string key = "ledger " + scope.place.str();
  const Expr count =
      lowering.instance.addField(site.label + " completions", lowering.round.countSort(key), scope.place);
  auto ledger = std::make_unique<Ledger>(Ledger{.key = key, .count = count, .stamps = {count}});
  // What terminates the scope's own compensation handler terminates those that it calls.
  const Ledger* outer = site.context.ledger;
  ledger->canBeTerminated =
      lowering.round.pieces.measure(ledger->terminationKey()) > 0 || (outer != nullptr && outer->canBeTerminated);
  if (canRepeat) {
    const Expr field = lowering.instance.addField(site.label + " has compensated", Sort::boolean(), scope.place);
    ledger->wasCountedDown = field;
    ledger->stamps.push_back(field);
  }
  ledger->state = ledger->stamps;
  return ledger;
}

bool isInstalledIn(const Ledger* ledger, const Activity& scope) {
  // Even a handler that does nothing must not be called twice.
  return ledger != nullptr && (scope.holdsCompensation || ledger->wasCountedDown);
}

bool noteBeginning(Lowering& lowering, const Activity& scope, const Site& site, Transaction& entry) {
  Ledger* ledger = site.context.ledger;
  if (!isInstalledIn(ledger, scope) || !site.context.repeatsInScope ||
      !waitsForDependents(scope, lowering.instance.process.dialect)) {
    return false;
  }
  const Expr field = lowering.instance.addField(site.label + " began after", ledger->count.sort(), scope.place);
  entry.write(field, ledger->count);
  ledger->beginnings[&scope] = field;
  return true;
}

Site installCompensation(Lowering& lowering, const Activity& scope, const Site& ending, const Context& outside,
                         Ledger* own, const Initialised& initialised, Transaction& completion) {
  Ledger& ledger = *outside.ledger;
  Compensable& made = ledger.children.emplace_back(Compensable{&scope});
  // In BPEL4WS 1.1, section 13.3.1, a handler sees all data as the scope left it, and changes none of the process's.
  Declarations::Snapshot snapshot;
  if (const Branch* handler = scope.handler(Role::CompensationHandler);
      handler != nullptr && lowering.instance.process.dialect.isBpel4ws()) {
    snapshot = lowering.declarations.takeSnapshot(*handler, outside, completion);
  }
  lowerHandler(lowering, made, ending.at(none), outside, own, initialised);
  lowering.declarations.leave(snapshot);
  std::vector<Expr> state;
  if (outside.inLoop) {
    state = lowering.declarations.lastingFields(scope);
    llvm::append_range(state, snapshot.fields);
    if (own != nullptr) {
      llvm::append_range(state, own->state);
    }
  }
  if (ledger.beginnings.contains(&scope)) {
    state.push_back(ledger.beginnings.at(&scope));
  }
  std::vector<Expr>& keeper = outside.repeatsInScope ? made.live : ledger.state;
  llvm::append_range(keeper, state);
  const int depth = outside.repeatsInScope ? lowering.round.options.bounds.compensations : 1;
  addRuns(lowering, made, ledger, ending, depth);
  if (waitsForDependents(scope, lowering.instance.process.dialect)) {
    made.beganAfter = ledger.beginnings.contains(&scope) ? made.runs.front().back() : Expr::number(0);
  }
  push(made, ledger, completion);
  if (!outside.repeatsInScope) {
    return ending;
  }
  const Expr hasRoom = isBlank(made.runs.back().front());
  lowering.threads.bound(ending, !hasRoom,
                         boundOf("more runs of " + ending.label + " wait to be compensated", "compensations", depth));
  return ending.awaiting(hasRoom);
}

} // namespace lowerc::bpel
