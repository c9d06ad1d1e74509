#pragma once

#include "backends/emitters/promela/vocabulary.h"

namespace lowerc::backends::promela {

/// How to choose the inputs of an open transition so that it never has to turn back.
struct InputPlan {
  struct Option {
    ir::Expr when;
    std::vector<ir::Value> values;
  };
  /// Inputs that conditions tie together, and the values that they may have.
  struct Bundle {
    std::vector<ir::Expr> inputs;
    std::vector<Option> options;
  };

  /// That each bundle has an option, and that the conditions hold which read no input.
  ir::Expr entry;
  std::vector<Bundle> bundles;
  /// Inputs that are chosen blindly, and what they must then meet. That is `true` unless a bundle would be too large.
  std::vector<ir::Expr> free;
  ir::Expr test;
};

InputPlan planInputs(const FlatModel& flat, const Transition& transition);

/// That the case holds, and assigns nothing out of range.
ir::Expr isPossible(const FlatModel& flat, const Case& option);

/// The transitions, as the options of one loop.
class Steps {
public:
  /// No step leaves a state that is `excluded`.
  Steps(const FlatModel& flat, ir::Expr excluded, Vocabulary& spell);

  /// That the run has chosen inputs with which there is no step. It then stops in a copy of its last state, so that
  /// a state without steps cannot be told. It is `false` for most models.
  const ir::Expr& isBlocked() const { return isBlocked_; }
  /// That an approximate rule may fire.
  ir::Expr mayApproximate() const;
  void write(Text& text);

private:
  ir::Expr entryOf(ir::Id transition) const;
  std::vector<std::string> simultaneously(std::map<ir::Id, ir::Expr> assignments);
  void writeClosed(ir::Id id, Text& text);
  void writeOpen(ir::Id id, Text& text);
  void writeInputs(const InputPlan& plan, Text& text);
  void writeEffects(int depth, const Transition& transition, const std::vector<std::string>& resets, Text& text);

  const FlatModel& flat_;
  ir::Expr excluded_;
  Vocabulary& spell_;
  /// Of the open transitions.
  std::map<ir::Id, InputPlan> plans_;
  ir::Expr isBlocked_ = ir::Expr::boolean(false);
};

} // namespace lowerc::backends::promela
