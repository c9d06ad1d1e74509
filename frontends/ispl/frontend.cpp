// An interpreted system, as Fagin, Halpern, Moses and Vardi define it and MCMAS reads it, is one rule: its parameters
// are the agents' actions, its guard is their protocols, and each set of evolution lines is a choice.
#include "frontends/ispl/lower/formulas.h"
#include "frontends/ispl/lower/terms.h"
#include "frontends/registry.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace lowerc::ispl {

using namespace ir;

namespace {

class Lowering {
public:
  Lowering(const Parse& parse, Grammar::FileContext* file, Model& model, Warnings& warnings)
      : file_(file), model_(model), system_(parse, model, warnings),
        isSingleAssignment_(file->semantics != nullptr && file->semantics->getText().starts_with('S')) {}

  void run() {
    system_.declare(file_);
    jointStep();
    Formulas formulas(system_, atoms());
    initialStates();
    for (Grammar::GroupContext* each : file_->groups) {
      group(each);
    }
    for (Grammar::FormulaContext* each : file_->fairness) {
      model_.fairness.push_back(formulas.fairness(each));
    }
    for (Grammar::QueryContext* each : file_->queries) {
      model_.queries.push_back({.name = "formula-" + std::to_string(model_.queries.size() + 1),
                                .claim = FairFormula{formulas.query(each)},
                                .origin = {system_.place(each)}});
    }
  }

private:
  void jointStep() {
    Rule rule{.name = "step",
              .events = {{"step"}},
              .origin = {system_.place(file_->agents.front())},
              .mayHalt = true,
              .isJoint = true};
    std::vector<Expr> protocols;
    for (Agent& agent : system_.agents()) {
      if (agent.syntax == nullptr) {
        continue;
      }
      if (const std::optional<Expr>& action = agent.action) {
        rule.parameters.push_back({action->name(), action->sort(), agent.id == environment ? none : agent.id});
        rule.events.front().arguments.push_back(*action);
        rule.events.push_back({agent.name, {*action}});
      }
      protocols.push_back(protocol(agent));
      llvm::append_range(rule.effects, evolution(agent));
      if (agent.syntax->red != nullptr) {
        const Expr isRed = Terms(system_, Terms::Section::LocalState, &agent).condition(agent.syntax->red);
        agent.isRed =
            system_.builder().addPredicate(agent.name + ".RedStates", isRed, {system_.place(agent.syntax->red)});
      }
    }
    rule.guard = locatedAt(rule.origin.place, [&] { return allOf(protocols); });
    model_.rules.push_back(std::move(rule));
  }

  Expr isOneOf(const Agent& agent, Grammar::NamesContext* actions) {
    if (actions->items.empty() || !agent.action) {
      system_.refuse(code::invalidModel, actions, "a protocol line must allow one of the agent's actions");
    }
    const Expr action = agent.action.value_or(Expr());
    return anyOf(mapToVector(actions->items, [&](const antlr4::Token* name) {
      return equal(action, system_.memberNamed(action.sort(), name, "action"));
    }));
  }

  Expr protocol(const Agent& agent) {
    const Terms terms(system_, Terms::Section::LocalState, &agent);
    std::vector<Expr> conditions;
    std::vector<Expr> lines;
    for (const Grammar::PermissionContext* line : agent.syntax->permissions) {
      conditions.push_back(terms.condition(line->when));
      lines.push_back(conditions.back() && isOneOf(agent, line->actions));
    }
    return locatedAt(system_.place(agent.syntax->protocol), [&] {
      if (agent.syntax->other != nullptr) {
        lines.push_back(!anyOf(conditions) && isOneOf(agent, agent.syntax->other));
      }
      return lines.empty() ? Expr() : anyOf(lines);
    });
  }

  void addAssignments(const Terms& terms, Grammar::AssignmentsContext* context, std::vector<Effect>& effects) {
    for (Grammar::AssignmentContext* part : context->parts) {
      if (part->inner != nullptr) {
        addAssignments(terms, part->inner, effects);
        continue;
      }
      const Effect effect = terms.assignment(part);
      if (llvm::any_of(effects, [&](const Effect& other) { return other.field == effect.field; })) {
        system_.refuse(code::invalidModel, part, "this line assigns " + inQuotes(part->target->getText()) + " twice");
      }
      if (isSingleAssignment_ && !effects.empty()) {
        system_.refuse(code::invalidModel, part, "under SingleAssignment, a line can assign only one variable");
      }
      effects.push_back(effect);
    }
  }

  /// A choice among all lines of the agent or, under SingleAssignment, one for each variable.
  std::vector<Effect> evolution(const Agent& agent) {
    const Terms values(system_, Terms::Section::LocalState, &agent);
    const Terms conditions(system_, Terms::Section::Evolution, &agent);
    llvm::MapVector<Id, Effect> choices;
    for (const Grammar::EvolutionContext* line : agent.syntax->lines) {
      Effect option{.kind = Effect::Kind::Case};
      addAssignments(values, line->changes, option.body);
      option.value = conditions.condition(line->when);
      Effect& choice = choices[isSingleAssignment_ ? option.body.front().field : none];
      choice.kind = Effect::Kind::Choose;
      choice.body.push_back(std::move(option));
    }
    return mapToVector(choices, [](const auto& entry) { return entry.second; });
  }

  std::map<std::string, Expr> atoms() {
    const Terms terms(system_, Terms::Section::Evaluation, nullptr);
    std::map<std::string, Expr> all;
    for (Grammar::AtomContext* atom : file_->atoms) {
      const std::string name = atom->own->getText();
      const Expr body = terms.condition(atom->when);
      if (const Expr* known = lookupOrNull(all, name)) {
        system_.warn(code::duplicateName, atom, inQuotes(name) + " is defined again; the last definition counts");
        model_.predicates[known->id()].body = body;
      } else {
        all.emplace(name, system_.builder().addPredicate(name, body, {system_.place(atom)}));
      }
    }
    return all;
  }

  /// A conjunct that gives a variable its value becomes that variable's start.
  void initialStates() {
    std::vector<Expr> rest =
        Terms(system_, Terms::Section::InitStates, nullptr).condition(file_->initially).conjuncts();
    std::erase_if(rest, [&](const Expr& conjunct) {
      const bool isEquation = conjunct.is(Op::Equal) && conjunct[1].isConstant();
      const Expr& subject = isEquation || conjunct.is(Op::Not) ? conjunct[0] : conjunct;
      if (!subject.is(Op::Field) || !model_.fields[subject.id()].arbitrary) {
        return false;
      }
      model_.fields[subject.id()].arbitrary = false;
      model_.fields[subject.id()].initial = isEquation ? conjunct[1].value() : Value(!conjunct.is(Op::Not));
      return true;
    });
    model_.initially = allOf(rest);
  }

  void group(Grammar::GroupContext* context) {
    std::set<Id> members;
    for (const antlr4::Token* member : context->members) {
      members.insert(system_.agentNamed(member).id);
    }
    const Group read{context->own->getText(), {members.begin(), members.end()}};
    if (const Id known = findNamed(model_.groups, read.name); known != none) {
      system_.warn(code::duplicateName, context, inQuotes(read.name) + " is defined again; the last definition counts");
      model_.groups[known] = read;
    } else {
      model_.groups.push_back(read);
    }
  }

  Grammar::FileContext* file_;
  Model& model_;
  System system_;
  bool isSingleAssignment_;
};

frontends::Lowered lowerSystem(const frontends::Request& request, Warnings& warnings) {
  const Source source = decodeLeniently(request.files.front(), readBytes(request.files.front()));
  Parse parse(source);
  Model model{.name = std::filesystem::path(source->name()).stem().string(), .haltsWhenStuck = true};
  Lowering(parse, parse.parser().file(), model, warnings).run();
  return {std::move(model)};
}

} // namespace

frontends::Frontend frontend() {
  return {.names = {"ispl"},
          .description = "this is ISPL",
          .extensions = {".ispl"},
          // MCMAS checks a system whole and counts its states, and so does lowerc.
          .level = 0,
          .adviceOnProperties = "write formulas in its Formulae section, or give a .props file",
          .lower = lowerSystem};
}

} // namespace lowerc::ispl
