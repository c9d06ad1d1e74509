#include "frontends/bpel/lower/control/threads.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

using namespace ir;

Threads::Threads(Instance& instance)
    : instance_(instance), round_(instance.round),
      start_(round_.builder.addLocation(instance.object, "start", instance.origin.element)),
      done_(round_.builder.addLocation(instance.object, "done", none, true)),
      exited_(round_.builder.addLocation(instance.object, "exited", none, true)),
      faulted_(round_.builder.addLocation(instance.object, "faulted", none, true)), threads_({{instance.object, {}}}) {}

Expr Threads::hasEnded() const {
  const Id main = instance_.object;
  return anyOf({round_.at(main, done_), round_.at(main, exited_), round_.at(main, faulted_)});
}

Context Threads::addThread(const std::string& name, const Place& place, Context outer) {
  constexpr std::size_t mostThreads = 20'000;
  if (threads_.size() >= mostThreads) {
    throw Error(code::limit, place,
                "the process needs more than " + std::to_string(mostThreads) +
                    " threads; where event handlers or parallel forEach nest, try --bound handlers=1 or branches=1");
  }
  outer.thread = round_.builder.addSingleton(instance_.prefix + name, {place, outer.element});
  round_.builder.addLocation(outer.thread, "idle", none, true);
  threads_[outer.thread] = {};
  outer.region = nullptr;
  outer.isolated = nullptr;
  outer.isShielded = outer.isSupervising = false;
  return outer;
}

Id Threads::addLocation(const Context& context, const std::string& name) {
  const Id location = round_.builder.addLocation(context.thread, name, context.element);
  if (context.region != nullptr) {
    context.region->locations.push_back(location);
  }
  if (context.region != nullptr || context.isShielded) {
    threads_.at(context.thread).busy.push_back(location);
  }
  if (context.isolated != nullptr) {
    context.isolated->push_back(round_.at(context.thread, location));
  }
  return location;
}

Id Threads::addLocation(const Site& site, const std::string& suffix) {
  return addLocation(site.context, site.label + " " + suffix);
}

Point Threads::startOf(const Activity& activity, const Context& context) {
  const Activity* first = &activity;
  while (first->kind == Activity::Kind::Sequence && first->targets.empty()) {
    first = first->children.front().get();
  }
  return {addLocation(context, first->name + (first->targets.empty() ? "" : " joining"))};
}

Id Threads::terminated(const Context& context) {
  if (context.region != nullptr) {
    return context.region->terminating;
  }
  Id& stopped = threads_.at(context.thread).stopped;
  if (stopped == none) {
    stopped = round_.builder.addLocation(context.thread, "stopped");
  }
  return stopped;
}

void Threads::releaseAt(const Site& waiting, const Expr& field) {
  const Context& context = waiting.context;
  releasable_.push_back(field);
  if (context.region != nullptr) {
    context.region->releases.push_back({waiting.from.location, field});
  } else if (!context.isShielded) {
    threads_.at(context.thread).releases.push_back({waiting.from.location, field});
  }
}

Expr Threads::areQuiet(const std::vector<Id>& threads) const {
  std::vector<Expr> busy;
  for (const Id thread : threads) {
    for (const Id location : threads_.at(thread).busy) {
      busy.push_back(round_.at(thread, location));
    }
  }
  return !anyOf(busy);
}

Transaction Threads::releasing(const std::vector<Id>& threads) const {
  std::map<Id, std::pair<Expr, std::vector<Expr>>> holders;
  for (const Id thread : threads) {
    for (const Release& release : threads_.at(thread).releases) {
      auto& [field, places] = holders[release.field.id()];
      field = release.field;
      places.push_back(round_.at(thread, release.location));
    }
  }
  Transaction transaction = round_.begin();
  for (const auto& [id, holder] : holders) {
    const auto& [field, places] = holder;
    transaction.write(field, ifThenElse(anyOf(places), blankOf(field), field));
  }
  return transaction;
}

void Threads::close(const Region& region, const Site& site) {
  std::map<Id, std::vector<Expr>> released;
  for (const Release& release : region.releases) {
    released[release.location].push_back(release.field);
  }
  for (const Id location : region.locations) {
    Transaction transaction = round_.begin();
    transaction.reset(released[location]);
    step(site.at(location).shielded().awaiting(site.context.stop), "is terminated", transaction, {},
         event("terminate", {site.label}), {region.terminating});
  }
}

Expr Threads::isReady(const Site& site) const {
  return round_.at(site.context.thread, site.from.location) && site.context.isCalm() && site.awaited;
}

void Threads::addRule(const Site& site, const std::string& verb, const Transaction& transaction, Rule rule, Id to) {
  rule.guard = site.context.isCalm() && site.awaited && rule.guard;
  if (rule.guard.isFalse()) {
    return;
  }
  if (round_.isComposed) {
    Expr way = isReady(site);
    for (const Move& other : rule.moves) {
      way = way && (other.from == none ? Expr() : Expr::at(other.object, other.from));
    }
    if (ways_.empty() || ways_.back() != way) {
      ways_.push_back(way);
    }
  }
  rule.name = instance_.prefix + site.label + (verb.empty() ? "" : " " + verb);
  rule.agent = instance_.agent;
  rule.origin = site.origin;
  rule.moves.insert(rule.moves.begin(), move(site.context.thread, site.from.location, to));
  transaction.fill(rule);
  // Monitors read a step's events in order, and what an activity does lies between its start and its end.
  const auto stage = [](const Event& each) {
    return each.name == "started" ? 0 : each.name == "completed" || each.name == "ended" ? 2 : 1;
  };
  llvm::stable_sort(rule.events, [&](const Event& left, const Event& right) { return stage(left) < stage(right); });
  if (!rule.guard.isFalse()) {
    rules_.push_back(round_.model().rules.size());
    round_.builder.addRule(std::move(rule));
  }
}

void Threads::step(const Site& site, const std::string& verb, const Transaction& transaction, const Expr& guard,
                   const Event& happening, const Point& to, std::vector<Move> others) {
  Rule rule{.moves = std::move(others), .guard = transaction.succeeds() && guard, .events = {happening}};
  llvm::append_range(rule.events, site.from.events);
  llvm::append_range(rule.events, to.events);
  noteAccesses(site, transaction);
  addRule(site, verb, transaction, std::move(rule), to.location);
}

void Threads::bound(const Site& site, const Expr& guard, const Bound& why, std::vector<Event> due) {
  const Expr isReached = isReady(site) && guard;
  if (!isReached.isFalse()) {
    ways_.push_back(isReached);
    rules_.push_back(round_.model().rules.size());
    round_.builder.addRule({.name = instance_.prefix + site.label + " reaches a bound",
                            .guard = isReached,
                            .events = std::move(due),
                            .bound = why,
                            .origin = site.origin});
  }
}

void Threads::noteAccesses(const Site& site, const Transaction& transaction) {
  const Id thread = site.context.thread;
  if (thread == instance_.object) {
    return;
  }
  const Expr ready = isReady(site);
  for (const unsigned unit : transaction.reads() | transaction.writes()) {
    const Access access{thread, ready, transaction.writes().test(unit), site.origin,
                        transaction.whyAccessesAreApproximate()};
    std::vector<Access>& known = accesses_[unit];
    if (known.empty() || known.back().isReady != ready || known.back().writes != access.writes) {
      known.push_back(access);
    }
  }
}

void Threads::exit(const Site& site, const std::string& verb, Transaction transaction, Rule rule) {
  const Context& context = site.context;
  rule.events.push_back(event("exit", {site.label}));
  llvm::append_range(rule.events, site.from.events);
  if (context.thread == instance_.object && !context.isSupervising) {
    rule.events.push_back(ending());
    addRule(site, verb, transaction, std::move(rule), exited_);
    return;
  }
  // Ending all threads in a step of its own keeps the rules linear in the number of threads.
  if (!exiting_) {
    exiting_ = instance_.addField("exiting", Sort::boolean(), instance_.origin.place);
  }
  transaction.write(isExiting(), Expr());
  addRule(site, verb, transaction, std::move(rule), site.from.location);
}

void Threads::finish() {
  if (!exiting_) {
    return;
  }
  for (const std::size_t index : rules_) {
    Rule& rule = round_.model().rules[index];
    rule.guard = rule.guard && !isExiting();
  }
  Rule rule{.name = instance_.name() + " exits",
            .agent = instance_.agent,
            .guard = isExiting(),
            .events = {ending()},
            .origin = instance_.origin};
  for (const auto& [thread, unused] : threads_) {
    rule.moves.push_back(move(thread, none, thread == instance_.object ? exited_ : idle));
  }
  Transaction transaction = round_.writing(isExiting(), Expr::boolean(false));
  transaction.reset(releasable_);
  ways_.push_back(isExiting());
  round_.addRule(std::move(rule), transaction);
}

void Threads::observe() {
  for (const auto& [thread, unused] : threads_) {
    round_.builder.observeWhole(instance_.agent, thread);
  }
}

Bound boundOf(const std::string& what, const std::string& name, int value) {
  return {what + " than --bound " + name + "=" + std::to_string(value) + " allows; raise it", name, value};
}

} // namespace lowerc::bpel
