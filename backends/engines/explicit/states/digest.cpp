#include "backends/engines/explicit/states/explorer.h"

namespace lowerc::backends {

using namespace ir;

namespace {

/// A hash of all that a search reads in a flat model, and of no names or places.
class Digest {
public:
  explicit Digest(const FlatModel& flat) {
    for (const Variable& variable : flat.variables()) {
      add(variable.cell.object);
      add(variable.sort.low);
      add(flat.grounding.highestCode(variable.sort));
      add(variable.initial ? codeOf(*variable.initial) : variable.sort.low - 1);
    }
    for (const Sort& input : flat.grounding.inputs()) {
      add(input.low);
      add(flat.grounding.highestCode(input));
    }
    add(flat.initially);
    for (const Transition& transition : flat.transitions) {
      add(transition);
    }
  }

  void add(std::int64_t number) { value_ = hashOf(Key{value_, static_cast<Word>(number)}); }

  void add(const Expr& flatExpr) {
    add(static_cast<std::int64_t>(flatExpr.op()));
    add(flatExpr.isConstant() ? codeOf(flatExpr.value()) : flatExpr.id());
    add(isInput(flatExpr) ? -1 : isAfterStep(flatExpr) ? -2 : countOf(flatExpr.operands()));
    for (const Expr& operand : flatExpr.operands()) {
      add(operand);
    }
  }

  /// A reduction can only be sampled: by what it does along one run.
  void add(const Reduction& reduction, const Stepper& stepper) {
    constexpr int steps = 200;
    add(reduction.selects() ? 1 : 0);
    add(reduction.permutes() ? 1 : 0);
    std::vector<Word> state;
    stepper.forEachInitial([&](const Word* first) {
      state.assign(first, first + stepper.layout().words());
      return false;
    });
    const std::unique_ptr<Reduction::Worker> worker = reduction.worker();
    std::vector<Word> next = state;
    for (int step = 0; step < steps && !state.empty(); ++step) {
      if (reduction.permutes()) {
        worker->canonicalise(state.data());
      }
      for (const Word word : state) {
        add(static_cast<std::int64_t>(word));
      }
      std::vector<std::uint32_t> enabled;
      stepper.forEachSuccessor(state.data(), next.data(), [&](std::uint32_t each) { enabled.push_back(each); });
      if (enabled.empty()) {
        return;
      }
      if (reduction.selects()) {
        worker->select(state.data(), enabled);
      }
      for (const std::uint32_t each : enabled) {
        add(each);
      }
      stepper.fire(enabled[value_ % enabled.size()], state.data(), next.data());
      state.swap(next);
    }
  }

  Word value() const { return value_; }

private:
  void add(const std::map<Id, Expr>& byVariable) {
    add(static_cast<std::int64_t>(byVariable.size()));
    for (const auto& [variable, expr] : byVariable) {
      add(variable);
      add(expr);
    }
  }

  void add(const Transition& transition) {
    add(transition.step.rule);
    add(transition.guard);
    add(transition.inRange);
    add(transition.assignments);
    for (const Transition::Input& input : transition.inputs) {
      add(input.variable);
    }
    for (const std::vector<Case>& cases : transition.choices) {
      add(countOf(cases));
      for (const Case& each : cases) {
        add(each.when);
        add(each.assignments);
        add(each.fits);
      }
    }
  }

  Word value_ = 0;
};

} // namespace

Word Explorer::digest() const {
  Digest digest(stepper_.flat());
  for (const Watch& watch : watches_) {
    digest.add(watch.condition);
    digest.add(watch.onlyIfStuck ? 1 : 0);
    digest.add(watch.transition);
  }
  for (const Interest& interest : interests_) {
    digest.add(interest.approximateRule);
  }
  if (reduction_ != nullptr) {
    digest.add(*reduction_, stepper_);
  }
  return digest.value();
}

} // namespace lowerc::backends
