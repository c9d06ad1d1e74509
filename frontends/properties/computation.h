// The value of a written term in a model.
#pragma once

#include "frontends/properties/terms.h"
#include "frontends/properties/written_term.h"

namespace lowerc::props {

/// Errors are located.
class Computation {
public:
  /// `parameters` are those in scope, and may change between calls.
  Computation(const ir::Model& model, const Terms& terms, const std::vector<Term>& parameters)
      : model_(model), terms_(terms), parameters_(parameters) {}

  /// Nothing for a name that is no data.
  std::optional<Term> valueOf(const WrittenTerm& written) const;
  /// The same, where it only matters whether the datum is there.
  std::optional<Term> presenceOf(const WrittenTerm& written) const;

private:
  std::optional<Term> evaluate(const WrittenTerm& written) const;
  Term operand(const WrittenTerm& written, Signature::Takes takes) const;
  Term call(const WrittenTerm& written) const;
  Term aggregate(const WrittenTerm& call) const;

  const ir::Model& model_;
  const Terms& terms_;
  const std::vector<Term>& parameters_;
};

} // namespace lowerc::props
