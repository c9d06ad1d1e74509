// The stages in which data is made finite. Approximate parameters, which stand for a value that is not known, are
// called unknowns here.
#pragma once

#include "passes/abstract/data/data_cells.h"

namespace lowerc::passes {

/// An equal expression in which data is converted less, and is compared with constants rather than with itself.
ir::Expr simplifyData(const ir::Expr& expr);
/// The same for the outermost operator, whose operands are simple already.
ir::Expr simplifyOperator(const ir::Expr& node);

/// Makes integers of the decimal and string fields that only count, and computes with small whole numbers by the exact
/// operators, since doubles do not round them. Such arithmetic then needs no table.
void useIntegerArithmetic(ir::Model& model, DataCells& cells);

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

/// The value of one family, after a run of derivations has taken it to another.
struct DerivedValue {
  /// Positions in the list of families.
  ir::Id from;
  ir::Id to;
  ir::Expr function;
  /// The last of them.
  ir::Id derivation;
  /// Set if results are compared with other values. The function is then one to one, this regular condition holds of
  /// exactly its results, and no other function into that family has any of them.
  std::optional<ir::Expr> image;
};

/// Lists every way in which a run can compute one family's values from another's, and gives the first family the tests
/// that are made of the result. Adds to `refused` the derivations for which that cannot be done exactly.
std::vector<DerivedValue> followDerivations(const ir::Model& model, DataCells& cells,
                                            const std::vector<std::vector<ir::Id>>& families,
                                            std::set<ir::Id>& refused);

/// The finite values that stand in for a family of cells.
struct Domain {
  std::vector<ir::Id> cells;
  /// In order.
  std::vector<ir::Value> values;
  /// For each cell that takes input, the values that it may take.
  std::map<ir::Id, std::vector<ir::Value>> inputs;
};

/// Nothing if some kind of value may be missing. `retry`, the cells as they were before any data was isolated, then
/// says what else has to be guessed.
std::optional<std::vector<Domain>> chooseDomains(const ir::Model& model, DataCells& cells, Inexact policy,
                                                 DataCells& retry);

/// For each enumeration that stands for data, the value of each member.
using Decoding = std::map<ir::Id, std::vector<ir::Value>>;

/// Gives every data cell its range or its domain's enumeration, and turns the operations on them into tables.
Decoding encodeData(ir::Model& model, DataCells& cells, const std::vector<Domain>& domains, Inexact policy);

/// An unknown value may fail its constraint, or leave a range, and then there is no step. Once it is given only values
/// that fit, the rule itself has to say so, or slicing would take it for exact where the value is never read. The
/// parameters from `firstGuess` on guess a result, and the conjuncts of `certain` cannot fail.
void markWhereUnknownsMayNotFit(ir::Rule& rule, ir::Id firstGuess, const ir::Expr& certain);

/// An unknown `g` that is only read as `if valid(g) then g else example` becomes an unknown that is valid. Returns
/// what that adds to the guard.
ir::Expr constrainUnknowns(ir::Rule& rule);

/// Of the values of an unknown that give the same rule when they are put in its place, only the first is kept.
void dropAlikeUnknowns(const ir::Model& model, DataCells& cells, std::vector<Domain>& domains);

/// Where the unknowns in the guard have too many combinations, the guard stops reading some of them. It then holds at
/// least wherever it did for some of their values, and the rule is marked approximate.
void limitUnknownsInGuard(const ir::Model& model, ir::Rule& rule);

/// An unknown that the rule does not read is given one value, and is no longer approximate.
void settleUnreadUnknowns(ir::Rule& rule);

} // namespace lowerc::passes
