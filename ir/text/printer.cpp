#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"
#include "ir/text/lir.h"
#include "ir/text/words.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace lowerc::ir {
namespace {

constexpr std::size_t lineWidth = 110;

std::string bracketed(const std::vector<std::string>& parts) {
  return parts.empty() ? "" : "(" + join(parts, ", ") + ")";
}

std::string spelled(const Approximation& approximation) {
  return spellString(approximation.reason) +
         (approximation.advice.empty() ? "" : " advice " + spellString(approximation.advice));
}

std::string spelled(const Bound& bound) {
  return spellString(bound.reason) +
         (bound.option.empty() ? "" : " " + spellName(bound.option) + " = " + std::to_string(bound.value));
}

/// A keyword that is written only if the flag is set.
std::string flag(bool isSet, const std::string& word) {
  return isSet ? " " + word : "";
}

std::string presenceClause(const std::string& datum) {
  return datum.empty() ? "" : " presence " + spellString(datum);
}

class Printer {
public:
  explicit Printer(const Model& model) : model_(model), expr_(model), children_(model.outline.size() + 1) {
    for (Id element = 0; element < countOf(model.outline); ++element) {
      children_[model.outline[element].parent + 1].push_back(element);
    }
  }

  std::string run() {
    outline();
    eventRoles();
    data();
    agents();
    ports();
    conditions();
    for (const Rule& each : model_.rules) {
      rule(each);
    }
    for (const Monitor& each : model_.monitors) {
      monitor(each);
    }
    gap();
    for (const Query& each : model_.queries) {
      query(each);
    }
    std::string text = header() + body_;
    text.erase(text.find_last_not_of('\n') + 1);
    return text + "\n";
  }

private:
  void line(const std::string& text) { body_ += text + "\n"; }

  void gap() {
    if (body_ != "\n" && !body_.ends_with("\n\n")) {
      body_ += "\n";
    }
  }

  std::string header() const {
    std::string text = "lir " + std::to_string(formatVersion) + "\nmodel " + spellName(model_.name) +
                       (model_.haltsWhenStuck ? " halts\n" : "\n") + sources_;
    for (const std::string& note : model_.notes) {
      text += "note " + spellString(note) + "\n";
    }
    return text;
  }

  std::string place(const Place& where) {
    if (!where || where.line == 0) {
      return "";
    }
    const std::string& path = where.file->name();
    const auto [alias, isNew] = aliases_.try_emplace(path);
    if (isNew) {
      std::string base = path.substr(path.find_last_of('/') + 1);
      const auto unfit = [](char character) {
        return !llvm::isAlnum(character) && character != '.' && character != '-';
      };
      std::replace_if(base.begin(), base.end(), unfit, '_');
      alias->second = aliasNames_.take(base.empty() ? "_" : base);
      sources_ += "source " + spellString(alias->second) + " = " + spellString(path) + "\n";
    }
    return " @" + alias->second + ":" + std::to_string(where.line) + ":" + std::to_string(where.column);
  }

  std::string within(Id element) const {
    return element == none ? "" : " in " + spellName(model_.outline[element].label);
  }

  std::string origin(const Origin& from) { return place(from.place) + within(from.element); }

  void outline() {
    gap();
    if (!model_.outline.empty()) {
      line("outline {");
      elements(none, "  ");
      line("}");
    }
  }

  void elements(Id parent, const std::string& indent) {
    for (const Id id : children_[parent + 1]) {
      const Element& element = model_.outline[id];
      std::vector<std::string> attributes;
      attributes.reserve(element.attributes.size());
      for (const auto& [key, value] : element.attributes) {
        attributes.push_back(spellName(key) + " = " + spellString(value));
      }
      std::string text = indent + spellName(element.kind) + " " + spellName(element.label);
      text += element.shape == Shape::Plain ? "" : ": " + wordFor(element.shape, shapeWords());
      text += element.name == element.label ? "" : " named " + spellString(element.name);
      text += place(element.place) + (attributes.empty() ? "" : " ") + bracketed(attributes);
      if (children_[id + 1].empty()) {
        line(text);
      } else {
        line(text + " {");
        // Indenting without end would make the text quadratic in the depth.
        constexpr std::size_t deepestIndent = 40;
        elements(id, indent.size() < deepestIndent ? indent + "  " : indent);
        line(indent + "}");
      }
    }
  }

  void eventRoles() {
    gap();
    for (const auto& [event, role] : model_.eventRoles) {
      line("event " + spellName(event) + ": " + wordFor(role, roleWords()));
    }
  }

  std::string byAgent(Id agent) const { return agent == none ? "" : " by " + spellName(model_.agents[agent].name); }

  /// Whether the object is written together with its class.
  bool isSingleton(const Object& object) const {
    const Class& owner = model_.classes[object.owner];
    return object.name == owner.name && object.location == 0 && object.values.empty() &&
           object.origin.element == owner.origin.element && object.origin.place.str() == owner.origin.place.str();
  }

  void data() {
    gap();
    for (const Enumeration& enumeration : model_.enumerations) {
      const std::vector<std::string> members = mapToVector(enumeration.members, spellName);
      line("enum " + spellName(enumeration.name) + " { " + join(members, ", ") + " }" +
           flag(enumeration.namesSites, "sites") +
           (enumeration.absent == none ? "" : " absent " + members[enumeration.absent]));
    }
    std::set<Id> singletons;
    for (const Object& object : model_.objects) {
      if (isSingleton(object)) {
        singletons.insert(object.owner);
      }
    }
    for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
      if (!singletons.contains(owner)) {
        members("class ", model_.classes[owner]);
      }
    }
    for (const Object& object : model_.objects) {
      if (isSingleton(object)) {
        members("object ", model_.classes[object.owner], object.agent);
      } else {
        instance(object);
      }
    }
  }

  void members(const std::string& keyword, const Class& owner, Id agent = none) {
    gap();
    const std::string framing = owner.framing.empty() ? "" : " framing " + spellName(owner.framing);
    line(keyword + spellName(owner.name) + byAgent(agent) + framing + origin(owner.origin) + " {");
    for (const Location& location : owner.locations) {
      line((location.final ? "  final location " : "  location ") + spellName(location.name) +
           within(location.element));
    }
    for (const Id id : owner.fields) {
      const Field& field = model_.fields[id];
      std::string text = "  field " + spellName(field.name) + ": " + expr_.sort(field.sort);
      if (field.arbitrary || field.initial != Value::defaultOf(field.sort)) {
        text += " = " + (field.arbitrary ? "any" : expr_.value(field.initial));
      }
      text += presenceClause(field.presenceOf);
      text += field.definedWhen.isTrue() ? "" : " defined when " + expr_(field.definedWhen);
      line(text + origin(field.origin));
    }
    line("}");
    gap();
  }

  void instance(const Object& object) {
    const Class& owner = model_.classes[object.owner];
    std::vector<std::string> values;
    values.reserve(object.values.size());
    for (const auto& [field, value] : object.values) {
      values.push_back(spellName(model_.fields[field].name) + " := " + expr_.value(value));
    }
    const std::string start = object.location == 0 ? "" : " at " + locationName(object.owner, object.location);
    line("object " + spellName(object.name) + ": " + spellName(owner.name) + bracketed(values) + start +
         byAgent(object.agent) + origin(object.origin));
  }

  std::string locationName(Id owner, Id location) const {
    return location == none ? "*" : spellName(model_.classes[owner].locations[location].name);
  }

  std::vector<std::string> observations(const Agent& agent) const {
    std::map<Id, std::set<Id>> seen;
    for (const Cell& cell : agent.observes) {
      seen[cell.object].insert(cell.field);
    }
    std::vector<std::string> parts;
    for (const auto& [object, fields] : seen) {
      const std::string name = spellName(model_.objects[object].name);
      const std::vector<Cell> cells = model_.cellsOf(object);
      if (fields.size() == cells.size()) {
        parts.push_back(name);
        continue;
      }
      for (const Cell& cell : cells) {
        if (fields.contains(cell.field)) {
          parts.push_back(cell.field == none ? "location " + name : expr_(model_.read(cell)));
        }
      }
    }
    for (const ClassView& view : agent.observesClasses) {
      addObservations(view, parts);
    }
    return parts;
  }

  void addObservations(const ClassView& view, std::vector<std::string>& parts) const {
    const Class& owner = model_.classes[view.owner];
    const std::string name = "class " + spellName(owner.name);
    const std::set<Id> fields(view.fields.begin(), view.fields.end());
    if (fields.size() == owner.fields.size()) {
      parts.push_back(name);
    } else if (fields.empty()) {
      parts.push_back("location " + name);
    } else {
      for (const Id field : owner.fields) {
        if (fields.contains(field)) {
          parts.push_back(name + "." + spellName(model_.fields[field].name));
        }
      }
    }
  }

  void agents() {
    gap();
    for (const Agent& agent : model_.agents) {
      if (agent.observesAll) {
        continue;
      }
      const std::string peer = agent.peer == none ? "" : " peer " + spellName(model_.agents[agent.peer].name);
      line("agent " + spellName(agent.name) + peer + origin(agent.origin));
      if (!agent.observes.empty() || !agent.observesClasses.empty()) {
        wrapped("  observes ", observations(agent));
      }
    }
    for (const Group& group : model_.groups) {
      const std::vector<std::string> names =
          mapToVector(group.agents, [&](const Id agent) { return spellName(model_.agents[agent].name); });
      line("group " + spellName(group.name) + " { " + join(names, ", ") + (group.isUniform ? " } uniform" : " }"));
    }
  }

  void ports() {
    gap();
    for (const Port& port : model_.ports) {
      line("port " + spellName(model_.objects[port.partner].name) + "." + spellName(port.operation) +
           (port.isInbound ? " inbound" : " outbound") +
           bracketed({spellString(port.request), spellString(port.response)}));
    }
  }

  void wrapped(const std::string& start, const std::vector<std::string>& parts) {
    const std::string flat = start + join(parts, ", ");
    line(flat.size() <= lineWidth ? flat : start + join(parts, ",\n    "));
  }

  void conditions() {
    gap();
    if (!model_.initially.isTrue()) {
      line("initially " + expr_(model_.initially));
    }
    for (const Formula& condition : model_.fairness) {
      line("fair " + expr_(condition));
    }
    for (const Predicate& predicate : model_.predicates) {
      line("predicate " + spellName(predicate.name) + origin(predicate.origin) + " = " + expr_(predicate.body));
    }
  }

  std::string parameters(const std::vector<Parameter>& list) const {
    std::vector<std::string> parts;
    for (const Parameter& parameter : list) {
      std::string text = expr_.variable(parameter.name) + ": " + expr_.sort(parameter.sort);
      text += presenceClause(parameter.presenceOf) + flag(parameter.isLength, "length") + byAgent(parameter.chooser);
      if (!parameter.approximate.empty()) {
        text += (parameter.isUniform ? " approximate uniform " : " approximate ") + spelled(parameter.approximate);
      }
      parts.push_back(text);
    }
    return bracketed(parts);
  }

  std::string chooser(const Rule& rule) const {
    if (rule.agentParameter != none) {
      return " by " + expr_.variable(rule.parameters[rule.agentParameter].name);
    }
    return rule.agent == environment ? "" : byAgent(rule.agent);
  }

  /// An object as a target: anything but a name or a chain of fields needs brackets.
  std::string target(const Expr& object) const {
    return object.is(Op::IfThenElse) ? "(" + expr_(object) + ")" : expr_(object);
  }

  void guard(const Expr& condition) {
    const std::string flat = "  when " + expr_(condition);
    if (flat.size() > lineWidth) {
      for (const Expr& conjunct : condition.conjuncts()) {
        line("  when " + expr_(conjunct));
      }
    } else if (!condition.isTrue()) {
      line(flat);
    }
  }

  void rule(const Rule& rule) {
    gap();
    if (!rule.excerpt.empty()) {
      line("//> " + oneLine(rule.excerpt));
    }
    line("rule " + spellName(rule.name) + parameters(rule.parameters) + chooser(rule) + flag(rule.isJoint, "joint") +
         flag(rule.mayHalt, "halts") + origin(rule.origin) + " {");
    if (!rule.approximate.empty()) {
      line("  approximate " + spelled(rule.approximate));
    }
    if (rule.marksBound()) {
      line("  bound " + spelled(rule.bound));
    }
    for (const Move& move : rule.moves) {
      const Id owner = move.object.sort().id;
      line("  " + target(move.object) + ": " + locationName(owner, move.from) + " -> " + locationName(owner, move.to));
    }
    guard(rule.guard);
    for (const Effect& each : rule.effects) {
      line("  do " + effect(each));
    }
    std::vector<std::string> events;
    for (const Event& event : rule.events) {
      const std::vector<std::string> arguments = mapToVector(event.arguments, expr_);
      events.push_back(spellName(event.name) + bracketed(arguments) + flag(event.isMissingReply, "unanswered") +
                       flag(event.isRelayed, "relayed") +
                       (event.condition.isTrue() ? "" : " if " + expr_(event.condition)));
    }
    if (!events.empty()) {
      wrapped("  emit ", events);
    }
    line("}");
  }

  std::string block(const std::vector<Effect>& effects, const std::string& separator = ", ") const {
    const std::vector<std::string> parts = mapToVector(effects, [&](const Effect& each) { return effect(each); });
    return parts.empty() ? "{}" : "{ " + join(parts, separator) + " }";
  }

  std::string binding(const Effect& effect) const {
    return expr_.variable(effect.name) + ": " + spellName(model_.classes[effect.owner].name);
  }

  std::string creation(const Effect& effect) const {
    std::vector<std::string> values;
    values.reserve(effect.body.size());
    for (const Effect& initializer : effect.body) {
      values.push_back(spellName(model_.fields[initializer.field].name) + " := " + expr_(initializer.value));
    }
    return binding(effect) + bracketed(values);
  }

  std::string call(const Effect& effect) const {
    std::vector<std::string> exits;
    exits.reserve(effect.exits.size());
    for (const auto& [exit, location] : effect.exits) {
      exits.push_back(spellName(exit) + " -> " + locationName(effect.object.sort().id, location));
    }
    return "call " + creation(effect) + " from " + target(effect.object) + " { " + join(exits, ", ") + " }";
  }

  std::string effect(const Effect& effect) const {
    switch (effect.kind) {
    case Effect::Kind::Assign:
      return target(effect.object) + "." + spellName(model_.fields[effect.field].name) + " := " + expr_(effect.value);
    case Effect::Kind::New:
      return "new " + creation(effect);
    case Effect::Kind::Delete:
      return "delete " + target(effect.object);
    case Effect::Kind::ForAll:
      return "forall " + binding(effect) + (effect.value.isTrue() ? "" : " where " + expr_(effect.value)) + " " +
             block(effect.body);
    case Effect::Kind::Choose:
      return "choose " + block(effect.body, "\n              ");
    case Effect::Kind::Case:
      return "when " + expr_(effect.value) + " " + block(effect.body);
    case Effect::Kind::Call:
      return call(effect);
    case Effect::Kind::Return:
      break;
    }
    return "return " + spellName(effect.name) + " from " + target(effect.object);
  }

  void monitor(const Monitor& monitor) {
    constexpr std::array<const char*, 4> kinds = {"never", "accept", "exclude", "reach"};
    const std::vector<std::string> states = mapToVector(monitor.states, spellName);
    const auto listed = [&](const std::vector<Id>& ids) {
      return join(mapToVector(ids, [&](Id state) { return states[state]; }), ", ");
    };
    gap();
    line("monitor " + spellName(monitor.name) + parameters(monitor.parameters) + origin(monitor.origin) + " {");
    line("  states " + join(states, ", "));
    line(std::string("  ") + kinds[static_cast<int>(monitor.kind)] + " " + listed(monitor.marked) +
         (monitor.condition.isTrue() ? "" : " while " + expr_(monitor.condition)));
    if (!monitor.offending.empty()) {
      line("  never " + listed(monitor.offending));
    }
    for (const Monitor::Edge& edge : monitor.edges) {
      const std::vector<std::string> patterns = mapToVector(
          edge.arguments, [&](const std::optional<Expr>& argument) { return argument ? expr_(*argument) : "_"; });
      line("  " + states[edge.from] + " -> " + states[edge.to] +
           (edge.event.empty() ? "" : " on " + spellName(edge.event) + bracketed(patterns)) +
           (edge.guard.isTrue() ? "" : " when " + expr_(edge.guard)));
    }
    line("}");
  }

  void query(const Query& query) {
    const std::string subject = match(
        query.claim, [&](const FairFormula& fair) { return expr_(fair); },
        [&](MonitorClaim claim) { return "monitor " + spellName(model_.monitors[claim.monitor].name); },
        [](DeadlockFreedom) { return std::string("deadlock_free"); });
    line("query " + spellName(query.name) + flag(query.isBuiltIn, "builtin") +
         flag(query.asksConsistency, "consistency") + origin(query.origin) + " = " + subject);
  }

  const Model& model_;
  ExprPrinter expr_;
  /// The children of each element, after those of `none`.
  std::vector<std::vector<Id>> children_;
  std::map<std::string, std::string> aliases_;
  UniqueNames aliasNames_{"-"};
  std::string sources_;
  std::string body_ = "\n";
};

} // namespace

std::string print(const Model& model) {
  return Printer(model).run();
}

} // namespace lowerc::ir
