// Finds the sticky transitions of Kurshan, Levin, Minea, Peled and Yenigün. Around a cycle of states each variable
// comes back to its value, so a transition that surely changes a variable, in a way that the others cannot undo, lies
// on none. Such transitions are taken away until none is left; then the back edges of one variable are, and so on.
#include "backends/engines/explicit/reduction/system.h"
#include "ir/core/ranges.h"

#include <set>

namespace lowerc::backends::reduction {

using namespace ir;

namespace {

/// How transitions change one variable: a graph of its values, and of a node between them for each way to change.
class ValueGraph {
public:
  ValueGraph(const Codes& codes, WorkBudget& budget) : codes_(codes), budget_(budget), nodes_(codes.size()) {}

  void add(Id transition, const Codes& from, const Codes& to) {
    budget_.spend(sizeof(Node) + (from.size() + to.size()) * cost::insert);
    edges_ += from.size() + to.size();
    const Id change = append(nodes_, Node{transition});
    for (const std::int64_t code : from) {
      nodes_[nodeOf(code)].next.push_back(change);
      nodes_[change].previous.push_back(nodeOf(code));
    }
    for (const std::int64_t code : to) {
      nodes_[change].next.push_back(nodeOf(code));
      nodes_[nodeOf(code)].previous.push_back(change);
    }
  }
  void noteThatItMayStay(Id transition) { mayStay_.insert(transition); }

  /// The remaining transitions that surely change the variable, and only outside the cycles of its values.
  std::set<Id> withoutReturn(const std::vector<bool>& remains) const {
    spendOnWalk();
    const std::vector<bool> isAfterCycle = afterCycles(remains, &Node::next);
    const std::vector<bool> isBeforeCycle = afterCycles(remains, &Node::previous);
    std::set<Id> found;
    std::set<Id> mayReturn = mayStay_;
    for (Id id = countOf(codes_); id < countOf(nodes_); ++id) {
      if (remains[nodes_[id].transition]) {
        (isAfterCycle[id] && isBeforeCycle[id] ? mayReturn : found).insert(nodes_[id].transition);
      }
    }
    std::erase_if(found, [&](Id transition) { return mayReturn.contains(transition); });
    return found;
  }

  /// The remaining transitions that close a cycle in a depth-first search.
  std::vector<Id> backEdges(const std::vector<bool>& remains, std::int64_t start) const {
    spendOnWalk();
    enum class Mark { New, Open, Done };
    std::vector<Mark> marks(nodes_.size(), Mark::New);
    std::vector<Id> found;
    std::vector<std::pair<Id, std::size_t>> stack;
    for (Id offset = 0; offset < countOf(codes_); ++offset) {
      const Id root = (nodeOf(start) + offset) % countOf(codes_);
      if (marks[root] == Mark::New) {
        stack.emplace_back(root, 0);
      }
      while (!stack.empty()) {
        const auto [id, position] = stack.back();
        ++stack.back().second;
        marks[id] = position < nodes_[id].next.size() ? Mark::Open : Mark::Done;
        if (marks[id] == Mark::Done) {
          stack.pop_back();
        } else if (const Id next = nodes_[id].next[position]; marks[next] == Mark::Open) {
          found.push_back(std::max(nodes_[id].transition, nodes_[next].transition));
        } else if (marks[next] == Mark::New && isThere(next, remains)) {
          stack.emplace_back(next, 0);
        }
      }
    }
    return found;
  }

private:
  struct Node {
    /// `none` for a value.
    Id transition = none;
    std::vector<Id> next;
    std::vector<Id> previous;
  };

  void spendOnWalk() const { budget_.spend(nodes_.size() * cost::insert + edges_ * cost::read); }
  Id nodeOf(std::int64_t code) const { return static_cast<Id>(llvm::lower_bound(codes_, code) - codes_.begin()); }
  bool isThere(Id id, const std::vector<bool>& remains) const {
    return nodes_[id].transition == none || remains[nodes_[id].transition];
  }

  /// The nodes that a topological sort along `edges` does not get to.
  std::vector<bool> afterCycles(const std::vector<bool>& remains, std::vector<Id> Node::* edges) const {
    std::vector<int> entering(nodes_.size());
    std::vector<bool> isLeft(nodes_.size());
    for (Id id = 0; id < countOf(nodes_); ++id) {
      isLeft[id] = isThere(id, remains);
      for (const Id next : nodes_[id].*edges) {
        entering[next] += isLeft[id] ? 1 : 0;
      }
    }
    std::vector<Id> pending = filterToVector(idsOf(nodes_), [&](Id id) { return isLeft[id] && entering[id] == 0; });
    while (!pending.empty()) {
      const Id id = pending.back();
      pending.pop_back();
      isLeft[id] = false;
      llvm::copy_if(nodes_[id].*edges, std::back_inserter(pending),
                    [&](Id next) { return --entering[next] == 0 && isLeft[next]; });
    }
    return isLeft;
  }

  const Codes& codes_;
  WorkBudget& budget_;
  std::vector<Node> nodes_;
  std::size_t edges_ = 0;
  std::set<Id> mayStay_;
};

class CycleBreaking {
public:
  CycleBreaking(const System& system, WorkBudget& budget) : system_(system), domains_(system.domains), budget_(budget) {
    for (Id variable = 0; variable < domains_.size(); ++variable) {
      graphs_.emplace_back(domains_.of(variable), budget);
      changed_.insert(variable);
    }
    for (Id id = 0; id < system.transitions(); ++id) {
      remains_.push_back(system.actions[id].isPossible);
      for (const auto& [variable, value] : system.actions[id].assignments) {
        if (!domains_.isWide(variable)) {
          addChanges(id, variable, value);
        }
      }
    }
  }

  std::vector<Id> run() {
    std::vector<Id> breakers;
    removeThoseWithoutReturn();
    // A loop of control has one back edge, where the data that it changes has many.
    for (const bool ofLocations : {true, false}) {
      for (Id id = 0; id < domains_.size(); ++id) {
        const Variable& variable = system_.flat.variables()[id];
        if (domains_.isWide(id) || ofLocations != variable.isLocation()) {
          continue;
        }
        const std::int64_t start = variable.initial ? codeOf(*variable.initial) : 0;
        for (const Id transition : graphs_[id].backEdges(remains_, start)) {
          breakers.push_back(transition);
          remove(transition);
        }
        removeThoseWithoutReturn();
      }
    }
    llvm::copy_if(idsOf(remains_), std::back_inserter(breakers), [&](Id id) { return remains_[id]; });
    return breakers;
  }

private:
  void addChanges(Id transition, Id variable, const Expr& value) {
    const Codes& all = domains_.of(variable);
    const Codes& from = domains_.of(variable, system_.actions[transition].needs);
    const auto addOne = [&](Codes before, std::int64_t after) {
      if (std::erase(before, after) > 0) {
        graphs_[variable].noteThatItMayStay(transition);
      }
      if (!before.empty() && std::binary_search(all.begin(), all.end(), after)) {
        graphs_[variable].add(transition, before, {after});
      }
    };
    if (value.isConstant()) {
      addOne(from, codeOf(value.value()));
    } else if (variablesOf({value}, budget_) == std::vector{variable}) {
      domains_.all({variable}, system_.actions[transition].needs, value.size(), budget_,
                   [&](const std::vector<std::int64_t>& valuation) {
                     addOne({valuation[variable]}, codeIn(value, valuation));
                     return true;
                   });
    } else if (value.is(Op::IfThenElse)) {
      addChanges(transition, variable, value[1]);
      addChanges(transition, variable, value[2]);
    } else {
      graphs_[variable].add(transition, from, all);
    }
  }

  void remove(Id transition) {
    remains_[transition] = false;
    for (const Id variable : llvm::make_first_range(system_.actions[transition].assignments)) {
      changed_.insert(variable);
    }
  }

  void removeThoseWithoutReturn() {
    while (!changed_.empty()) {
      const Id variable = changed_.extract(changed_.begin()).value();
      for (const Id transition : graphs_[variable].withoutReturn(remains_)) {
        remove(transition);
      }
    }
  }

  const System& system_;
  const Domains& domains_;
  WorkBudget& budget_;
  std::vector<ValueGraph> graphs_;
  std::vector<bool> remains_;
  std::set<Id> changed_;
};

} // namespace

std::vector<Id> cycleBreakers(const System& system, WorkBudget& budget) {
  return CycleBreaking(system, budget).run();
}

} // namespace lowerc::backends::reduction
