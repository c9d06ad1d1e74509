// The command `check`: the verdicts, and the further checks that say what the verdicts mean.
#pragma once

#include "tools/lowerc/check/plan.h"

namespace lowerc::driver {

/// Gives `report` a result for each query of the model, statistics, and warnings of what the results mean.
void check(ir::Model model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings, Report& report,
           const OnResult& onResult);

/// A further query that, if it holds, shows that `subject` holds for a reason its author cannot have meant.
struct VacuityProbe {
  ir::Id subject;
  ir::Id probe;
  std::string finding;
};

/// Adds probes for all queries, those for outer implications first.
std::vector<VacuityProbe> addVacuityProbes(ir::Model& model);

/// What a report says that it takes for granted: the model's notes, and its assumptions.
std::vector<std::string> notesOn(const ir::Model& model);

/// Warns if the model's assumptions leave no run: what is proved under those is worthless.
void probeAssumptions(const ir::Model& model, const Options& options, const Pipeline& pipeline, ir::Warnings& warnings);

// These add to what results say, and never change a verdict.

/// For each violated query that `asksConsistency`, names a smallest set of constraints that violates it.
void explainConflicts(const ir::Model& model, const Options& options, const Pipeline& pipeline,
                      std::vector<Result>& results);

/// Gives each goal that no run reaches the faults that it lies behind, and warns of what that means for the properties
/// that hold.
void explainDeadCode(const ir::Model& model, const Options& options, const Pipeline& pipeline, Report& report);

/// Finds a run to each goal of the properties that seek goals.
void addWitnesses(const ir::Model& model, const Options& options, const Pipeline& pipeline,
                  std::vector<Result>& results);

} // namespace lowerc::driver
