#include "tools/lowerc/traces/dead_code.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

using Stops = std::vector<EventSite>;

void addStops(Stops& known, const Stops& further) {
  for (const EventSite& stop : further) {
    if (llvm::none_of(known, [&](const EventSite& each) { return each.key() == stop.key(); })) {
      known.push_back(stop);
    }
  }
}

bool hasAttribute(const Element& element, const std::string& key) {
  return !element.attribute(key).empty();
}

class DeadCode {
public:
  DeadCode(const Model& model, const RunFacts& facts)
      : model_(model), facts_(facts), children_(model.outline.size()), isDead_(model.outline.size()),
        holdsLiveGoal_(model.outline.size()) {
    for (Id id = 0; id < countOf(model.outline); ++id) {
      isDead_[id] = facts.isDead.contains(id) && facts.isDead.at(id);
      if (const Id parent = model.outline[id].parent; parent != none) {
        children_[parent].push_back(id);
        isDead_[id] = isDead_[id] || isDead_[parent];
      }
    }
    for (Id id = countOf(model.outline) - 1; id >= 0; --id) {
      if (const Id parent = model.outline[id].parent; parent != none && (isLive(id) || holdsLiveGoal_[id])) {
        holdsLiveGoal_[parent] = true;
      }
    }
    for (Id id = 0; id < countOf(model.rules); ++id) {
      index(id);
    }
  }

  /// What keeps the element from starting.
  Stops before(Id element) {
    // The entry is there at once, since activities can wait for each other.
    if (const auto [known, isNew] = before_.try_emplace(element); !isNew) {
      return known->second;
    }
    const Id parent = model_.outline[element].parent;
    if (parent == none) {
      return {};
    }
    if (isDead(parent)) {
      return before_[element] = before(parent);
    }
    const Id previous = shapeOf(parent) == Shape::Sequence ? sibling(element, -1) : none;
    Stops stops = previous != none ? beforeEndOf(previous) : beforeEntering(parent);
    if (stops.empty()) {
      stops = beforeCase(element);
    }
    if (stops.empty()) {
      stops = beforeLinksInto(element);
    }
    if (stops.empty() && isDead(element) && hasAttribute(model_.outline[element], attribute::target)) {
      stops = ownStops(element);
    }
    return before_[element] = stops;
  }

private:
  void index(Id id) {
    const Rule& rule = model_.rules[id];
    for (const Event& event : rule.events) {
      if (const EventRole role = model_.roleOf(event.name); role != EventRole::None) {
        emitters_[{role, event.textAt(0)}].push_back(id);
      }
    }
    const bool isInterruption = model_.emits(rule, EventRole::Interrupt);
    if (rule.origin.element != none && !rule.moves.empty() && rule.moves[0].from != none && !isInterruption) {
      const Move& move = rule.moves[0];
      steps_[rule.origin.element][model_.classes[move.object.sort().id].locations[move.from].name].push_back(id);
    }
  }

  Shape shapeOf(Id element) const { return model_.shapeOf(element); }
  bool isDead(Id element) const { return isDead_[element]; }
  bool isLive(Id element) const { return facts_.isDead.contains(element) && !facts_.isDead.at(element); }

  Id sibling(Id element, Id offset) const {
    const std::vector<Id>& all = children_[model_.outline[element].parent];
    const Id position = static_cast<Id>(llvm::lower_bound(all, element) - all.begin()) + offset;
    return position >= 0 && position < countOf(all) ? all[position] : none;
  }

  bool isFollowed(Id element) const {
    const Id parent = model_.outline[element].parent;
    return parent != none && shapeOf(parent) == Shape::Sequence && isLive(sibling(element, 1));
  }

  /// Whether a part without which it cannot complete is known to be stopped, which saves a search.
  bool hasStoppedPart(Id element) const {
    const auto isStopped = [&](Id child) { return beforeEnd_.contains(child) && !beforeEnd_.at(child).empty(); };
    const auto catches = [&](Id child) { return shapeOf(child) == Shape::FaultHandler; };
    const Shape shape = shapeOf(element);
    return (shape == Shape::Sequence || shape == Shape::Parallel || shape == Shape::Scope) &&
           llvm::none_of(children_[element], catches) && llvm::any_of(children_[element], isStopped);
  }

  /// Whether control never goes on from the element.
  bool neverEnds(Id element) {
    const Element& own = model_.outline[element];
    std::vector<Id> rules = emitters_[{EventRole::Skip, own.label}];
    if (!isDead(element) && !hasStoppedPart(element)) {
      llvm::append_range(
          rules,
          emitters_[{hasAttribute(own, attribute::source) ? EventRole::SetLinks : EventRole::Complete, own.label}]);
    }
    return !isFollowed(element) && (rules.empty() || facts_.noneFires(rules));
  }

  /// What keeps control from going on from the element.
  Stops beforeEndOf(Id element) {
    if (const auto [known, isNew] = beforeEnd_.try_emplace(element); !isNew || isFollowed(element)) {
      return known->second;
    }
    const Stops stops = isDead(element) ? before(element) : stopsWithin(element);
    return beforeEnd_[element] = !stops.empty() && neverEnds(element) ? stops : Stops();
  }

  /// Of the handlers of a scope, only those of faults lead to its end.
  bool leadsToEnd(Id child) const { return shapeOf(child) != Shape::Handler && shapeOf(child) != Shape::Link; }

  Stops stopsWithin(Id element) {
    Stops stops = ownStops(element);
    addStops(stops, beforeMessageFor(element));
    for (const Id child : children_[element]) {
      if (!leadsToEnd(child)) {
        continue;
      }
      const Stops inner = beforeEndOf(child);
      // A parallel element needs all its branches, so one that never ends for a reason of its own is reason enough.
      if (shapeOf(element) == Shape::Parallel && inner.empty() && facts_.isDead.contains(child) && neverEnds(child)) {
        return {};
      }
      addStops(stops, inner);
    }
    return stops;
  }

  /// What keeps everything within the element from starting.
  Stops beforeEntering(Id element) {
    if (holdsLiveGoal_[element] || isFollowed(element)) {
      return {};
    }
    Stops stops = ownStops(element);
    addStops(stops, beforeMessageFor(element));
    if (!stops.empty() && neverEnds(element)) {
      return stops;
    }
    return isLive(element) ? Stops() : before(element);
  }

  /// A case of a choice is tried only once the conditions before it are false.
  Stops beforeCase(Id element) {
    if (shapeOf(element) != Shape::Case) {
      return {};
    }
    Stops stops;
    for (Id earlier = sibling(element, -1); earlier != none && shapeOf(earlier) == Shape::Case;
         earlier = sibling(earlier, -1)) {
      addStops(stops, ownStops(earlier));
    }
    return stops;
  }

  /// The element that declares the link for this one.
  Id flowOf(Id element, const std::string& link) const {
    const auto declaresIt = [&](Id child) {
      return shapeOf(child) == Shape::Link && model_.outline[child].name == link;
    };
    do {
      element = model_.outline[element].parent;
    } while (element != none && llvm::none_of(children_[element], declaresIt));
    return element;
  }

  Stops beforeLinksInto(Id element) {
    Stops stops;
    for (const auto& [key, link] : model_.outline[element].attributes) {
      const Id flow = key == attribute::target ? flowOf(element, link) : none;
      if (flow != none) {
        for (Id source = flow + 1; source < countOf(model_.outline); ++source) {
          const std::pair<std::string, std::string> end(attribute::source, link);
          if (llvm::is_contained(model_.outline[source].attributes, end) && flowOf(source, link) == flow) {
            addStops(stops, isDead(source) ? before(source) : beforeEndOf(source));
          }
        }
      }
    }
    return stops;
  }

  /// What keeps another process from sending the message that the element waits for.
  Stops beforeMessageFor(Id element) {
    const Element& waiting = model_.outline[element];
    if (waiting.shape == Shape::Reply || waiting.shape == Shape::Operation ||
        !hasAttribute(waiting, attribute::operation)) {
      return {};
    }
    Id process = element;
    while (model_.outline[process].parent != none) {
      process = model_.outline[process].parent;
    }
    Stops stops;
    for (Id id = 0; id < countOf(model_.outline); ++id) {
      const Element& sender = model_.outline[id];
      if (sender.shape == (waiting.shape == Shape::Request ? Shape::Reply : Shape::Request) &&
          sender.attribute(attribute::operation) == waiting.attribute(attribute::operation) &&
          sender.attribute(attribute::interface) == waiting.attribute(attribute::interface) &&
          !model_.isWithin(id, process)) {
        addStops(stops, isDead(id) ? before(id) : ownStops(id));
      }
    }
    const std::vector<Id> takings =
        takingsOf(element, waiting.shape == Shape::Request ? EventRole::ReceiveReply : EventRole::Receive);
    return !stops.empty() && (takings.empty() || facts_.noneFires(takings)) ? stops : Stops();
  }

  /// The rules within the element by which it takes a message.
  std::vector<Id> takingsOf(Id element, EventRole role) {
    std::vector<Id> rules = emitters_[{role, model_.outline[element].attribute(attribute::operation)}];
    std::erase_if(rules, [&](Id rule) { return !model_.isWithin(model_.rules[rule].origin.element, element); });
    return rules;
  }

  Stops ownStops(Id element) {
    Stops stops;
    for (const std::vector<Id>& rules : llvm::make_second_range(steps_[element])) {
      if (std::optional<EventSite> stop = certainStop(element, rules)) {
        stops.push_back(std::move(*stop));
      }
    }
    return stops;
  }

  /// If these are the ways to take one step, and it never succeeds: the last of its faults that may be raised. A step
  /// tests for its faults in order, so that one stops the runs which the others let through.
  std::optional<EventSite> certainStop(Id element, const std::vector<Id>& rules) const {
    std::vector<Id> successes;
    std::vector<std::pair<EventSite, std::vector<Id>>> failures;
    for (const Id rule : rules) {
      const std::optional<EventSite> stop = faultOrExitOf(model_, model_.rules[rule]);
      if (!stop) {
        successes.push_back(rule);
        continue;
      }
      const auto known = llvm::find_if(failures, [&](const auto& each) { return each.first.key() == stop->key(); });
      (known != failures.end() ? *known : failures.emplace_back(*stop, std::vector<Id>())).second.push_back(rule);
    }
    if (failures.empty() || (!successes.empty() && !facts_.noneFires(successes))) {
      return std::nullopt;
    }
    if (shapeOf(element) == Shape::Abort) {
      const EventSite& meant = failures.front().first;
      return facts_.reported.contains(meant.key()) ? std::optional(meant) : std::nullopt;
    }
    for (const auto& [stop, raisings] : llvm::reverse(failures)) {
      const bool isKnown = facts_.reported.contains(stop.key()) || facts_.suspected.contains(stop.key());
      if (stop.role == EventRole::Fault && (isKnown || facts_.mayFire(raisings))) {
        return stop;
      }
    }
    return std::nullopt;
  }

  const Model& model_;
  const RunFacts& facts_;
  /// In the order of the outline.
  std::vector<std::vector<Id>> children_;
  std::vector<bool> isDead_;
  std::vector<bool> holdsLiveGoal_;
  /// Rules by the role and the first argument of an event.
  std::map<std::pair<EventRole, std::string>, std::vector<Id>> emitters_;
  /// Rules by their element and the name of the location that they leave, which all instances and copies share.
  std::map<Id, std::map<std::string, std::vector<Id>>> steps_;
  std::map<Id, Stops> before_;
  std::map<Id, Stops> beforeEnd_;
};

} // namespace

std::map<Id, std::vector<EventSite>> causesOfDeadCode(const Model& model, const RunFacts& facts) {
  DeadCode code(model, facts);
  std::map<Id, std::vector<EventSite>> causes;
  for (const auto& [element, isDead] : facts.isDead) {
    if (isDead) {
      causes[element] = code.before(element);
    }
  }
  return causes;
}

} // namespace lowerc::driver
