// The structural concurrency relation of Kovalyov and Esparza: the least one that holds of the initial places, and in
// which the outputs of a transition are concurrent with one another and with whatever all its inputs are.
#include "passes/abstract/data/control_net.h"

#include <algorithm>
#include <set>

namespace lowerc::passes {

using namespace ir;

namespace {

class Concurrency {
public:
  Concurrency(const Model& model, ControlNet& net)
      : model_(model), net_(net), marked_(net.placeCount), relation_(net.placeCount, marked_) {}

  void run() {
    mark(net_.initial, llvm::BitVector(net_.placeCount));
    for (bool changed = true; changed;) {
      changed = false;
      for (Id rule = 0; rule < countOf(net_.transitions); ++rule) {
        changed = fire(rule) || changed;
      }
    }
  }

private:
  bool fire(Id rule) {
    ControlNet::Transition& transition = net_.transitions[rule];
    transition.concurrent = marked_;
    for (const Id input : transition.inputs) {
      if (!marked_.test(input)) {
        transition.concurrent.reset();
        return false;
      }
      transition.concurrent &= relation_[input];
    }
    for (const Move& move : model_.rules[rule].moves) {
      const Id object = move.object.isConstant() ? move.object.value().object() : none;
      if (const Id first = object == none ? none : net_.firstPlace[object]; first != none) {
        transition.concurrent.reset(first, first + model_.classes[move.object.sort().id].locations.size());
      }
    }
    return mark(transition.outputs, transition.concurrent);
  }

  bool mark(const std::vector<Id>& places, llvm::BitVector alongside) {
    bool changed = false;
    for (const Id place : places) {
      changed = changed || !marked_.test(place);
      marked_.set(place);
      alongside.set(place);
    }
    for (const Id place : places) {
      llvm::BitVector fresh = alongside;
      fresh.reset(relation_[place]).reset(place);
      for (const unsigned other : fresh.set_bits()) {
        relation_[place].set(other);
        relation_[other].set(place);
        changed = true;
      }
    }
    return changed;
  }

  const Model& model_;
  ControlNet& net_;
  llvm::BitVector marked_;
  std::vector<llvm::BitVector> relation_;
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
