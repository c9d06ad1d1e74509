// A greedy search wanders. Its path is shortened by Nakhost and Mueller's action elimination: leave out a step, and
// with it those that can then no longer fire, if the rest still reaches a target.
#include "backends/engines/cover/counters/evidence.h"
#include "backends/engines/cover/counters/marking.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

class PathPolisher {
public:
  PathPolisher(const Net& net, Path path) : net_(net), targets_(indexOfTargets(net)), path_(std::move(path)) {}

  Path run() {
    replaceOmega();
    dropSteps();
    lowerStart(Vector(path_.marking));
    return std::move(path_);
  }

private:
  /// Polishing is quadratic, so it stops after a fixed amount of work.
  bool canAffordMore() const { return work_ + targets_.work() < 200'000'000; }

  /// Fires those of the transitions that are enabled in their turn. Returns them if they end in a target.
  std::optional<std::vector<Id>> attempt(Vector marking, llvm::ArrayRef<Id> transitions) {
    std::vector<Id> fired;
    Vector next;
    for (const Id id : transitions) {
      work_ += 20;
      if (isIn(marking, net_.transitions[id].guard)) {
        fire(net_.transitions[id], marking, next);
        marking.swap(next);
        fired.push_back(id);
        work_ += 2 * marking.size() + 50 * net_.transitions[id].transfers.size();
      }
    }
    return targets_.holding(marking).empty() ? std::nullopt : std::optional(std::move(fired));
  }

  /// Takes this start if the path, or a part of it, works from there.
  bool adoptStart(Vector marking) {
    work_ += 4 * marking.size();
    std::erase_if(marking, [](const Tokens& tokens) { return tokens.count == 0; });
    std::optional<std::vector<Id>> fired = attempt(marking, path_.transitions);
    if (fired) {
      path_.marking = std::move(marking);
      path_.transitions = std::move(*fired);
    }
    return fired.has_value();
  }

  void replaceOmega() {
    for (Count extra = 0;; extra = plus(times(extra, 2), 1)) {
      Vector marking = path_.marking;
      for (auto& [place, count] : marking) {
        if (count == omega) {
          count = plus(leastAt(place), extra);
        }
      }
      if (adoptStart(std::move(marking))) {
        return;
      }
    }
  }

  void dropSteps() {
    Vector marking = path_.marking;
    std::vector<Id>& transitions = path_.transitions;
    for (std::size_t kept = 0; kept < transitions.size() && canAffordMore();) {
      if (const auto rest = attempt(marking, llvm::ArrayRef<Id>(transitions).drop_front(kept + 1))) {
        transitions.resize(kept);
        llvm::append_range(transitions, *rest);
      } else {
        fire(net_.transitions[transitions[kept++]], Vector(marking), marking);
      }
    }
  }

  Count leastAt(Id place) const { return countAt(net_.starts[path_.start].least, place); }

  /// Tries all these places at their least, then each half of them, since most play no part.
  void lowerStart(llvm::ArrayRef<Tokens> places) {
    if (!canAffordMore() ||
        llvm::all_of(places, [&](const Tokens& each) { return each.count == leastAt(each.place); })) {
      return;
    }
    Vector marking = path_.marking;
    for (const Tokens& tokens : places) {
      setCount(marking, tokens.place, leastAt(tokens.place));
    }
    if (adoptStart(std::move(marking))) {
      return;
    }
    if (places.size() == 1) {
      bisectStart(places.front().place, places.front().count);
    } else {
      lowerStart(places.take_front(places.size() / 2));
      lowerStart(places.drop_front(places.size() / 2));
    }
  }

  void bisectStart(Id place, Count enough) {
    for (Count tooFew = leastAt(place); tooFew + 1 < enough && canAffordMore();) {
      const Count middle = tooFew + (enough - tooFew) / 2;
      Vector marking = path_.marking;
      setCount(marking, place, middle);
      (adoptStart(std::move(marking)) ? enough : tooFew) = middle;
    }
  }

  const Net& net_;
  BoxIndex targets_;
  Path path_;
  std::uint64_t work_ = 0;
};

} // namespace

Trace traceOf(const Model& model, const Net& net, Path path) {
  path = PathPolisher(net, std::move(path)).run();
  std::map<Cell, Value> starting;
  const auto startWith = [&](const Tokens& tokens) {
    const NetPlace& place = net.places[tokens.place];
    starting[place.cell] = place.value.value_or(Number(tokens.count));
  };
  for (const auto& each : path.marking) {
    startWith(each);
  }
  Trace trace;
  for (const Id id : path.transitions) {
    if (const Transition& transition = net.transitions[id]; transition.step.rule != none) {
      trace.steps.push_back(transition.step);
    } else {
      startWith(transition.shifts.front());
    }
  }
  for (Id object = 0; object < countOf(model.objects); ++object) {
    for (const Cell& cell : model.cellsOf(object)) {
      if (cell.field != none && !model.initialValue(cell)) {
        trace.start.emplace_back(cell, starting.try_emplace(cell, Number(0)).first->second);
      }
    }
  }
  return trace;
}

} // namespace lowerc::backends::counters
