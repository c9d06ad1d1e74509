#include "backends/emitters/common/limitations.h"
#include "backends/emitters/ocl/expressions.h"
#include "backends/registry.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace lowerc::backends {

using namespace ir;

namespace ocl {
namespace {

struct Invariant {
  std::string name;
  std::string body;
  /// Those of the class's rules that have it.
  std::set<Id> rules;
};

/// Breaks a line of OCL before words and calls, never within a literal: PlantUML gives meaning to how a line starts.
std::string wrapped(const std::string& text) {
  constexpr std::size_t width = 56;
  std::string lines;
  std::size_t lineStart = 0;
  bool isInLiteral = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const llvm::StringRef rest = llvm::StringRef(text).substr(at);
    const std::size_t used = lines.size() - lineStart;
    const auto opens = [&](const char* joint) { return rest.startswith(joint); };
    const bool endsHead = at == text.find(' ', text.find(':')) && text.starts_with("inv") && text.size() > width;
    const bool breaks = llvm::any_of(std::array{" let ", " in if "}, opens) ||
                        (endsHead && !opens(" '") && !opens(" -")) ||
                        (used > width && llvm::any_of(std::array{" and ", " or ", " implies ", " else ", "->exists",
                                                                 "->forAll", "->sortedBy", "->select"},
                                                      opens));
    if (breaks && !isInLiteral) {
      lineStart = lines.size() + 1;
      lines += text[at] == ' ' ? "\n   " : "\n    ";
    }
    isInLiteral = isInLiteral != (text[at] == '\'');
    lines += text[at];
  }
  return lines;
}

/// The invariants of one class, from all the rules that send it.
class Note {
public:
  Note(Diagram& diagram, Id id) : diagram_(diagram), model_(diagram.model), class_(diagram.classes[id]) {
    for (const Id rule : class_.rules) {
      locatedAt(model_.rules[rule].origin.place, [&] { addRule(rule); });
    }
  }

  /// Whether some invariant holds only where the message comes by way of certain rules.
  bool needsVia() const {
    return llvm::any_of(invariants_, [&](const Invariant& each) { return each.rules.size() < class_.rules.size(); });
  }

  std::string text() const {
    std::string lines;
    for (const auto& [name, definition] : definitions_) {
      lines += "  " + wrapped(definition) + "\n";
    }
    UniqueNames names("_");
    for (const Invariant& each : invariants_) {
      const std::vector<std::string> ways = mapToVector(
          each.rules, [&](const Id rule) { return "self.via = " + stringLiteral(model_.rules[rule].name); });
      const bool isGeneral = ways.size() == class_.rules.size();
      const std::string body = isGeneral ? each.body : "(" + join(ways, " or ") + ") implies (" + each.body + ")";
      lines += "  " + wrapped("inv " + names.take(identifier(each.name)) + ": " + body) + "\n";
    }
    return lines.empty() ? ""
                         : "note right of " + class_.name + "\n  context " + class_.name + "\n" + lines + "end note\n";
  }

private:
  void add(const std::string& name, const std::string& body, Id rule) {
    for (Invariant& known : invariants_) {
      if (known.name == name && known.body == body) {
        known.rules.insert(rule);
        return;
      }
    }
    invariants_.push_back({name, body, {rule}});
  }

  /// The constraint whose switch the conjunct reads, or else the one attribute that it restricts.
  std::string nameOf(const Expr& conjunct, Id rule) const {
    std::string constraint;
    std::set<std::string> attributes;
    bool readsState = false;
    conjunct.visit([&](const Expr& node) {
      const Id element = node.is(Op::Field) ? model_.fields[node.id()].origin.element : none;
      if (model_.shapeOf(element) == Shape::Constraint) {
        constraint = model_.outline[element].name;
      }
      if (node.is(Op::Variable) && model_.rules[rule].findParameter(node.name()) != none) {
        attributes.insert(diagram_.argumentsOf.at(rule).at(node.name()));
      }
      readsState = readsState || node.is(Op::Field) || node.is(Op::Predicate) || isQuantifier(node.op());
    });
    if (!constraint.empty()) {
      return constraint;
    }
    return readsState || attributes.empty() ? "guard" : *attributes.begin() + " facets";
  }

  void addRule(Id id) {
    const Rule& rule = model_.rules[id];
    Expressions ocl(diagram_, id);
    Expr guard = rule.guard;
    for (const Parameter& parameter : rule.parameters) {
      guard = inRange(parameter.expr(), parameter.sort) && guard;
      if (parameter.sort.is(Sort::Kind::Ref)) {
        add(parameter.name + " is earlier", ocl(parameter.expr()) + ".position < self.position", id);
      }
    }
    std::vector<std::pair<std::string, Expr>> named;
    for (const Expr& conjunct : (guard && assignmentsInRange(rule)).conjuncts()) {
      const std::string name = nameOf(conjunct, id);
      const auto known = llvm::find_if(named, [&](const auto& entry) { return entry.first == name; });
      Expr& condition = known != named.end() ? known->second : named.emplace_back(name, Expr()).second;
      condition = condition && ocl.fold(conjunct);
    }
    for (const auto& [name, condition] : named) {
      if (!condition.isTrue()) {
        add(name, ocl(condition), id);
      }
    }
    for (const Effect& effect : rule.effects) {
      if (effect.kind == Effect::Kind::New) {
        addValues(effect, id, ocl);
      }
    }
    definitions_.insert(ocl.definitions().begin(), ocl.definitions().end());
  }

  Expr assignmentsInRange(const Rule& rule) const {
    Expr condition;
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign) {
        condition = condition && inRange(effect.value, model_.fields[effect.field].sort);
      }
    });
    return condition;
  }

  /// What the fields of a new object are, where they are not simply the rule's parameters.
  void addValues(const Effect& made, Id rule, Expressions& ocl) {
    const bool isMessage = &made == messageOf(model_, model_.rules[rule]);
    std::vector<std::string> equations;
    for (const Id field : model_.classes[made.owner].fields) {
      Expr value = Expr::constant(model_.fields[field].initial, model_.fields[field].sort);
      for (const Effect& assignment : made.body) {
        if (assignment.field == field) {
          value = ocl.fold(assignment.value);
        }
      }
      const std::string attribute = (isMessage ? "self." : "sent.") + diagram_.attributeOf.at(field);
      if (const std::string text = ocl.operand(value); text != attribute) {
        equations.push_back(attribute + " = " + text);
      }
    }
    if (!isMessage) {
      const std::string part = diagram_.typeOf(Sort::ref(made.owner));
      equations.insert(equations.begin(), "sent.position = self.position");
      add("brings " + part, part + ".allInstances()->exists(sent | " + join(equations, " and ") + ")", rule);
    } else if (!equations.empty()) {
      add("values", join(equations, " and "), rule);
    }
  }

  Diagram& diagram_;
  const Model& model_;
  const DiagramClass& class_;
  std::vector<Invariant> invariants_;
  std::map<std::string, std::string> definitions_;
};

std::string classText(const DiagramClass& shown, bool needsVia) {
  std::string text = "class " + shown.name + " <<" + shown.stereotype + ">> {\n";
  for (const Attribute& attribute : shown.attributes) {
    text += "  " + attribute.name + " : " + attribute.type + "\n";
  }
  return text + "  position : Integer\n" + (needsVia ? "  via : String\n" : "") + "}\n";
}

std::string enumerationsText(const Diagram& diagram) {
  std::string text;
  for (const auto& [id, name] : diagram.enumerations) {
    text += "enum " + name + " {\n";
    for (int index = 0; index < countOf(diagram.model.enumerations[id].members); ++index) {
      text += "  " + diagram.member({id, index}) + "\n";
    }
    text += "}\n";
  }
  return text;
}

std::string associationsText(const Diagram& diagram, const std::set<Id>& needingVia) {
  // In quotes, a class's name cannot be taken for a command.
  const auto nameOf = [&](Id id) {
    return '"' + (id == Diagram::start ? "Start" : id == Diagram::end ? "End" : diagram.classes[id].name) + '"';
  };
  std::string text;
  for (const auto& [ends, rules] : diagram.associations) {
    const auto [from, to] = ends;
    std::vector<std::string> ways;
    if (needingVia.contains(to)) {
      for (const Id rule : rules) {
        ways.push_back(stringLiteral(diagram.model.rules[rule].name));
      }
    }
    const bool isStep = to != Diagram::end && diagram.classes[to].stereotype == "step";
    text += nameOf(from) + (isStep ? " ..> " : " --> ") + nameOf(to) +
            (ways.empty() ? "" : " : via " + join(ways, ", ")) + "\n";
  }
  return text;
}

std::string approximationsText(const Model& model, Warnings& warnings) {
  std::string text;
  for (const auto& [place, why] : differencesFromSource(model)) {
    warnings.add(code::approximation, place, "the diagram differs from the source: " + why);
    if (const std::string line = "' approximate: " + stringLiteral(why) + "\n"; text.find(line) == std::string::npos) {
      text += line;
    }
  }
  return text;
}

} // namespace
} // namespace ocl

std::string emitOcl(const Model& model, Warnings& warnings) {
  using namespace ocl;
  ocl::Diagram diagram = diagramOf(model);
  std::string classes = "class Start\n";
  if (llvm::any_of(diagram.associations, [](const auto& entry) { return entry.first.second == ocl::Diagram::end; })) {
    classes += "class End\n";
  }
  std::string notes;
  std::set<Id> needingVia;
  for (Id id = 0; id < countOf(diagram.classes); ++id) {
    const Note note(diagram, id);
    if (note.needsVia()) {
      needingVia.insert(id);
    }
    classes += classText(diagram.classes[id], note.needsVia());
    notes += note.text();
  }
  return "@startuml\ntitle Constraint Diagram of " + identifier(model.name) + "\nhide empty members\nhide circle\n" +
         approximationsText(model, warnings) + "\n" + classes + enumerationsText(diagram) + "\n" +
         associationsText(diagram, needingVia) + "\n" + notes +
         "\nlegend\n  position counts the messages of a conversation, from its start.\nendlegend\n@enduml\n";
}

} // namespace lowerc::backends
