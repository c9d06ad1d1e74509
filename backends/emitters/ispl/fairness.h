#pragma once

#include "ir/logic/formulas.h"

namespace lowerc::backends {

/// The fairness conditions that can go into the file's one block: those of all queries, if they have the same.
std::vector<ir::Formula> commonFairness(const ir::Model& model);
/// A CTL* formula that has the same verdict with no fairness. It must have no strategy or common knowledge.
ir::Formula withFairnessSpelledOut(const ir::FairFormula& fair);

} // namespace lowerc::backends
