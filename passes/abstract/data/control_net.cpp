// The structural concurrency relation of Kovalyov and Esparza: the least one that holds of the initial places, and in
// which the outputs of a transition are concurrent with one another and with whatever all its inputs are.
#include "passes/abstract/data/control_net.h"

#include "ir/analysis/pair_relation.h"

#include <llvm/ADT/STLExtras.h>

#include <set>
#include <utility>

namespace lowerc::passes {

using namespace ir;

ControlNet controlNetOf(const Model& model) {
  std::set<Id> movedIndirectly;
  for (const Rule& rule : model.rules) {
    for (const Move& move : rule.moves) {
      if (namedObject(move.object) == none) {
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
      if (const Id first = net.firstPlaceOf(move); first != none) {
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
  PairRelation pairs(net.placeCount);
  const auto mark = [&](const std::vector<Id>& places, llvm::BitVector alongside) {
    for (const Id place : places) {
      alongside.set(place);
    }
    for (const Id place : places) {
      pairs.add(place, alongside.reset(place));
      alongside.set(place);
    }
  };
  mark(net.initial, llvm::BitVector(net.placeCount));
  for (PairRelation::Time sweptAt = 0; std::exchange(sweptAt, pairs.now()) < pairs.now();) {
    for (auto [transition, rule] : llvm::zip(net.transitions, model.rules)) {
      if (!llvm::all_of(transition.inputs, [&](Id input) { return pairs.reachable().test(input); })) {
        continue;
      }
      transition.concurrent = pairs.reachable();
      for (const Id input : transition.inputs) {
        transition.concurrent &= pairs.partnersOf(input);
      }
      for (const Move& move : rule.moves) {
        if (const Id first = net.firstPlaceOf(move); first != none) {
          transition.concurrent.reset(first, first + model.classes[move.object.sort().id].locations.size());
        }
      }
      mark(transition.outputs, transition.concurrent);
    }
  }
}

} // namespace lowerc::passes
