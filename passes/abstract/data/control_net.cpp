// The structural concurrency relation of Kovalyov and Esparza: the least one that holds of the initial places, and in
// which the outputs of a transition are concurrent with one another and with whatever all its inputs are.
#include "passes/abstract/data/control_net.h"

#include "ir/analysis/pair_relation.h"

#include <set>
#include <utility>

namespace lowerc::passes {

using namespace ir;

namespace {

class Concurrency {
public:
  Concurrency(const Model& model, ControlNet& net) : model_(model), net_(net), pairs_(net.placeCount) {}

  void run() {
    mark(net_.initial, llvm::BitVector(net_.placeCount));
    for (PairRelation::Time sweptAt = 0; std::exchange(sweptAt, pairs_.now()) < pairs_.now();) {
      for (Id rule = 0; rule < countOf(net_.transitions); ++rule) {
        fire(rule);
      }
    }
  }

private:
  void fire(Id rule) {
    ControlNet::Transition& transition = net_.transitions[rule];
    transition.concurrent = pairs_.reachable();
    for (const Id input : transition.inputs) {
      if (!pairs_.reachable().test(input)) {
        transition.concurrent.reset();
        return;
      }
      transition.concurrent &= pairs_.partnersOf(input);
    }
    for (const Move& move : model_.rules[rule].moves) {
      const Id object = move.object.isConstant() ? move.object.value().object() : none;
      if (const Id first = object == none ? none : net_.firstPlace[object]; first != none) {
        transition.concurrent.reset(first, first + model_.classes[move.object.sort().id].locations.size());
      }
    }
    mark(transition.outputs, transition.concurrent);
  }

  void mark(const std::vector<Id>& places, llvm::BitVector alongside) {
    for (const Id place : places) {
      alongside.set(place);
    }
    for (const Id place : places) {
      pairs_.add(place, alongside.reset(place));
      alongside.set(place);
    }
  }

  const Model& model_;
  ControlNet& net_;
  PairRelation pairs_;
};

} // namespace

ControlNet controlNetOf(const Model& model) {
  std::set<Id> movedIndirectly;
  for (const Rule& rule : model.rules) {
    for (const Move& move : rule.moves) {
      if (!move.object.isConstant() || move.object.value().object() == none) {
        movedIndirectly.insert(move.object.sort().id);
      }
    }
  }
  ControlNet net;
  for (const Object& object : model.objects) {
    const Id locations = movedIndirectly.contains(object.owner) ? 0 : countOf(model.classes[object.owner].locations);
    net.firstPlace.push_back(locations == 0 ? none : net.placeCount);
    if (locations != 0) {
      net.initial.push_back(net.placeCount + object.location);
    }
    net.placeCount += locations;
  }
  for (const Rule& rule : model.rules) {
    ControlNet::Transition& transition = net.transitions.emplace_back();
    for (const Move& move : rule.moves) {
      if (!movedIndirectly.contains(move.object.sort().id)) {
        const Id first = net.firstPlace[move.object.value().object()];
        transition.outputs.push_back(first + move.to);
        if (move.from != none) {
          transition.inputs.push_back(first + move.from);
        }
      }
    }
  }
  return net;
}

void findConcurrency(const Model& model, ControlNet& net) {
  Concurrency(model, net).run();
}

} // namespace lowerc::passes
