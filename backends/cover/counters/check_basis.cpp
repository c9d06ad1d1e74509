// The markings that cover a vector of the basis or break an invariant include the targets, no start, and all that
// lead to them.
#include "backends/cover/counters/checked_net.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters::checking {

using ir::Id;
using ir::Number;

namespace {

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
    for (const llvm::json::Value& invariant : listIn(certificate, "invariants")) {
      addInvariant(invariant.getAsObject());
    }
    for (const llvm::json::Value& vector : listIn(certificate, "basis")) {
      basis_.insert(net_.read(&vector));
    }
    for (const Condition& target : net_.targets) {
      if (!isRuledOut(target.low)) {
        reject("nothing rules out the target " + net_.show(target.low));
      }
    }
    for (const Amounts& vector : basis_) {
      if (llvm::any_of(net_.starts, [&](const Condition& start) { return covers(start.high, vector); })) {
        reject("a start covers " + net_.show(vector) + " of the basis");
      }
      for (const Action* action : writersOf(vector)) {
        checkWaysTo(vector, *action);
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
    const auto grows = [&](const auto& term) {
      const auto high = action.guard.high.find(term.first);
      return term.second > 0 &&
             (high == action.guard.high.end() || high->second > amountAt(action.guard.low, term.first));
    };
    return dot(change.weights, action.guard.low) + change.constant > 0 || llvm::any_of(change.weights, grows);
  }

  void addInvariant(const llvm::json::Object* written) {
    if (written == nullptr || !written->getInteger("at_most")) {
      reject("an invariant has no integer 'at_most'");
    }
    const Amounts weights = net_.read(written->get("weights"));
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

  /// Whether a vector of the basis starts with `prefix` and goes on below `vector` from `next`.
  bool coversBasis(Amounts& prefix, const Amounts& vector, Amounts::const_iterator next) const {
    if (basis_.contains(prefix)) {
      return true;
    }
    for (; next != vector.end(); ++next) {
      for (Number& amount = prefix[next->first] = 1; amount <= next->second; amount = amount + 1) {
        const auto found = basis_.lower_bound(prefix);
        if (found == basis_.end() || found->size() < prefix.size() ||
            !std::equal(prefix.begin(), std::prev(prefix.end()), found->begin())) {
          break;
        }
        // Skips to the least amount that the basis has here.
        const auto [place, least] = *std::next(found->begin(), std::ssize(prefix) - 1);
        if (place != next->first || least > next->second) {
          break;
        }
        amount = least;
        if (coversBasis(prefix, vector, std::next(next))) {
          return true;
        }
      }
      prefix.erase(next->first);
    }
    return false;
  }

  bool isRuledOut(const Amounts& vector) const {
    Amounts prefix;
    const auto isBroken = [&](const Sum& invariant) { return dot(invariant.weights, vector) > invariant.constant; };
    return coversBasis(prefix, vector, vector.begin()) || llvm::any_of(invariants_, isBroken);
  }

  /// Adds tokens to the guard's lower bounds, in every way, until the action leads to `wanted`.
  void checkWaysTo(const Amounts& wanted, const Action& action) const {
    std::set<Amounts> pending = {action.guard.low};
    while (!pending.empty()) {
      const Amounts before = std::move(pending.extract(pending.begin()).value());
      if (!staysWithin(before, action.guard.high)) {
        continue;
      }
      const Sum lack = firstLack(before, action, wanted);
      if (lack.constant == 0 && !isRuledOut(before)) {
        reject(action.name + " leads from " + net_.show(before) + ", which nothing rules out, to " + net_.show(wanted));
      }
      for (const auto& [place, weight] : lack.weights) {
        Amounts more = before;
        // A single source has to make up for all that is lacking.
        more[place] = more[place] + (lack.weights.size() == 1 ? -(-lack.constant / weight).floor() : 1);
        pending.insert(std::move(more));
      }
    }
  }

  /// The sources of the first place that gets too few tokens, and how many it lacks.
  static Sum firstLack(const Amounts& before, const Action& action, const Amounts& wanted) {
    for (const auto& [place, amount] : wanted) {
      const auto update = action.updates.find(place);
      const Sum sum = update != action.updates.end() ? update->second : Sum{{{place, 1}}};
      if (const Number lacking = amount - dot(before, sum.weights) - sum.constant; lacking > 0) {
        return {sum.weights, lacking};
      }
    }
    return {};
  }

  const LiveNet& net_;
  std::map<Id, std::vector<const Action*>> writers_;
  std::vector<Sum> invariants_;
  std::set<Amounts> basis_;
};

} // namespace

void checkBasis(const LiveNet& net, const llvm::json::Object& certificate) {
  BasisCheck(net).run(certificate);
}

} // namespace lowerc::backends::counters::checking
