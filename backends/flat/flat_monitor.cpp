// Compiles a monitor into a flat model by the subset construction of Rabin and Scott, done symbolically: a bit for
// each state that the monitor may be in, updated by every transition that it notices.
#include "backends/flat/flat_model.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

namespace lowerc::backends {

using namespace ir;

namespace {

class MonitorCompiler {
public:
  MonitorCompiler(FlatModel& flat, const Monitor& monitor) : flat_(flat), monitor_(monitor) {}

  FlatMonitor run() {
    FlatMonitor result;
    for (const Parameter& parameter : monitor_.parameters) {
      const Expr variable = flat_.grounding.addVariable({monitor_.name + "." + parameter.name, parameter.sort});
      bound_[parameter.name] = variable;
      result.parameters.push_back(variable.id());
    }
    for (const Monitor::Edge& edge : monitor_.edges) {
      edgesOn_[edge.event].push_back(guards_.size());
      guards_.push_back(flat_.grounding.ground(edge.guard, bound_));
    }
    if (monitor_.isLatch()) {
      result.marked = addLatch();
    } else {
      const std::vector<Expr> bits = addSubsets();
      result.marked = isInOneOf(monitor_.marked, bits);
      result.states = mapToVector(bits, &Expr::id);
      result.offending = isInOneOf(monitor_.offending, bits);
    }
    result.marked = result.marked && flat_.grounding.ground(monitor_.condition, bound_);
    return result;
  }

  std::vector<Violation> violations() const {
    std::vector<Violation> found;
    for (Id index = 0; index < countOf(monitor_.edges); ++index) {
      const Monitor::Edge& edge = monitor_.edges[index];
      const Expr guard = flat_.grounding.ground(edge.guard);
      if (edge.event.empty()) {
        found.push_back({index, none, guard});
        continue;
      }
      for (Id id = 0; id < countOf(flat_.transitions); ++id) {
        const Transition& transition = flat_.transitions[id];
        for (const Event& event : transition.events) {
          if (const Expr match = matches(edge, &event); !match.isFalse()) {
            found.push_back({index, id, match && substitute(guard, transition.assignments)});
          }
        }
      }
    }
    return found;
  }

private:
  Expr addBit(const std::string& name, const Expr& start) {
    const std::optional<Value> initial = start.isConstant() ? std::optional(start.value()) : std::nullopt;
    Expr bit = flat_.grounding.addVariable({monitor_.name + "." + name, Sort::boolean(), initial});
    flat_.initially = flat_.initially && (initial ? Expr() : equal(bit, start));
    return bit;
  }

  /// That some edge is taken on `event`, or on the state if it is null.
  Expr triggered(const Event* event, const std::map<Id, Expr>& after) {
    std::vector<Expr> taken;
    for (const std::size_t index : edgesOn_[event != nullptr ? event->name : ""]) {
      if (const Expr match = matches(monitor_.edges[index], event); !match.isFalse()) {
        taken.push_back(match && substitute(guards_[index], after));
      }
    }
    return anyOf(taken);
  }

  Expr addLatch() {
    // Where it only counts whether the monitor is ever marked, a state that marks it need not be remembered.
    const bool remembersStates = monitor_.kind == Monitor::Kind::Accept || !monitor_.condition.isTrue();
    const Expr byState = triggered(nullptr, {});
    const Expr remembered = remembersStates ? byState : Expr::boolean(false);
    const Expr bit =
        addBit(monitor_.states[monitor_.marked.front()], substitute(remembered, flat_.grounding.initialValues()));
    for (Transition& transition : flat_.transitions) {
      // A condition that the step leaves alone has set the bit already.
      const Expr byNewState = remembersStates ? triggered(nullptr, transition.assignments) : remembered;
      std::vector<Expr> causes = {bit, byNewState == remembered ? Expr::boolean(false) : byNewState};
      for (const Event& event : transition.events) {
        causes.push_back(triggered(&event, transition.assignments));
      }
      if (const Expr next = anyOf(causes); next != bit) {
        transition.assignments[bit.id()] = next;
      }
    }
    return remembersStates ? bit : bit || byState;
  }

  std::vector<Expr> addSubsets() {
    std::vector<Expr> bits(monitor_.states.size(), Expr::boolean(false));
    bits.front() = Expr();
    bits = follow(bits, nullptr, flat_.grounding.initialValues());
    for (std::size_t state = 0; state < bits.size(); ++state) {
      bits[state] = addBit(monitor_.states[state], bits[state]);
    }
    for (Transition& transition : flat_.transitions) {
      update(transition, bits);
    }
    return bits;
  }

  static Expr isInOneOf(const std::vector<Id>& states, const std::vector<Expr>& bits) {
    return anyOf(mapToVector(states, [&](Id state) { return bits[state]; }));
  }

  void update(Transition& transition, const std::vector<Expr>& bits) const {
    std::vector<Expr> current = bits;
    for (const Event& event : transition.events) {
      current = follow(current, &event, transition.assignments);
    }
    current = follow(current, nullptr, transition.assignments);
    for (std::size_t state = 0; state < bits.size(); ++state) {
      if (current[state] != bits[state]) {
        transition.assignments[bits[state].id()] = current[state];
      }
    }
  }

  Expr matches(const Monitor::Edge& edge, const Event* event) const {
    if (event == nullptr || edge.event.empty()) {
      return Expr::boolean(event == nullptr && edge.event.empty());
    }
    Expr match = edge.mayMatch(*event) ? event->condition : Expr::boolean(false);
    for (std::size_t index = 0; !match.isFalse() && index < edge.arguments.size(); ++index) {
      if (const std::optional<Expr>& pattern = edge.arguments[index]) {
        const Expr& argument = event->arguments[index];
        const Expr wanted = flat_.grounding.ground(*pattern, bound_);
        match = match &&
                (wanted.sort().comparableWith(argument.sort()) ? equal(wanted, argument) : bothNull(wanted, argument));
      }
    }
    return match;
  }

  /// The only way for values of different sorts to be equal.
  static Expr bothNull(const Expr& left, const Expr& right) {
    if (!left.sort().is(Sort::Kind::Ref) || !right.sort().is(Sort::Kind::Ref)) {
      return Expr::boolean(false);
    }
    return equal(left, Expr::object(none, none)) && equal(right, Expr::object(none, none));
  }

  std::vector<Expr> follow(const std::vector<Expr>& current, const Event* event,
                           const std::map<Id, Expr>& after) const {
    std::vector<std::vector<Expr>> entering(current.size());
    std::vector<std::vector<Expr>> leaving(current.size());
    bool noticed = false;
    for (std::size_t index = 0; index < guards_.size(); ++index) {
      const Monitor::Edge& edge = monitor_.edges[index];
      if (const Expr match = matches(edge, event); !match.isFalse()) {
        const Expr taken = match && substitute(guards_[index], after);
        entering[edge.to].push_back(current[edge.from] && taken);
        leaving[edge.from].push_back(taken);
        noticed = true;
      }
    }
    std::vector<Expr> next = current;
    for (std::size_t state = 0; noticed && state < current.size(); ++state) {
      next[state] = anyOf(entering[state]) || (current[state] && !anyOf(leaving[state]));
    }
    return next;
  }

  FlatModel& flat_;
  const Monitor& monitor_;
  Substitution bound_;
  std::vector<Expr> guards_;
  /// By their event.
  std::map<std::string, std::vector<std::size_t>> edgesOn_;
};

} // namespace

FlatMonitor attachMonitor(FlatModel& flat, const Monitor& monitor) {
  return locatedAt(monitor.origin.place, [&] { return MonitorCompiler(flat, monitor).run(); });
}

std::vector<Violation> violationsOf(FlatModel& flat, const Monitor& monitor) {
  return locatedAt(monitor.origin.place, [&] { return MonitorCompiler(flat, monitor).violations(); });
}

} // namespace lowerc::backends
