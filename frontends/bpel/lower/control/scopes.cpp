// A scope costs only what it uses: with no handler, isolation or data to set up, it is just its activity.
#include "frontends/bpel/lower/control/compensation.h"
#include "frontends/bpel/lower/control/lowering.h"
#include "frontends/bpel/lower/data/assignments.h"
#include "frontends/bpel/lower/data/contents.h"

namespace lowerc::bpel {

using namespace ir;

namespace {

bool rethrows(const Activity& handler) {
  return handler.kind == Activity::Kind::Rethrow || anyChild(handler, rethrows);
}

bool holdsHandlers(const Activity& activity) {
  return activity.role != Role::Body || anyChild(activity, holdsHandlers);
}

class ScopeLowering {
public:
  ScopeLowering(Lowering& lowering, const Activity& scope, const Site& site, const ScopeUse& use)
      : lowering_(lowering), round_(lowering.round), threads_(lowering.threads), faults_(lowering.faults),
        links_(lowering.links), declarations_(lowering.declarations), scope_(scope), site_(site), use_(use),
        firstRequest_(declarations_.requestCount()), ledger_(openLedger(lowering, scope, site)),
        isolates_(scope.isIsolated && !site.context.inIsolation && site.context.thread != lowering.instance.object),
        handling_(site.at(none).shielded()), inside_(site.context) {}

  Initialised run(const Initialised& before, const Point& to) {
    prepare();
    const std::size_t firstRule = round_.model().rules.size();
    const Site start = enter(before);
    const std::size_t endOfEntry = round_.model().rules.size();
    const Point end = needsEpilogue() ? Point{threads_.addLocation(start, "ending")} : to;
    const Initialised afterBody = body(start, end);
    if (needsEpilogue()) {
      complete(start.at(end.location), afterBody, to);
    }
    after_.add(afterBody);
    if (catcher_ != nullptr) {
      catcher_->body.reset();
    }
    terminate();
    handleFaults(use_.handled == none ? to : Point{use_.handled, to.events});
    if (isolates_) {
      const Expr isRunning = anyOf(footprint_);
      lowering_.isolation.hold(scope_, isRunning);
      lowering_.isolation.hideLinks(scope_, isRunning);
    }
    forgetEarlierRun(firstRule, endOfEntry);
    return after_.result();
  }

private:
  /// Before 2.0, termination was a fault that `catchAll` takes.
  const Branch* terminationHandler() const {
    const Branch* handler = scope_.handler(Role::TerminationHandler);
    if (handler != nullptr || lowering_.instance.process.dialect.isStandard()) {
      return handler;
    }
    return findOrNull(scope_.branches, [](const Branch& branch) { return branch.kind == "catchAll"; });
  }

  bool installsCompensation() const { return isInstalledIn(site_.context.ledger, scope_); }

  bool needsEpilogue() const {
    const auto hasLinks = [](const Branch& handler) { return !handler.body->leaving.empty(); };
    return scope_.parent == nullptr || installsCompensation() || declarations_.holdsRequests(scope_) ||
           llvm::any_of(scope_.branches, hasLinks);
  }

  /// Whether a fault must come to this scope, rather than go straight to the next one.
  bool stopsFaults() const {
    const Context& outside = site_.context;
    if (scope_.handler(Role::FaultHandler) != nullptr || scope_.handler(Role::EventHandler) != nullptr ||
        ledger_ != nullptr || region_.terminating != none ||
        scope_.exitsOnStandardFault != outside.exitsOnStandardFault) {
      return true;
    }
    // The threads beside this scope run on while handlers within it finish.
    const bool hasCompany = outside.catcher->site.context.thread != outside.thread;
    return hasCompany && !scope_.children.empty() && holdsHandlers(*scope_.children.front());
  }

  /// Works out the surroundings of the scope's activity and of its handlers.
  void prepare() {
    Context& handlers = handling_.context;
    if (isolates_) {
      inside_.isolated = handlers.isolated = &footprint_;
    }
    inside_.inIsolation = handlers.inIsolation = inside_.inIsolation || scope_.isIsolated;
    inside_.exitsOnStandardFault = handlers.exitsOnStandardFault = scope_.exitsOnStandardFault;
    inside_.ledger = ledger_.get();
    inside_.repeatsInScope = false;
    handlers.ledger = nullptr;
    handlers.compensated = ledger_.get();
    handlers.inHandler = true;
    const bool canBeTerminated = site_.context.thread != lowering_.instance.object && !site_.context.isShielded;
    if (canBeTerminated && (terminationHandler() != nullptr || ledger_ != nullptr)) {
      region_.terminating = threads_.addLocation(handling_, "terminating");
      inside_.region = &region_;
    }
    if (stopsFaults()) {
      catcher_ = inside_.catcher = &faults_.addCatcher(handling_);
      catcher_->body = inside_;
    }
  }

  /// Returns the site from which the scope's activity starts.
  Site enter(const Initialised& before) {
    Transaction entry = round_.begin(before);
    bool hasWork = declarations_.declare(scope_, site_.context, entry) || isolates_ || region_.terminating != none ||
                   (ledger_ != nullptr && site_.context.inLoop);
    hasWork = noteBeginning(lowering_, scope_, site_, entry) || hasWork;
    Site site = site_;
    if (isolates_) {
      const auto entering = filterToVector(scope_.entering, [&](const Link* link) { return link->target != &scope_; });
      site = site.awaiting(lowering_.isolation.canEnter(scope_) && links_.areSettled(entering));
    }
    if (use_.enter) {
      const Point next = addStart();
      entry = round_.begin(use_.enter(site.within(inside_), entry, next));
      site = site.at(next.location);
      hasWork = false;
    }
    if (hasWork || !scope_.copies.empty()) {
      site = site.at(initialise(site, entry).location);
    }
    initialised_ = entry.initialised();
    return site.within(inside_);
  }

  Point addStart() {
    return scope_.children.empty() ? Point{threads_.addLocation(inside_, site_.label + " invoking")}
                                   : threads_.startOf(*scope_.children.front(), inside_);
  }

  Point initialise(const Site& site, Transaction& entry) {
    const llvm::ArrayRef<Copy> copies = scope_.copies;
    for (const Copy& copy : copies.take_front(scope_.arguments)) {
      performCopy(copy, entry, lowering_.instance.variables);
    }
    // An argument is the caller's expression, so its fault keeps its name.
    faults_.failures(site, entry);
    const std::size_t failuresOfArguments = entry.failures().size();
    for (const Copy& copy : copies.drop_front(scope_.arguments)) {
      performCopy(copy, entry, lowering_.instance.variables);
    }
    Point next = addStart();
    threads_.step(site, "initialises", entry, {}, event("initialise", {site.label}), next);
    Expr reached;
    for (std::size_t index = 0; index < entry.failures().size(); ++index) {
      const Transaction::Failure& failure = entry.failures()[index];
      Site there = site;
      there.origin.place = failure.place;
      if (index >= failuresOfArguments) {
        faults_.raise(there, entry.rolledBack(), reached && failure.condition,
                      Fault::standard("scopeInitializationFailure", failure.detail));
      }
      reached = reached && failure.isPassed();
    }
    return next;
  }

  /// What an earlier run has installed is known only now that the scope's children have been lowered.
  void forgetEarlierRun(std::size_t firstRule, std::size_t endOfEntry) {
    if (ledger_ == nullptr || !site_.context.inLoop) {
      return;
    }
    for (std::size_t index = firstRule; index < endOfEntry; ++index) {
      for (const Expr& stamp : ledger_->stamps) {
        round_.model().rules[index].effects.push_back(Effect::assign(stamp, blankOf(stamp)));
      }
    }
  }

  Initialised body(const Site& start, const Point& end) {
    if (scope_.kind == Activity::Kind::Invoke) {
      return lowering_.messaging.invoke(start, scope_, initialised_, end);
    }
    return scope_.handler(Role::EventHandler) != nullptr
               ? lowerWithEventHandlers(lowering_, scope_, start, initialised_, end)
               : lower(lowering_, *scope_.children.front(), start, initialised_, end);
  }

  /// No handler will run now, and no request of the scope may be open.
  void complete(Site ending, const Initialised& initialised, const Point& to) {
    Transaction transaction = links_.choosing(nullptr, scope_, round_.begin());
    declarations_.requireReplies(firstRequest_, transaction);
    if (installsCompensation()) {
      ending = installCompensation(lowering_, scope_, ending, site_.context, ledger_.get(), initialised, transaction);
    }
    faults_.attempt(ending, "ends", transaction, event("end", {site_.label}), to);
  }

  /// What starting this handler, or the default one, does to the links that leave the scope.
  Transaction starting(const Branch* handler) const {
    Transaction transaction = links_.choosing(handler, scope_, round_.begin());
    for (const std::unique_ptr<Activity>& child : scope_.children) {
      links_.killUnset(*child, transaction);
    }
    return transaction;
  }

  Site siteOfHandler(const Branch& handler) {
    Site site = siteOf(lowering_, handler, handling_);
    site.label = round_.outline.label(site.origin);
    return site;
  }

  void terminate() {
    if (region_.terminating == none) {
      return;
    }
    threads_.close(region_, site_);
    const Branch* handler = terminationHandler();
    if (handler != nullptr && handler->role == Role::FaultHandler) {
      Site site = handling_.at(region_.terminating);
      site.context.catcher = catcher_;
      site.context.exitsOnStandardFault = false;
      faults_.raise(site, round_.begin(), {}, Fault::standard("forcedTermination", "the scope around it has faulted"));
      return;
    }
    Site site = handler != nullptr ? siteOfHandler(*handler) : handling_;
    Catcher& swallowing = faults_.addCatcher(site);
    site.context.catcher = &swallowing;
    const Point terminated{threads_.terminated(site_.context)};
    if (handler == nullptr) {
      compensate(lowering_, site.at(region_.terminating), "", terminated);
    } else {
      const Point start = threads_.startOf(*handler->body, site.context);
      threads_.step(site.at(region_.terminating), "", starting(handler), {}, event("terminating", {site_.label}),
                    start);
      lower(lowering_, *handler->body, site.at(start.location), initialised_, terminated);
    }
    if (!swallowing.arriving.empty()) {
      const Transaction transaction = round_.writing(faults_.fieldOf(swallowing), Expr::number(0));
      threads_.step(faults_.landingOf(swallowing), "drops its fault", transaction, {}, event("drop", {site.label}),
                    terminated);
    }
  }

  void handleFaults(const Point& to) {
    if (catcher_ == nullptr) {
      return;
    }
    Faults::Dispatch dispatch = faults_.dispatch(*catcher_, scope_);
    faults_.exitOn(*catcher_, dispatch.exiting);
    for (const Branch& handler : scope_.branches) {
      if (handler.role == Role::FaultHandler) {
        handle(handler, dispatch.handled[&handler], to);
      }
    }
    if (!dispatch.rest.empty()) {
      handleByDefault(dispatch.rest);
    }
  }

  /// Faults that are raised at the returned site make the scope forget the one that it is handling.
  Site beginHandler(Site site) {
    Catcher& own = faults_.addCatcher(site, true);
    if (!catcher_->arriving.empty()) {
      own.resets = {faults_.fieldOf(*catcher_)};
    }
    site.context.catcher = &own;
    return site;
  }

  void handleByDefault(const Raisings& raisings) {
    Site site = beginHandler(faults_.landingOf(*catcher_)).awaiting(faults_.isAmong(*catcher_, raisings));
    if (ledger_ != nullptr) {
      const Point compensated{threads_.addLocation(site, "compensated")};
      compensate(lowering_, site, "", compensated);
      site = site.at(compensated.location);
    }
    faults_.forward(site, round_.begin(), {}, faults_.fieldOf(*catcher_), raisings);
  }

  /// Nothing is unset in a handler that never runs.
  Initialised allVariables() const {
    Initialised all;
    for (const auto& [variable, store] : lowering_.instance.variables.stores) {
      for (const Piece* part : store->parts()) {
        all.set(part->id);
      }
    }
    return all;
  }

  void handle(const Branch& handler, const Raisings& raisings, const Point& to) {
    Site site = beginHandler(siteOfHandler(handler));
    const Catcher caught{.arriving = raisings, .field = catcher_->field};
    site.context.caught = &caught;
    Initialised initialised = initialised_ | (raisings.empty() ? allVariables() : faults_.initialisedAt(raisings));
    if (const Variable* variable = handler.faultVariable) {
      const Store& store = handler.declaresVariable ? declarations_.declare(*variable, site.context)
                                                    : lowering_.instance.variables[variable];
      for (const Piece* part : store.parts()) {
        initialised.set(part->id);
      }
    }
    const Point start = threads_.startOf(*handler.body, site.context);
    addCatching(handler, raisings, site, start);
    const Site handled = site.at(threads_.addLocation(site, "handled"));
    after_.add(lower(lowering_, *handler.body, site.at(start.location), initialised, handled.from));
    Transaction transaction = round_.begin();
    transaction.reset(site.context.catcher->resets);
    declarations_.requireReplies(firstRequest_, transaction);
    faults_.attempt(handled, "ends", transaction, event("end", {site_.label}), to);
    faults_.forwardAll(*site.context.catcher);
  }

  /// The steps into a handler: one, or one for each raising whose data it takes.
  void addCatching(const Branch& handler, const Raisings& raisings, const Site& site, const Point& start) {
    std::map<unsigned, Raisings> byData;
    for (const unsigned number : raisings) {
      byData[handler.faultVariable != nullptr ? number : 0].set(number);
    }
    for (const auto& [number, some] : byData) {
      Transaction transaction = starting(&handler);
      if (!rethrows(*handler.body)) {
        transaction.write(faults_.fieldOf(*catcher_), Expr::number(0));
      }
      if (handler.faultVariable != nullptr) {
        Contents(transaction, lowering_.instance.schemas)
            .copyMessage(lowering_.instance.variables[handler.faultVariable], *faults_.faultOf(number).data);
      }
      const Site landing = site.at(faults_.landingOf(*catcher_).from.location);
      threads_.step(landing.awaiting(faults_.isAmong(*catcher_, some)), "", transaction, {},
                    handler.faultName.empty() ? event("catch", {}) : event("catch", {handler.faultName.local}), start);
    }
  }

  Lowering& lowering_;
  Round& round_;
  Threads& threads_;
  Faults& faults_;
  Links& links_;
  Declarations& declarations_;
  const Activity& scope_;
  const Site& site_;
  const ScopeUse& use_;
  std::size_t firstRequest_;
  std::unique_ptr<Ledger> ledger_;
  bool isolates_;
  /// Of its handlers.
  Site handling_;
  Context inside_;
  Region region_;
  Catcher* catcher_ = nullptr;
  std::vector<Expr> footprint_;
  /// When its activity starts.
  Initialised initialised_;
  Meet after_;
};

/// A replay is a fault that passes all handlers, the scope's own too, so it is taken around the scope.
Initialised lowerReplayed(Lowering& lowering, const Activity& scope, const Site& site, const Initialised& before,
                          const Point& to, const ScopeUse& use) {
  Faults& faults = lowering.faults;
  Catcher& catcher = faults.addCatcher(site);
  Site start = site.at(lowering.threads.addLocation(site, "replayable"));
  lowering.threads.step(site, "is entered", lowering.round.begin(), {}, event("initialise", {site.label}), start.from);
  start.context.catcher = &catcher;
  start.context.inLoop = start.context.repeatsInScope = true;
  catcher.body = start.context;
  Initialised after = ScopeLowering(lowering, scope, start, use).run(before, to);
  catcher.body.reset();
  if (catcher.arriving.empty()) {
    return after;
  }
  Raisings own;
  Raisings others;
  for (const unsigned number : catcher.arriving) {
    (faults.faultOf(number).replayed == &scope ? own : others).set(number);
  }
  const Site landing = faults.landingOf(catcher);
  const Transaction clearing = lowering.round.writing(faults.fieldOf(catcher), Expr::number(0));
  lowering.threads.step(landing.awaiting(faults.isAmong(catcher, own)), "is replayed", clearing, {},
                        event("replay", {site.label}), start.from);
  faults.forward(landing.awaiting(faults.isAmong(catcher, others)), clearing, {}, faults.fieldOf(catcher), others);
  return after;
}

} // namespace

Initialised lowerScope(Lowering& lowering, const Activity& scope, const Site& site, const Initialised& before,
                       const Point& to, const ScopeUse& use) {
  if (lowering.instance.process.replayedScopes.contains(&scope) && canBeReplayed(scope)) {
    return lowerReplayed(lowering, scope, site, before, to, use);
  }
  return ScopeLowering(lowering, scope, site, use).run(before, to);
}

} // namespace lowerc::bpel
