// FLAVERS judges a run at the final node, which is sound only if no run stops elsewhere. So this looks for a stuck
// state among those whose facts may pairwise hold together: a constraint problem, solved by propagation and case splits
// after Davis, Logemann and Loveland.
#include "backends/engines/flavers/searches.h"
#include "ir/core/ranges.h"

namespace lowerc::backends::flavers {

using namespace ir;

namespace {

class DeadEndSearch {
public:
  DeadEndSearch(const Net& net, const Parallelism& parallelism, WorkMeter& effort)
      : net_(net), parallelism_(parallelism), effort_(effort) {}

  std::optional<Action> run(const Expr& condition) {
    sought_ = net_.actionFor(condition);
    std::optional<FactSet> facts = parallelism_.before(sought_);
    const std::vector<Action> bounds =
        mapToVector(net_.flat().bounds, [&](const auto& bound) { return net_.actionFor(bound.second); });
    std::vector<Escape> escapes;
    for (const auto& [action, bound] : llvm::zip(bounds, net_.flat().bounds)) {
      escapes.push_back({&action, bound.second});
    }
    for (const auto& [action, transition] : llvm::zip(net_.actions(), net_.flat().transitions)) {
      escapes.push_back({&action, transition.isPossible()});
    }
    if (!facts || !shave(*facts, escapes)) {
      return std::nullopt;
    }
    Action action{.tests = sought_.tests};
    for (const Escape& escape : escapes) {
      action.tests.push_back(net_.compile(!escape.condition));
    }
    for (Id variable = 0; variable < net_.modelVariables(); ++variable) {
      if (std::vector<Fact> left = net_.possibleFacts(variable, {nullptr, &*facts});
          left.size() < net_.possibleFacts(variable, {nullptr, &parallelism_.reachable()}).size()) {
        action.requirements.push_back({variable, std::move(left)});
      }
    }
    return action;
  }

private:
  /// A way in which a state is not stuck.
  struct Escape {
    const Action* action;
    Expr condition;
  };

  /// The variables on which it still depends whether the action can fire.
  std::vector<Id> openVariables(const Action& action, const FactSet& facts) const {
    std::vector<Id> open;
    for (const Requirement& requirement : action.requirements) {
      const auto allowed = llvm::count_if(requirement.facts, [&](Fact fact) { return facts.test(fact); });
      if (static_cast<std::size_t>(allowed) < net_.possibleFacts(requirement.variable, {nullptr, &facts}).size()) {
        open.push_back(requirement.variable);
      }
    }
    for (const Term& test : action.tests) {
      const auto isOpen = [&](Id variable) { return net_.possibleFacts(variable, {nullptr, &facts}).size() > 1; };
      if (net_.mayBe(test, false, {nullptr, &facts})) {
        llvm::copy_if(test.reads, std::back_inserter(open), isOpen);
      }
    }
    return open;
  }

  /// Removes facts that no stuck state has, and the escapes that none has to avoid. Returns whether any may be left.
  bool narrow(FactSet& facts, std::vector<Escape>& escapes) {
    for (FactSet known; std::exchange(known, facts) != facts;) {
      constexpr std::size_t factsPerUnit = 16;
      effort_.spend(1 + (facts.count() + escapes.size()) / factsPerUnit);
      for (Id variable = 0; variable < net_.modelVariables(); ++variable) {
        if (!parallelism_.narrowBy(variable, facts)) {
          return false;
        }
      }
      std::erase_if(escapes, [&](const Escape& escape) { return !net_.mayFire(*escape.action, {nullptr, &facts}); });
      for (const Escape& escape : escapes) {
        const std::vector<Id> open = openVariables(*escape.action, facts);
        if (open.empty() && net_.mayFire(*escape.action, {nullptr, &facts})) {
          return false;
        }
        if (open.size() == 1 && escape.action->tests.empty()) {
          close(*escape.action, open.front(), facts);
        } else if (escape.action->tests.size() == 1) {
          closeByTest(*escape.action, open, facts);
        }
      }
    }
    return net_.mayFire(sought_, {nullptr, &facts});
  }

  void close(const Action& action, Id variable, FactSet& facts) const {
    if (!net_.mayFire(action, {nullptr, &facts})) {
      return;
    }
    for (const Requirement& requirement : action.requirements) {
      if (requirement.variable == variable) {
        for (const Fact fact : requirement.facts) {
          facts.reset(fact);
        }
      }
    }
  }

  /// Where only its test is open, removes each fact that would pass that test by itself.
  void closeByTest(const Action& action, const std::vector<Id>& open, FactSet& facts) const {
    if (!net_.mayFire(action, {nullptr, &facts}) || !openVariables({action.requirements}, facts).empty()) {
      return;
    }
    Valuation values(net_.variables(), none);
    for (const Id variable : open) {
      for (const Fact fact : net_.possibleFacts(variable, {nullptr, &facts})) {
        values[variable] = fact;
        facts[fact] = net_.mayBe(action.tests.front(), false, {&values, &facts});
      }
      values[variable] = none;
    }
  }

  FactSet assuming(FactSet facts, Fact fact) const {
    const Id variable = net_.variableOf(fact);
    return facts.reset(net_.firstFact(variable), net_.firstFact(variable + 1)).set(fact);
  }

  /// True also once the `splits` are used up.
  bool mayBeStuck(FactSet facts, std::vector<Escape> escapes, int& splits) {
    if (!narrow(facts, escapes)) {
      return false;
    }
    std::vector<Id> fewest;
    for (const Escape& escape : escapes) {
      const std::vector<Id> open = openVariables(*escape.action, facts);
      if (fewest.empty() || open.size() < fewest.size()) {
        fewest = open;
      }
    }
    if (fewest.empty()) {
      fewest = openVariables(sought_, facts);
    }
    if (fewest.empty()) {
      return true;
    }
    --splits;
    return splits < 0 || llvm::any_of(
                             net_.possibleFacts(fewest.front(), {nullptr, &facts}),
                             [&](Fact fact) { return mayBeStuck(assuming(facts, fact), escapes, splits); });
  }

  /// Tries each fact that an escape depends on by itself, until none more can be ruled out.
  bool shave(FactSet& facts, std::vector<Escape>& escapes) {
    constexpr int splitsPerFact = 24;
    for (FactSet known; std::exchange(known, facts) != facts;) {
      if (!narrow(facts, escapes)) {
        return false;
      }
      std::set<Id> open;
      llvm::copy(openVariables(sought_, facts), std::inserter(open, open.end()));
      for (const Escape& escape : escapes) {
        llvm::copy(openVariables(*escape.action, facts), std::inserter(open, open.end()));
      }
      for (const Id variable : llvm::reverse(open)) {
        for (const Fact fact : net_.possibleFacts(variable, {nullptr, &facts})) {
          int splits = splitsPerFact;
          facts[fact] = mayBeStuck(assuming(facts, fact), escapes, splits);
        }
      }
    }
    return true;
  }

  const Net& net_;
  const Parallelism& parallelism_;
  WorkMeter& effort_;
  Action sought_;
};

} // namespace

std::optional<Action> deadEnds(const Net& net, const Parallelism& parallelism, const Expr& condition,
                               WorkMeter& effort) {
  return DeadEndSearch(net, parallelism, effort).run(condition);
}

} // namespace lowerc::backends::flavers
