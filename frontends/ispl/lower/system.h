// What an ISPL file declares. Only the implementation files beside this include it.
#pragma once

#include "grammars/parse.h"
#include "ir/build/builder.h"

#include <IsplLexer.h>
#include <IsplParser.h>

#include <map>

namespace lowerc::ispl {

using Grammar = grammars::IsplParser;
using Parse = grammars::Parse<grammars::IsplLexer, Grammar>;

struct Agent {
  std::string name;
  /// Null for an environment that the file leaves out.
  Grammar::AgentContext* syntax = nullptr;
  ir::Id id = ir::environment;
  std::map<std::string, ir::Expr> variables;
  /// The environment's variables that it may read.
  std::set<std::string> visible;
  /// The parameter for its action, if it has any.
  std::optional<ir::Expr> action;
  ir::Expr isRed = ir::Expr::boolean(false);
};

/// Adds the agents, their variables and their actions to a model.
class System {
public:
  System(const Parse& parse, ir::Model& model, ir::Warnings& warnings);

  void declare(Grammar::FileContext* file);

  ir::Model& model() { return builder_.model(); }
  ir::Builder& builder() { return builder_; }
  /// The environment is the first.
  std::vector<Agent>& agents() { return agents_; }
  Agent& agentNamed(const antlr4::Token* name);
  /// The member of the enumeration `sort` that has this name.
  std::optional<ir::Expr> member(const ir::Sort& sort, const std::string& name) const;
  /// The same, or an error that calls the name an unknown `kind`.
  ir::Expr memberNamed(const ir::Sort& sort, const antlr4::Token* name, const std::string& kind);
  ir::Number numberOf(Grammar::NumberContext* context) const;

  template <class Part>
  ir::Place place(Part* part) const {
    return parse_.place(part);
  }
  template <class Part>
  [[noreturn]] void refuse(const char* code, Part* part, const std::string& message) const {
    throw ir::Error(code, place(part), message);
  }
  template <class Part>
  void warn(const char* code, Part* part, const std::string& message) {
    warnings_.add(code, place(part), message);
  }

private:
  void declareAgent(Grammar::AgentContext* context);
  void declareVariables(Agent& agent, const ir::Origin& origin);
  void declareActions(Agent& agent);
  void declareView(Agent& agent);
  ir::Sort sortOf(const Agent& agent, Grammar::VariableContext* variable);
  ir::Sort addEnumeration(const std::string& name, const std::vector<std::string>& members);
  std::vector<std::string> distinctNames(Grammar::NamesContext* names);

  const Parse& parse_;
  ir::Builder builder_;
  ir::Warnings& warnings_;
  std::vector<Agent> agents_;
  std::map<std::string, std::size_t> positions_;
  /// Variables with the same values share an enumeration.
  std::map<std::set<std::string>, ir::Sort> enumerations_;
  std::map<std::pair<ir::Id, std::string>, ir::Expr> members_;
};

} // namespace lowerc::ispl
