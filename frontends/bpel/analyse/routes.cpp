#include "frontends/bpel/analyse/routes.h"

#include "ir/build/builder.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::bpel {

namespace {

/// What the activities of all processes do with each link, by the names of operations.
struct LinkUses {
  /// Operations that an abstract process leaves open share a name.
  using Operations = std::multimap<std::string, const xml::Operation*>;

  explicit LinkUses(const std::vector<const Process*>& processes) {
    for (const Process* process : processes) {
      forEachActivity(*process->root, [&](const Activity& activity) {
        if (activity.kind == Activity::Kind::Invoke) {
          invoked[activity.exchange.partnerLink].emplace(activity.exchange.operation->name,
                                                         activity.exchange.operation);
        } else {
          note(activity.exchange);
        }
        for (const Branch& branch : activity.branches) {
          note(branch.exchange);
        }
      });
    }
  }

  void note(const Exchange& exchange) {
    if (exchange.operation != nullptr) {
      offered[exchange.partnerLink].emplace(exchange.operation->name, exchange.operation);
    }
    if (exchange.operation != nullptr && exchange.createsInstance) {
      starting[exchange.partnerLink].insert(exchange.operation->name);
    }
  }

  std::map<const PartnerLink*, Operations> invoked;
  std::map<const PartnerLink*, Operations> offered;
  std::map<const PartnerLink*, std::set<std::string>> starting;
};

/// Nothing if a policy can repeat the call without end.
std::optional<int> mostRetries(const Exchange& exchange) {
  int most = 0;
  for (const Recovery& recovery : exchange.recoveries()) {
    if (recovery.kind == Recovery::Kind::Restart || recovery.kind == Recovery::Kind::Operator) {
      return std::nullopt;
    }
    most = std::max(most, recovery.until);
  }
  // A one-way call is retried only if it has not arrived.
  return most == 0 || exchange.operation->output == nullptr ? 0 : most;
}

class Router {
public:
  Router(const std::vector<const Process*>& processes, const Wiring& wiring, int instances, ir::Warnings& warnings)
      : processes_(processes), wiring_(wiring), instances_(instances), warnings_(warnings), uses_(processes) {}

  std::vector<Routes> run() {
    for (std::size_t process = 0; process < processes_.size(); ++process) {
      if (isStartedFromOutside(*processes_[process])) {
        for (int copy = 0; copy < instances_; ++copy) {
          routes_.push_back({process});
        }
      }
    }
    routeTheRest(0);
    // What nothing starts is still checked, and found dead.
    for (std::size_t process = 0; process < processes_.size(); ++process) {
      if (llvm::none_of(routes_, [&](const Routes& each) { return each.process == process; })) {
        routes_.push_back({process});
        routeTheRest(routes_.size() - 1);
      }
    }
    return std::move(routes_);
  }

private:
  static constexpr std::size_t mostInstances = 48;

  /// The names of the queues between an instance and the one that starts it.
  struct Arrival {
    std::string requests;
    std::string callbacks;
  };

  /// Breadth first, so that the limit cuts off the deepest calls.
  void routeTheRest(std::size_t first) {
    for (std::size_t instance = first; instance < routes_.size(); ++instance) {
      for (const PartnerLink& link : processes_[routes_[instance].process]->partnerLinks) {
        if (const PartnerLink* target = wiring_.wireFrom(link)) {
          routeCaller(instance, link, *target);
        } else if (!wiring_.wiresTo(link).empty()) {
          routeCallee(instance, link);
        } else {
          routeByLink(routes_[instance], link);
        }
      }
    }
  }

  bool isStartedFromOutside(const Process& process) {
    return !process.root->holdsStartActivity || llvm::any_of(process.partnerLinks, [&](const PartnerLink& link) {
      return !uses_.starting[&link].empty() && wiring_.isExposed(link);
    });
  }

  /// How many instances one run of the activity can start by the link. For a loop it is more than `instances_`.
  int startsBy(const Activity& activity, const PartnerLink& link, const PartnerLink& target) {
    const Exchange& exchange = activity.exchange;
    int starts = activity.kind == Activity::Kind::Invoke && exchange.partnerLink == &link &&
                         uses_.starting[&target].contains(exchange.operation->name)
                     ? 1
                     : 0;
    const bool takesOneBranch = activity.kind == Activity::Kind::If || activity.kind == Activity::Kind::Pick;
    forEachChild(activity, [&](const Activity& child) {
      const int own = startsBy(child, link, target);
      starts = takesOneBranch ? std::max(starts, own) : starts + own;
    });
    const std::optional<int> retries = mostRetries(exchange);
    const bool repeats = activity.kind == Activity::Kind::While || activity.kind == Activity::Kind::RepeatUntil ||
                         activity.kind == Activity::Kind::ForEach || activity.role == Role::EventHandler ||
                         wiring_.ownerOf(link).replayedScopes.contains(&activity) || !retries;
    return std::min<int>(starts * (repeats ? instances_ + 1 : *retries + 1), mostInstances);
  }

  bool starts(const PartnerLink& source, const PartnerLink& target) {
    return llvm::any_of(uses_.starting[&target],
                        [&](const std::string& name) { return uses_.invoked[&source].contains(name); });
  }

  /// Whether a component sends the operation to instances that it has not started, which correlation sets tell apart.
  bool isShared(const PartnerLink& target, const std::string& operation) {
    return !wiring_.isExposed(target) && llvm::any_of(wiring_.wiresTo(target), [&](const PartnerLink* source) {
      return !starts(*source, target) && uses_.invoked[source].contains(operation);
    });
  }

  int timesAmongCallers(std::size_t instance, std::size_t process) const {
    const Routes& routes = routes_[instance];
    return (routes.process == process ? 1 : 0) +
           (routes.callersLink != nullptr ? timesAmongCallers(routes.caller, process) : 0);
  }

  void routeCaller(std::size_t instance, const PartnerLink& link, const PartnerLink& target) {
    const Process& callee = wiring_.ownerOf(target);
    const std::size_t process = llvm::find(processes_, &callee) - processes_.begin();
    const int wanted = startsBy(*wiring_.ownerOf(link).root, link, target);
    const Arrival names =
        wanted > 0 ? Arrival{names_.take(wiring_.nameOf(target)), names_.take(wiring_.nameOf(link))} : Arrival();
    int made = 0;
    for (; made < wanted && routes_.size() < mostInstances && timesAmongCallers(instance, process) <= instances_;
         ++made) {
      arrivals_[routes_.size()] = names;
      routes_.push_back({.process = process, .caller = instance, .callersLink = &link});
    }
    Routes& routes = routes_[instance];
    for (const auto& [name, operation] : uses_.invoked[&link]) {
      if (isShared(target, name)) {
        routes.outboxes[{&link, operation}] = {wiring_.nameOf(target) + "." + name, &callee};
      } else if (wanted > 0) {
        routes.outboxes[{&link, operation}] = {names.requests + "." + name, &callee, made == 0};
      } else {
        warnings_.add(ir::code::approximation, link.place,
                      "partners outside can send " + ir::inQuotes(name) + " to " + wiring_.nameOf(target) +
                          " too, so this link is taken to lead to a partner that is not given");
      }
    }
    if (wanted > 0) {
      routes.given.insert(&link);
      for (const auto& [name, operation] : uses_.offered[&link]) {
        routes.inboxes[{&link, operation}] = names.callbacks + "." + name;
      }
    }
  }

  void routeCallee(std::size_t instance, const PartnerLink& link) {
    Routes& routes = routes_[instance];
    const PartnerLink* source =
        routes.callersLink != nullptr && wiring_.wireFrom(*routes.callersLink) == &link ? routes.callersLink : nullptr;
    for (const auto& [name, operation] : uses_.offered[&link]) {
      const bool isStart = uses_.starting[&link].contains(name);
      if (isShared(link, name)) {
        routes.inboxes[{&link, operation}] = wiring_.nameOf(link) + "." + name;
      } else if (source != nullptr && uses_.invoked[source].contains(name)) {
        routes.inboxes[{&link, operation}] = arrivals_[instance].requests + "." + name;
      } else if (!wiring_.isExposed(link) || (isStart && routes.callersLink != nullptr)) {
        routes.inboxes[{&link, operation}] = "";
      }
    }
    if (source != nullptr) {
      for (const auto& [name, operation] : uses_.invoked[&link]) {
        routes.outboxes[{&link, operation}] = {arrivals_[instance].callbacks + "." + name, &wiring_.ownerOf(*source)};
      }
    }
    const auto isQueued = [&](const auto& entry) { return routes.inboxes.contains({&link, entry.second}); };
    if (llvm::all_of(uses_.offered[&link], isQueued) && (source != nullptr || uses_.invoked[&link].empty())) {
      routes.given.insert(&link);
    }
  }

  /// All the instances of a process share these queues.
  void routeByLink(Routes& routes, const PartnerLink& link) {
    const PartnerLink* target = wiring_.targetOf(link);
    for (const auto& [name, operation] : uses_.invoked[&link]) {
      if (target != nullptr) {
        routes.outboxes[{&link, operation}] = {wiring_.nameOf(*target) + "." + name, &wiring_.ownerOf(*target)};
      }
    }
    for (const auto& [name, operation] : uses_.offered[&link]) {
      if (routes.callersLink != nullptr && uses_.starting[&link].contains(name)) {
        routes.inboxes[{&link, operation}] = "";
      } else if (wiring_.isProvided(link)) {
        routes.inboxes[{&link, operation}] = wiring_.nameOf(link) + "." + name;
      }
    }
    if ((link.myRole.empty() || wiring_.isProvided(link)) && (link.partnerRole.empty() || target != nullptr)) {
      routes.given.insert(&link);
    }
  }

  const std::vector<const Process*>& processes_;
  const Wiring& wiring_;
  int instances_;
  ir::Warnings& warnings_;
  LinkUses uses_;
  std::vector<Routes> routes_;
  /// For each instance that a wire starts.
  std::map<std::size_t, Arrival> arrivals_;
  ir::UniqueNames names_{"#"};
};

} // namespace

std::vector<Routes> routeInstances(const std::vector<const Process*>& processes, const Wiring& wiring, int instances,
                                   ir::Warnings& warnings) {
  return Router(processes, wiring, instances, warnings).run();
}

} // namespace lowerc::bpel
