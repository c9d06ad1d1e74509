#pragma once

#include "backends/emitters/alloy/domains.h"

namespace lowerc::backends::alloy {

/// Writes the machine's expressions as Alloy, read in one state.
class Expressions {
public:
  Expressions(const Machine& machine, const Data& data, const Domains& domains, Names& names)
      : model_(machine.model), data_(data), domains_(domains), names_(names) {}

  /// The same, reading the state that is called `state` rather than `s`.
  Expressions in(const std::string& state) const;
  /// From now on the variable is written as `text` rather than by its name.
  void bind(const ir::Expr& variable, const std::string& text) { bound_[variable.id()] = text; }

  std::string formula(const ir::Expr& condition) const;
  /// In brackets, unless no connective could split it.
  std::string operand(const ir::Expr& condition) const;
  /// `family` tells what a string or number constant is.
  std::string term(const ir::Expr& value, ir::Id family = ir::none) const;

private:
  std::string connective(const ir::Expr& condition) const;
  std::string comparison(const ir::Expr& condition) const;
  std::string guessed(const GuessUse& use) const;
  std::string binder(const ir::Expr& quantifier) const;
  std::string history(ir::Id owner) const { return state_ + "." + names_.history(owner); }
  std::string read(const ir::Expr& field) const;
  std::string arithmetic(const ir::Expr& value) const;

  const ir::Model& model_;
  const Data& data_;
  const Domains& domains_;
  Names& names_;
  std::string state_ = "s";
  std::map<ir::Id, std::string> bound_;
};

} // namespace lowerc::backends::alloy
