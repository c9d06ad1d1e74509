#pragma once

#include "ir/logic/observation.h"
#include "ir/semantics/replay.h"

#include <map>
#include <set>
#include <string>

namespace lowerc::driver {

/// Follows the values of approximate parameters through one run, which is real as long as none of them decides a step.
class Guesses {
public:
  /// An approximate rule or parameter. It has no rule where there is none.
  struct Guess {
    const ir::Rule* rule = nullptr;
    std::string_view why;

    explicit operator bool() const { return rule != nullptr; }
  };

  Guesses(const ir::Model& model, const ir::Run& run);

  /// The first on which a step of the run rests.
  const Guess& decisive() const { return decisive_; }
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

  /// Returns a guess on which it rests whether the step is possible.
  Guess follow(const ir::State& before, const ir::Step& step);
  Guess guessIn(const ir::Expr& expr, const Context& context) const;
  bool mayReadGuess(const ir::Expr& expr) const;
  Guess guessAmongCases(const ir::Expr& expr, const Context& context) const;

  const ir::Model& model_;
  const ir::Run& run_;
  ir::Observation observation_{model_};
  std::map<ir::Cell, Guess> guessed_;
  /// The events of the latest step that carry a guess.
  std::set<std::string> guessedEvents_;
  /// The fields that have held a guess at some time, and whether a monitor has seen one in an event.
  std::set<ir::Id> everGuessed_;
  bool hasShownGuess_ = false;
  Guess decisive_;
};

} // namespace lowerc::driver
