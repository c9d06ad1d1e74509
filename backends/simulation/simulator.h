// One run of a model on the reference interpreter, with a virtual clock and with taint tracking. The roles of events
// tell which steps are a partner's, and which set a timer or wait for one.
#pragma once

#include "backends/common/resources.h"
#include "backends/engines/concrete/samples.h"
#include "backends/simulation/taint.h"
#include "ir/semantics/interpreter.h"

#include <functional>
#include <map>
#include <optional>
#include <random>

namespace lowerc::backends {

/// A step that is possible now.
struct Choice {
  ir::Step step;
  /// One for each argument.
  std::vector<Taint> taints;
};

/// An event as it happened.
struct Happening {
  std::string name;
  std::vector<Estimate> arguments;
};

struct TakenStep {
  ir::State before;
  ir::Outcome outcome;
  /// One for each argument of the step.
  std::vector<Taint> taints;
  std::vector<Happening> events;
};

/// Ends a run that cannot be followed any further.
class Undecided : public std::exception {
public:
  explicit Undecided(Taint taint) : taint_(std::move(taint)) {}

  const Taint& taint() const { return taint_; }
  const char* what() const noexcept override { return taint_->text.c_str(); }

private:
  Taint taint_;
};

class Simulator {
public:
  struct Settings {
    /// Without one, steps are taken in the order of the rules.
    std::optional<std::uint64_t> seed;
    std::size_t mostSteps = 0;
    Resources resources;
    /// What the clock shows at first.
    ir::Number start;
  };
  /// Is called after each step.
  using Watcher = std::function<void(const TakenStep&)>;

  Simulator(const ir::Model& model, const Settings& settings);

  void watch(Watcher watcher) { watchers_.push_back(std::move(watcher)); }
  const ir::Model& model() const { return model_; }
  const ir::State& state() const { return state_; }
  const FieldTaints& taints() const { return taints_; }
  Estimator estimator() const { return {model_, state_, taints_}; }
  const ir::Number& now() const { return now_; }
  void advanceTo(const ir::Number& time) { now_ = std::max(now_, time); }

  /// False if the rule cannot fire whatever its arguments, and whatever is tainted.
  bool mayFire(ir::Id id) const;
  /// Throws `Undecided` at a limit.
  void take(const Choice& choice);
  /// Takes one step that needs no partner and no time, and that the source certainly allows.
  bool takeCertainStep();
  /// Why the source may have a further step of that kind, although the model has no certain one.
  Taint taintOfRest() const;
  /// When the next timer that something waits for is due.
  std::optional<ir::Number> nextAlarm() const;

  /// Takes any steps until there is none. Throws `Undecided` if the source may not allow them, or may go on.
  void runAtRandom();
  bool hasEnded() const { return interpreter_.isFinal(state_); }

private:
  enum class Role { Own, Alarm, Partner, Bound };

  Role roleOf(const ir::Rule& rule) const;
  std::vector<ir::Id> rulesThatMayFire(Role role) const;
  std::vector<ir::Id> rulesDue(Role role, const ir::Number& time) const;
  /// Those that need neither a partner nor more time.
  std::vector<ir::Id> readyRules() const;
  std::optional<Choice> findChoice(ir::Id id);
  /// Why it is not certain whether the source can take this rule now.
  Taint taintOfStep(ir::Id id) const;
  Taint taintOfParameter(const ir::Rule& rule, const ir::Parameter& parameter) const;
  const Estimate* timerOf(ir::Id id) const;
  ir::Number dueTimeOf(ir::Id rule) const;
  void schedule(std::vector<ir::Id>& rules);
  void spreadTaints(const ir::Rule& rule, const Estimator& before);
  void setTimers(const TakenStep& taken);
  bool takeAnyOf(std::vector<ir::Id> rules, Taint& firstTaint);
  bool takeRandomStep(Taint& firstTaint);

  const ir::Model& model_;
  Settings settings_;
  ir::Interpreter interpreter_;
  std::mt19937_64 random_;
  std::map<Role, std::vector<ir::Id>> rules_;
  ir::State state_;
  FieldTaints taints_;
  ir::Number now_;
  /// By name, when each is due.
  std::map<ir::Value, Estimate> timers_;
  /// The number of the step since which a rule has been passed over.
  std::map<ir::Id, std::size_t> readySince_;
  std::size_t steps_ = 0;
  /// Set for a run at random, in which what the source leaves open is chosen rather than tainted.
  std::vector<Samples> samples_;
  std::vector<Watcher> watchers_;
};

} // namespace lowerc::backends
