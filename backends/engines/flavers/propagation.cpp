// The state propagation of FLAVERS: a forward, any-path dataflow analysis whose values are sets of tuples, each with a
// state of the property and of every constraint. A tuple enters each node at most once, so the work is the number of
// edges times the number of tuples, and with no constraints that is the number of the property's states.
#include "backends/common/budget.h"
#include "backends/engines/flavers/searches.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <bit>
#include <cstring>
#include <deque>

namespace lowerc::backends::flavers {

using namespace ir;

namespace {

using NodeWord = std::uint64_t;
constexpr std::size_t nodesPerWord = 64;

/// Adds the codes with which the term compares the variable. Returns false if it uses the variable in any other way.
bool addTestedCodes(const Term& term, Id variable, std::set<std::int64_t>& codes) {
  if (isEquality(term.op) && term.operands[0].op == Op::Variable && term.operands[1].op == Op::Constant) {
    if (term.operands[0].leaf == variable) {
      codes.insert(term.operands[1].leaf);
    }
    return true;
  }
  return !llvm::is_contained(term.reads, variable) ||
         (term.op != Op::Variable &&
          llvm::all_of(term.operands, [&](const Term& each) { return addTestedCodes(each, variable, codes); }));
}

/// How one node reads one tracked variable.
class Reading {
public:
  Reading(const Net& net, const Constraints& constraints, const TraceFlowGraph::Node& node, Id variable)
      : net_(net), constraints_(constraints), node_(node), variable_(variable) {
    for (const Term* term : node.action->termsFor([&](Id written) { return constraints.tracks(written); })) {
      isOnlyTested_ = addTestedCodes(*term, variable, tested_) && isOnlyTested_;
    }
  }

  Id variable() const { return variable_; }

  /// The values that silent moves can give it for this node. Of those that the node cannot tell apart, a later one adds
  /// nothing, since the moves to it can still be made afterwards.
  const std::vector<Fact>& choicesFrom(Fact current) {
    const auto [entry, isNew] = choices_.try_emplace(current);
    std::vector<Fact>& choices = entry->second;
    if (!isNew) {
      return choices;
    }
    for (const Fact fact : constraints_.closureOf(current)) {
      const auto covers = [&](Fact kept) { return isPlain(kept) && isPlain(fact) && constraints_.leadsTo(kept, fact); };
      if ((variable_ >= net_.modelVariables() || node_.before.test(fact)) && llvm::none_of(choices, covers)) {
        choices.push_back(fact);
      }
    }
    return choices;
  }

private:
  bool isPlain(Fact fact) const { return isOnlyTested_ && !tested_.contains(net_.codeOf(fact)); }

  const Net& net_;
  const Constraints& constraints_;
  const TraceFlowGraph::Node& node_;
  Id variable_;
  bool isOnlyTested_ = true;
  std::set<std::int64_t> tested_;
  llvm::DenseMap<Fact, std::vector<Fact>> choices_;
};

class Propagation {
public:
  Propagation(const Net& net, const TraceFlowGraph& graph, const Constraints& constraints, const Setting& setting,
              WorkMeter& effort)
      : net_(net), graph_(graph), constraints_(constraints), setting_(setting), effort_(effort),
        words_((graph.nodes.size() + nodesPerWord - 1) / nodesPerWord), values_(net.variables(), none), next_(values_),
        transfers_(graph.nodes.size()), admitting_(net.firstFact(net.variables())) {
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
      prepare(node);
    }
  }

  std::optional<Path> run() {
    next_ = net_.start();
    for (Id variable = 0; variable < net_.variables(); ++variable) {
      if (!constraints_.tracks(variable)) {
        next_[variable] = none;
      }
    }
    addInitialTuples();
    constexpr std::size_t batch = 1024;
    for (std::size_t at = 0; at < arrivals_.size(); ++at) {
      if (at % batch == batch - 1) {
        effort_.spend(batch, arrivals_.size() * sizeof(Arrival) + tuples_.size() * bytesPerTuple());
      }
      const Arrival arrival = arrivals_[at];
      bool isFound = false;
      transfer(arrival, [&] {
        isFound = graph_.nodes[arrival.node].id == none;
        leave(arrival.node, static_cast<Id>(at));
      });
      if (isFound) {
        effort_.spend(at % batch);
        return pathTo(static_cast<Id>(at));
      }
    }
    effort_.spend(arrivals_.size() % batch);
    return std::nullopt;
  }

private:
  /// A tuple that has entered a node, and the arrival whose outcome it is.
  struct Arrival {
    Id node;
    Id tuple;
    Id cause;
  };
  struct Transfer {
    std::vector<Reading> readings;
    /// Only what bears on tracked variables.
    Action action;
    std::vector<NodeWord> successors;
  };
  /// Facts fit, since there is a limit on them.
  using Packed = std::uint16_t;

  std::size_t bytesPerTuple() const {
    constexpr std::size_t overhead = 48;
    return overhead + constraints_.tracked().size() * sizeof(Packed) + words_ * sizeof(NodeWord);
  }

  void prepare(std::size_t index) {
    const TraceFlowGraph::Node& node = graph_.nodes[index];
    Transfer& transfer = transfers_[index];
    for (const Id variable : constraints_.readsOf(*node.action)) {
      transfer.readings.emplace_back(net_, constraints_, node, variable);
    }
    const auto isTracked = [&](Id variable) { return constraints_.tracks(variable); };
    llvm::copy_if(node.action->tests, std::back_inserter(transfer.action.tests),
                  [&](const Term& test) { return llvm::any_of(test.reads, isTracked); });
    llvm::copy_if(llvm::concat<const Update>(node.action->updates, node.action->notices),
                  std::back_inserter(transfer.action.updates),
                  [&](const Update& update) { return isTracked(update.variable); });
    transfer.successors.resize(words_);
    for (const std::size_t to : node.successors.set_bits()) {
      transfer.successors[to / nodesPerWord] |= NodeWord{1} << (to % nodesPerWord);
    }
  }

  /// The nodes that a constraint in this state does not rule out.
  const std::vector<NodeWord>& admitting(Fact fact) {
    std::vector<NodeWord>& nodes = admitting_[fact];
    if (nodes.empty()) {
      nodes.resize(words_, ~NodeWord{0});
      for (std::size_t node = 0; node < transfers_.size(); ++node) {
        for (Reading& reading : transfers_[node].readings) {
          if (reading.variable() == net_.variableOf(fact) && reading.choicesFrom(fact).empty()) {
            nodes[node / nodesPerWord] &= ~(NodeWord{1} << (node % nodesPerWord));
          }
        }
      }
    }
    return nodes;
  }

  void addInitialTuples() {
    const auto open = llvm::find_if(constraints_.tracked(), [&](Id variable) { return next_[variable] == none; });
    if (!net_.mayBe(setting_.initially, true, {&next_, &graph_.nodes.front().before})) {
      return;
    }
    if (open == constraints_.tracked().end()) {
      effort_.spend(1, tuples_.size() * bytesPerTuple());
      if (net_.evaluate(setting_.excluded, next_) == 0) {
        leave(0, none);
      }
      return;
    }
    for (const Fact fact : net_.possibleFacts(*open, {})) {
      next_[*open] = fact;
      addInitialTuples();
    }
    next_[*open] = none;
  }

  /// Sends the tuple in `next_` along the node's edges, to where it has not been yet.
  void leave(Id node, Id cause) {
    packed_.clear();
    for (const Id variable : constraints_.tracked()) {
      packed_.push_back(next_[variable]);
    }
    const llvm::StringRef key(reinterpret_cast<const char*>(packed_.data()), packed_.size() * sizeof(Packed));
    const auto [entry, isNew] = ids_.try_emplace(key, countOf(tuples_));
    const Id tuple = entry->second;
    if (isNew) {
      tuples_.push_back(entry->getKeyData());
      unvisited_.resize(unvisited_.size() + words_, ~NodeWord{0});
      for (const Packed fact : packed_) {
        const std::vector<NodeWord>& nodes = admitting(fact);
        std::transform(nodes.begin(), nodes.end(), &unvisited_[tuple * words_], &unvisited_[tuple * words_],
                       std::bit_and());
      }
    }
    for (std::size_t word = 0; word < words_; ++word) {
      NodeWord& unvisited = unvisited_[tuple * words_ + word];
      for (NodeWord nodes = unvisited & transfers_[node].successors[word]; nodes != 0; nodes &= nodes - 1) {
        arrivals_.push_back({static_cast<Id>(word * nodesPerWord) + std::countr_zero(nodes), tuple, cause});
      }
      unvisited &= ~transfers_[node].successors[word];
    }
  }

  void unpack(Id tuple, Valuation& values) {
    packed_.resize(constraints_.tracked().size());
    if (!packed_.empty()) {
      std::memcpy(packed_.data(), tuples_[tuple], packed_.size() * sizeof(Packed));
    }
    for (const auto& [variable, fact] : llvm::zip(constraints_.tracked(), packed_)) {
      values[variable] = fact;
    }
  }

  /// Calls `see` with each tuple that can leave the node in `next_`, and what the node has read in `values_`.
  void transfer(const Arrival& arrival, llvm::function_ref<void()> see) {
    unpack(arrival.tuple, values_);
    read(arrival.node, 0, see);
  }

  void read(Id node, std::size_t index, llvm::function_ref<void()> see) {
    Transfer& transfer = transfers_[node];
    if (index == transfer.readings.size()) {
      if (net_.mayFire(transfer.action, {&values_, &graph_.nodes[node].before})) {
        for (const Id variable : constraints_.tracked()) {
          next_[variable] = values_[variable];
        }
        write(node, 0, see);
      }
      return;
    }
    Fact& value = values_[transfer.readings[index].variable()];
    const Fact current = value;
    // A copy, since looking up other choices meanwhile may move these.
    const std::vector<Fact>& known = transfer.readings[index].choicesFrom(current);
    for (const Fact choice : llvm::SmallVector<Fact>(known.begin(), known.end())) {
      value = choice;
      read(node, index + 1, see);
    }
    value = current;
  }

  void write(Id node, std::size_t index, llvm::function_ref<void()> see) {
    const std::vector<Update>& updates = transfers_[node].action.updates;
    if (index == updates.size()) {
      const Id id = graph_.nodes[node].id;
      if (net_.evaluate(setting_.excluded, next_) == 0 &&
          (id == none || id == setting_.gate || net_.evaluate(setting_.fenced, next_) == 0)) {
        see();
      }
      return;
    }
    const Update& update = updates[index];
    if (llvm::all_of(update.value.reads, [&](Id variable) { return values_[variable] != none; })) {
      next_[update.variable] = net_.factOf(update.variable, net_.evaluate(update.value, values_));
      if (next_[update.variable] != none) {
        write(node, index + 1, see);
      }
      return;
    }
    for (const Fact fact : net_.outcomes(update, {&values_, &graph_.nodes[node].before})) {
      next_[update.variable] = fact;
      write(node, index + 1, see);
    }
  }

  Path pathTo(Id last) {
    Path path{Valuation(net_.variables(), none)};
    std::optional<Valuation> after;
    for (Id at = last; at != none; at = arrivals_[at].cause) {
      const Arrival& arrival = arrivals_[at];
      Path::Stop stop{graph_.nodes[arrival.node].id, graph_.nodes[arrival.node].action};
      transfer(arrival, [&] {
        if (stop.after.empty() && next_ == after.value_or(next_)) {
          stop.after = next_;
          for (const Reading& each : transfers_[arrival.node].readings) {
            stop.read.push_back(values_[each.variable()]);
          }
        }
      });
      path.stops.push_back(std::move(stop));
      unpack(arrival.tuple, path.start);
      after = path.start;
    }
    std::reverse(path.stops.begin(), path.stops.end());
    return path;
  }

  const Net& net_;
  const TraceFlowGraph& graph_;
  const Constraints& constraints_;
  const Setting& setting_;
  WorkMeter& effort_;
  std::size_t words_;
  Valuation values_;
  Valuation next_;
  std::vector<Packed> packed_;
  std::vector<Transfer> transfers_;
  std::vector<std::vector<NodeWord>> admitting_;
  llvm::StringMap<Id, llvm::BumpPtrAllocator> ids_;
  std::vector<const char*> tuples_;
  /// For each tuple, the nodes that it may still enter.
  std::vector<NodeWord> unvisited_;
  std::deque<Arrival> arrivals_;
};

} // namespace

void WorkMeter::spend(std::uint64_t amount, std::size_t bytesInUse) {
  spent_ += amount;
  if (spent_ > limit_) {
    throw OutOfBudget(exhausted());
  }
  checkBudget(resources_, bytesInUse);
}

std::optional<Path> propagate(const Net& net, const TraceFlowGraph& graph, const Constraints& constraints,
                              const Setting& setting, WorkMeter& effort) {
  return Propagation(net, graph, constraints, setting, effort).run();
}

} // namespace lowerc::backends::flavers
