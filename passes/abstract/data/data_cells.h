#pragma once

#include "passes/abstract/data/distinctions.h"
#include "passes/abstract/data/value_set.h"

#include <llvm/ADT/IntEqClasses.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::passes {

/// An assignment that stores a function of one cell that input reaches.
struct Derivation {
  ir::Id rule;
  ir::Id source;
  ir::Id target;
  /// Of the placeholder; one for each combination of the few values that the other operands take.
  std::vector<ir::Expr> functions;
};

/// What is known about each field and parameter of an unbounded sort. Cells that are copied to or compared with one
/// another form a family, which will share one enumeration.
class DataCells {
public:
  struct Entry {
    /// `none` for a field.
    ir::Id rule;
    /// The field, or the parameter's position.
    ir::Id index;
    ir::Sort sort;
    /// Any value for a cell that input reaches.
    ValueSet values;
    /// Set for integers that are few and close enough to stay integers.
    std::optional<ir::Sort> range;
    /// Conditions on the placeholder, as in `InputTests`. Only a parameter has the last two, from its constraint.
    std::vector<ir::Expr> tests;
    std::vector<ir::Expr> typeTests;
    ir::Expr form;
    Difficulty hardest = Difficulty::Plain;
    /// Any harder test is guessed.
    Difficulty allowed = Difficulty::Periodic;
    /// The rules in which a value that is computed for it is guessed.
    std::set<ir::Id> approximatedIn;
    /// Constants that are assigned to it.
    std::set<ir::Value> constants;
    /// Whether it matters that its value equals another cell's.
    bool compared = false;

    void addTest(const ir::Expr& test, Difficulty difficulty, bool statesType);
  };

  std::vector<Derivation> derivations;

  /// Analyses the model, whose rules may later gain parameters.
  explicit DataCells(const ir::Model& model);

  /// The cell that `read` reads within `rule`.
  ir::Id idOf(const ir::Expr& read, ir::Id rule);
  ir::Id ofField(ir::Id field) const { return fields_[field]; }
  Entry& operator[](ir::Id id) { return entries_[id]; }
  ir::Id size() const { return ir::countOf(entries_); }

  /// Makes the cell an integer with these values, if they are few and close enough for a range.
  bool makeRange(ir::Id id, const ValueSet& values);

  /// The values that the cell starts with or is given, other than by input, a copy or a derivation.
  std::set<ir::Value> constantsOf(ir::Id id) const;
  ValueSet valuesOf(const ir::Expr& expr, ir::Id rule);
  /// Whether it is integer arithmetic that needs nothing but ranges.
  bool staysArithmetic(const ir::Expr& expr, ir::Id rule);

  void relate(ir::Id first, ir::Id second) { families_.join(first, second); }
  /// The families of the cells that do not become ranges.
  std::vector<std::vector<ir::Id>> families() const;

private:
  ir::Id add(Entry entry);

  const ir::Model& model_;
  std::vector<Entry> entries_;
  std::vector<ir::Id> fields_;
  std::map<std::pair<ir::Id, std::string>, ir::Id> parameters_;
  llvm::IntEqClasses families_;
};

/// Passes the values that the field starts with, in its class and in each object, through `convert`.
void convertInitialValues(ir::Model& model, ir::Id field, const std::function<ir::Value(const ir::Value&)>& convert);

} // namespace lowerc::passes
