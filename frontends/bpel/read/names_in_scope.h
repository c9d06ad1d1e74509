#pragma once

#include "frontends/bpel/read/findings.h"
#include "frontends/bpel/read/syntax.h"

#include <vector>

namespace lowerc::bpel {

/// What can be named at some point of a process. A name that is not declared is reported, and a stand-in takes its
/// place, so that reading goes on.
class NamesInScope {
public:
  /// What a call gives a subprocess, by the names of its parameters. Only the values are copies.
  struct Arguments {
    std::map<std::string, const Variable*> variables;
    std::map<std::string, const PartnerLink*> partnerLinks;
    std::map<std::string, Operand> values;
  };

  /// The declarations of one scope, flow or handler.
  struct Level {
    Activity* owner = nullptr;
    bool isCompensationHandler = false;
    /// For a compensation handler: the variables from outside it that it uses.
    std::vector<const Variable*> shared;
    std::vector<Variable*> variables;
    std::vector<const PartnerLink*> partnerLinks;
    std::vector<const CorrelationSet*> correlationSets;
    std::vector<MessageExchange*> messageExchanges;
    std::vector<Link*> links;
    /// Whether requests that name no message exchange belong to this scope.
    bool hasDefaultExchange = false;
    /// Of a scope.
    const xml::Node* element = nullptr;
    /// Of a subprocess, which sees only so many of the outermost levels.
    std::optional<std::size_t> visibleLevels;
    Arguments arguments;
  };

  NamesInScope(Process& process, xml::Schemas& schemas, Findings& findings)
      : process_(process), schemas_(schemas), findings_(findings) {}

  Level& open(Activity* owner) { return levels_.emplace_back(Level{owner}); }
  void close() { levels_.pop_back(); }
  Level& innermost() { return levels_.back(); }
  Level& outermost() { return levels_.front(); }
  /// Makes the innermost level that of a subprocess, which is defined in the scope `home`, or in none.
  void enterSubprocess(Arguments arguments, const xml::Node* home);

  /// `code` names the rule against a second variable of this name.
  Variable& declare(Variable variable, const char* code);
  /// Null, and no finding, if there is none.
  const Variable* findVariable(const std::string& name);
  std::vector<const Variable*> visibleVariables();
  const Variable& variable(const std::string& name, const ir::Place& place);
  /// Null if the attribute is not there, or is opaque.
  const Variable* variable(const xml::Node& user, const std::string& attribute);
  const PartnerLink& partnerLink(const xml::Node& user);
  /// These are null after a finding.
  const CorrelationSet* correlationSet(const xml::Node& user);
  Link* link(const xml::Node& user);
  MessageExchange& messageExchange(const xml::Node& user, const PartnerLink& link);

  /// Notes a variable that only an event's own scope can see, to explain a use elsewhere.
  void noteEventVariable(const std::string& name) { eventVariables_.insert(name); }

private:
  template <class Entity>
  Entity* find(std::vector<Entity*> Level::* list, const std::string& name) const;
  /// The same variable, as its level holds it.
  Variable* declared(const Variable* variable) const;
  /// From the innermost outwards.
  std::vector<const Level*> visibleLevels() const;
  template <class Entity>
  std::string unknown(std::vector<Entity*> Level::* list, const std::string& kind, const std::string& name) const;

  Process& process_;
  xml::Schemas& schemas_;
  Findings& findings_;
  std::deque<Level> levels_;
  std::set<std::string> eventVariables_;
};

/// Whether an abstract process leaves the attribute open.
inline bool isOpaque(const xml::Node& node, const std::string& attribute) {
  return node[attribute] == "##opaque";
}

} // namespace lowerc::bpel
