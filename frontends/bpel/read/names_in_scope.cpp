#include "frontends/bpel/read/names_in_scope.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::bpel {

using ir::inQuotes;
using xml::Node;

void NamesInScope::enterSubprocess(Arguments arguments, const Node* home) {
  const auto found = llvm::find_if(levels_, [&](const Level& level) { return level.element == home; });
  innermost().visibleLevels = home != nullptr && found != levels_.end() ? found - levels_.begin() + 1 : 0;
  innermost().arguments = std::move(arguments);
}

std::vector<const NamesInScope::Level*> NamesInScope::visibleLevels() const {
  std::vector<const Level*> visible;
  for (std::size_t count = levels_.size(); count > 0; count = visible.back()->visibleLevels.value_or(count - 1)) {
    visible.push_back(&levels_[count - 1]);
  }
  return visible;
}

template <class Entity>
Entity* NamesInScope::find(std::vector<Entity*> Level::* list, const std::string& name) const {
  for (const Level* level : visibleLevels()) {
    for (Entity* entity : level->*list) {
      if (entity->name == name) {
        return entity;
      }
    }
    if constexpr (std::is_same_v<Entity, Variable>) {
      if (level->arguments.variables.contains(name)) {
        return declared(level->arguments.variables.at(name));
      }
    } else if constexpr (std::is_same_v<Entity, const PartnerLink>) {
      if (level->arguments.partnerLinks.contains(name)) {
        return level->arguments.partnerLinks.at(name);
      }
    }
  }
  return nullptr;
}

Variable* NamesInScope::declared(const Variable* variable) const {
  for (const Level& level : levels_) {
    if (const auto found = llvm::find(level.variables, variable); found != level.variables.end()) {
      return *found;
    }
  }
  return nullptr;
}

template <class Entity>
std::string NamesInScope::unknown(std::vector<Entity*> Level::* list, const std::string& kind,
                                  const std::string& name) const {
  std::vector<std::string> known;
  const std::vector<const Level*> visible = visibleLevels();
  for (const Level* level : llvm::reverse(visible)) {
    for (const Entity* entity : level->*list) {
      known.push_back(entity->name);
    }
  }
  std::erase(known, "");
  return ir::unknownNameMessage(kind, name, known);
}

Variable& NamesInScope::declare(Variable variable, const char* code) {
  for (const Variable* other : innermost().variables) {
    if (other->name == variable.name) {
      findings_.fatal(code, variable.place, "there is another variable named " + inQuotes(variable.name) + " here");
    }
  }
  if (variable.name.find('.') != std::string::npos) {
    findings_.flaw("SA00024", variable.place, "the name of a variable cannot hold a dot");
  }
  variable.isOfSubprocess = llvm::any_of(levels_, [](const Level& each) { return each.visibleLevels.has_value(); });
  return *innermost().variables.emplace_back(&process_.variables.emplace_back(std::move(variable)));
}

const Variable* NamesInScope::findVariable(const std::string& name) {
  Variable* found = find(&Level::variables, name);
  if (found == nullptr) {
    return nullptr;
  }
  for (auto level = levels_.rbegin(); !llvm::is_contained(level->variables, found); ++level) {
    if (level->isCompensationHandler && !llvm::is_contained(level->shared, found)) {
      level->shared.push_back(found);
      // In BPEL4WS 1.1 the handler has a copy.
      found->outlivesScope = !process_.dialect.isBpel4ws();
    }
    if (Activity* scope = level->owner; scope != nullptr && scope->isIsolated) {
      ir::addOnce(scope->shared, found);
    }
  }
  // Each use of an external variable is a use of its keys.
  if (found->external && found->external->keys != nullptr && found->external->keys->name != name) {
    findVariable(found->external->keys->name);
  }
  return found;
}

std::vector<const Variable*> NamesInScope::visibleVariables() {
  std::vector<const Variable*> visible;
  for (const Level& level : levels_) {
    llvm::copy_if(level.variables, std::back_inserter(visible),
                  [&](const Variable* each) { return findVariable(each->name) == each; });
    for (const auto& [name, passed] : level.arguments.variables) {
      if (findVariable(name) == passed && !llvm::is_contained(visible, passed)) {
        visible.push_back(passed);
      }
    }
  }
  return visible;
}

const Variable& NamesInScope::variable(const std::string& name, const ir::Place& place) {
  if (const Variable* found = findVariable(name)) {
    return *found;
  }
  if (eventVariables_.contains(name)) {
    findings_.fatal("SA00095", place, "only the scope of its <onEvent> can see the variable " + inQuotes(name));
  } else {
    findings_.fatal(ir::code::unknownVariable, place, unknown(&Level::variables, "variable", name));
  }
  return process_.variables.emplace_back(Variable{.place = place, .type = &schemas_.opaque()});
}

const Variable* NamesInScope::variable(const Node& user, const std::string& attribute) {
  const bool isGiven = !user[attribute].empty() && !isOpaque(user, attribute);
  return isGiven ? &variable(user[attribute], user.placeOf(attribute)) : nullptr;
}

const PartnerLink& NamesInScope::partnerLink(const Node& user) {
  const bool isOpen = process_.dialect.isAbstract && (user["partnerLink"].empty() || isOpaque(user, "partnerLink"));
  const std::string name = isOpen ? "opaque" : user["partnerLink"];
  if (const PartnerLink* found = find(&Level::partnerLinks, name)) {
    return *found;
  }
  if (!isOpen) {
    findings_.fatal("SA00010", user.placeOf("partnerLink"), unknown(&Level::partnerLinks, "partner link", name));
  }
  Level& outermost = levels_.front();
  return *outermost.partnerLinks.emplace_back(
      &process_.partnerLinks.emplace_back(PartnerLink{name, user.place, outermost.owner, {}, "opaque", "opaque"}));
}

const CorrelationSet* NamesInScope::correlationSet(const Node& user) {
  const CorrelationSet* found = find(&Level::correlationSets, user["set"]);
  if (found == nullptr && !isOpaque(user, "set")) {
    findings_.fatal(user.parent->parent->name.local == "onEvent" ? "SA00088" : ir::code::unknownName,
                    user.placeOf("set"), unknown(&Level::correlationSets, "correlation set", user["set"]));
  }
  return found;
}

Link* NamesInScope::link(const Node& user) {
  Link* found = find(&Level::links, user["linkName"]);
  if (found == nullptr) {
    findings_.fatal("SA00065", user.placeOf("linkName"), unknown(&Level::links, "link", user["linkName"]));
  }
  return found;
}

MessageExchange& NamesInScope::messageExchange(const Node& user, const PartnerLink& link) {
  const std::string name = isOpaque(user, "messageExchange") ? "" : user["messageExchange"];
  if (MessageExchange* found = name.empty() ? nullptr : find(&Level::messageExchanges, name)) {
    return *found;
  }
  auto level = levels_.rbegin();
  if (name.empty()) {
    level = std::find_if(level, levels_.rend(),
                         [&](const Level& each) { return each.hasDefaultExchange || each.owner == link.scope; });
  } else {
    // The draft of 2004 had no declarations, so the name is taken as declared by the process.
    level = levels_.rend() - 1;
    const std::string message = unknown(&Level::messageExchanges, "message exchange", name);
    if (process_.dialect.isStandard()) {
      findings_.flaw("SA00061", user.placeOf("messageExchange"), message);
    }
    if (user.name.local == "onEvent") {
      findings_.flaw("SA00089", user.placeOf("messageExchange"), "for an event: " + message);
    }
  }
  for (MessageExchange* exchange : level->messageExchanges) {
    if (exchange->name == name) {
      return *exchange;
    }
  }
  MessageExchange& implicit = process_.messageExchanges.emplace_back(MessageExchange{name, level->owner->place});
  level->messageExchanges.push_back(&implicit);
  level->owner->messageExchanges.push_back(&implicit);
  return implicit;
}

} // namespace lowerc::bpel
