#include "frontends/ispl/lower/system.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace lowerc::ispl {

using namespace ir;

System::System(const Parse& parse, Model& model, Warnings& warnings)
    : parse_(parse), builder_(model), warnings_(warnings), agents_{{"Environment"}}, positions_{{"Environment", 0}} {
  model.agents[environment].observesAll = false;
}

void System::declare(Grammar::FileContext* file) {
  // There is an Environment even if the file has none.
  model().agents[environment].origin.place = place(file->agents.front());
  for (Grammar::AgentContext* context : file->agents) {
    declareAgent(context);
  }
  if (agents_.size() == 1) {
    refuse(code::invalidModel, file->agents.front(), "there must be an agent besides Environment");
  }
}

void System::declareAgent(Grammar::AgentContext* context) {
  const std::string name = context->own->getText();
  const bool isEnvironment = name == agents_.front().name;
  if (isEnvironment && agents_.size() > 1) {
    refuse(code::syntax, context->own, "Environment must come before all other agents");
  }
  if (isEnvironment ? agents_.front().syntax != nullptr : !positions_.emplace(name, agents_.size()).second) {
    refuse(code::duplicateName, context->own, "there is already an agent " + inQuotes(name));
  }
  if (isEnvironment ? context->seen != nullptr : context->hasShared != nullptr) {
    refuse(code::syntax, context->own, "only Environment has Obsvars, and only the other agents have Lobsvars");
  }
  const Origin origin{place(context), builder_.addElement("agent", name, place(context), none)};
  if (!isEnvironment) {
    agents_.push_back({.name = name, .id = builder_.addAgent(name, origin)});
  }
  Agent& agent = agents_.back();
  agent.syntax = context;
  model().agents[agent.id].origin = origin;
  declareVariables(agent, origin);
  declareActions(agent);
  declareView(agent);
}

void System::declareVariables(Agent& agent, const Origin& origin) {
  const Id object = builder_.addSingleton(agent.name, origin);
  model().objects[object].agent = agent.id;
  const auto declared = llvm::concat<Grammar::VariableContext*>(agent.syntax->shared, agent.syntax->variables);
  for (Grammar::VariableContext* variable : declared) {
    const std::string name = variable->own->getText();
    if (agent.variables.contains(name)) {
      warn(code::duplicateName, variable, inQuotes(name) + " is declared again; the first declaration counts");
      continue;
    }
    const Expr field = builder_.addField(object, name, sortOf(agent, variable), {place(variable), origin.element});
    model().fields[field.id()].arbitrary = true;
    agent.variables.emplace(name, field);
  }
  for (Grammar::VariableContext* variable : declared) {
    if (variable->values != nullptr) {
      for (antlr4::Token* value : variable->values->items) {
        if (agent.variables.contains(value->getText())) {
          refuse(code::duplicateName, value, inQuotes(value->getText()) + " cannot be both a value and a variable");
        }
      }
    }
  }
  builder_.observeWhole(agent.id, object);
}

Sort System::sortOf(const Agent& agent, Grammar::VariableContext* variable) {
  if (variable->low != nullptr) {
    const Number low = numberOf(variable->low);
    const Number high = numberOf(variable->high);
    if (low > high) {
      refuse(code::invalidModel, variable->low, "this range is empty");
    }
    return Sort::range(low.toInt64().value_or(0), high.toInt64().value_or(0));
  }
  if (variable->values == nullptr) {
    return Sort::boolean();
  }
  const std::vector<std::string> values = distinctNames(variable->values);
  if (values.empty()) {
    refuse(code::syntax, variable->values, "an enumeration needs a value");
  }
  return getOrCreate(enumerations_, {values.begin(), values.end()},
                     [&] { return addEnumeration(agent.name + "_" + variable->own->getText(), values); });
}

void System::declareActions(Agent& agent) {
  const Grammar::AgentContext& syntax = *agent.syntax;
  std::vector<std::string> actions = distinctNames(syntax.actions);
  const bool hasProtocol = !syntax.permissions.empty() || syntax.other != nullptr;
  if (agent.id != environment && (actions.empty() || !hasProtocol)) {
    refuse(code::invalidModel, syntax.own, inQuotes(agent.name) + " needs an action, and a line in its protocol");
  }
  if (actions.empty()) {
    return;
  }
  // MCMAS then allows every pattern of the bits that number the actions, and takes at least one bit.
  if (!hasProtocol && (actions.size() == 1 || !std::has_single_bit(actions.size()))) {
    warn(code::phantomAction, syntax.protocol,
         "with an empty protocol, MCMAS also lets Environment take an action that is none of its own, and so does "
         "lowerc; write 'Other : {" +
             actions.front() + (actions.size() > 1 ? ", ...};'" : "};'"));
    actions.emplace_back("(none of its actions)");
  }
  agent.action = Expr::variable(agent.name + "_Action", addEnumeration(agent.name + "_Actions", actions));
}

void System::declareView(Agent& agent) {
  const Agent& outside = agents_.front();
  if (agent.id == environment) {
    return;
  }
  if (outside.syntax != nullptr) {
    for (const auto* variable : outside.syntax->shared) {
      agent.visible.insert(variable->own->getText());
    }
  }
  const std::set<std::string> shared = agent.visible;
  if (agent.syntax->seen != nullptr) {
    for (antlr4::Token* seen : agent.syntax->seen->items) {
      const std::string name = seen->getText();
      if (!outside.variables.contains(name)) {
        refuse(code::unknownName, seen, unknownNameMessage("variable of Environment", name, keysOf(outside.variables)));
      }
      if (shared.contains(name)) {
        refuse(code::invalidModel, seen, inQuotes(name) + " is one of the Obsvars, which every agent sees already");
      }
      agent.visible.insert(name);
    }
  }
  for (const std::string& name : agent.visible) {
    const Expr& field = outside.variables.at(name);
    model().agents[agent.id].observes.push_back({field[0].value().object(), field.id()});
  }
}

Sort System::addEnumeration(const std::string& name, const std::vector<std::string>& members) {
  const Sort sort = builder_.addEnumeration(name, members);
  for (Id index = 0; index < countOf(members); ++index) {
    members_.emplace(std::pair(sort.id, members[index]), Expr::constant(EnumMember{sort.id, index}));
  }
  return sort;
}

std::vector<std::string> System::distinctNames(Grammar::NamesContext* names) {
  std::vector<std::string> kept;
  std::set<std::string> seen;
  for (antlr4::Token* name : names->items) {
    if (seen.insert(name->getText()).second) {
      kept.push_back(name->getText());
    } else {
      warn(code::duplicateName, name, inQuotes(name->getText()) + " is listed twice");
    }
  }
  return kept;
}

Agent& System::agentNamed(const antlr4::Token* name) {
  const auto found = positions_.find(name->getText());
  if (found == positions_.end()) {
    refuse(code::unknownName, name, unknownNameMessage("agent", name->getText(), namesOf(agents_)));
  }
  return agents_[found->second];
}

std::optional<Expr> System::member(const Sort& sort, const std::string& name) const {
  const auto found = members_.find({sort.id, name});
  return found == members_.end() ? std::nullopt : std::optional(found->second);
}

Expr System::memberNamed(const Sort& sort, const antlr4::Token* name, const std::string& kind) {
  if (const std::optional<Expr> found = member(sort, name->getText())) {
    return *found;
  }
  refuse(code::unknownName, name, unknownNameMessage(kind, name->getText(), model().enumerations[sort.id].members));
}

Number System::numberOf(Grammar::NumberContext* context) const {
  const Number size = locatedAt(place(context), [&] { return Number::parse(context->digits->getText()).value_or(0); });
  const Number number = context->sign != nullptr ? -size : size;
  if (number > INT32_MAX) {
    refuse(code::limit, context, "a number can be at most " + std::to_string(INT32_MAX));
  }
  if (number < INT32_MIN) {
    refuse(code::limit, context, "a number must be at least " + std::to_string(INT32_MIN));
  }
  return number;
}

} // namespace lowerc::ispl
