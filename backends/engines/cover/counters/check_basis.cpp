// The markings that are in a box of the basis or break an invariant include the targets, no start, and all that
// lead to them.
#include "backends/engines/cover/counters/checked_net.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters::checking {

using ir::Id;
using ir::Number;

namespace {

using Key = std::vector<std::pair<Id, Number>>;

class BasisCheck {
public:
  explicit BasisCheck(const LiveNet& net) : net_(net) {
    for (const Action& action : net.actions) {
      for (const Id place : llvm::make_first_range(action.updates)) {
        writers_[place].push_back(&action);
      }
    }
  }

  void run(const llvm::json::Object& certificate) {
    for (const llvm::json::Value& invariant : asList(certificate.get("invariants"), "'invariants'")) {
      addInvariant(invariant.getAsObject());
    }
    std::vector<Condition> basis;
    for (const llvm::json::Value& box : asList(certificate.get("basis"), "'basis'")) {
      keys_.insert(keyOf(basis.emplace_back(net_.readBox(&box))));
    }
    for (const Condition& target : net_.targets) {
      if (!isRuledOut(target)) {
        reject("nothing rules out the target " + net_.show(target.low));
      }
    }
    for (const Condition& box : basis) {
      const auto meets = [&](const Condition& start) {
        return covers(start.high, box.low) && staysWithin(start.low, box.high);
      };
      if (llvm::any_of(net_.starts, meets)) {
        reject("a start covers " + net_.show(box.low) + " of the basis");
      }
      std::set<const Action*> writers = writersOf(box.low);
      writers.merge(writersOf(box.high));
      for (const Action* action : writers) {
        checkWaysInto(box, *action);
      }
    }
  }

private:
  /// Any other action leaves these places as they were.
  std::set<const Action*> writersOf(const Amounts& places) {
    std::set<const Action*> writers;
    for (const Id place : llvm::make_first_range(places)) {
      writers.insert(writers_[place].begin(), writers_[place].end());
    }
    return writers;
  }

  /// The change of the sum is affine. It must not be positive at the guard's lower bounds, nor grow from there.
  static bool mayIncrease(const Amounts& weights, const Action& action) {
    Sum change;
    for (const auto& [place, sum] : action.updates) {
      if (const Number weight = amountAt(weights, place); weight != 0) {
        change.constant = change.constant + weight * sum.constant;
        change.weights[place] = change.weights[place] - weight;
        for (const auto& [source, factor] : sum.weights) {
          change.weights[source] = change.weights[source] + weight * factor;
        }
      }
    }
    const auto grows = [&](const auto& term) { return term.second > 0 && action.guard.allowsMore(term.first); };
    return dot(change.weights, action.guard.low) + change.constant > 0 || llvm::any_of(change.weights, grows);
  }

  void addInvariant(const llvm::json::Object* written) {
    if (written == nullptr || !written->getInteger("at_most")) {
      reject("an invariant has no integer 'at_most'");
    }
    const Amounts weights = net_.readVector(written->get("weights"));
    const Number bound = written->getInteger("at_most").getValueOr(0);
    for (const Condition& start : net_.starts) {
      if (bound == anyNumber() || dot(weights, start.high) > bound) {
        reject("a start breaks the invariant " + net_.show(weights));
      }
    }
    for (const Action* action : writersOf(weights)) {
      if (mayIncrease(weights, *action)) {
        reject(action->name + " can increase the invariant " + net_.show(weights));
      }
    }
    invariants_.push_back({weights, bound});
  }

  /// A box is within another if its key has, for each entry of the other's, one at that index that is no smaller.
  Key keyOf(const Condition& box) const {
    Key key(box.low.begin(), box.low.end());
    for (const auto& [place, high] : box.high) {
      key.emplace_back(net_.placeCount() + place, -high);
    }
    return key;
  }

  /// Whether a key of the basis starts with `prefix`, and goes on below `rest`.
  bool isWithinBasis(Key& prefix, llvm::ArrayRef<Key::value_type> rest) const {
    bool isWithin = keys_.contains(prefix);
    for (; !isWithin && !rest.empty(); rest = rest.drop_front()) {
      prefix.emplace_back(rest.front().first, -anyNumber());
      while (!isWithin && advance(prefix) && prefix.back() <= rest.front()) {
        isWithin = isWithinBasis(prefix, rest.drop_front());
      }
      prefix.pop_back();
    }
    return isWithin;
  }

  /// Makes the last entry the next larger one with which a key of the basis goes on, if there is one.
  bool advance(Key& prefix) const {
    prefix.back().second = prefix.back().second + 1;
    const auto next = keys_.lower_bound(prefix);
    if (next == keys_.end() || next->size() < prefix.size() ||
        !std::equal(prefix.begin(), prefix.end() - 1, next->begin())) {
      return false;
    }
    prefix.back() = (*next)[prefix.size() - 1];
    return true;
  }

  bool isRuledOut(const Condition& box) const {
    Key prefix;
    const auto isBroken = [&](const Sum& invariant) { return dot(invariant.weights, box.low) > invariant.constant; };
    return net_.excludes(box.low) || llvm::any_of(invariants_, isBroken) || isWithinBasis(prefix, keyOf(box));
  }

  static Sum newValue(const Action& action, Id place) {
    const auto update = action.updates.find(place);
    return update != action.updates.end() ? update->second : Sum{{{place, 1}}};
  }

  /// Splits `before` by the first place that may get too few tokens. Nothing if there is none.
  static std::optional<std::vector<Condition>> raised(const Condition& before, const Action& action,
                                                      const Amounts& wanted) {
    for (const auto& [place, low] : wanted) {
      const Sum sum = newValue(action, place);
      if (const Number lacking = low - dot(before.low, sum.weights) - sum.constant; lacking > 0) {
        std::vector<Condition> parts;
        for (const auto& [source, weight] : sum.weights) {
          // A single source has to make up for all that is lacking.
          Number& least = parts.emplace_back(before).low[source];
          least = least + (sum.weights.size() == 1 ? -(-lacking / weight).floor() : 1);
        }
        return parts;
      }
    }
    return std::nullopt;
  }

  /// The same for too many: a source is fixed at its lower bound, or has more.
  static std::optional<std::vector<Condition>> capped(const Condition& before, const Action& action,
                                                      const Amounts& allowed) {
    for (const auto& [place, high] : allowed) {
      const Sum sum = newValue(action, place);
      const Number spare = high - dot(before.low, sum.weights) - sum.constant;
      if (spare < 0) {
        return std::vector<Condition>();
      }
      for (const auto& [source, weight] : sum.weights) {
        const Number low = amountAt(before.low, source);
        const bool isOnly = sum.weights.size() == 1;
        const Number most = low + (isOnly ? (spare / weight).floor() : 0);
        if (before.high.contains(source) && before.high.at(source) <= most) {
          continue;
        }
        std::vector<Condition> parts(isOnly ? 1 : 2, before);
        parts.front().high[source] = most;
        if (!isOnly) {
          parts.back().low[source] = low + 1;
        }
        return parts;
      }
    }
    return std::nullopt;
  }

  /// Splits the guard until each part that is left leads into the box as a whole.
  void checkWaysInto(const Condition& box, const Action& action) const {
    std::set<Condition> pending = {action.guard};
    while (!pending.empty()) {
      const Condition before = std::move(pending.extract(pending.begin()).value());
      if (!staysWithin(before.low, before.high)) {
        continue;
      }
      std::optional<std::vector<Condition>> parts = raised(before, action, box.low);
      if (!parts) {
        parts = capped(before, action, box.high);
      }
      if (parts) {
        pending.insert(std::make_move_iterator(parts->begin()), std::make_move_iterator(parts->end()));
      } else if (!isRuledOut(before)) {
        reject(action.name + " leads from " + net_.show(before.low) + ", which nothing rules out, to " +
               net_.show(box.low));
      }
    }
  }

  const LiveNet& net_;
  std::map<Id, std::vector<const Action*>> writers_;
  std::vector<Sum> invariants_;
  std::set<Key> keys_;
};

} // namespace

void checkBasis(const LiveNet& net, const llvm::json::Object& certificate) {
  BasisCheck(net).run(certificate);
}

} // namespace lowerc::backends::counters::checking
