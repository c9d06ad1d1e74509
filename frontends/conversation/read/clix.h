// The syntax of CLiX rules, also as xlinkit spells them.
#pragma once

#include "frontends/common/xpath/syntax.h"
#include "ir/core/operators.h"

#include <map>

namespace lowerc::conversation {

/// Of the attributes that attach a rule to steps.
inline constexpr const char* attachmentNamespace = "urn:lowerc:conversation";

struct Formula {
  enum class Kind { Forall, Exists, Not, And, Or, Implies, Iff, Compare, Same };

  Kind kind = Kind::And;
  ir::Place place;
  ir::Op comparison = ir::Op::Equal;
  std::string variable;
  /// What a quantifier ranges over, or the two sides of a comparison.
  std::vector<xml::XPath> paths;
  std::vector<Formula> operands;
};

/// The names in one attribute of an attachment. None means any.
struct NameList {
  std::vector<std::string> names;
  ir::Place place;
};

struct Constraint {
  std::string name;
  ir::Place place;
  /// From its `report` or `header`.
  std::string description;
  Formula formula;
  NameList messages;
  NameList from;
  NameList to;
  bool isAtEnd = false;

  bool isAttached() const { return isAtEnd || !messages.names.empty() || !from.names.empty() || !to.names.empty(); }
};

struct RuleSet {
  std::vector<Constraint> constraints;
  std::map<std::string, xml::XPath> variables;
};

/// Adds the rules and variables of one file, whose root gains the prefixes that xlinkit declares by elements. Throws a
/// located `ir::Error`.
void readRules(xml::Node& root, RuleSet& rules, ir::Warnings& warnings);

} // namespace lowerc::conversation
