#include "frontends/conversation/read/clix.h"

#include "ir/core/model.h"
#include "ir/core/ranges.h"
#include "ir/core/strings.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::conversation {

using namespace ir;
using xml::Node;

namespace {

struct FormulaSyntax {
  Formula::Kind kind;
  std::size_t fewestOperands;
  std::size_t mostOperands;
  Op comparison = Op::Equal;
};

/// xlinkit writes in lower case what CLiX does not.
std::string keywordOf(const Node& node) {
  return llvm::StringRef(node.name.local).lower();
}

bool isAnnotation(const Node& node) {
  static const std::set<std::string> names = {"header", "report", "description", "linkgeneration"};
  return names.contains(keywordOf(node));
}

const FormulaSyntax& syntaxOf(const Node& node) {
  using enum Formula::Kind;
  static const std::map<std::string, FormulaSyntax> table = {{"forall", {Forall, 0, 1}},
                                                             {"exists", {Exists, 0, 1}},
                                                             {"not", {Not, 1, 1}},
                                                             {"and", {And, 1, SIZE_MAX}},
                                                             {"or", {Or, 1, SIZE_MAX}},
                                                             {"implies", {Implies, 2, 2}},
                                                             {"iff", {Iff, 2, 2}},
                                                             {"same", {Same, 0, 0}},
                                                             {"equal", {Compare, 0, 0, Op::Equal}},
                                                             {"notEqual", {Compare, 0, 0, Op::NotEqual}},
                                                             {"less", {Compare, 0, 0, Op::Less}},
                                                             {"lessOrEqual", {Compare, 0, 0, Op::LessEqual}},
                                                             {"greater", {Compare, 0, 0, Op::Greater}},
                                                             {"greaterOrEqual", {Compare, 0, 0, Op::GreaterEqual}}};
  for (const auto& [name, syntax] : table) {
    if (llvm::StringRef(name).equals_insensitive(node.name.local)) {
      return syntax;
    }
  }
  if (keywordOf(node) == "operator" || node.name.space != node.parent->name.space) {
    throw Error(code::unsupported, node.place, "operators and macros are not supported; write the formula out");
  }
  throw Error(code::invalidDocument, node.place, unknownNameMessage("formula", node.name.local, keysOf(table)));
}

xml::XPath pathIn(const Node& node, const std::string& attribute) {
  return xml::parseXPath(node, node.require(attribute).text());
}

Formula readFormula(const Node& node) {
  const FormulaSyntax& syntax = syntaxOf(node);
  Formula formula{syntax.kind, node.place, syntax.comparison};
  for (const xml::Attribute& attribute : node.attributes) {
    if (attribute.name.space == attachmentNamespace) {
      throw Error(code::invalidDocument, attribute.place, "only a whole rule can be attached");
    }
  }
  if (syntax.kind == Formula::Kind::Forall || syntax.kind == Formula::Kind::Exists) {
    formula.variable = node["var"];
    formula.paths = {pathIn(node, "in")};
  } else if (syntax.mostOperands == 0) {
    formula.paths = {pathIn(node, "op1"), pathIn(node, "op2")};
  }
  formula.operands = mapToVector(node.children, [](const auto& child) { return readFormula(*child); });
  if (formula.operands.size() < syntax.fewestOperands || formula.operands.size() > syntax.mostOperands) {
    throw Error(code::invalidDocument, node.place,
                "<" + node.name.local + "> cannot hold " + std::to_string(formula.operands.size()) + " formulas");
  }
  if (!node.text.isBlank()) {
    throw Error(code::invalidDocument, node.place, "<" + node.name.local + "> cannot hold text");
  }
  return formula;
}

void readAttachment(const Node& node, Constraint& constraint) {
  const std::map<std::string, NameList*> lists = {
      {"message", &constraint.messages}, {"from", &constraint.from}, {"to", &constraint.to}};
  for (const xml::Attribute& attribute : node.attributes) {
    const std::string& name = attribute.name.local;
    const std::vector<std::string> words = xml::words(attribute.value);
    if (attribute.name.space != attachmentNamespace) {
      if (lists.contains(name) || name == "at") {
        throw Error(code::invalidDocument, attribute.place,
                    "to attach the rule, put " + inQuotes(name) + " into the namespace " + attachmentNamespace);
      }
    } else if (name == "at" && words == std::vector<std::string>{"end"}) {
      constraint.isAtEnd = true;
    } else if (lists.contains(name) && !words.empty()) {
      *lists.at(name) = {words, attribute.place};
    } else {
      throw Error(code::invalidDocument, attribute.place,
                  R"(a rule is attached by message="TYPE...", from="INTERACTION...", to="INTERACTION..." or at="end")");
    }
  }
}

std::string descriptionIn(const Node& annotation) {
  std::string text;
  xml::forEachElement(annotation, [&](const Node& each) {
    if (keywordOf(annotation) == "report" || keywordOf(each) == "description") {
      text += " " + each.text.value;
    }
  });
  return normalizeSpace(text);
}

void addConstraint(const Node& node, RuleSet& rules) {
  Constraint constraint{node["id"].empty() ? "rule-" + std::to_string(rules.constraints.size() + 1) : node["id"],
                        node.place};
  if (findNamed(rules.constraints, constraint.name) != none) {
    throw Error(code::duplicateName, node.place, "there are two of the rule " + inQuotes(constraint.name));
  }
  readAttachment(node, constraint);
  std::vector<const Node*> formulas;
  for (const std::unique_ptr<Node>& child : node.children) {
    if (!isAnnotation(*child)) {
      formulas.push_back(child.get());
    } else if (const std::string text = descriptionIn(*child); !text.empty()) {
      constraint.description = text;
    }
  }
  if (formulas.size() != 1) {
    throw Error(code::invalidDocument, node.place, "a rule holds exactly one formula");
  }
  constraint.formula = readFormula(*formulas.front());
  rules.constraints.push_back(std::move(constraint));
}

void addVariable(const Node& node, RuleSet& rules) {
  const std::string name = node.required(node.find("name") != nullptr ? "name" : "id");
  const xml::XPath path = pathIn(node, node.find("select") != nullptr ? "select" : "xpath");
  if (name == "message" || name == "request" || !rules.variables.emplace(name, path).second) {
    throw Error(code::duplicateName, node.place, "the variable " + inQuotes(name) + " needs a name that is not taken");
  }
}

bool isRuleElement(const Node& node) {
  return keywordOf(node) == "rule" || keywordOf(node) == "consistencyrule";
}

} // namespace

void readRules(Node& root, RuleSet& rules, Warnings& warnings) {
  if (isRuleElement(root)) {
    addConstraint(root, rules);
    return;
  }
  if (keywordOf(root) != "rules" && keywordOf(root) != "consistencyruleset") {
    throw Error(code::invalidDocument, root.place, "a CLiX file starts with <rules>");
  }
  for (const Node* each : root.all("namespace")) {
    root.prefixes.emplace_back(each->required("prefix"), (*each)["uri"]);
  }
  const std::size_t before = rules.constraints.size();
  for (const std::unique_ptr<Node>& child : root.children) {
    const std::string keyword = keywordOf(*child);
    if (isRuleElement(*child)) {
      addConstraint(*child, rules);
    } else if (keyword == "variable" || keyword == "globalset") {
      addVariable(*child, rules);
    } else if (!isAnnotation(*child) && keyword != "namespace") {
      throw Error(code::unsupported, child->place,
                  "<" + child->name.local + "> is not supported; a file holds <rule>, <variable> and <header>");
    }
  }
  if (rules.constraints.size() == before) {
    warnings.add(code::emptyFile, root.place, "the file has no rule");
  }
}

} // namespace lowerc::conversation
