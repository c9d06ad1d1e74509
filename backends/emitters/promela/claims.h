#pragma once

#include "backends/emitters/promela/vocabulary.h"
#include "backends/flat/searches.h"

namespace lowerc::backends::promela {

/// A never claim, which is one run of SPIN's verifier.
struct Claim {
  /// What the verifier's answer says of the property.
  enum class Reading {
    ErrorRefutes,
    ErrorProves,
    /// It holds if nothing in the claim is left unreached.
    CoverageProves,
    /// It holds, whatever its other claims say, if there is no error.
    SilenceExcuses,
  };

  std::string name;
  Reading reading;
  /// What stands between its braces.
  Text body;
};

/// What claims can ask about a state, beside its variables.
struct Situation {
  /// It is one of the model's, on a run that has kept to the assumptions.
  ir::Expr counts;
  ir::Expr hasStarted;
  ir::Expr moves;
  ir::Expr hasEnded;
  ir::Expr isAtBound;
  ir::Expr isExcluded;
  ir::Expr isBlocked;
  bool hasOneStart = true;
};

class Claims {
public:
  Claims(const FlatModel& flat, Situation situation, Vocabulary& spell)
      : flat_(flat), state_(std::move(situation)), spell_(spell) {}

  /// The query holds if all of these say so. Throws an `Error` with the reason if Promela cannot state it.
  std::vector<Claim> of(const ir::Query& query);
  /// A claim that fails in a state that meets the condition.
  Claim watching(const std::string& name, const ir::Expr& condition, Claim::Reading reading);

private:
  ir::Expr isStuck() const;
  Claim ofReachability(const std::string& name, const ir::Reachability& problem);
  std::vector<Claim> ofFormula(const std::string& name, const ir::FairFormula& fair);
  Claim ofGoals(const std::string& name, const std::vector<ir::Expr>& goals);
  /// Fails on a fair run that does not satisfy the formula.
  Claim ofAllRuns(const std::string& name, const ir::Formula& formula, const std::vector<ir::Expr>& fairness,
                  Claim::Reading reading);
  ir::Expr ends() const;

  const FlatModel& flat_;
  Situation state_;
  Vocabulary& spell_;
};

} // namespace lowerc::backends::promela
