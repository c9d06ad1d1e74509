#pragma once

#include "backends/emitters/alloy/data.h"
#include "backends/emitters/common/identifiers.h"

namespace lowerc::backends::alloy {

/// Gives everything that is emitted a readable identifier that is no keyword and collides with nothing.
class Names {
public:
  Names(const Machine& machine, const Data& data);

  /// For something that is named only where it is declared.
  std::string declare(const std::string& wanted) { return declared_.take(cleanIdentifier(wanted)); }
  /// The same identifier for the same `role` of the same `owner`, which is an identifier itself.
  std::string partOf(const std::string& owner, const std::string& role) {
    return known("part of " + owner, role, owner + " " + role);
  }

  std::string signature(ir::Id owner) { return known("class", std::to_string(owner), model_.classes[owner].name); }
  /// The field of `State` with the objects that exist.
  std::string history(ir::Id owner) { return partOf(signature(owner), "history"); }
  std::string field(ir::Id field);
  std::string cell(const ir::Cell& cell);
  std::string location(ir::Id object, ir::Id location);
  std::string enumeration(ir::Id id) { return known("enumeration", std::to_string(id), model_.enumerations[id].name); }
  std::string member(const ir::EnumMember& member);
  std::string family(ir::Id id);
  std::string constant(ir::Id id, const ir::Value& value);
  std::string test(ir::Id id, ir::Id index) { return partOf(family(id), "test" + std::to_string(index + 1)); }
  std::string guess(ir::Id id) { return partOf("guess", std::to_string(id + 1)); }
  std::string action(ir::Id id) { return known("action", std::to_string(id), machine_.actions[id].rule->name); }
  /// The atom of `Step` for an action.
  std::string step(ir::Id id) { return partOf("by", action(id)); }
  std::string watcher(ir::Id id);
  std::string mode(ir::Id id, ir::Id state);
  /// Variables of the same name share an identifier, and so hide one another as in the IR.
  std::string variable(const std::string& name) { return known("variable", name, name + suffixes_[name]); }

private:
  std::string known(const std::string& scope, const std::string& key, const std::string& wanted);

  const Machine& machine_;
  const ir::Model& model_;
  const Data& data_;
  ir::UniqueNames declared_;
  std::map<std::pair<std::string, std::string>, std::string> known_;
  /// By the name of a parameter.
  std::map<std::string, std::string> suffixes_;
};

} // namespace lowerc::backends::alloy
