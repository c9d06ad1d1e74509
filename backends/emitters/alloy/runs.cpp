#include "backends/emitters/alloy/runs.h"

#include "backends/emitters/alloy/string_kinds.h"
#include "backends/emitters/common/infix.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::alloy {

using namespace ir;

namespace {

/// Conditions that share parameters with one another, and with no others.
struct Cluster {
  std::vector<Expr> parameters;
  std::vector<Expr> conditions;
};

void addToClusters(const Expr& condition, std::vector<Cluster>& clusters) {
  const auto isMentioned = [&](const Expr& parameter) {
    return condition.contains([&](const Expr& node) { return node == parameter; });
  };
  Cluster joined;
  std::vector<Cluster> others;
  for (Cluster& cluster : clusters) {
    if (llvm::any_of(cluster.parameters, isMentioned)) {
      llvm::append_range(joined.parameters, cluster.parameters);
      llvm::append_range(joined.conditions, cluster.conditions);
    } else {
      others.push_back(std::move(cluster));
    }
  }
  joined.conditions.push_back(condition);
  others.push_back(std::move(joined));
  clusters = std::move(others);
}

/// Alloy expands a quantifier into all its cases, so each should bind as few variables as it can.
std::vector<Cluster> clustersOf(const Action& action) {
  std::vector<Cluster> clusters =
      mapToVector(action.parameters, [&](const Expr& parameter) { return Cluster{{parameter}}; });
  for (const auto& [condition, label] : action.conditions) {
    const bool splits = condition.is(Op::And);
    for (const Expr& part : splits ? groupTests(condition) : std::vector{condition}) {
      addToClusters(part, clusters);
    }
  }
  return clusters;
}

} // namespace

Runs::Runs(const Machine& machine, const Data& data, const Domains& domains, Names& names)
    : machine_(machine), model_(machine.model), data_(data), domains_(domains), names_(names),
      expressions_(machine, data, domains, names) {
  for (const Action& action : machine.actions) {
    addSlots(action);
  }
}

void Runs::addSlots(const Action& action) {
  std::map<std::string, int> used;
  for (const Expr& parameter : action.parameters) {
    const Id family = domains_.familyOf(parameter);
    const Slot slot{domains_.type(parameter.sort(), family), domains_.choices(parameter.sort(), family)};
    const std::string owner = family == none ? slot.type : names_.family(family);
    slotOf_[parameter.id()] = names_.partOf(owner, "argument" + std::to_string(++used[owner]));
    slots_[slotOf_[parameter.id()]] = slot;
  }
}

/// Objects are made in the order of their atoms, which spares Alloy the choice.
std::vector<std::string> Runs::newObjects(const Action& action) const {
  std::map<Id, std::string> latest;
  std::vector<std::string> objects;
  for (const Action::Creation& made : action.made) {
    const Id owner = made.object.sort().id;
    const std::string name = names_.signature(owner);
    const std::string order = names_.partOf(name, "order");
    std::string& object = latest[owner];
    object = object.empty() ? order + "/min[" + name + " - s." + names_.history(owner) + "]"
                            : object + ".(" + order + "/next)";
    objects.push_back(object);
  }
  return objects;
}

Expressions Runs::during(const Action& action) const {
  Expressions expressions = expressions_;
  for (const Expr& parameter : action.parameters) {
    expressions.bind(parameter, "s." + slotOf_.at(parameter.id()));
  }
  bindNewObjects(action, expressions);
  return expressions;
}

void Runs::bindNewObjects(const Action& action, Expressions& expressions) const {
  const std::vector<std::string> objects = newObjects(action);
  for (std::size_t index = 0; index < objects.size(); ++index) {
    expressions.bind(action.made[index].object, "(" + objects[index] + ")");
  }
}

void Runs::writeSignatures(const std::vector<std::string>& moreFields, Text& text) {
  std::vector<std::string> state = {"step: lone Step"};
  text.blankLine();
  for (const Id owner : machine_.histories) {
    std::vector<std::string> fields;
    for (const Id field : model_.classes[owner].fields) {
      fields.push_back(names_.field(field) + ": one " + domains_.fieldType(field));
    }
    text.signature("sig " + names_.signature(owner), fields);
    state.push_back(names_.history(owner) + ": set " + names_.signature(owner));
  }
  text.blankLine();
  for (const Id object : machine_.movers) {
    const std::string cell = names_.cell({object, none});
    const std::string type = names_.partOf(cell, "Location");
    const std::vector<Id> locations = idsOf(model_.classes[model_.objects[object].owner].locations);
    text.enumeration(type, mapToVector(locations, [&](Id id) { return names_.location(object, id); }));
    state.push_back(cell + ": one " + type);
  }
  text.line("abstract sig Step {}");
  for (Id id = 0; id < countOf(machine_.actions); ++id) {
    text.line("one sig " + names_.step(id) + " extends Step {}");
  }
  for (const Cell& cell : machine_.cells) {
    state.push_back(names_.cell(cell) + ": one " + domains_.fieldType(cell.field));
  }
  for (const auto& [name, slot] : slots_) {
    state.push_back(name + ": one " + slot.type);
  }
  llvm::append_range(state, moreFields);
  text.blankLine();
  text.comment("A state, with the step that leaves it and that step's arguments.");
  text.signature("sig State", state);
}

void Runs::writeStart(Text& text) {
  text.blankLine();
  text.open("pred start[s: State]");
  for (const Id owner : machine_.histories) {
    text.line("no s." + names_.history(owner));
  }
  for (const Id object : machine_.movers) {
    text.line(expressions_.formula(Expr::at(model_.objectExpr(object), model_.objects[object].location)));
  }
  for (const Cell& cell : machine_.cells) {
    const Sort& sort = model_.fields[cell.field].sort;
    const Id family = data_.familyOfField(cell.field);
    // No object of a history exists yet, so any reference is null.
    const std::optional<Value> initial = sort.is(Sort::Kind::Ref) ? Value(ObjectRef{}) : model_.initialValue(cell);
    text.line("s." + names_.cell(cell) +
              (initial ? " = " + domains_.constant(*initial, family) : " in " + domains_.choices(sort, family)));
  }
  if (!machine_.initially.isTrue()) {
    text.line(expressions_.formula(machine_.initially));
  }
  text.close();
}

void Runs::writeAction(Id id, Text& text) {
  const Action& action = machine_.actions[id];
  std::vector<std::string> declarations = {"s, t: State"};
  for (const Expr& parameter : action.parameters) {
    declarations.push_back(expressions_.term(parameter) + ": " + slots_.at(slotOf_.at(parameter.id())).type);
  }
  text.blankLine();
  text.comment(action.rule->name + "  (" + action.rule->origin.place.str() + ")");
  text.open("pred " + names_.action(id) + "[" + join(declarations, ", ") + "]");
  for (const Expr& parameter : action.parameters) {
    if (parameter.sort().is(Sort::Kind::Ref)) {
      text.line(expressions_.term(parameter) + " in s." + names_.history(parameter.sort().id));
    }
  }
  const std::vector<std::string> objects = newObjects(action);
  std::vector<std::string> bindings;
  bindings.reserve(objects.size());
  for (std::size_t index = 0; index < objects.size(); ++index) {
    bindings.push_back(expressions_.term(action.made[index].object) + " = " + objects[index]);
  }
  if (!bindings.empty()) {
    text.open("let " + join(bindings, ", "));
  }
  for (const auto& [condition, label] : action.conditions) {
    if (!label.empty()) {
      text.comment("rule " + label);
    }
    text.line(expressions_.operand(condition));
  }
  writeCreations(action, text);
  for (const auto& [object, location] : action.moves) {
    text.line(expressions_.in("t").formula(Expr::at(model_.objectExpr(object), location)));
  }
  for (const auto& [cell, value] : action.updates) {
    text.line("t." + names_.cell(cell) + " = " + expressions_.term(value, data_.familyOfField(cell.field)));
  }
  if (!bindings.empty()) {
    text.close();
  }
  text.close();
}

void Runs::writeCreations(const Action& action, Text& text) {
  std::map<Id, std::vector<std::string>> added;
  for (const Action::Creation& made : action.made) {
    const std::string object = expressions_.term(made.object);
    added[made.object.sort().id].push_back(object);
    for (const auto& [field, value] : made.values) {
      text.line(object + "." + names_.field(field) + " = " + expressions_.term(value, data_.familyOfField(field)));
    }
  }
  for (const auto& [owner, objects] : added) {
    text.line("t." + names_.history(owner) + " = s." + names_.history(owner) + " + " + unionOf(objects));
  }
}

void Runs::writeFrames(Text& text) {
  std::map<std::string, std::vector<std::string>> writers;
  for (const Id owner : machine_.histories) {
    writers[names_.history(owner)];
  }
  for (const Id object : machine_.movers) {
    writers[names_.cell({object, none})];
  }
  for (const Cell& cell : machine_.cells) {
    writers[names_.cell(cell)];
  }
  for (Id id = 0; id < countOf(machine_.actions); ++id) {
    const Action& action = machine_.actions[id];
    for (const Action::Creation& made : action.made) {
      writers[names_.history(made.object.sort().id)].push_back(names_.step(id));
    }
    for (const auto& [object, location] : action.moves) {
      writers[names_.cell({object, none})].push_back(names_.step(id));
    }
    for (const auto& [cell, value] : action.updates) {
      writers[names_.cell(cell)].push_back(names_.step(id));
    }
  }
  text.comment("What the step does not write stays as it is.");
  for (const auto& [field, steps] : writers) {
    const std::string same = "t." + field + " = s." + field;
    if (steps.size() == machine_.actions.size() && std::adjacent_find(steps.begin(), steps.end()) == steps.end()) {
      text.line(same + " or some s.step");
    } else {
      text.line(steps.empty() ? same : same + " or some s.step & (" + unionOf(steps) + ")");
    }
  }
}

void Runs::writeSteps(Text& text) {
  writeStart(text);
  for (Id id = 0; id < countOf(machine_.actions); ++id) {
    writeAction(id, text);
  }
  text.blankLine();
  text.open("fact runs");
  text.line("start[trace/first]");
  text.line("no trace/last.step");
  for (const auto& [name, slot] : slots_) {
    if (slot.choices != slot.type) {
      text.line("State." + name + " in " + slot.choices);
    }
  }
  text.open("all s: State - trace/last | let t = s.(trace/next)");
  text.line("no s.step implies no t.step");
  for (Id id = 0; id < countOf(machine_.actions); ++id) {
    std::vector<std::string> arguments = {"s", "t"};
    for (const Expr& parameter : machine_.actions[id].parameters) {
      arguments.push_back("s." + slotOf_.at(parameter.id()));
    }
    text.line("s.step = " + names_.step(id) + " implies " + names_.action(id) + "[" + join(arguments, ", ") + "]");
  }
  writeFrames(text);
  text.close();
  text.close();
}

std::string Runs::possible(const Action& action) const {
  Expressions expressions = expressions_;
  bindNewObjects(action, expressions);
  std::vector<std::string> parts;
  for (const Cluster& cluster : clustersOf(action)) {
    std::vector<std::string> declarations;
    bool needsObject = false;
    for (const Expr& parameter : cluster.parameters) {
      const Sort& sort = parameter.sort();
      needsObject = needsObject || sort.is(Sort::Kind::Ref);
      declarations.push_back(expressions.term(parameter) + ": " +
                             (sort.is(Sort::Kind::Ref) ? "s." + names_.history(sort.id)
                                                       : domains_.everything(sort, domains_.familyOf(parameter))));
    }
    const auto write = [&](const Expr& condition) { return expressions.operand(condition); };
    const std::string body = cluster.conditions.empty() ? "no none" : infix(cluster.conditions, " and ", write);
    if (!cluster.conditions.empty() || needsObject) {
      parts.push_back(declarations.empty() ? body : "(some " + join(declarations, ", ") + " | " + body + ")");
    }
  }
  return parts.empty() ? "no none" : join(parts, " and ");
}

void Runs::writeStuck(Text& text) {
  text.blankLine();
  text.open("pred stuck[s: State]");
  for (const Action& action : llvm::concat<const Action>(machine_.actions, machine_.bounds)) {
    text.comment(action.rule->name + " cannot happen.");
    text.line("not (" + possible(action) + ")");
  }
  text.close();
}

} // namespace lowerc::backends::alloy
