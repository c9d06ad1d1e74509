// Symmetry reduction after Ip and Dill, and Emerson and Sistla. The symmetries are not declared but found, as
// automorphisms of the circuit, so it does not matter whether objects share a class or are copies, nor whether they
// name one another by reference or by number. Representatives come from a greedy descent, as in Pochter, Zohar and
// Rosenschein's planner: an orbit may have several, which costs states but no verdict.
#include "backends/engines/explicit/reduction/symmetry.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/SmallVector.h>

#include <numeric>

namespace lowerc::backends::reduction {

using namespace ir;

namespace {

/// The circuit, and after its gates a vertex for each variable.
class Drawing {
public:
  Drawing(const System& system, const Circuit& circuit)
      : system_(system), circuit_(circuit), traits_(circuit.size() + system.domains.size()) {}

  ColouredGraph run() {
    ColouredGraph graph;
    for (Gate gate = 0; gate < circuit_.size(); ++gate) {
      traits_[gate].threshold = circuit_.thresholds[gate];
      for (const Gate output : circuit_.outputsOf(gate)) {
        graph.edges.emplace_back(gate, output);
      }
    }
    for (Id variable = 0; variable < system_.domains.size(); ++variable) {
      const bool isPinned = circuit_.isPinned[variable] || system_.domains.isWide(variable);
      label(circuit_.size() + variable, Role::Variable, isPinned ? variable : none);
      for (const std::int64_t code : system_.domains.of(variable)) {
        const Gate fact = circuit_.factOf(variable, code);
        label(fact, Role::Fact, isPinned ? static_cast<Id>(fact) : none);
        graph.edges.emplace_back(circuit_.size() + variable, fact);
      }
    }
    labelGates();
    measureDistances();
    std::map<Traits, std::uint64_t> colours;
    for (const Traits& traits : traits_) {
      graph.colours.push_back(colours.try_emplace(traits, colours.size()).first->second);
    }
    return graph;
  }

private:
  enum class Role { Inner, Variable, Fact, Step, Overflow, Watch, Cut, Pinned };
  struct Traits {
    Role role = Role::Inner;
    Id detail = none;
    std::int32_t threshold = 0;
    /// From the initial facts. It marks those, and tells the locations of a long thread apart at once.
    int distance = -1;
    auto operator<=>(const Traits& other) const = default;
  };

  void label(Gate gate, Role role, Id detail) {
    traits_[gate].role = role;
    traits_[gate].detail = detail;
  }

  Id exactnessOf(Id id) const { return system_.flat.ruleOf(system_.flat.transitions[id]).isApproximate() ? 0 : 1; }

  void labelGates() {
    for (Id id = 0; id < system_.transitions(); ++id) {
      label(circuit_.actions[id], Role::Step, exactnessOf(id));
    }
    // Its warning names the rule.
    for (const auto& [transition, action] : system_.overflows) {
      label(circuit_.actions[action], Role::Overflow, system_.flat.transitions[transition].step.rule);
    }
    for (std::size_t watch = 0; watch < system_.watches.size(); ++watch) {
      label(circuit_.watches[watch], Role::Watch, system_.watches[watch].onlyIfStuck ? 1 : 0);
    }
    for (const auto& [gate, cut] : llvm::zip(circuit_.cuts, system_.cuts)) {
      label(gate, Role::Cut, exactnessOf(cut.first));
    }
    for (const Gate gate : circuit_.pinnedGates) {
      label(gate, Role::Pinned, static_cast<Id>(gate));
    }
    for (const Gate gate : {circuit_.always, circuit_.initially}) {
      label(gate, Role::Pinned, static_cast<Id>(gate));
    }
  }

  void measureDistances() {
    std::vector<Gate> queue = initialFacts(system_, circuit_);
    for (const Gate fact : queue) {
      traits_[fact].distance = 0;
    }
    for (std::size_t index = 0; index < queue.size(); ++index) {
      for (const Gate output : circuit_.outputsOf(queue[index])) {
        if (traits_[output].distance < 0) {
          traits_[output].distance = traits_[queue[index]].distance + 1;
          queue.push_back(output);
        }
      }
    }
  }

  const System& system_;
  const Circuit& circuit_;
  std::vector<Traits> traits_;
};

} // namespace

Symmetry::Symmetry(const System& system, const Circuit& circuit, const Stepper& stepper, WorkBudget& budget)
    : system_(system), circuit_(circuit), stepper_(stepper), layout_(stepper.layout()) {
  // Variables are exchanged first, and then the values of each.
  std::vector<std::vector<Gate>> groups(1);
  for (Id variable = 0; variable < system.domains.size(); ++variable) {
    if (const Codes& codes = system.domains.of(variable); codes.size() > 1) {
      groups.front().push_back(circuit.size() + variable);
      groups.push_back(mapToVector(codes, [&](std::int64_t code) { return circuit.factOf(variable, code); }));
    }
  }
  budget.spend(circuit.size() * cost::make + circuit.outputs.size() * cost::insert);
  std::vector<Automorphism> images = findExchanges(Drawing(system, circuit).run(), groups, budget);
  std::vector<bool> isMobile;
  for (Gate vertex = circuit.size(); vertex < circuit.size() + system.domains.size(); ++vertex) {
    isMobile.push_back(llvm::any_of(images, [&](const Automorphism& image) { return image[vertex] != vertex; }));
  }
  for (Automorphism& image : images) {
    exchanges_.push_back(exchangeOf(std::move(image), isMobile));
  }
}

Symmetry::Exchange Symmetry::exchangeOf(Automorphism image, const std::vector<bool>& isMobile) const {
  // Variables that stay in place weigh most, so that objects and values are numbered as those first mention them.
  std::map<std::pair<bool, Id>, Transfer> transfers;
  for (Id variable = 0; variable < system_.domains.size(); ++variable) {
    const Codes& codes = system_.domains.of(variable);
    const auto isMoved = [&](std::int64_t code) {
      return image[circuit_.factOf(variable, code)] != circuit_.factOf(variable, code);
    };
    if (llvm::any_of(codes, isMoved)) {
      const Id target = static_cast<Id>(image[circuit_.size() + variable] - circuit_.size());
      Transfer& transfer = transfers[{isMobile[target], target}] = {layout_[variable], layout_[target]};
      transfer.codes.resize(codes.back() - transfer.from.low + 1);
      for (const std::int64_t code : codes) {
        transfer.codes[code - transfer.from.low] = circuit_.codeOf(image[circuit_.factOf(variable, code)]);
      }
    }
  }
  Exchange exchange{std::move(image)};
  llvm::append_range(exchange.transfers, llvm::make_second_range(transfers));
  for (const Gate watch : circuit_.watches) {
    exchange.watches.push_back(llvm::lower_bound(circuit_.watches, exchange.image[watch]) - circuit_.watches.begin());
  }
  return exchange;
}

Work Symmetry::canonicalise(Word* state, std::vector<std::size_t>* applied) const {
  // After a step that is cut, variables can have values that no exchange knows.
  if (llvm::any_of(system_.cutBits, [&](Id bit) { return layout_[bit].load(state) != 0; })) {
    return 0;
  }
  constexpr Work mostWorkPerState = 20'000'000;
  WorkBudget budget(mostWorkPerState);
  Work compared = 0;
  const auto lowers = [&](const Exchange& exchange) {
    for (const Transfer& transfer : exchange.transfers) {
      ++compared;
      const Word after = transfer.codes[transfer.from.load(state)] - transfer.to.low;
      if (const Word before = transfer.to.load(state); after != before) {
        return after < before;
      }
    }
    return false;
  };
  llvm::SmallVector<Word, 32> before;
  for (std::size_t index = 0, idle = 0; idle < exchanges_.size() && !budget.isSpent();
       index = (index + 1) % exchanges_.size()) {
    ++idle;
    if (lowers(exchanges_[index])) {
      budget.charge(std::exchange(compared, 0) + exchanges_[index].transfers.size() + layout_.words());
      idle = 0;
      before.assign(state, state + layout_.words());
      for (const Transfer& transfer : exchanges_[index].transfers) {
        transfer.to.store(state, transfer.codes[transfer.from.load(before.data())]);
      }
      if (applied != nullptr) {
        applied->push_back(index);
      }
    }
  }
  return budget.used() + compared;
}

void Symmetry::permute(const std::vector<Gate>& image, std::vector<Word>& state) const {
  const std::vector<Word> before = state;
  for (Id variable = 0; variable < system_.domains.size(); ++variable) {
    if (!system_.domains.isWide(variable)) {
      const Gate fact = image[circuit_.factOf(variable, layout_[variable].codeIn(before.data()))];
      layout_[circuit_.variableOf[fact]].store(state.data(), circuit_.codeOf(fact));
    }
  }
}

/// Those that turn a successor of `state` into `wanted`.
std::vector<std::size_t> Symmetry::exchangesBetween(const std::vector<Word>& state,
                                                    const std::vector<Word>& wanted) const {
  std::map<bool, std::vector<std::size_t>> ways;
  std::vector<Word> next(state.size());
  stepper_.forEachSuccessor(state.data(), next.data(), [&](std::uint32_t transition) {
    std::vector<std::size_t> applied;
    canonicalise(next.data(), &applied);
    if (next == wanted) {
      // An exact step makes the better evidence.
      ways.try_emplace(system_.flat.ruleOf(system_.flat.transitions[transition]).isApproximate(), std::move(applied));
    }
  });
  if (ways.empty()) {
    throw std::logic_error("no step leads from one representative to the next");
  }
  return ways.begin()->second;
}

void Symmetry::unwind(StateRun& run) const {
  const StateRun path = run;
  std::vector<Gate> total(circuit_.facts());
  std::iota(total.begin(), total.end(), 0);
  for (std::size_t index = path.size() - 1; index > 0; --index) {
    const std::vector<std::size_t> applied = exchangesBetween(path[index - 1], path[index]);
    for (const std::size_t exchange : llvm::reverse(applied)) {
      const std::vector<Gate> later = total;
      for (Gate fact = 0; fact < total.size(); ++fact) {
        total[fact] = later[exchanges_[exchange].image[fact]];
      }
    }
    permute(total, run[index - 1]);
  }
}

void Symmetry::close(std::vector<bool>& transitions) const {
  std::vector<Id> pending = filterToVector(idsOf(transitions), [&](Id id) { return transitions[id]; });
  while (!pending.empty()) {
    const Gate gate = circuit_.actions[pending.back()];
    pending.pop_back();
    for (const Exchange& exchange : exchanges_) {
      const auto image = llvm::lower_bound(circuit_.actions, exchange.image[gate]) - circuit_.actions.begin();
      if (!transitions[image]) {
        transitions[image] = true;
        pending.push_back(static_cast<Id>(image));
      }
    }
  }
}

std::map<std::size_t, std::pair<std::size_t, std::size_t>> Symmetry::originsFrom(std::size_t watch) const {
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> origins = {{watch, {watch, 0}}};
  std::vector<std::size_t> queue = {watch};
  for (std::size_t index = 0; index < queue.size(); ++index) {
    for (std::size_t exchange = 0; exchange < exchanges_.size(); ++exchange) {
      if (const std::size_t image = exchanges_[exchange].watches[queue[index]];
          origins.try_emplace(image, queue[index], exchange).second) {
        queue.push_back(image);
      }
    }
  }
  return origins;
}

std::vector<std::size_t> Symmetry::orbitOf(std::size_t watch, WorkBudget& budget) const {
  std::vector<std::size_t> orbit = {watch};
  llvm::copy_if(keysOf(originsFrom(watch)), std::back_inserter(orbit), [&](std::size_t each) { return each != watch; });
  budget.spend(orbit.size() * exchanges_.size() * cost::insert);
  return orbit;
}

void Symmetry::carry(StateRun& run, std::size_t from, std::size_t to) const {
  const auto origins = originsFrom(from);
  std::vector<std::size_t> exchanges;
  for (std::size_t watch = to; watch != from; watch = origins.at(watch).first) {
    exchanges.push_back(origins.at(watch).second);
  }
  for (const std::size_t exchange : llvm::reverse(exchanges)) {
    for (std::vector<Word>& state : run) {
      permute(exchanges_[exchange].image, state);
    }
  }
}

} // namespace lowerc::backends::reduction
