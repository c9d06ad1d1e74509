#include "frontends/bpel/lower/control/faults.h"

#include "frontends/bpel/lower/data/contents.h"
#include "frontends/common/trees/texts.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;

namespace {

struct Fit {
  int rank = 0;
  /// That of the handler's variable, if it takes the data by its element.
  xml::QName element;
};

/// The variable, or the message's only part, if that is declared by an element.
Piece* soleElementOf(const Store& data) {
  const std::vector<Piece*> parts = data.parts();
  return parts.size() == 1 && !parts.front()->element.empty() ? parts.front() : nullptr;
}

/// The members of the element's substitution group that some handler takes although it would not take the element.
std::vector<xml::QName> substitutesCaught(const xml::QName& head, const Activity& process, xml::Schemas& schemas) {
  std::vector<xml::QName> caught;
  const xml::Node* declaration = schemas.global("element", head);
  if (declaration == nullptr) {
    return caught;
  }
  for (const xml::Node* each : schemas.substitutionGroupOf(*declaration)) {
    const xml::QName member = schemas.nameOf(*each);
    bool isCaught = false;
    const auto takesIt = [&](const Branch& handler) {
      const xml::QName element = handler.faultVariable != nullptr ? handler.faultVariable->element : xml::QName();
      const auto matches = [&](const xml::QName& name) { return schemas.substitutes(name, element); };
      return !element.empty() && matches(member) && !matches(head);
    };
    if (member != head) {
      forEachActivity(process,
                      [&](const Activity& scope) { isCaught = isCaught || llvm::any_of(scope.branches, takesIt); });
    }
    if (isCaught) {
      caught.push_back(member);
    }
  }
  return caught;
}

/// How well a handler fits a fault, by the order of WS-BPEL 2.0 section 12.5: lower is better, and 0 not at all.
Fit fitOf(const Branch& handler, const Fault& fault, const Process& process, xml::Schemas& schemas) {
  if (handler.role != Role::FaultHandler || fault.replayed != nullptr || fault.name == rollbackFault) {
    return {};
  }
  if (handler.kind == "catchAll") {
    return {6};
  }
  const bool named = !handler.faultName.empty();
  if (named && handler.faultName != fault.name) {
    return {};
  }
  const Variable* variable = handler.faultVariable;
  if (variable == nullptr) {
    // In BPEL4WS 1.1, section 13.4, a name alone does not catch a fault with data.
    return {process.dialect.isBpel4ws() && !process.engine.catchesByNameAlone && fault.data != nullptr ? 0 : 3};
  }
  if (fault.data == nullptr) {
    return {};
  }
  const xml::Message* message = fault.data->message;
  const bool hasElement = !variable->element.empty();
  const bool isUntyped = variable->message == nullptr && !hasElement && variable->type->opaque;
  if ((message != nullptr && variable->message == message) || isUntyped) {
    return {named ? 1 : 4};
  }
  const Piece* holder = soleElementOf(*fault.data);
  const xml::QName element = holder == nullptr          ? xml::QName()
                             : fault.substitute.empty() ? holder->element
                                                        : fault.substitute;
  if (!hasElement || element.empty() || !schemas.substitutes(element, variable->element)) {
    return {};
  }
  return {(named ? 1 : 4) + (message != nullptr ? 1 : 0), variable->element};
}

/// Of two elements that both match, the nearer in the substitution group is preferred.
bool isBetter(const Fit& left, const Fit& right, xml::Schemas& schemas) {
  return left.rank < right.rank ||
         (left.rank == right.rank && left.element != right.element && schemas.substitutes(left.element, right.element));
}

bool canCauseExit(const Fault& fault) {
  return fault.name.space == bpelNamespace && fault.name.local != "joinFailure";
}

Event eventOf(const std::string& what, const Fault& fault) {
  Event made = event(what, {(fault.name.space == bpelNamespace ? "bpel:" : "") + fault.name.local, fault.explanation});
  made.isMissingReply = fault.name == xml::QName{bpelNamespace, "missingReply"};
  made.isRelayed = fault.isRelayed;
  return made;
}

bool staysOnThread(const Site& site, const Catcher& catcher) {
  return catcher.site.context.thread == site.context.thread && !site.context.isSupervising;
}

} // namespace

Faults::Faults(Instance& instance, Threads& threads)
    : instance_(instance), round_(instance.round), threads_(threads),
      numberSort_(round_.countSort(instance.name() + " raisings")) {
  addCatcher({{instance.object, instance.origin.element}, instance.origin, instance.process.root->name});
}

Catcher& Faults::addCatcher(const Site& site, bool isTransparent) {
  const std::string key = instance_.name() + " catcher " + std::to_string(catchers_.size());
  return catchers_.emplace_back(Catcher{site.at(none).shielded(), key, isTransparent});
}

Expr Faults::fieldOf(Catcher& catcher) {
  if (!catcher.field) {
    catcher.field = instance_.addField(catcher.site.label + " fault", numberSort_, catcher.site.origin.place);
  }
  return *catcher.field;
}

Site Faults::landingOf(Catcher& catcher) {
  if (catcher.landing == none) {
    catcher.landing = threads_.addLocation(catcher.site, "faulting");
  }
  return catcher.site.at(catcher.landing);
}

Expr Faults::isSignalled(Catcher& catcher) {
  return round_.pieces.measure(catcher.key) > 0 ? !isBlank(fieldOf(catcher)) : Expr::boolean(false);
}

Catcher& Faults::targetOf(const Site& site, Transaction& transaction) {
  Catcher* target = site.context.catcher;
  for (; target->isTransparent && staysOnThread(site, *target); target = target->site.context.catcher) {
    transaction.reset(target->resets);
  }
  return *target;
}

Expr Faults::dropLateFault(const Site& site, const std::string& verb, const Transaction& transaction, Rule rule,
                           const Catcher& target) {
  if (!site.context.isShielded || !target.body || target.body->stop.isFalse()) {
    return {};
  }
  rule.guard = rule.guard && target.body->stop;
  rule.events.push_back(event("drop", {target.site.label}));
  const Id to = threads_.terminated(staysOnThread(site, target) ? *target.body : site.context);
  threads_.addRule(site, verb + " in vain", transaction, std::move(rule), to);
  // WS-BPEL 2.0 can be read as letting the scope handle the fault. Before it, termination was itself the first fault.
  return instance_.process.dialect.isStandard() ? Expr() : !target.body->stop;
}

void Faults::deliver(const Site& site, const std::string& verb, Transaction transaction, Rule rule, Catcher& target,
                     const Expr& number) {
  const Expr field = fieldOf(target);
  const Expr isTaken = dropLateFault(site, verb, transaction, rule, target);
  rule.guard = rule.guard && isTaken;
  if (staysOnThread(site, target)) {
    transaction.write(field, number);
    threads_.addRule(site, verb, transaction, std::move(rule), landingOf(target).from.location);
    return;
  }
  round_.pieces.measureAtLeast(target.key, 1);
  // A handler that was left to finish may fault when its scope's own scope already has.
  transaction.write(field, site.context.isShielded ? ifThenElse(isBlank(field), number, field) : number);
  const Id to = site.context.isSupervising ? site.from.location : threads_.terminated(site.context);
  threads_.addRule(site, verb, transaction, std::move(rule), to);
}

void Faults::noteLastFault(const Fault& fault, Transaction& transaction) {
  const std::string key = instance_.name() + " last faults";
  auto& known = instance_.lastFaults;
  const std::pair last(fault.name, fault.data);
  const int number = static_cast<int>(llvm::find(known, last) - known.begin()) + 1;
  if (number > std::ssize(known)) {
    known.push_back(last);
  }
  round_.pieces.measureAtLeast(key, number);
  if (!instance_.lastFault) {
    instance_.lastFault = instance_.addField("last fault", round_.countSort(key), instance_.origin.place);
  }
  transaction.write(*instance_.lastFault, Expr::number(number));
}

void Faults::leaveProcess(const Site& site, const std::string& verb, Transaction transaction, Rule rule,
                          const Fault& fault) {
  rule.events.push_back(eventOf("unhandled", fault));
  if (round_.options.showsFaultData && fault.data != nullptr) {
    rule.events.push_back(
        {"carries", {Contents(transaction, instance_.schemas).wholeText(*fault.data, site.origin.place)}});
  }
  if (instance_.process.engine.releasesCallers && llvm::any_of(keysOf(instance_.routes.inboxes), isTwoWay)) {
    noteLastFault(fault, transaction);
  }
  rule.events.push_back(threads_.ending());
  threads_.addRule(site, verb, transaction, std::move(rule), threads_.faultedLocation());
}

void Faults::raise(const Site& site, Transaction transaction, const Expr& guard, const Fault& fault) {
  Expr isDeclaredElement;
  if (Piece* holder = fault.data != nullptr ? soleElementOf(*fault.data) : nullptr) {
    for (const xml::QName& member : substitutesCaught(holder->element, *instance_.process.root, instance_.schemas)) {
      Contents contents(transaction, instance_.schemas, site.origin.place);
      const xml::ListPtr name = contents.reader().treeOf(*holder)->list(xml::names::substitute);
      if (name->most() > 0) {
        const Expr isMember =
            name->has(1) && xml::sameText(name->item(1)->text(xml::Use::Spelling).value, Expr::string(member.str()));
        raiseOne(site, transaction, guard && isMember,
                 {fault.name, fault.explanation, fault.data, member, nullptr, fault.isRelayed});
        isDeclaredElement = isDeclaredElement && !isMember;
      }
    }
  }
  raiseOne(site, std::move(transaction), guard && isDeclaredElement, fault);
}

void Faults::raiseOne(const Site& site, Transaction transaction, const Expr& guard, const Fault& fault) {
  if (guard.isFalse()) {
    return;
  }
  const std::string verb = "raises " + fault.name.local;
  Rule rule{.guard = guard, .events = {eventOf("fault", fault)}};
  if (site.context.exitsOnStandardFault && canCauseExit(fault)) {
    rule.events.push_back(eventOf("unhandled", fault));
    threads_.exit(site, verb, std::move(transaction), std::move(rule));
    return;
  }
  llvm::append_range(rule.events, site.from.events);
  Catcher& target = targetOf(site, transaction);
  if (&target == &outside() && staysOnThread(site, target)) {
    leaveProcess(site, verb, transaction, std::move(rule), fault);
    return;
  }
  Raising& raising = raisings_.emplace_back(Raising{fault, site.origin, site.label, transaction.initialisedAtStart()});
  if (const Store* data = fault.data) {
    // Handlers see the data as it was when it was thrown.
    const std::string name = recordNames_.take(data->qualifier + data->root->name + " thrown");
    raising.fault.data = &round_.pieces.recordLike(*data, name, instance_.object, {site.origin.place});
    Contents(transaction, instance_.schemas).copyMessage(*raising.fault.data, *fault.data);
  }
  const Id number = countOf(raisings_);
  round_.pieces.measureAtLeast(instance_.name() + " raisings", number);
  target.arriving.set(number);
  deliver(site, verb, std::move(transaction), std::move(rule), target, Expr::number(number));
}

void Faults::failures(const Site& site, const Transaction& transaction, const Expr& guard) {
  Expr reached = guard;
  for (const Transaction::Failure& failure : transaction.failures()) {
    Site there = site;
    there.origin.place = failure.place;
    const bool isStandard = failure.fault.space == bpelNamespace;
    raise(there, transaction.rolledBack(&failure), reached && failure.condition,
          isStandard ? Fault::standard(failure.fault.local, failure.detail) : Fault{failure.fault, failure.detail});
    reached = reached && failure.isPassed();
  }
}

void Faults::attempt(const Site& site, const std::string& verb, const Transaction& transaction, const Event& happening,
                     const Point& to) {
  threads_.step(site, verb, transaction, {}, happening, to);
  failures(site, transaction);
}

void Faults::forward(const Site& site, Transaction transaction, const Expr& guard, const Expr& field,
                     const Raisings& raisings, std::vector<Move> others) {
  if (raisings.empty()) {
    return;
  }
  Rule rule{.moves = std::move(others), .guard = guard, .events = {event("rethrow", {site.label})}};
  llvm::append_range(rule.events, site.from.events);
  Catcher& target = targetOf(site, transaction);
  target.arriving |= raisings;
  deliver(site, "passes its fault on", std::move(transaction), std::move(rule), target, field);
}

void Faults::forwardAll(Catcher& catcher) {
  if (catcher.arriving.empty()) {
    return;
  }
  Transaction transaction = round_.writing(fieldOf(catcher), Expr::number(0));
  transaction.reset(catcher.resets);
  forward(landingOf(catcher), transaction, {}, fieldOf(catcher), catcher.arriving);
}

Initialised Faults::initialisedAt(const Raisings& some) const {
  Meet common;
  for (const unsigned number : some) {
    common.add(raisings_[number - 1].initialised);
  }
  return common.result();
}

void Faults::replay(const Site& site, const Transaction& transaction, const Expr& guard, const Activity& scope) {
  if (!canBeReplayed(scope)) {
    const Site replaying = site.at(threads_.addLocation(site, "replaying"));
    threads_.step(site, "replays", transaction, guard, event("replay", {scope.name}), replaying.from);
    threads_.bound(replaying, {}, {"a scope that takes the message which starts it would be replayed"});
  } else {
    raise(site, transaction, guard,
          {.name = {oracleNamespace, "replay"},
           .explanation = "thrown on purpose, to replay " + scope.name,
           .replayed = &scope});
  }
}

Faults::Dispatch Faults::dispatch(const Catcher& catcher, const Activity& scope) const {
  Dispatch sorted;
  for (const unsigned number : catcher.arriving) {
    const Fault& fault = faultOf(number);
    const Branch* best = nullptr;
    for (const Branch& candidate : scope.branches) {
      const Fit fit = fitOf(candidate, fault, instance_.process, instance_.schemas);
      if (fit.rank != 0 && (best == nullptr || isBetter(fit, fitOf(*best, fault, instance_.process, instance_.schemas),
                                                        instance_.schemas))) {
        best = &candidate;
      }
    }
    if (scope.exitsOnStandardFault && canCauseExit(fault)) {
      sorted.exiting.set(number);
    } else {
      (best != nullptr ? sorted.handled[best] : sorted.rest).set(number);
    }
  }
  return sorted;
}

Expr Faults::isAmong(Catcher& catcher, const Raisings& some) {
  if (some == catcher.arriving) {
    return {};
  }
  std::vector<std::pair<unsigned, unsigned>> runs;
  bool continues = false;
  for (const unsigned number : catcher.arriving) {
    if (some.test(number) && continues) {
      runs.back().second = number;
    } else if (some.test(number)) {
      runs.emplace_back(number, number);
    }
    continues = some.test(number);
  }
  const Expr field = fieldOf(catcher);
  return anyOf(mapToVector(runs, [&](const auto& run) {
    const auto [first, last] = run;
    return first == last ? equal(field, Expr::number(first))
                         : atMost(Expr::number(first), field) && atMost(field, Expr::number(last));
  }));
}

Site Faults::reporting(Catcher& catcher, unsigned raising) {
  Site site = landingOf(catcher).awaiting(equal(fieldOf(catcher), Expr::number(raising)));
  site.origin = raisings_[raising - 1].origin;
  site.label = raisings_[raising - 1].label;
  return site;
}

void Faults::exitOn(Catcher& catcher, const Raisings& some) {
  for (const unsigned number : some) {
    const Fault& fault = faultOf(number);
    threads_.exit(reporting(catcher, number), "ends in " + fault.name.local, round_.begin(),
                  {.events = {eventOf("unhandled", fault)}});
  }
}

void Faults::finish() {
  for (const unsigned number : outside().arriving) {
    const Fault& fault = faultOf(number);
    const Transaction transaction = round_.writing(fieldOf(outside()), Expr::number(0));
    leaveProcess(reporting(outside(), number), "ends in " + fault.name.local, transaction, {}, fault);
  }
}

} // namespace lowerc::bpel
