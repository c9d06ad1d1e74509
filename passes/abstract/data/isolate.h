#pragma once

#include "passes/abstract/data/data_cells.h"

namespace lowerc::passes {

/// What to do with a test of input that no finite set of values can stand for.
enum class Inexact {
  Approximate, ///< Allow either outcome, which adds runs.
  Sample,      ///< Make the test on a few values, which loses runs.
};

/// Records in `cells` how the model uses its data, and replaces what is beyond copying, equality and the tests that
/// `Distinctions` takes by approximate parameters. Throws where that would be needed outside a rule.
void isolateInexactData(ir::Model& model, DataCells& cells, Inexact policy);

/// Whether the node is a condition on numbers or strings.
bool isDataTest(const ir::Expr& node);

} // namespace lowerc::passes
