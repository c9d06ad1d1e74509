// The data that a property names, and the comparisons, operators and functions on it.
#pragma once

#include "frontends/properties/values.h"

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace lowerc::props {

/// A value that a property names, and when it exists.
struct Term {
  ir::Expr value;
  ir::Expr defined;
  std::string name;
  /// For a parameter: the words for the values that a written one means in its events. Throws if it means none.
  std::function<std::vector<std::string>(const std::string&)> meaningsOf;
  /// Set if it only says whether this datum is there.
  std::string presenceOf;
};

/// Throws if the term only says whether something is there.
void requireValue(const Term& term);

/// Finds source names in any model. Errors carry no place.
class Terms {
public:
  explicit Terms(const ir::Model& model);

  /// A parameter, a field, the presence bit of something that has no value of its own, or a path through references.
  std::optional<Term> find(const std::string& name, const std::vector<Term>& parameters) const;
  /// The field of just that name.
  std::optional<Term> field(const std::string& name) const { return rootNamed(name, {}); }
  /// The presence bit of that name, as a term with no value.
  std::optional<Term> presenceOf(const std::string& name) const;
  /// Says that the name is unknown, and which is nearest. `known` has further suggestions.
  std::string unknownName(const std::string& name, const std::vector<Term>& parameters,
                          std::vector<std::string> known) const;
  /// A static object that can be deleted, and so can be asked whether it is present.
  std::optional<Term> deletableObject(const std::string& name) const;

  /// That it exists and, if it is a reference, refers to a live object.
  ir::Expr isPresent(const Term& term) const;
  /// Compares two terms; false unless both exist. Text compares with a number or truth value as the one that it spells.
  ir::Expr compare(ir::Op op, const Term& left, const Term& right) const;
  /// Compares a term with `none`, a member or an object. Nothing if the term can be no such thing.
  std::optional<ir::Expr> compareWithWord(ir::Op op, const Term& term, const std::string& word) const;

private:
  std::optional<Term> findExactly(const std::string& name, const std::vector<Term>& parameters) const;
  std::string hintAtOperator(const std::string& name, const std::vector<Term>& parameters) const;
  ir::Expr isValue(const Term& parameter, const ir::Expr& constant) const;
  Term termOf(const ir::Cell& cell, const std::string& name) const;
  std::optional<Term> fieldOf(const Term& object, const std::string& name) const;
  std::optional<Term> rootNamed(const std::string& name, const std::vector<Term>& parameters) const;

  const ir::Model& model_;
  Lifetimes lifetimes_;
  std::map<std::string, ir::Cell> cells_;
  /// By the name of their datum.
  std::map<std::string, ir::Cell> presenceBits_;
};

struct Signature {
  /// What an operand is converted to. A path is not evaluated: the model has a field for the whole call.
  enum class Takes { Number, String, Path };

  /// The last one repeats.
  std::vector<Takes> operands;
  std::size_t least = 1;
  std::size_t most = 1;

  bool takesPath() const { return operands.front() == Takes::Path; }
  Takes at(std::size_t position) const { return operands[std::min(position, operands.size() - 1)]; }
};

/// Null if there is no such function.
const Signature* signatureOf(const std::string& function);
std::vector<std::string> functionNames();

/// Errors carry no place, here and below.
Term numberOf(const ir::Model& model, const Term& term);
Term stringOf(const ir::Model& model, const Term& term);

/// The operands are numbers.
Term applyOperator(const std::string& sign, const std::vector<Term>& operands);
/// The operands are as the signature says, and none is a path.
Term callFunction(const std::string& function, const std::vector<Term>& operands);

} // namespace lowerc::props
