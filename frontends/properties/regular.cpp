// Glushkov's position automaton, made deterministic as it is run.
#include "frontends/properties/automata.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::props {

Regular::Part Regular::oneOf(std::set<int> mentions, bool isComplement) {
  constexpr std::size_t mostPositions = 1000;
  if (positions_.size() >= mostPositions) {
    throw ir::Error(ir::code::limit, {},
                    "with its powers written out, it has more than " + std::to_string(mostPositions) + " events");
  }
  const int position = ir::append(positions_, {std::move(mentions), isComplement});
  return {false, {position}, {position}};
}

Regular::Part Regular::sequence(Part left, Part right) {
  for (const int position : left.last) {
    positions_[position].followers.insert(right.first.begin(), right.first.end());
  }
  if (left.mayBeEmpty) {
    left.first.merge(right.first);
  }
  if (right.mayBeEmpty) {
    right.last.merge(left.last);
  }
  return {left.mayBeEmpty && right.mayBeEmpty, std::move(left.first), std::move(right.last)};
}

Regular::Part Regular::either(Part left, Part right) {
  left.first.merge(right.first);
  left.last.merge(right.last);
  left.mayBeEmpty = left.mayBeEmpty || right.mayBeEmpty;
  return left;
}

Regular::Part Regular::atLeastOnce(Part part) {
  for (const int position : part.last) {
    positions_[position].followers.insert(part.first.begin(), part.first.end());
  }
  return part;
}

Automaton Regular::automatonFor(const Part& whole, bool isNegated) const {
  // The start is one more position, which the first ones follow.
  std::vector<Position> positions = positions_;
  const int start = ir::append(positions, {{}, false, whole.first});
  const auto next = [positions](const Automaton::State& state, const Letter& letter) {
    std::vector<bool> follows(positions.size());
    for (const int from : state) {
      for (const int to : positions[from].followers) {
        follows[to] = true;
      }
    }
    Automaton::State reached;
    const auto isInLetter = [&](int mention) { return letter.contains(mention); };
    for (int to = 0; to < ir::countOf(positions); ++to) {
      if (follows[to] && llvm::any_of(positions[to].mentions, isInLetter) != positions[to].isComplement) {
        reached.push_back(to);
      }
    }
    return reached;
  };
  const auto accepts = [whole, start, isNegated](const Automaton::State& state) {
    const auto isLast = [&](int position) {
      return position == start ? whole.mayBeEmpty : whole.last.contains(position);
    };
    return llvm::any_of(state, isLast) != isNegated;
  };
  return {{start}, next, accepts};
}

} // namespace lowerc::props
