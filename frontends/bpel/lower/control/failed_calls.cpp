#include "frontends/bpel/lower/control/failed_calls.h"

#include "frontends/bpel/lower/data/contents.h"
#include "frontends/bpel/lower/data/expressions.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;

FailedCalls::FailedCalls(Instance& instance, Threads& threads, Faults& faults, Declarations& declarations,
                         const Activity& invoke, const Site& site)
    : instance_(instance), threads_(threads), faults_(faults), declarations_(declarations), invoke_(invoke),
      start_(site) {
  std::optional<int> most;
  for (const Recovery& recovery : invoke.exchange.recoveries()) {
    most = std::max(most.value_or(0), recovery.until);
  }
  if (!most) {
    return;
  }
  Transaction beginning = instance.round.begin();
  if (*most > 0) {
    retries_ = instance.addField(site.label + " retries", Sort::range(0, *most), invoke.place);
    beginning.write(retries_, Expr::number(0));
  }
  start_ = site.at(threads.addLocation(site, "calling"));
  threads.step(site, "begins", beginning, {}, event("initialise", {site.label}), start_.from);
}

const CallFault* FailedCalls::known(const Fault& fault) const {
  // Only a policy for every fault applies to one that nothing declares.
  for (const xml::QName& name : {fault.name, undeclaredFault}) {
    if (const auto* found = findOrNull(invoke_.exchange.faults, [&](const auto& each) { return each.name == name; })) {
      return found;
    }
  }
  return nullptr;
}

void FailedCalls::raise(const Site& site, const Transaction& transaction, const Expr& guard, const Fault& fault) {
  Transaction testing = transaction;
  const Expr isUnmatched = applyPolicies(site, testing, guard, fault);
  faults_.raise(site, testing, guard && isUnmatched, fault);
}

Expr FailedCalls::applyPolicies(const Site& site, Transaction& transaction, const Expr& guard, const Fault& fault) {
  const CallFault* own = known(fault);
  if (own == nullptr) {
    return {};
  }
  if (own->data != nullptr) {
    Store& variable = declarations_.declare(*own->data, site.context);
    Contents contents(transaction, instance_.schemas);
    if (fault.data != nullptr) {
      contents.copyMessage(variable, *fault.data);
    } else {
      contents.scramble(variable, "what a policy's test makes of a fault without data is not known", invoke_.place);
    }
  }
  Expr isUnmatched;
  for (const auto& [test, recoveries] : own->cases) {
    const Expr matches = test ? evaluateCondition(*test, transaction, instance_.variables) : Expr();
    // A test that fails does not match.
    const Expr holds = transaction.succeeds() && matches;
    transaction.forgetFailures();
    for (const Recovery& recovery : recoveries) {
      recover(site, transaction, guard && isUnmatched && holds && atMost(Expr::number(recovery.after), retries_), fault,
              recovery);
    }
    isUnmatched = isUnmatched && !holds;
  }
  return isUnmatched;
}

void FailedCalls::recover(const Site& site, const Transaction& transaction, const Expr& guard, const Fault& fault,
                          const Recovery& recovery) {
  using Kind = Recovery::Kind;
  const bool isCareless = instance_.round.options.hasUnreliablePartners;
  const bool counts = recovery.kind == Kind::Retry;
  Transaction retrying = transaction;
  switch (recovery.kind) {
  case Kind::Retry:
  case Kind::Restart:
    if (!retries_.isConstant()) {
      retrying.write(retries_, counts ? plus(retries_, 1) : Expr::number(0));
    }
    threads_.step(site, "is retried", retrying,
                  guard && (counts ? !atMost(Expr::number(recovery.until), retries_) : Expr()),
                  event("retry", {site.label}), start_.from);
    break;
  case Kind::Rethrow:
    faults_.raise(site, transaction, guard, fault);
    break;
  case Kind::Abort:
    threads_.exit(site, "is aborted", transaction, {.guard = guard});
    break;
  case Kind::Replay:
    faults_.replay(site, transaction, guard, scopeAround(invoke_));
    break;
  case Kind::Operator:
    recover(site, transaction, guard, fault, {Kind::Restart});
    if (isCareless || known(fault)->isCaught) {
      recover(site, transaction, guard, fault, {Kind::Rethrow});
    }
    if (isCareless) {
      recover(site, transaction, guard, fault, {Kind::Abort});
    }
    break;
  }
}

void FailedCalls::asEnvironment(const std::function<void()>& add) const {
  std::vector<Rule>& rules = instance_.round.model().rules;
  const std::size_t first = rules.size();
  add();
  for (Rule& rule : llvm::drop_begin(rules, first)) {
    rule.agent = environment;
  }
}

void FailedCalls::addRuntimeFaults(const Site& site, const Transaction& transaction, const Expr& guard) {
  const Exchange& exchange = invoke_.exchange;
  for (const CallFault& own : exchange.faults) {
    if (!own.isOfEngine || (!own.isCaught && own.cases.empty())) {
      continue;
    }
    Transaction failing = transaction;
    failing.emit(event("answer", {exchange.operation->name, own.name.local}));
    Fault fault{own.name, "from the engine, since the call to " + exchange.partnerLink->name + " fails"};
    if (own.message != nullptr) {
      fault.data = &instance_.round.pieces.record(*own.message, own.message->name.local, instance_.object,
                                                  {instance_.origin.place});
      Contents(failing, instance_.schemas).chooseMessage(*fault.data);
    }
    asEnvironment([&] {
      const Expr isUnmatched = applyPolicies(site, failing, guard, fault);
      faults_.raise(site, failing, guard && isUnmatched && Expr::boolean(own.isCaught), fault);
    });
  }
}

} // namespace lowerc::bpel
