#include "frontends/bpel/lower/control/built_in_properties.h"
#include "ir/core/ranges.h"

#include <span>

namespace lowerc::bpel {

using namespace ir;

namespace {

/// For some threads: that one is about to access a variable, that one is about to write it, and that two conflict.
struct Contention {
  Expr accesses;
  Expr writes;
  Expr races = Expr::boolean(false);
};

/// Halves the threads, so that the formula does not list every pair.
Contention contentionAmong(std::span<const Contention> threads) {
  if (threads.size() == 1) {
    return threads.front();
  }
  const Contention left = contentionAmong(threads.first(threads.size() / 2));
  const Contention right = contentionAmong(threads.subspan(threads.size() / 2));
  return {left.accesses || right.accesses, left.writes || right.writes,
          anyOf({left.races, right.races, left.writes && right.accesses, left.accesses && right.writes})};
}

std::map<Id, Contention> byThread(const std::vector<Access>& accesses) {
  std::map<Id, std::pair<std::vector<Expr>, std::vector<Expr>>> listed;
  for (const Access& access : accesses) {
    listed[access.thread].first.push_back(access.isReady);
    if (access.writes) {
      listed[access.thread].second.push_back(access.isReady);
    }
  }
  std::map<Id, Contention> threads;
  for (const auto& [thread, conditions] : listed) {
    threads[thread] = {anyOf(conditions.first), anyOf(conditions.second)};
  }
  return threads;
}

Expr someRace(const std::map<Id, Contention>& threads) {
  const std::vector<Contention> listed = mapToVector(threads, [](const auto& entry) { return entry.second; });
  return listed.empty() ? Expr::boolean(false) : contentionAmong(listed).races;
}

/// Takes out of the accesses what they all require, which the formula then says once, and returns it.
Expr hoistCommon(std::vector<Access>& accesses) {
  std::vector<Expr> common = accesses.front().isReady.conjuncts();
  for (const Access& access : accesses) {
    const std::vector<Expr> own = access.isReady.conjuncts();
    std::erase_if(common, [&](const Expr& each) { return !llvm::is_contained(own, each); });
  }
  for (Access& access : accesses) {
    std::vector<Expr> own = access.isReady.conjuncts();
    std::erase_if(own, [&](const Expr& each) { return llvm::is_contained(common, each); });
    access.isReady = allOf(own);
  }
  return allOf(common);
}

class RaceFinder {
public:
  RaceFinder(Instance& instance, const Threads& threads) : round_(instance.round), threads_(threads) {}

  void examine(const std::string& name, std::vector<Access> all) {
    if (llvm::none_of(all, [](const Access& access) { return access.writes; })) {
      return;
    }
    required_ = hoistCommon(all) && !threads_.isExiting();
    const auto isSure = [](const Access& access) { return access.whyApproximate.empty(); };
    const std::vector<Access> sure = filterToVector(all, isSure);
    addSureRaces(name, sure);
    if (const auto unsure = std::find_if_not(all.begin(), all.end(), isSure); unsure != all.end()) {
      round_.builder.addRule({.name = "possible race on " + name,
                              .guard = someRace(byThread(all)) && !someRace(byThread(sure)) && required_,
                              .events = {event("race", {name})},
                              .approximate = unsure->whyApproximate,
                              .origin = unsure->origin});
    }
  }

  const std::vector<Expr>& races() const { return races_; }

private:
  void add(const std::string& name, const Expr& condition, const Origin& origin) {
    if (!condition.isFalse()) {
      races_.push_back(round_.builder.addPredicate("a race on " + inQuotes(name), condition && required_, origin));
    }
  }

  void addSureRaces(const std::string& name, const std::vector<Access>& accesses) {
    // Telling the writes apart takes space quadratic in the accesses.
    constexpr std::size_t mostToldApart = 32;
    const std::map<Id, Contention> threads = byThread(accesses);
    for (const Access& access : accesses) {
      if (!access.writes) {
        continue;
      }
      if (accesses.size() > mostToldApart) {
        add(name, someRace(threads), access.origin);
        return;
      }
      const std::vector<Expr> others = mapToVector(threads, [&](const auto& entry) {
        return Expr::boolean(entry.first != access.thread) && entry.second.accesses;
      });
      add(name, access.isReady && anyOf(others), access.origin);
    }
  }

  Round& round_;
  const Threads& threads_;
  /// What every race on the current variable requires.
  Expr required_;
  std::vector<Expr> races_;
};

} // namespace

std::vector<Expr> findRaces(Instance& instance, const Threads& threads) {
  RaceFinder finder(instance, threads);
  for (const auto& [unit, accesses] : threads.accesses()) {
    finder.examine(instance.round.pieces[unit].name, accesses);
  }
  return finder.races();
}

} // namespace lowerc::bpel
