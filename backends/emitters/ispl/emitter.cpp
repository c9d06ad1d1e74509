// ISPL moves all agents at once, and the IR one at a time. Here Environment holds the state, of which each agent sees
// what it observes in the IR. An agent's actions are its transitions, or `idle` when it has none. Environment's actions
// are its own transitions and a turn for each agent that can move, and only the action whose turn it is has an effect.
// That adds no idle steps, so no fairness is needed. The values of a wide input are the actions of added agents.
#include "backends/emitters/common/limitations.h"
#include "backends/emitters/ispl/evolution.h"
#include "backends/emitters/ispl/formulas.h"
#include "backends/registry.h"
#include "ir/analysis/subterms.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"

#include <set>

namespace lowerc::backends {

using namespace ir;

namespace {

FlatModel flattenWhole(const Model& model) {
  FlatModel flat = flatten(model, idsOf(model.queries), Opening::Input);
  std::erase_if(flat.transitions, [](const Transition& transition) { return transition.isPossible().isFalse(); });
  return flat;
}

class IsplEmitter {
public:
  IsplEmitter(const Model& model, Warnings& warnings)
      : model_(model), warnings_(warnings), flat_(flattenWhole(model)), choosers_(separateChoosers(flat_)),
        names_(flat_, choosers_), transitionsOf_(model.agents.size()) {
    for (Id id = 0; id < countOf(flat_.transitions); ++id) {
      transitionsOf_[flat_.transitions[id].agent].push_back(id);
    }
  }

  std::string run(bool isExact) {
    header();
    if (!isExact) {
      noteApproximations();
    }
    environmentBlock();
    for (Id agent = environment + 1; agent < countOf(model_.agents); ++agent) {
      agentBlock(names_.agent(agent), visibleTo(agent), actionsOf(transitionsOf_[agent]),
                 [&](const IsplExpressions& expressions) { protocolLines(transitionsOf_[agent], expressions); });
    }
    for (Id id = 0; id < countOf(choosers_); ++id) {
      chooserBlock(choosers_[id], names_.chooser(id));
    }
    if (model_.agents.size() == 1) {
      agentBlock(names_.declare("Bystander"), {}, {}, [](const IsplExpressions& /*expressions*/) {});
    }
    specification();
    return text_.str();
  }

private:
  void header() {
    text_.comment(0, "The model " + model_.name + ", translated by lowerc for MCMAS 1.3.0.");
    text_.comment(0, "Environment holds the state and gives one agent the turn; each agent sees only its Lobsvars.");
    if (!choosers_.empty()) {
      text_.comment(
          0, "Each field of a wide input is picked by an added agent, a chooser, in the step that takes the input.");
      text_.comment(0, "To ask about the strategies of an agent, put its choosers in the group: see Groups.");
    }
    for (const std::string& note : model_.notes) {
      text_.comment(0, "Note: " + note);
    }
  }

  void noteApproximations() {
    std::set<std::string> reasons;
    const auto note = [&](const Place& place, const std::string& why, const std::string& how) {
      if (reasons.insert(place.str() + why).second) {
        text_.comment(0, "approximate: " + place.str() + ": " + why);
        warnings_.add(code::approximation, place, "the ISPL " + how + " than the source: " + why);
      }
    };
    for (const Transition& transition : flat_.transitions) {
      if (const Rule& rule = model_.rules[transition.step.rule]; rule.isApproximate()) {
        note(rule.origin.place, rule.approximation().reason, "allows more runs");
      }
    }
    for (const auto& [id, condition] : flat_.bounds) {
      note(model_.rules[id].origin.place, model_.rules[id].bound.reason, "has fewer runs");
    }
  }

  std::string typeOf(Id variable) const {
    const Sort& sort = flat_.variables()[variable].sort;
    if (sort.is(Sort::Kind::Bool) || sort.is(Sort::Kind::Range)) {
      return sort.is(Sort::Kind::Bool) ? "boolean" : std::to_string(sort.low) + ".." + std::to_string(sort.high);
    }
    const std::vector<std::string> values =
        mapToVector(flat_.grounding.valuesOf(variable), [&](const Value& value) { return names_.value(value); });
    return "{" + join(values, ", ") + "}";
  }

  std::vector<std::string> actionsOf(const std::vector<Id>& transitions) const {
    return mapToVector(transitions, [&](Id id) { return names_.action(id); });
  }

  /// One line for each run of transitions that have the same source and condition.
  void protocolLines(const std::vector<Id>& transitions, const IsplExpressions& expressions) {
    std::string lastComment;
    std::vector<Id> alike;
    for (std::size_t index = 0; index < transitions.size(); ++index) {
      const Transition& current = flat_.transitions[transitions[index]];
      const Transition* next = index + 1 < transitions.size() ? &flat_.transitions[transitions[index + 1]] : nullptr;
      alike.push_back(transitions[index]);
      if (next != nullptr && next->step.rule == current.step.rule && next->isPossible() == current.isPossible()) {
        continue;
      }
      if (const std::string comment = sourceComment(model_.rules[current.step.rule]);
          std::exchange(lastComment, comment) != comment) {
        text_.comment(2, comment);
      }
      text_.statement(2, expressions.condition(current.isPossible()) + " : {" +
                             join(actionsOf(std::exchange(alike, {})), ", ") + "}");
    }
  }

  Expr canMove(Id agent) const {
    return anyOf(mapToVector(transitionsOf_[agent], [&](Id id) { return flat_.transitions[id].isPossible(); }));
  }

  void environmentProtocol() {
    const IsplExpressions expressions(flat_.grounding, names_, "", names_.anchor());
    std::vector<std::string> actions = actionsOf(transitionsOf_[environment]);
    for (Id agent = environment + 1; agent < countOf(model_.agents); ++agent) {
      actions.push_back(names_.turn(agent));
    }
    actions.emplace_back("idle");
    text_.statement(1, "Actions = {" + join(actions, ", ") + "}");
    text_.line("  Protocol:");
    protocolLines(transitionsOf_[environment], expressions);
    for (Id agent = environment + 1; agent < countOf(model_.agents); ++agent) {
      text_.comment(2, "Whenever " + model_.agents[agent].name + " can move:");
      text_.statement(2, expressions.condition(canMove(agent)) + " : {" + names_.turn(agent) + "}");
    }
    text_.comment(2, model_.haltsWhenStuck ? "A stuck state has no successor." : "A stuck state repeats for ever.");
    text_.statement(2, (model_.haltsWhenStuck ? expressions.condition(Expr::boolean(false)) : "Other") + " : {idle}");
    text_.line("  end Protocol");
  }

  void environmentBlock() {
    const IsplEvolution evolution(flat_, names_);
    if (evolution.isSingleAssignment()) {
      text_.statement(0, "Semantics = SingleAssignment");
    }
    text_.line("\nAgent Environment\n  Vars:");
    text_.statement(2, names_.anchor() + " : boolean");
    for (Id variable = 0; variable < countOf(flat_.variables()); ++variable) {
      text_.statement(2, names_.variable(variable) + " : " + typeOf(variable));
    }
    text_.line("  end Vars");
    environmentProtocol();
    text_.line("  Evolution:");
    evolution.write(text_);
    text_.line("  end Evolution\nend Agent");
  }

  /// What the agent observes, and whatever else its protocol has to read.
  std::set<Id> visibleTo(Id agent) {
    const std::vector<Id> observed = flat_.grounding.observedBy(agent);
    std::set<Id> visible(observed.begin(), observed.end());
    for (const Id id : transitionsOf_[agent]) {
      visible.merge(idsWhere(flat_.transitions[id].isPossible(), isVariable));
    }
    keepsKnowledge_ = keepsKnowledge_ && visible.size() == observed.size();
    return visible;
  }

  void chooserBlock(const Chooser& chooser, const IsplNames::OfChooser& names) {
    std::set<Id> visible;
    for (const Chooser::Action& action : chooser.actions) {
      visible.merge(idsWhere(action.allowed, isVariable));
    }
    agentBlock(names.agent, visible, names.actions, [&](const IsplExpressions& expressions) {
      std::vector<std::string> alike;
      for (std::size_t index = 0; index < chooser.actions.size(); ++index) {
        const Expr& allowed = chooser.actions[index].allowed;
        alike.push_back(names.actions[index]);
        if (index + 1 == chooser.actions.size() || chooser.actions[index + 1].allowed != allowed) {
          text_.statement(2, expressions.condition(allowed) + " : {" + join(std::exchange(alike, {}), ", ") + "}");
        }
      }
    });
  }

  void agentBlock(const std::string& name, const std::set<Id>& visible, std::vector<std::string> actions,
                  const std::function<void(const IsplExpressions&)>& writeProtocol) {
    text_.line("\nAgent " + name);
    emitted_.push_back(name);
    const std::vector<std::string> seen =
        mapToVector(visible, [&](const Id variable) { return names_.variable(variable); });
    if (!seen.empty()) {
      text_.statement(1, "Lobsvars = {" + join(seen, ", ") + "}");
    }
    text_.line("  Vars:\n    " + names_.anchor() + " : boolean;\n  end Vars");
    actions.emplace_back("idle");
    text_.statement(1, "Actions = {" + join(actions, ", ") + "}");
    text_.line("  Protocol:");
    writeProtocol({flat_.grounding, names_, "Environment.", names_.anchor()});
    text_.line("    Other : {idle};\n  end Protocol\n  Evolution:");
    text_.statement(2, names_.anchor() + " = true if Action = idle");
    text_.line("  end Evolution\nend Agent");
  }

  void initialStates(const IsplExpressions& expressions) {
    std::vector<std::string> parts =
        mapToVector(emitted_, [&](const std::string& agent) { return agent + "." + names_.anchor() + " = true"; });
    const std::map<Id, Expr> fixed = flat_.grounding.initialValues();
    for (const auto& [variable, value] : fixed) {
      parts.push_back(expressions.term(flat_.grounding.variableExpr(variable)) + " = " + expressions.term(value));
    }
    if (const Expr rest = expressions.withEqualitiesOnly(substitute(flat_.initially, fixed)); !rest.isTrue()) {
      parts.push_back(expressions.conjunct(rest));
    }
    text_.line("\nInitStates");
    text_.statement(1, join(parts, " and "));
    text_.line("end InitStates");
  }

  void groupLine(const std::string& name, const std::set<Id>& agents, bool withChoosers) {
    std::vector<std::string> members = mapToVector(agents, [&](Id agent) { return names_.agent(agent); });
    for (Id id = 0; id < countOf(choosers_); ++id) {
      if (withChoosers && agents.contains(flat_.transitions[choosers_[id].transition].agent)) {
        members.push_back(names_.chooser(id).agent);
      }
    }
    if (!members.empty()) {
      text_.statement(1, name + " = {" + join(members, ", ") + "}");
    }
  }

  void groups() {
    text_.line("\nGroups");
    for (Id group = 0; group < countOf(model_.groups); ++group) {
      const std::set<Id> agents(model_.groups[group].agents.begin(), model_.groups[group].agents.end());
      groupLine(names_.group(group), agents, false);
      if (names_.coalition(group) != names_.group(group)) {
        groupLine(names_.coalition(group), agents, true);
      }
    }
    std::set<Id> helped;
    for (const Chooser& each : choosers_) {
      helped.insert(flat_.transitions[each.transition].agent);
    }
    for (const Id agent : helped) {
      groupLine(names_.declare(names_.agent(agent) + " with choosers"), {agent}, true);
    }
    text_.line("end Groups");
  }

  IsplText formulaLines(IsplFormulas& formulas) {
    IsplText lines;
    for (const Query& query : model_.queries) {
      if (const std::string obstacle = formulas.obstacle(query, keepsKnowledge_); !obstacle.empty()) {
        warnings_.add(code::omittedProperty, query.origin.place,
                      "ISPL cannot state " + inQuotes(query.name) + ": " + obstacle);
      } else {
        lines.comment(1, "property: " + visibleName(query.name));
        lines.statement(1, formulas.query(query));
      }
    }
    if (lines.str().empty()) {
      lines.comment(1, "There is no property, but MCMAS needs a formula.");
      lines.statement(1, formulas.formula(Expr(), "trivial"));
    }
    return lines;
  }

  void specification() {
    IsplFormulas formulas(flat_, names_);
    const IsplText queries = formulaLines(formulas);
    IsplText fairness;
    for (const Formula& condition : formulas.fairness()) {
      fairness.statement(1, formulas.formula(condition, "fair"));
    }
    const IsplExpressions expressions(flat_.grounding, names_, "Environment.", "Environment." + names_.anchor());
    text_.line("\nEvaluation");
    for (const IsplFormulas::Atom& atom : formulas.atoms()) {
      text_.statement(1, atom.name + " if " + expressions.condition(atom.condition));
    }
    text_.line("end Evaluation");
    initialStates(expressions);
    groups();
    if (!formulas.fairness().empty()) {
      text_.line("\nFairness\n" + fairness.str() + "end Fairness");
    }
    text_.line("\nFormulae\n" + queries.str() + "end Formulae");
  }

  const Model& model_;
  Warnings& warnings_;
  FlatModel flat_;
  std::vector<Chooser> choosers_;
  IsplNames names_;
  std::vector<std::vector<Id>> transitionsOf_;
  std::vector<std::string> emitted_ = {"Environment"};
  bool keepsKnowledge_ = true;
  IsplText text_;
};

} // namespace

std::string emitIspl(const Translation& task) {
  const Model model = task.lowerOrWarn(idsOf(task.source.queries), "ISPL cannot state ");
  const bool outOfReach = isSoonSeenToBeExact(model, task.settings.resources);
  requireFinite(model, "ISPL");
  return IsplEmitter(model, task.warnings).run(outOfReach);
}

} // namespace lowerc::backends
