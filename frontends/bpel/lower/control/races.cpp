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

/// `required` is what every race on the variable requires.
void addSureRaces(Builder& builder, const std::string& name, const std::vector<Access>& accesses, const Expr& required,
                  std::vector<Expr>& races) {
  // Telling the writes apart takes space quadratic in the accesses.
  constexpr std::size_t mostToldApart = 32;
  const auto add = [&](const Expr& condition, const Origin& origin) {
    if (!condition.isFalse()) {
      races.push_back(builder.addPredicate("a race on " + inQuotes(name), condition && required, origin));
    }
  };
  const std::map<Id, Contention> threads = byThread(accesses);
  for (const Access& access : accesses) {
    if (!access.writes) {
      continue;
    }
    if (accesses.size() > mostToldApart) {
      add(someRace(threads), access.origin);
      return;
    }
    const std::vector<Expr> others = mapToVector(threads, [&](const auto& entry) {
      return Expr::boolean(entry.first != access.thread) && entry.second.accesses;
    });
    add(access.isReady && anyOf(others), access.origin);
  }
}

} // namespace

std::vector<Expr> findRaces(Instance& instance, const Threads& threads) {
  const Round& round = instance.round;
  std::vector<Expr> races;
  for (const auto& [unit, accesses] : threads.accesses()) {
    if (llvm::none_of(accesses, [](const Access& access) { return access.writes; })) {
      continue;
    }
    const std::string& name = round.pieces[unit].name;
    std::vector<Access> all = accesses;
    const Expr required = hoistCommon(all) && !threads.isExiting();
    const auto isSure = [](const Access& access) { return access.whyApproximate.empty(); };
    const std::vector<Access> sure = filterToVector(all, isSure);
    addSureRaces(round.builder, name, sure, required, races);
    if (const auto unsure = llvm::find_if_not(all, isSure); unsure != all.end()) {
      round.builder.addRule({.name = "possible race on " + name,
                             .guard = someRace(byThread(all)) && !someRace(byThread(sure)) && required,
                             .events = {event("race", {name})},
                             .approximate = unsure->whyApproximate,
                             .origin = unsure->origin});
    }
  }
  return races;
}

} // namespace lowerc::bpel
