#pragma once

#include "backends/emitters/promela/text.h"
#include "backends/flat/flat_model.h"
#include "ir/build/builder.h"

namespace lowerc::backends::promela {

/// A condition that the Promela has a word for, to be used within flat expressions.
inline ir::Expr word(const std::string& name) {
  return ir::Expr::variable(name, ir::Sort::boolean());
}

/// Spells flat expressions, and declares the names that they use.
class Vocabulary {
public:
  explicit Vocabulary(const FlatModel& flat);

  /// Throws an `Error` if a computation may need more than SPIN's 32 bits.
  std::string operator()(const ir::Expr& expr);
  /// The same as the operand of any operator.
  std::string operand(const ir::Expr& expr);
  std::string claimName(const std::string& wanted);

  /// A variable that is zero between steps. Those of one name and sort are one.
  std::string scratch(const std::string& name, const ir::Sort& sort);
  void nameInput(const ir::Expr& input, const std::string& parameter);
  /// Where a step keeps the new value of a variable while the old one is still read.
  std::string nextOf(ir::Id variable);
  /// A flag that starts as false.
  ir::Expr flag(const std::string& name, const std::string& meaning);

  /// Declares all that was spelled so far. The variables that are not in `start` start as zero.
  void declare(const std::map<ir::Id, ir::Expr>& start, Text& text);
  /// An upper estimate.
  std::size_t bytesOfState() const;

private:
  static constexpr std::size_t mostMtypes = 255;

  struct Declaration {
    std::string name;
    ir::Sort sort;
    std::string meaning;
  };

  std::string variableName(const std::string& wanted);
  std::string constant(const ir::Value& value);
  std::string variable(const ir::Expr& expr);
  std::string junction(const ir::Expr& expr);
  std::string arithmetic(const ir::Expr& expr);
  bool fitMtype() const { return symbolsInOrder_.size() <= mostMtypes; }
  std::string typeOf(const ir::Sort& sort) const;
  void declareSymbols(Text& text) const;

  const FlatModel& flat_;
  ir::UniqueNames taken_;
  /// The flat model's variables first.
  std::vector<Declaration> declarations_;
  std::map<std::pair<std::string, std::string>, std::string> scratch_;
  std::map<ir::Id, std::string> inputs_;
  /// The identifiers of members, locations and objects, by their labels. Values of different sorts are never compared,
  /// so they can share one.
  std::map<std::string, std::string> symbols_;
  std::vector<std::string> symbolsInOrder_;
};

} // namespace lowerc::backends::promela
