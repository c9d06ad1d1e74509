// The pair relation over the tokens of a net. It is Kovalyov and Esparza's concurrency relation, extended to transfers.
// Unlike the state equation it sees what guards read.
#include "backends/common/budget.h"
#include "backends/engines/cover/counters/marking.h"
#include "backends/engines/cover/counters/pruning.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lowerc::backends::counters {

using namespace ir;
using llvm::BitVector;

namespace {

/// For each place that a transfer reads or sets: where one more token there ends up.
std::map<Id, Vector> movesOf(const Transition& transition) {
  std::map<Id, Vector> moves;
  for (const Transfer& transfer : transition.transfers) {
    moves.try_emplace(transfer.place);
    for (const Tokens& source : transfer.sources) {
      setCount(moves[source.place], transfer.place, source.count);
    }
  }
  for (auto& [place, image] : moves) {
    if (transferTo(transition, place) == nullptr) {
      setCount(image, place, 1);
    }
  }
  return moves;
}

BitVector afterMoves(const BitVector& places, const std::map<Id, Vector>& moves) {
  BitVector after = places;
  for (const Id place : llvm::make_first_range(moves)) {
    after.reset(place);
  }
  for (const auto& [place, image] : moves) {
    if (places.test(place)) {
      for (const Tokens& tokens : image) {
        after.set(tokens.place);
      }
    }
  }
  return after;
}

class PairClosure {
public:
  explicit PairClosure(const Net& net) : net_(net), pairs_(countOf(net.places)) {}

  Pairs run(const Resources& resources) {
    for (const Start& start : net_.starts) {
      add(start.most, BitVector(net_.places.size()));
    }
    std::vector<Pairs::Time> triedAt(net_.transitions.size());
    for (Pairs::Time before = 0; std::exchange(before, pairs_.now()) < pairs_.now();) {
      for (std::size_t id = 0; id < triedAt.size(); ++id) {
        const Transition& transition = net_.transitions[id];
        if (mayAddSince(transition, std::exchange(triedAt[id], pairs_.now())) &&
            !excludes(pairs_, transition.guard.low)) {
          checkBudget(resources);
          apply(transition);
        }
      }
    }
    return std::move(pairs_);
  }

private:
  bool mayAddSince(const Transition& transition, Pairs::Time time) const {
    const auto hasChanged = [&](const Tokens& need) { return pairs_.hasChangedSince(need.place, time); };
    return transition.guard.low.empty() || !transition.transfers.empty() ||
           llvm::any_of(transition.guard.low, hasChanged);
  }

  /// These tokens can be there together, and beside a token in any one of `others`.
  void add(const Vector& tokens, const BitVector& others) {
    BitVector all = others;
    for (const Tokens& each : tokens) {
      all.set(each.place);
    }
    for (const auto& [place, count] : tokens) {
      all[place] = count > 1 || others.test(place);
      pairs_.add(place, all);
      all.set(place);
    }
  }

  void apply(const Transition& transition) {
    // Where there can be a token beyond those that the guard needs.
    BitVector extra = pairs_.reachable();
    for (const Tokens& need : transition.guard.low) {
      extra &= pairs_.partnersOf(need.place);
    }
    for (const auto& [place, high] : transition.guard.high) {
      extra[place] = extra.test(place) && high > countAt(transition.guard.low, place);
    }
    const std::map<Id, Vector> moves = movesOf(transition);
    for (const auto& [place, image] : moves) {
      if (extra.test(place)) {
        BitVector company = extra;
        add(image, afterMoves(company &= pairs_.partnersOf(place), moves));
      }
    }
    Vector least;
    fire(transition, transition.guard.low, least);
    add(least, afterMoves(extra, moves));
  }

  const Net& net_;
  Pairs pairs_;
};

} // namespace

bool excludes(const Pairs& pairs, const Vector& vector) {
  for (auto first = vector.begin(); first != vector.end() && pairs.size() > 0; ++first) {
    const auto isApart = [&](const Tokens& second) { return !pairs.partnersOf(first->place).test(second.place); };
    if (!pairs.reachable().test(first->place) ||
        std::any_of(first->count > 1 ? first : first + 1, vector.end(), isApart)) {
      return true;
    }
  }
  return false;
}

Pairs findPairs(const Net& net, const Resources& resources) {
  constexpr std::size_t mostBytes = std::size_t{1} << 26U;
  const std::size_t bytes = net.places.size() * net.places.size() / 8;
  return bytes > std::min(mostBytes, resources.memoryBytes / 4) ? Pairs() : PairClosure(net).run(resources);
}

} // namespace lowerc::backends::counters
