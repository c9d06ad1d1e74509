// The operators and functions of properties. They are XPath's, but exact, and undefined where XPath has NaN or
// infinity.
#pragma once

#include "frontends/properties/terms.h"

namespace lowerc::props {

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
