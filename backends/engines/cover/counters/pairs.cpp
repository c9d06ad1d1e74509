// The least set of pairs of tokens that holds those of the starts, and that no transition leaves if all pairs among
// the tokens before it are in the set. It is Kovalyov and Esparza's concurrency relation, and Haslum and Geffner's h2,
// extended to transfers. Unlike the state equation it sees what guards read.
#include "backends/engines/cover/counters/pairs.h"

#include "backends/common/budget.h"
#include "backends/engines/cover/counters/marking.h"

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
  explicit PairClosure(const Net& net)
      : net_(net), pairs_{BitVector(net.places.size())}, changedAt_(net.places.size()) {
    pairs_.beside.assign(net.places.size(), pairs_.markable);
  }

  Pairs run(const Resources& resources) {
    for (const Start& start : net_.starts) {
      add(start.most, BitVector(net_.places.size()));
    }
    std::vector<std::uint64_t> triedAt(net_.transitions.size());
    for (std::uint64_t before = 0; std::exchange(before, changes_) < changes_;) {
      for (std::size_t id = 0; id < triedAt.size(); ++id) {
        const Transition& transition = net_.transitions[id];
        if (mayAddSince(transition, std::exchange(triedAt[id], changes_)) && !pairs_.excludes(transition.guard.low)) {
          checkBudget(resources);
          apply(transition);
        }
      }
    }
    return std::move(pairs_);
  }

private:
  bool mayAddSince(const Transition& transition, std::uint64_t time) const {
    const auto hasChanged = [&](const Tokens& need) { return changedAt_[need.place] > time; };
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
      if (!pairs_.markable.test(place)) {
        pairs_.markable.set(place);
        changedAt_[place] = ++changes_;
      }
      BitVector fresh = all;
      fresh[place] = count > 1 || others.test(place);
      for (const unsigned other : fresh.reset(pairs_.beside[place]).set_bits()) {
        pairs_.beside[place].set(other);
        pairs_.beside[other].set(place);
        changedAt_[place] = changedAt_[other] = ++changes_;
      }
    }
  }

  void apply(const Transition& transition) {
    // Where there can be a token beyond those that the guard needs.
    BitVector extra = pairs_.markable;
    for (const Tokens& need : transition.guard.low) {
      extra &= pairs_.beside[need.place];
    }
    for (const auto& [place, high] : transition.guard.high) {
      extra[place] = extra.test(place) && high > countAt(transition.guard.low, place);
    }
    const std::map<Id, Vector> moves = movesOf(transition);
    for (const auto& [place, image] : moves) {
      if (extra.test(place)) {
        BitVector company = extra;
        add(image, afterMoves(company &= pairs_.beside[place], moves));
      }
    }
    Vector least;
    fire(transition, transition.guard.low, least);
    add(least, afterMoves(extra, moves));
  }

  const Net& net_;
  Pairs pairs_;
  std::uint64_t changes_ = 1;
  std::vector<std::uint64_t> changedAt_;
};

} // namespace

bool Pairs::excludes(const Vector& vector) const {
  for (auto first = vector.begin(); first != vector.end() && !beside.empty(); ++first) {
    const auto isApart = [&](const Tokens& second) { return !beside[first->place].test(second.place); };
    if (!markable.test(first->place) || std::any_of(first->count > 1 ? first : first + 1, vector.end(), isApart)) {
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
