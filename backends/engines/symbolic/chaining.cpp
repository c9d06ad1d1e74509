// Roig's chaining, in reverse postorder as in dataflow analysis. After a hundred conditions on as many fields, the
// states at one distance from the start would have to count the branches taken, which needs large diagrams. Here all
// the branches that meet at a location have arrived before any step leaves it, so that nothing is counted.
#include "backends/engines/symbolic/reachability.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

/// A class and one of its locations.
using ControlPoint = std::pair<Id, Id>;

/// The transitions that move an object, each before those that can follow it, except around a loop.
std::vector<Id> inReversePostorder(const FlatModel& flat) {
  std::map<ControlPoint, std::vector<Id>> leaving;
  for (Id id = 0; id < countOf(flat.transitions); ++id) {
    for (const Move& move : flat.movesOf(flat.transitions[id])) {
      leaving[{move.object.sort().id, move.from}].push_back(id);
    }
  }
  std::vector<Id> order;
  std::vector<bool> isVisited(flat.transitions.size());
  const std::function<void(ControlPoint)> visit = [&](ControlPoint point) {
    std::vector<Id> own = std::exchange(leaving[point], {});
    std::erase_if(own, [&](Id id) { return isVisited[id]; });
    for (const Id id : own) {
      isVisited[id] = true;
    }
    for (const Id id : own) {
      for (const Move& move : flat.movesOf(flat.transitions[id])) {
        visit({move.object.sort().id, move.to});
      }
    }
    order.insert(order.end(), own.rbegin(), own.rend());
  };
  for (const Object& object : flat.model().objects) {
    visit({object.owner, object.location});
  }
  for (const auto& each : llvm::make_first_range(leaving)) {
    visit(each);
  }
  std::reverse(order.begin(), order.end());
  return order;
}

/// A transition that moves nothing, such as a partner's answer, follows each one that writes what its guard reads.
std::vector<Id> chainOrderOf(const FlatModel& flat) {
  std::vector<Id> order;
  std::map<Id, std::set<Id>> readers;
  for (Id id = 0; id < countOf(flat.transitions); ++id) {
    if (flat.movesOf(flat.transitions[id]).empty()) {
      order.push_back(id);
      flat.transitions[id].guard.visit([&](const Expr& node) {
        if (node.is(Op::Variable) && !isInput(node)) {
          readers[node.id()].insert(id);
        }
      });
    }
  }
  for (const Id id : inReversePostorder(flat)) {
    std::set<Id> woken;
    for (const Id variable : llvm::make_first_range(flat.transitions[id].assignments)) {
      woken.insert(readers[variable].begin(), readers[variable].end());
    }
    order.push_back(id);
    llvm::append_range(order, woken);
  }
  return order;
}

/// For each location, those that one move leads to. The location `none` stands for all.
using ControlFlow = std::map<ControlPoint, std::set<Id>>;

bool mayComeBack(const ControlFlow& flow, const Move& move) {
  std::set<Id> seen = {move.to, none};
  for (std::vector<Id> pending = {move.to, none}; !pending.empty();) {
    const auto found = flow.find({move.object.sort().id, pending.back()});
    pending.pop_back();
    if (found != flow.end()) {
      llvm::copy_if(found->second, std::back_inserter(pending), [&](Id next) { return seen.insert(next).second; });
    }
  }
  return seen.contains(move.from);
}

/// Applies the relations in turn, until none finds anything. `extend` takes the position of one and the states that are
/// new to it, and returns all states.
template <class Order, class Extend>
bdd sweep(const Order& order, std::size_t relations, bdd states, const Extend& extend) {
  std::vector<bdd> done(relations);
  for (bdd before; !same(before, states);) {
    before = states;
    for (const Id index : order) {
      Package::pause();
      if (const bdd fresh = states ^ std::exchange(done[index], states); !isEmpty(fresh)) {
        states = extend(index, fresh);
      }
    }
  }
  return states;
}

} // namespace

Chain::Chain(const FlatModel& flat, const std::vector<Relation>& relations)
    : flat_(flat), relations_(relations), order_(chainOrderOf(flat)) {}

void Chain::close(History& history) const {
  sweep(order_, relations_.size(), history.all(), [&](Id index, const bdd& fresh) {
    history.add(relations_[index].image(fresh));
    return history.all();
  });
}

bdd Chain::until(const bdd& hold, bdd goal, const bdd& reachable, const std::function<bdd(const bdd&)>& rewind) const {
  while (targets_.size() < relations_.size()) {
    targets_.push_back(relations_[targets_.size()].image(reachable));
  }
  return sweep(llvm::reverse(order_), relations_.size(), goal, [&](Id index, const bdd& fresh) {
    return goal |= relations_[index].preimage(rewind(fresh & targets_[index])) & hold;
  });
}

bdd Chain::sourcesInLoops(const bdd& reachable) const {
  ControlFlow flow;
  for (const Transition& transition : flat_.transitions) {
    for (const Move& move : flat_.movesOf(transition)) {
      flow[{move.object.sort().id, move.from}].insert(move.to);
    }
  }
  bdd sources;
  for (const auto& [transition, relation] : llvm::zip(flat_.transitions, relations_)) {
    if (llvm::all_of(flat_.movesOf(transition), [&](const Move& move) { return mayComeBack(flow, move); })) {
      sources |= relation.preimage(bddtrue) & reachable;
    }
  }
  return sources;
}

} // namespace lowerc::backends::symbolic
