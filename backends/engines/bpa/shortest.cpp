// Knuth's generalisation of Dijkstra's algorithm to grammars, on the contexts of summaries.cpp. A context is first
// entered by a shortest way, and every other caller comes later, so configurations can be settled in the order of their
// distance from the start. A run is kept as a derivation, which is small even where the run is exponentially long.
#include "backends/common/budget.h"
#include "backends/engines/bpa/searches.h"
#include "ir/core/diagnostics.h"

#include <llvm/Support/MathExtras.h>

#include <queue>

namespace lowerc::backends::bpa {

using namespace ir;

Length Length::operator+(const Length& other) const {
  return {llvm::SaturatingAdd(visible, other.visible), llvm::SaturatingAdd(steps, other.steps)};
}

namespace {

class ShortestSearch {
public:
  ShortestSearch(Stores& stores, const std::vector<FlatTarget>& targets, const Resources& resources)
      : stores_(stores), machine_(stores.machine()), pushdown_(machine_.pushdown), targets_(targets),
        resources_(resources), unmet_(idsOf(targets)) {}

  std::vector<ShortestRun> run(const Instances& instances, bool seeksEach) {
    std::vector<ShortestRun> runs;
    visits_.push_back({});
    for (const Share& share : stores_.initial()) {
      offer({.point = pushdown_.start(),
             .share = {share.store, share.instances & instances},
             .link = {.transition = share.store}});
    }
    for (std::size_t count = 0; !open_.empty(); ++count) {
      if (constexpr std::size_t between = 4096; count % between == 0) {
        checkBudget(resources_, stores_.bytes() + links_.size() * sizeof(Link) + settled_.getMemorySize() +
                                    open_.size() * sizeof(Item));
      }
      Item item = open_.top();
      open_.pop();
      if (!settle(item)) {
        continue;
      }
      const Id link = countOf(links_);
      links_.push_back(item.link);
      if (item.kind == Item::Kind::Call) {
        enter(item, link);
        continue;
      }
      if (item.kind == Item::Kind::Return) {
        leave(item);
        continue;
      }
      const Instances hits = expand(item, link);
      if (hits.none()) {
        continue;
      }
      runs.push_back({item.distance, traceTo(link, hits, item.distance)});
      std::erase_if(unmet_, [&](Id target) { return (satisfying_[{target, item.share.store}] & hits).any(); });
      if (!seeksEach || unmet_.empty()) {
        return runs;
      }
    }
    throw Error(code::internal, {}, "the bpa engine has found no run to what it has reached");
  }

private:
  /// The last step of a run. For the first configuration, `transition` is its store.
  struct Link {
    Id before = none;
    Id move = none;
    Id transition = none;
    /// For a return to a caller: the link of the call, whose own `before` leads on in the caller.
    Id call = none;
  };
  struct Item {
    Length distance;
    /// From the entry of its visit.
    Length within;
    Id visit = 0;
    Id point = none;
    Share share;
    Link link;
    /// Whether it is on its way into a callee, or out of one.
    enum class Kind { Plain, Call, Return } kind = Kind::Plain;

    bool operator<(const Item& other) const { return other.distance < distance; }
  };
  struct Caller {
    Id visit;
    Length distance;
    Length within;
    Share suspended;
    Id link;
  };
  struct Return {
    Length within;
    Share share;
    Link link;
  };
  /// A context, for the instances that first enter it together.
  struct Visit {
    Instances instances;
    std::vector<Caller> callers;
    std::vector<Return> returns;
  };

  void offer(Item item) {
    if (item.kind == Item::Kind::Plain && item.share.instances.any()) {
      item.share.store = stores_.arriving(item.point, item.share.store);
    }
    if (item.share.store != none && item.share.instances.any()) {
      open_.push(item);
    }
  }

  /// Leaves the item only the instances for which it is the first of its kind.
  bool settle(Item& item) {
    const Id exit = item.kind == Item::Kind::Return ? pushdown_.moves()[item.link.move].exit : none;
    const Id key = item.kind == Item::Kind::Call ? countOf(pushdown_.points()) + item.link.move
                   : exit != none                ? -1 - exit
                                                 : item.point;
    item.share.instances = addNew(settled_[{item.visit, key, item.share.store}], item.share.instances);
    return item.share.instances.any();
  }

  Instances hitsOf(const Share& share, bool isStuck) {
    Instances hits;
    for (const Id id : unmet_) {
      const FlatTarget& target = targets_[id];
      const auto [entry, isNew] = satisfying_.try_emplace({id, share.store});
      if (isNew) {
        entry->second = stores_.satisfying(target.condition, share.store);
      }
      if (isStuck || !target.isEnd) {
        hits |= entry->second;
      }
    }
    return hits & share.instances;
  }

  /// Returns the instances for which it is a target.
  Instances expand(const Item& item, Id link) {
    bool isStuck = true;
    for (const Id id : pushdown_.points()[item.point].moves) {
      const Move& move = pushdown_.moves()[id];
      const Stores::Transfer& transfer = stores_.after(move.shape, item.share.store);
      const Length step{pushdown_.skeleton().rules[move.shape].events.empty() ? 0U : 1U, 1};
      const Item::Kind kind = move.calls          ? Item::Kind::Call
                              : move.exit != none ? Item::Kind::Return
                                                  : Item::Kind::Plain;
      isStuck = isStuck && !transfer.isEnabled;
      for (const auto& [share, transition] : transfer.outcomes) {
        const Id store = kind == Item::Kind::Return ? stores_.returned(share.store) : share.store;
        offer({item.distance + step,
               item.within + step,
               item.visit,
               move.to,
               {store, share.instances & item.share.instances},
               {link, id, transition},
               kind});
      }
    }
    return hitsOf(item.share, isStuck);
  }

  void enter(const Item& item, Id link) {
    const Id store = stores_.arriving(item.point, stores_.entered(item.share.store));
    if (store == none) {
      return;
    }
    std::vector<Id>& visits = visitsOf_[{item.point, store}];
    Instances first = item.share.instances;
    for (const Id visit : visits) {
      first &= ~visits_[visit].instances;
    }
    if (first.any()) {
      visits.push_back(countOf(visits_));
      visits_.push_back({first});
      offer({item.distance, {}, visits.back(), item.point, {store, first}, {link}});
    }
    for (const Id id : visits) {
      Visit& visit = visits_[id];
      const Caller caller{item.visit,
                          item.distance,
                          item.within,
                          {stores_.suspended(item.share.store), item.share.instances & visit.instances},
                          link};
      if (caller.suspended.instances.any()) {
        visit.callers.push_back(caller);
        for (const Return& each : visit.returns) {
          resume(caller, each);
        }
      }
    }
  }

  void leave(const Item& item) {
    Visit& visit = visits_[item.visit];
    const Return& added = visit.returns.emplace_back(Return{item.within, item.share, item.link});
    for (const Caller& caller : visit.callers) {
      resume(caller, added);
    }
  }

  void resume(const Caller& caller, const Return& by) {
    const Move& call = pushdown_.moves()[links_[caller.link].move];
    if (const auto next = stores_.resume(call, caller.suspended, pushdown_.moves()[by.link.move].exit, by.share)) {
      offer({caller.distance + by.within,
             caller.within + by.within,
             caller.visit,
             next->first,
             next->second,
             {by.link.before, by.link.move, by.link.transition, caller.link}});
    }
  }

  /// Puts on `rest` the links from the entry of the frame up to `last`, the earliest on top. Returns the entry's.
  Id unwind(Id last, std::vector<std::pair<Id, bool>>& rest) const {
    while (links_[last].move != none) {
      const Link& link = links_[last];
      rest.emplace_back(last, false);
      if (link.call != none) {
        rest.emplace_back(link.before, true);
      }
      last = link.call != none ? link.call : link.before;
    }
    return last;
  }

  Trace traceTo(Id last, const Instances& hits, const Length& length) const {
    constexpr std::uint64_t longestReplay = 2'000'000;
    constexpr std::size_t beginning = 1000;
    // Each is a step or, if marked, all the steps of a finished frame up to it.
    std::vector<std::pair<Id, bool>> rest;
    for (last = unwind(last, rest); links_[last].before != none;) {
      last = unwind(links_[last].before, rest);
    }
    Trace trace{.monitor = machine_.monitor};
    std::size_t instance = 0;
    while (!hits.test(instance)) {
      ++instance;
    }
    trace.monitorArguments = stores_.instances()[instance];
    for (Id id = 0; id < countOf(machine_.flat.variables()); ++id) {
      const Variable& variable = machine_.flat.variables()[id];
      if (!variable.initial && variable.cell.object != none && variable.cell.object != pushdown_.top()) {
        trace.start.emplace_back(variable.cell, stores_.valueIn(links_[last].transition, id));
      }
    }
    std::vector<Id> frames;
    for (Id next = countOf(pushdown_.model().objects);
         !rest.empty() && (length.steps <= longestReplay || trace.steps.size() < beginning);) {
      const auto [id, isFrame] = rest.back();
      rest.pop_back();
      if (isFrame) {
        unwind(id, rest);
        continue;
      }
      const Move& move = pushdown_.moves()[links_[id].move];
      Step& step = trace.steps.emplace_back(machine_.flat.transitions[links_[id].transition].step);
      step.rule = move.rule;
      if (move.frame != none) {
        step.arguments.insert(step.arguments.begin() + move.frame, ObjectRef{frames.back()});
      }
      if (move.calls) {
        frames.push_back(next++);
      } else if (move.exit != none) {
        frames.pop_back();
      }
    }
    return trace;
  }

  Stores& stores_;
  const Machine& machine_;
  const Pushdown& pushdown_;
  const std::vector<FlatTarget>& targets_;
  const Resources& resources_;
  std::vector<Id> unmet_;
  std::priority_queue<Item> open_;
  std::deque<Link> links_;
  std::deque<Visit> visits_;
  llvm::DenseMap<std::pair<Id, Id>, std::vector<Id>> visitsOf_;
  llvm::DenseMap<std::tuple<Id, Id, Id>, Instances> settled_;
  llvm::DenseMap<std::pair<Id, Id>, Instances> satisfying_;
};

} // namespace

std::vector<ShortestRun> shortestRuns(Stores& stores, const std::vector<FlatTarget>& targets,
                                      const Instances& instances, bool seeksEach, const Resources& resources) {
  return ShortestSearch(stores, targets, resources).run(instances, seeksEach);
}

} // namespace lowerc::backends::bpa
