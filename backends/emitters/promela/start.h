#pragma once

#include "backends/emitters/promela/vocabulary.h"

namespace lowerc::backends::promela {

/// The initial states: the values that all share, and a first step that chooses the rest.
class Start {
public:
  Start(const FlatModel& flat, Vocabulary& spell);

  const std::map<ir::Id, ir::Expr>& fixedValues() const { return fixed_; }
  /// Whether the model has one, whatever its monitors' parameters are.
  bool isUnique() const;
  /// That the choice has been made.
  const ir::Expr& isOver() const { return isOver_; }

  void write(Text& text) const;
  /// The place at which a choice ends that breaks the initial condition.
  void writeDeadEnd(Text& text) const;

private:
  bool fixMore();
  void choose(ir::Id variable, Text& text) const;

  const FlatModel& flat_;
  Vocabulary& spell_;
  std::map<ir::Id, ir::Expr> fixed_;
  /// What is left of the initial condition.
  ir::Expr condition_;
  ir::Expr isOver_;
};

/// Statements that give `name` any number of a range, or else any of the values.
void writeFreeChoice(int depth, const std::string& name, const ir::Sort& sort, const std::vector<ir::Value>& values,
                     Vocabulary& spell, Text& text);

} // namespace lowerc::backends::promela
