#pragma once

#include "ir/replay.h"

#include <set>
#include <string>

namespace lowerc::driver {

/// Follows the values of approximate parameters through one run, which is real as long as none of them decides a step.
class Guesses {
public:
  Guesses(const ir::Model& model, const ir::Run& run);

  /// Whether every step is possible, and the edge of a monitor without parameters matches at the end, whatever those
  /// values really are.
  bool leaveCertain(const ir::Monitor::Edge& edge) const;
  /// Whether every step is possible, and the run shows of the query what it does, whatever those values really are.
  bool leaveCertain(const ir::Query& query) const;

private:
  struct Context {
    const ir::State& state;
    /// Null outside a step.
    const ir::Rule* rule = nullptr;
    ir::Bindings bindings;
  };

  /// Returns whether the step is certainly possible.
  bool follow(const ir::State& before, const ir::Step& step);
  bool isGuessed(const ir::Expr& expr, const Context& context) const;
  bool mayReadGuess(const ir::Expr& expr) const;
  bool hasGuessedCase(const ir::Expr& expr, const Context& context) const;

  const ir::Model& model_;
  const ir::Run& run_;
  std::set<ir::Cell> guessed_;
  /// The events of the latest step that carry a guess.
  std::set<std::string> guessedEvents_;
  /// The fields that have held a guess at some time, and whether a monitor has seen one in an event.
  std::set<ir::Id> everGuessed_;
  bool hasShownGuess_ = false;
  bool isReal_ = true;
};

} // namespace lowerc::driver
