// Builds the delete relaxation of a system, as planners do since Bonet and Geffner, as a circuit.
#include "backends/engines/explicit/reduction/circuit.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>
#include <unordered_map>

namespace lowerc::backends::reduction {

using namespace ir;

namespace {

/// Adds the conditions that a sum counts. False if it is no such sum.
bool addCounted(const Expr& sum, std::vector<Expr>& conditions) {
  if (sum.is(Op::Add)) {
    return addCounted(sum[0], conditions) && addCounted(sum[1], conditions);
  }
  if (sum.is(Op::IfThenElse) && sum[1] == Expr::number(1) && sum[2] == Expr::number(0)) {
    conditions.push_back(sum[0]);
    return true;
  }
  if (sum == Expr::number(1) || sum == Expr::number(0)) {
    conditions.push_back(Expr::boolean(sum == Expr::number(1)));
    return true;
  }
  return false;
}

class Wiring {
public:
  Wiring(const System& system, Circuit& circuit, WorkBudget& budget)
      : system_(system), domains_(system.domains), circuit_(circuit), budget_(budget) {}

  void run() {
    addFacts();
    circuit_.always = add(1, {});
    never_ = add(1, {});
    for (const Action& action : system_.actions) {
      addAction(action);
    }
    for (std::size_t watch = 0; watch < system_.watches.size(); ++watch) {
      std::vector<Gate> ways;
      for (const Id way : system_.waysOf[watch]) {
        if (system_.actions[way].isPossible) {
          ways.push_back(circuit_.actions[way]);
        }
      }
      if (system_.watches[watch].onlyIfStuck) {
        ways = {gateOf(system_.uncut(system_.watches[watch].condition, budget_), true)};
      }
      circuit_.watches.push_back(add(1, ways));
    }
    for (const auto& [transition, condition] : system_.cuts) {
      circuit_.cuts.push_back(add(1, {gateOf(condition, true)}));
    }
    circuit_.initially = add(1, {gateOf(system_.uncut(system_.flat.initially, budget_), true)});
    layOutWires();
  }

private:
  static constexpr std::size_t mostCases = 256;

  void addFacts() {
    circuit_.isPinned.resize(domains_.size());
    for (Id variable = 0; variable < domains_.size(); ++variable) {
      const Codes& codes = domains_.of(variable);
      circuit_.zeroOf.push_back(codes.empty() ? 0 : circuit_.facts() - codes.front());
      circuit_.variableOf.insert(circuit_.variableOf.end(), codes.empty() ? 0 : codes.back() - codes.front() + 1,
                                 variable);
    }
    circuit_.thresholds.assign(circuit_.facts(), 1);
  }

  void connect(Gate from, Gate to) {
    budget_.spend(cost::insert);
    wires_.emplace_back(from, to);
  }

  Gate add(std::size_t threshold, const std::vector<Gate>& inputs) {
    const Gate gate = circuit_.size();
    budget_.spend(cost::make);
    circuit_.thresholds.push_back(static_cast<std::int32_t>(threshold));
    for (const Gate input : inputs) {
      connect(input, gate);
    }
    return gate;
  }

  Gate atLeast(std::int64_t threshold, std::vector<Gate> inputs) {
    budget_.spend(cost::make + inputs.size() * cost::insert);
    threshold -= static_cast<std::int64_t>(std::erase(inputs, circuit_.always));
    std::erase(inputs, never_);
    if (threshold <= 0 || threshold > countOf(inputs)) {
      return threshold <= 0 ? circuit_.always : never_;
    }
    if (inputs.size() == 1) {
      return inputs.front();
    }
    llvm::sort(inputs);
    return getOrCreate(shared_, {threshold, inputs}, [&] { return add(threshold, inputs); });
  }
  Gate all(const std::vector<Gate>& inputs) { return atLeast(countOf(inputs), inputs); }
  Gate any(std::vector<Gate> inputs) { return atLeast(1, std::move(inputs)); }

  std::vector<Gate> factsOf(Id variable, const Codes& codes) const {
    return mapToVector(codes, [&](std::int64_t code) { return circuit_.factOf(variable, code); });
  }

  Gate oneOf(Id variable, const Codes& codes) {
    return codes == domains_.of(variable) ? circuit_.always : any(factsOf(variable, codes));
  }

  Gate caseOf(const std::vector<Id>& variables, const std::vector<std::int64_t>& valuation, Gate besides) {
    std::vector<Gate> inputs = {besides};
    for (const Id variable : variables) {
      inputs.push_back(circuit_.factOf(variable, valuation[variable]));
    }
    return all(inputs);
  }

  Gate changeOf(Id variable) {
    if (!domains_.isWide(variable)) {
      return atLeast(2, factsOf(variable, domains_.of(variable)));
    }
    return getOrCreate(wideChanges_, variable, [&] { return addPinned({}, {variable}); });
  }

  Gate addPinned(const std::vector<Gate>& inputs, const std::vector<Id>& variables) {
    for (const Id variable : variables) {
      circuit_.isPinned[variable] = true;
    }
    return circuit_.pinnedGates.emplace_back(add(1, inputs));
  }

  Gate gateOf(const Expr& condition, bool truth) {
    return getOrCreate(truth ? whenTrue_ : whenFalse_, condition, [&] { return wire(condition, truth); });
  }

  std::vector<Gate> gatesOf(const std::vector<Expr>& conditions, bool truth) {
    return mapToVector(conditions, [&](const Expr& each) { return gateOf(each, truth); });
  }

  Gate wire(const Expr& condition, bool truth) {
    if (condition.isConstant()) {
      return condition.isTrue() == truth ? circuit_.always : never_;
    }
    const std::vector<Id> variables = variablesOf({condition}, budget_);
    if (variables.size() == 1 && !domains_.isWide(variables.front())) {
      return oneOf(variables.front(),
                   domains_.satisfying(truth ? condition : !condition, variables.front(), {}, budget_));
    }
    if (condition.is(Op::Not)) {
      return gateOf(condition[0], !truth);
    }
    if (condition.is(Op::And) || condition.is(Op::Or)) {
      const std::vector<Gate> parts = gatesOf(condition.operands(), truth);
      return condition.is(Op::And) == truth ? all(parts) : any(parts);
    }
    if (condition.is(Op::IfThenElse)) {
      return any({all({gateOf(condition[0], true), gateOf(condition[1], truth)}),
                  all({gateOf(condition[0], false), gateOf(condition[2], truth)})});
    }
    if (std::vector<Expr> counted; condition[1].isConstant() && addCounted(condition[0], counted)) {
      return wireCount(condition, counted, truth);
    }
    return domains_.haveAtMost(mostCases, variables, {}) ? wireCases(condition, variables, truth)
                                                         : wireTest(truth ? condition : !condition, variables);
  }

  Gate wireCount(const Expr& comparison, const std::vector<Expr>& counted, bool truth) {
    const auto fits = [&](Id count) {
      return count <= countOf(counted) &&
             Expr::apply(comparison.op(), {Expr::number(count), comparison[1]}).isTrue() == truth;
    };
    std::vector<Gate> intervals;
    for (Id least = 0; least <= countOf(counted); ++least) {
      if (fits(least)) {
        Id most = least;
        while (fits(most + 1)) {
          ++most;
        }
        intervals.push_back(
            all({atLeast(least, gatesOf(counted, true)), atLeast(countOf(counted) - most, gatesOf(counted, false))}));
        least = most;
      }
    }
    return any(intervals);
  }

  Gate wireCases(const Expr& condition, const std::vector<Id>& variables, bool truth) {
    std::vector<Gate> cases;
    domains_.all(variables, {}, condition.size(), budget_, [&](const std::vector<std::int64_t>& valuation) {
      if ((codeIn(condition, valuation) != 0) == truth) {
        cases.push_back(caseOf(variables, valuation, circuit_.always));
      }
      return true;
    });
    return any(cases);
  }

  Gate wireTest(const Expr& condition, const std::vector<Id>& variables) {
    const std::vector<Gate> changes = mapToVector(variables, [&](Id variable) { return changeOf(variable); });
    return circuit_.tests.emplace_back(addPinned(changes, variables), condition).first;
  }

  void addAction(const Action& action) {
    std::vector<Gate> guard = gatesOf(action.conditions, true);
    for (const auto& [variable, codes] : action.needs) {
      guard.push_back(oneOf(variable, codes));
    }
    const Gate gate = action.isPossible ? add(1, {all(guard)}) : add(1, {});
    circuit_.actions.push_back(gate);
    for (const auto& [variable, value] : action.assignments) {
      addEffect(gate, variable, value, action.needs);
    }
  }

  void addFact(Gate cause, Id variable, std::int64_t code) {
    const Codes& codes = domains_.of(variable);
    if (cause != never_ && std::binary_search(codes.begin(), codes.end(), code)) {
      connect(cause, circuit_.factOf(variable, code));
    }
  }

  void addEffect(Gate cause, Id variable, const Expr& value, const Confinement& needs) {
    const std::vector<Id> read = variablesOf({value}, budget_);
    if (cause == never_ || (value.is(Op::Variable) && value.id() == variable)) {
      return;
    }
    if (value.is(Op::IfThenElse)) {
      addEffect(all({cause, gateOf(value[0], true)}), variable, value[1], needs);
      addEffect(all({cause, gateOf(value[0], false)}), variable, value[2], needs);
    } else if (value.sort().is(Sort::Kind::Bool)) {
      addFact(all({cause, gateOf(value, true)}), variable, 1);
      addFact(all({cause, gateOf(value, false)}), variable, 0);
    } else if (!domains_.isWide(variable) && domains_.haveAtMost(mostCases, read, needs)) {
      domains_.all(read, needs, value.size(), budget_, [&](const std::vector<std::int64_t>& valuation) {
        addFact(caseOf(read, valuation, cause), variable, codeIn(value, valuation));
        return true;
      });
    } else {
      const Gate gate = addPinned({cause}, read);
      circuit_.isPinned[variable] = true;
      const std::vector<Gate> results =
          domains_.isWide(variable) ? std::vector{changeOf(variable)} : factsOf(variable, domains_.of(variable));
      for (const Gate result : results) {
        connect(gate, result);
      }
    }
  }

  void layOutWires() {
    llvm::sort(wires_);
    circuit_.firstOutput.resize(circuit_.size() + 1);
    for (const auto& [from, to] : wires_) {
      ++circuit_.firstOutput[from + 1];
      circuit_.outputs.push_back(to);
    }
    std::partial_sum(circuit_.firstOutput.begin(), circuit_.firstOutput.end(), circuit_.firstOutput.begin());
  }

  const System& system_;
  const Domains& domains_;
  Circuit& circuit_;
  WorkBudget& budget_;
  Gate never_ = 0;
  std::vector<std::pair<Gate, Gate>> wires_;
  std::map<std::pair<std::int64_t, std::vector<Gate>>, Gate> shared_;
  std::map<Id, Gate> wideChanges_;
  std::unordered_map<Expr, Gate, ExprHash> whenTrue_;
  std::unordered_map<Expr, Gate, ExprHash> whenFalse_;
};

} // namespace

Circuit::Circuit(const System& system, WorkBudget& budget) {
  Wiring(system, *this, budget).run();
}

std::vector<Gate> initialFacts(const System& system, const Circuit& circuit) {
  std::vector<Gate> facts;
  for (Id variable = 0; variable < system.domains.size(); ++variable) {
    const std::optional<Value>& initial = system.flat.variables()[variable].initial;
    for (const std::int64_t code : system.domains.of(variable)) {
      if (!initial || codeOf(*initial) == code) {
        facts.push_back(circuit.factOf(variable, code));
      }
    }
  }
  return facts;
}

Domains possibleValues(const System& system, WorkBudget& budget) {
  const Circuit circuit(system, budget);
  std::vector<std::int32_t> missing = circuit.thresholds;
  std::vector<Gate> signals = initialFacts(system, circuit);
  signals.push_back(circuit.always);
  llvm::append_range(signals, llvm::make_first_range(circuit.tests));
  while (!signals.empty()) {
    const Gate gate = signals.back();
    signals.pop_back();
    if (--missing[gate] == 0) {
      llvm::append_range(signals, circuit.outputsOf(gate));
    }
  }
  Domains domains = system.domains;
  for (Id variable = 0; variable < domains.size(); ++variable) {
    Codes codes = domains.of(variable);
    std::erase_if(codes, [&](std::int64_t code) { return missing[circuit.factOf(variable, code)] > 0; });
    domains.narrow(variable, std::move(codes));
  }
  return domains;
}

} // namespace lowerc::backends::reduction
