#pragma once

#include "backends/emitters/ocl/diagram.h"

namespace lowerc::backends::ocl {

/// Writes the expressions of one rule as OCL about its message. A history is the instances with a lower `position`.
class Expressions {
public:
  /// `self` is the OCL for the message.
  Expressions(Diagram& diagram, ir::Id rule, std::string self = "self")
      : diagram_(diagram), model_(diagram.model), rule_(rule), self_(std::move(self)) {}

  /// With predicates expanded, and fields that never change replaced by their values.
  ir::Expr fold(const ir::Expr& expr) const;
  /// Of a folded expression.
  std::string operator()(const ir::Expr& expr);
  /// In brackets, unless it is one term.
  std::string operand(const ir::Expr& expr);
  /// The `def` lines that the expressions so far rely on, by their names.
  const std::map<std::string, std::string>& definitions() const { return definitions_; }

private:
  std::string constant(const ir::Value& value);
  std::string variable(const std::string& name) const;
  std::string read(const ir::Expr& field);
  std::optional<std::string> ofMessage(ir::Id rule, const ir::Expr& value, const std::string& self) const;
  std::map<ir::Id, std::string> contributions(const ir::Cell& cell, bool adds) const;
  std::string define(const ir::Cell& cell);
  std::string quantifier(const ir::Expr& expr);
  std::string connective(const ir::Expr& expr);
  std::string function(const ir::Expr& expr);

  Diagram& diagram_;
  const ir::Model& model_;
  ir::Id rule_;
  std::string self_;
  /// The variables of the quantifiers around the expression at hand, and their identifiers.
  std::vector<std::pair<std::string, std::string>> quantified_;
  std::map<std::string, std::string> definitions_;
};

/// An OCL literal in which PlantUML finds no markup.
std::string stringLiteral(const std::string& text);

} // namespace lowerc::backends::ocl
