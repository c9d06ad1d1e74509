#pragma once

#include "frontends/bpel/syntax.h"

#include <vector>

namespace lowerc::bpel {

/// The variables and links that can be named at some point of a process, and the expressions that name them.
struct NamesInScope {
  /// Innermost last.
  std::vector<const Variable*> variables;
  std::vector<Link*> links;

  const Variable& variable(const std::string& name, const ir::Place& place) const;
  /// Null if the attribute is not there.
  const Variable* variable(const xml::Node& user, const std::string& attribute) const;
  Link& link(const xml::Node& user) const;

  Expression expression(const xml::Node& holder) const;
  Operand operand(const xml::Node& spec) const;
};

Expression joinCondition(const xml::Node& holder, const std::vector<const Link*>& incoming);

} // namespace lowerc::bpel
