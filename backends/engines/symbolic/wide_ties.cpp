// What belongs together in the order of a model with wide messages.
#include "backends/engines/symbolic/order.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

constexpr std::size_t fewVariables = 4;

Tie numbersIn(const FlatModel& flat, const Expr& expr) {
  Tie read;
  expr.visit([&](const Expr& node) {
    if (node.is(Op::Variable)) {
      read.insert(numberOf(flat, node));
    }
  });
  return read;
}

/// What a transition computes a variable from.
struct Definition {
  Tie sources;
  bool isPlainCopy = false;
};

std::map<Id, Definition> definitionsIn(const FlatModel& flat, const Transition& transition) {
  std::map<Id, Definition> definitions;
  for (const auto& [target, value] : transition.assignments) {
    if (!isAfterStep(value)) {
      definitions[target] = {numbersIn(flat, value), value.is(Op::Variable)};
    }
  }
  for (const std::vector<Case>& choice : transition.choices) {
    for (const Case& each : choice) {
      for (const auto& [target, value] : each.assignments) {
        definitions[target].sources.merge(numbersIn(flat, each.when));
        definitions[target].sources.merge(numbersIn(flat, value));
      }
    }
  }
  return definitions;
}

/// Leaves out what many values read, such as the presence of the section that they are in.
Copies copiesBy(const FlatModel& flat, const Transition& transition) {
  std::map<Id, Definition> definitions = definitionsIn(flat, transition);
  std::map<Id, std::size_t> readers;
  std::map<Id, std::size_t> plainReaders;
  for (const Definition& definition : llvm::make_second_range(definitions)) {
    for (const Id source : definition.sources) {
      ++readers[source];
      plainReaders[source] += definition.isPlainCopy ? 1 : 0;
    }
  }
  Copies copies;
  for (auto& [target, definition] : definitions) {
    const auto& counts = definition.isPlainCopy ? plainReaders : readers;
    std::erase_if(definition.sources, [&](Id source) { return counts.at(source) >= fewVariables; });
    if (definition.sources.size() <= fewVariables) {
      for (const Id source : definition.sources) {
        copies.emplace_back(target, source);
      }
    }
  }
  return copies;
}

/// Finds the condition that a transition depends on, along locations that are entered in only one way.
class Branches {
public:
  Branches(const FlatModel& flat, const Copies& copies) : flat_(flat) {
    for (const auto& [target, source] : copies) {
      data_.insert({target, source});
    }
    for (const Transition& transition : flat.transitions) {
      for (const Move& move : flat.movesOf(transition)) {
        entering_[{move.object.sort().id, move.to}].push_back(&transition);
      }
    }
  }

  Tie testedBefore(const Transition* transition) const {
    constexpr int mostSteps = 20;
    for (int steps = 0; transition != nullptr && steps < mostSteps; ++steps) {
      transition = onlyPredecessorOf(*transition);
      Tie tested = transition != nullptr ? numbersIn(flat_, transition->guard) : Tie();
      std::erase_if(tested, [&](Id number) { return !data_.contains(number); });
      if (!tested.empty()) {
        return tested.size() <= fewVariables ? tested : Tie();
      }
    }
    return {};
  }

private:
  const Transition* onlyPredecessorOf(const Transition& transition) const {
    const std::vector<Move>& moves = flat_.movesOf(transition);
    const auto found = moves.empty() ? entering_.end() : entering_.find({moves[0].object.sort().id, moves[0].from});
    return found != entering_.end() && found->second.size() == 1 ? found->second.front() : nullptr;
  }

  const FlatModel& flat_;
  std::set<Id> data_;
  /// By class and location.
  std::map<std::pair<Id, Id>, std::vector<const Transition*>> entering_;
};

} // namespace

bool copiesMany(const Transition& transition) {
  const auto isCopy = [](const auto& entry) { return entry.second.is(Op::Variable); };
  return static_cast<std::size_t>(llvm::count_if(transition.assignments, isCopy)) > fewVariables;
}

bool copiesManyJointly(const FlatModel& flat) {
  if (flat.transitions.size() != 1) {
    return false;
  }
  std::set<Id> sources;
  for (const std::vector<Case>& choice : flat.transitions.front().choices) {
    for (const Case& each : choice) {
      for (const auto& [target, value] : each.assignments) {
        if (value.is(Op::Variable) && !isInput(value) && value.id() != target) {
          sources.insert(value.id());
        }
      }
    }
  }
  return sources.size() > 2 * fewVariables;
}

Copies copiesIn(const FlatModel& flat) {
  constexpr int mostLinked = 24;
  std::vector<int> sizes(flat.variables().size() + flat.grounding.inputs().size(), 1);
  llvm::IntEqClasses linked(sizes.size());
  Copies all;
  for (const Transition& transition : flat.transitions) {
    if (!transition.isOpen && !copiesMany(transition)) {
      continue;
    }
    for (const auto& [target, source] : copiesBy(flat, transition)) {
      const unsigned left = linked.findLeader(target);
      const unsigned right = linked.findLeader(source);
      if (const int size = sizes[left] + sizes[right]; left != right && size <= mostLinked) {
        sizes[linked.join(left, right)] = size;
        all.emplace_back(target, source);
      }
    }
  }
  return all;
}

std::set<Tie> controlDependencesIn(const FlatModel& flat, const Copies& copies) {
  const Branches branches(flat, copies);
  std::set<Tie> ties;
  for (const Transition& transition : flat.transitions) {
    const Tie tested = transition.assignments.size() <= 2 * fewVariables ? branches.testedBefore(&transition) : Tie();
    for (const Id variable : llvm::make_first_range(transition.assignments)) {
      if (!tested.empty()) {
        Tie tie = tested;
        tie.insert(variable);
        ties.insert(std::move(tie));
      }
    }
  }
  return ties;
}

} // namespace lowerc::backends::symbolic
