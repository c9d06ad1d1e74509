// Reachability by procedure summaries, after Sharir and Pnueli, in the tabulated form of Reps, Horwitz and Sagiv. A
// context is a class of frames with the store that it is entered with, and its summary says with what it can return.
// There are finitely many, so no depth is ever cut. Stores move through a context in waves, all that are at a point
// together, so only calls, returns and the heads of loops have to remember what has passed.
#include "backends/common/budget.h"
#include "backends/engines/bpa/searches.h"
#include "ir/core/ranges.h"

namespace lowerc::backends::bpa {

using namespace ir;

namespace {

class Saturation {
public:
  Saturation(Stores& stores, const std::vector<FlatTarget>& targets, const Resources& resources)
      : stores_(stores), pushdown_(stores.machine().pushdown), targets_(targets), resources_(resources),
        reached_{std::vector<Instances>(targets.size())},
        isApproximate_(mapToVector(pushdown_.skeleton().rules, &Rule::isApproximate)) {}

  Reached run() {
    contexts_.emplace_back();
    for (const Share& share : stores_.initial()) {
      send(0, pushdown_.start(), share);
    }
    while (!pending_.empty()) {
      auto wave = pending_.extract(pending_.begin());
      advance(-wave.key().first, wave.mapped().point, std::move(wave.mapped().shares));
    }
    return std::move(reached_);
  }

private:
  struct Caller {
    Id context;
    Id move;
    Share suspended;
  };
  struct Return {
    Id exit;
    Share share;
  };
  struct Context {
    Instances entered;
    std::vector<Caller> callers;
    std::vector<Return> returns;
  };
  struct Wave {
    Id point = none;
    std::vector<Share> shares;
  };

  /// The youngest context goes first, so that a caller mostly finds its callees' summaries complete.
  std::vector<Share>& waitingAt(Id context, Id point) {
    Wave& wave = pending_[{-context, pushdown_.points()[point].rank}];
    wave.point = point;
    return wave.shares;
  }

  void send(Id context, Id point, const Share& share) {
    if (share.instances.any()) {
      waitingAt(context, point).push_back(share);
    }
  }

  /// Takes what has come to the point into its own form there, each store once.
  void gather(Id context, Id point, std::vector<Share>& shares) {
    std::size_t count = 0;
    for (const Share& share : shares) {
      const Id store = stores_.arriving(point, share.store);
      if (store == none) {
        continue;
      }
      if (positions_.size() <= static_cast<std::size_t>(store)) {
        positions_.resize(stores_.size());
        seen_.resize(stores_.size());
        seenStuck_.resize(stores_.size());
      }
      if (const std::size_t known = positions_[store]; known < count && shares[known].store == store) {
        shares[known].instances |= share.instances;
      } else {
        positions_[store] = count;
        shares[count++] = {store, share.instances};
      }
    }
    shares.resize(count);
    if (pushdown_.points()[point].headsLoop) {
      std::erase_if(shares, [&](Share& share) {
        return (share.instances = addNew(remembered(context, point, share.store), share.instances)).none();
      });
    }
  }

  Instances& remembered(Id context, Id key, Id store) {
    const auto [entry, isNew] = passed_.try_emplace({context, key, store});
    records_ += isNew ? 1 : 0;
    return entry->second;
  }

  void look(const Share& share, bool isStuck) {
    const Instances added = addNew((isStuck ? seenStuck_ : seen_)[share.store], share.instances);
    for (std::size_t index = 0; added.any() && index < targets_.size(); ++index) {
      if (targets_[index].isEnd == isStuck && (added & ~reached_.targets[index]).any()) {
        reached_.targets[index] |= added & stores_.satisfying(targets_[index].condition, share.store);
      }
    }
  }

  void advance(Id context, Id point, std::vector<Share> shares) {
    gather(context, point, shares);
    if (shares.empty()) {
      return;
    }
    isEnabled_.assign(shares.size(), 0);
    for (const Id id : pushdown_.points()[point].moves) {
      const Move& move = pushdown_.moves()[id];
      if (!move.calls && move.exit == none) {
        apply(move.shape, shares, waitingAt(context, move.to));
        continue;
      }
      std::vector<Share> outcomes;
      apply(move.shape, shares, outcomes);
      for (const Share& outcome : outcomes) {
        if (move.calls) {
          call(context, id, outcome);
        } else {
          leave(context, move.exit, outcome);
        }
      }
    }
    for (std::size_t index = 0; index < shares.size(); ++index) {
      look(shares[index], false);
      if (isEnabled_[index] == 0) {
        look(shares[index], true);
      }
    }
  }

  void apply(Id shape, const std::vector<Share>& shares, std::vector<Share>& outcomes) {
    outcomes.reserve(std::max(outcomes.capacity(), 2 * shares.size()));
    for (std::size_t index = 0; index < shares.size(); ++index) {
      if (constexpr std::size_t between = 1024; steps_++ % between == 0) {
        checkBudget(resources_, stores_.bytes() + records_ * 2 * sizeof(Caller));
      }
      const Stores::Transfer& transfer = stores_.after(shape, shares[index].store);
      isEnabled_[index] |= transfer.isEnabled ? 1 : 0;
      if (transfer.isEnabled && isApproximate_[shape]) {
        reached_.approximateShape = shape;
      }
      for (const Stores::Outcome& outcome : transfer.outcomes) {
        if (const Instances instances = outcome.share.instances & shares[index].instances; instances.any()) {
          outcomes.push_back({outcome.share.store, instances});
        }
      }
    }
  }

  void call(Id context, Id id, const Share& after) {
    const Move& move = pushdown_.moves()[id];
    // Moves are numbered after the points, as keys.
    const Instances instances =
        addNew(remembered(context, countOf(pushdown_.points()) + id, after.store), after.instances);
    const Id store = instances.any() ? stores_.arriving(move.to, stores_.entered(after.store)) : none;
    if (store == none) {
      return;
    }
    const auto [entry, isNew] = numbers_.try_emplace({move.to, store}, countOf(contexts_));
    Context& callee = isNew ? contexts_.emplace_back() : contexts_[entry->second];
    send(entry->second, move.to, {store, addNew(callee.entered, instances)});
    const Caller caller = callee.callers.emplace_back(Caller{context, id, {stores_.suspended(after.store), instances}});
    for (const Return& each : callee.returns) {
      resume(caller, each);
    }
  }

  void leave(Id context, Id exit, const Share& after) {
    const Id store = stores_.returned(after.store);
    const Return added{exit, {store, addNew(remembered(context, -1 - exit, store), after.instances)}};
    if (added.share.instances.any()) {
      contexts_[context].returns.push_back(added);
      for (const Caller& caller : contexts_[context].callers) {
        resume(caller, added);
      }
    }
  }

  void resume(const Caller& caller, const Return& by) {
    if (const auto next = stores_.resume(pushdown_.moves()[caller.move], caller.suspended, by.exit, by.share)) {
      send(caller.context, next->first, next->second);
    }
  }

  Stores& stores_;
  const Pushdown& pushdown_;
  const std::vector<FlatTarget>& targets_;
  const Resources& resources_;
  Reached reached_;
  std::vector<bool> isApproximate_;
  std::deque<Context> contexts_;
  llvm::DenseMap<std::pair<Id, Id>, Id> numbers_;
  std::map<std::pair<Id, Id>, Wave> pending_;
  llvm::DenseMap<std::tuple<Id, Id, Id>, Instances> passed_;
  std::size_t records_ = 0;
  std::size_t steps_ = 0;
  /// By store.
  std::vector<std::size_t> positions_;
  std::vector<Instances> seen_;
  std::vector<Instances> seenStuck_;
  std::vector<unsigned char> isEnabled_;
};

} // namespace

Reached saturate(Stores& stores, const std::vector<FlatTarget>& targets, const Resources& resources) {
  return Saturation(stores, targets, resources).run();
}

} // namespace lowerc::backends::bpa
