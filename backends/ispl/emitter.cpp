// ISPL moves all agents at once, and the IR one at a time. Here each agent's actions are its transitions, or `idle`
// when it has none; Environment's action names an agent; and the first agent from there, in cyclic order, that is not
// idle moves. That adds no idle steps, so no fairness is needed. Evolution uses single-assignment semantics, whose
// size is the sum of the cases of a step's assignments rather than their product.
#include "backends/ispl/emitter.h"

#include "backends/ispl/expressions.h"
#include "backends/ispl/formulas.h"

#include <llvm/ADT/MapVector.h>

#include <algorithm>

namespace lowerc::backends {

using namespace ir;

namespace {

/// Lists by key, in the order in which keys first came.
template <class Key>
using Grouped = llvm::MapVector<Key, std::vector<std::string>, std::map<Key, unsigned>>;

/// Breaks `text` at spaces so that it fits a page.
std::string wrapped(const std::string& indent, std::string_view text) {
  constexpr std::size_t width = 116;
  std::string result;
  for (std::string margin = indent;; margin = indent + "    ") {
    std::size_t cut = std::string_view::npos;
    for (const std::string_view joint : {" and ", " or ", " "}) {
      const std::size_t found = text.rfind(joint, width - margin.size());
      const bool good = found != std::string_view::npos && (found > width / 3 || joint == " ");
      cut = cut == std::string_view::npos && good ? found : cut;
    }
    cut = margin.size() + text.size() <= width ? std::string_view::npos
                                               : std::min(cut, text.find(' ', width - margin.size()));
    result += margin + std::string(text.substr(0, cut)) + "\n";
    if (cut == std::string_view::npos) {
      return result;
    }
    text.remove_prefix(cut + 1);
  }
}

std::vector<Id> queriedMonitors(const Model& model) {
  std::vector<Id> monitors;
  for (const Query& query : model.queries) {
    if (query.kind == Query::Kind::Monitor) {
      monitors.push_back(query.monitor);
    }
  }
  return monitors;
}

class Emitter {
public:
  Emitter(const Model& model, Warnings& warnings)
      : model_(model), warnings_(warnings), flat_(flatten(model, queriedMonitors(model))),
        ownership_(assignOwners(flat_, secrecyNeeded(model))), transitionsOf_(model.agents.size()),
        writersOf_(flat_.variables().size()) {
    for (Id id = 0; id < countOf(flat_.transitions); ++id) {
      if (const Transition& transition = flat_.transitions[id]; !(transition.guard && transition.inRange).isFalse()) {
        transitionsOf_[transition.agent].push_back(id);
        for (const auto& assignment : transition.assignments) {
          writersOf_[assignment.first].push_back(id);
        }
      }
    }
    for (Id agent = 0; agent < countOf(model.agents); ++agent) {
      if (!transitionsOf_[agent].empty()) {
        movers_.push_back(agent);
      }
    }
    nameEverything();
  }

  std::string run() {
    header();
    line("Semantics = SingleAssignment;");
    block(none);
    for (Id agent = 0; agent < countOf(model_.agents); ++agent) {
      if (isEmitted(agent)) {
        block(agent);
      }
    }
    specification();
    return std::move(text_);
  }

private:
  void line(const std::string& text) { text_ += text + "\n"; }
  void statement(const std::string& indent, const std::string& text) { text_ += wrapped(indent, text + ";"); }

  /// The IR's environment needs an agent only to propose its own rules, or because ISPL wants one agent.
  bool isEmitted(Id agent) const {
    return agent != environment || !transitionsOf_[agent].empty() || model_.agents.size() == 1;
  }

  std::string agentName(Id agent) const { return agent == none ? "Environment" : agentNames_[agent]; }

  std::string actionWords(const Transition& transition) const {
    std::string words = model_.rules[transition.step.rule].name;
    const std::vector<Parameter>& parameters = model_.rules[transition.step.rule].parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const Value& argument = transition.step.arguments[index];
      const Sort& sort = parameters[index].sort;
      if (argument.isBool() || argument.isNumber()) {
        words += " " + names_.value(argument);
      } else if (argument.isRef() || model_.enumerations[sort.id].members.size() > 1) {
        words += " " + flat_.grounding.label(argument);
      }
    }
    return words;
  }

  void nameEverything() {
    for (Id agent = 0; agent < countOf(model_.agents); ++agent) {
      agentNames_.push_back(agent == environment ? "" : names_.declare(model_.agents[agent].name));
    }
    agentNames_[environment] = names_.declare("System");
    for (Id id = 0; id < countOf(flat_.variables()); ++id) {
      const Variable& variable = flat_.variables()[id];
      const auto [object, field] = variable.cell;
      if (object == none) {
        variableNames_.push_back(names_.declare(variable.name));
      } else {
        const std::string& owner = model_.objects[object].name;
        const std::string name = field == none ? owner + " at" : model_.sourceName(owner, field);
        variableNames_.push_back(names_.declare(name.ends_with('?') ? name + " present" : name));
      }
    }
    anchor_ = names_.declare("alive");
    for (Id id = 0; id < countOf(flat_.variables()); ++id) {
      if (const Sort& sort = flat_.variables()[id].sort; sort.is(Sort::Kind::Enum) || sort.is(Sort::Kind::Ref)) {
        names_.nameValues(flat_.grounding, id);
      }
    }
    for (const Transition& transition : flat_.transitions) {
      actionNames_.push_back(names_.action(actionWords(transition)));
    }
  }

  /// For the block of `agent`, or for the sections that follow the agents if there is none.
  IsplExpressions expressionsFor(std::optional<Id> agent) const {
    const auto qualified = [this, agent](Id variable) {
      const Id owner = ownership_.owners[variable];
      return (agent == owner ? "" : agentName(owner) + ".") + variableNames_[variable];
    };
    return {flat_.grounding, names_, qualified, agent ? anchor_ : "Environment." + anchor_};
  }

  void header() {
    line("-- " + oneLine(model_.name) + ", translated by lowerc for MCMAS 1.3.0.");
    line("-- One agent moves at a time: the first, counting round from the one that Environment names, that is not "
         "idle.");
    for (const std::string& note : model_.notes) {
      text_ += "-- " + oneLine(note) + "\n";
    }
    std::set<std::string> reasons;
    for (const Transition& transition : flat_.transitions) {
      const Rule& rule = model_.rules[transition.step.rule];
      const std::string why = rule.approximation();
      if (!why.empty() && reasons.insert(rule.origin.place.str() + why).second) {
        line("-- approximate: " + oneLine(rule.origin.place.str() + ": " + why));
        warnings_.add(code::approximation, rule.origin.place, "the ISPL allows more runs than the source: " + why);
      }
    }
  }

  std::string typeOf(Id variable) const {
    const Sort& sort = flat_.variables()[variable].sort;
    if (sort.is(Sort::Kind::Bool) || sort.is(Sort::Kind::Range)) {
      return sort.is(Sort::Kind::Bool) ? "boolean" : std::to_string(sort.low) + ".." + std::to_string(sort.high);
    }
    std::vector<std::string> values;
    for (const Value& value : flat_.grounding.valuesOf(variable)) {
      values.push_back(names_.value(value));
    }
    return "{" + join(values, ", ") + "}";
  }

  void block(Id agent) {
    line("\nAgent " + agentName(agent));
    if (agent != none && !ownership_.visible[agent].empty()) {
      std::vector<std::string> visible;
      for (const Id variable : ownership_.visible[agent]) {
        visible.push_back(variableNames_[variable]);
      }
      statement("  ", "Lobsvars = {" + join(visible, ", ") + "}");
    }
    line("  Vars:");
    statement("    ", anchor_ + " : 0..0");
    for (Id variable = 0; variable < countOf(variableNames_); ++variable) {
      if (ownership_.owners[variable] == agent) {
        statement("    ", variableNames_[variable] + " : " + typeOf(variable));
      }
    }
    line("  end Vars");
    protocol(agent);
    evolution(agent);
    line("end Agent");
  }

  void protocol(Id agent) {
    std::vector<std::string> actions;
    if (agent == none) {
      std::transform(movers_.begin(), movers_.end(), std::back_inserter(actions),
                     [&](Id each) { return turnOf(each); });
    } else {
      const std::vector<Id>& own = transitionsOf_[agent];
      std::transform(own.begin(), own.end(), std::back_inserter(actions), [&](Id each) { return actionNames_[each]; });
    }
    const bool schedules = agent == none && !actions.empty();
    const std::string fallback = schedules ? join(actions, ", ") : "idle";
    statement("  ", "Actions = {" + join(actions, ", ") + (schedules ? "}" : actions.empty() ? "idle}" : ", idle}"));
    line("  Protocol:");
    if (agent != none) {
      protocolLines(agent);
    }
    statement("    ", "Other : {" + fallback + "}");
    line("  end Protocol");
  }

  void protocolLines(Id agent) {
    const IsplExpressions expressions = expressionsFor(agent);
    Grouped<std::pair<Id, std::string>> lines;
    for (const Id id : transitionsOf_[agent]) {
      const Transition& transition = flat_.transitions[id];
      lines[{transition.step.rule, expressions.condition(transition.guard && transition.inRange)}].push_back(
          actionNames_[id]);
    }
    std::string lastComment;
    for (const auto& [key, actions] : lines) {
      const Rule& rule = model_.rules[key.first];
      const std::string place = rule.origin.place.str();
      const std::string comment = oneLine(place.substr(place.find_last_of('/') + 1) + " " + rule.excerpt);
      if (std::exchange(lastComment, comment) != comment) {
        line("    -- " + comment.substr(0, comment.find_last_not_of(' ') + 1));
      }
      statement("    ", key.second + " : {" + join(actions, ", ") + "}");
    }
  }

  std::string turnOf(Id agent) const { return "turn_" + agentNames_[agent]; }

  /// `actor`'s action, as the block of `viewer` writes it.
  std::string actionOf(Id actor, Id viewer) const { return actor == viewer ? "Action" : agentName(actor) + ".Action"; }

  /// That it is `agent` whose action counts.
  std::string hasTurn(Id agent, Id viewer) const {
    const auto position = static_cast<std::size_t>(std::find(movers_.begin(), movers_.end(), agent) - movers_.begin());
    std::string text;
    for (std::size_t back = 0; back < movers_.size(); ++back) {
      const Id earlier = movers_[(position + movers_.size() - back) % movers_.size()];
      text += back == 0 ? "(" : " or " + actionOf(earlier, viewer) + " = idle and (";
      text += actionOf(none, viewer) + " = " + turnOf(earlier);
    }
    return text + std::string(movers_.size(), ')');
  }

  void evolution(Id agent) {
    line("  Evolution:");
    const std::size_t before = text_.size();
    const IsplExpressions expressions = expressionsFor(agent);
    for (Id variable = 0; variable < countOf(variableNames_); ++variable) {
      if (ownership_.owners[variable] == agent) {
        updates(variable, expressions);
      }
    }
    if (agent == none && model_.haltsWhenStuck) {
      std::vector<std::string> idle = {anchor_ + " = 0"};
      for (const Id mover : movers_) {
        idle.push_back(actionOf(mover, none) + " = idle");
      }
      line("    -- A value out of range leaves a stuck state without a successor.");
      statement("    ", anchor_ + " = " + anchor_ + " + 1 if " + join(idle, " and "));
    } else if (text_.size() == before) {
      statement("    ", anchor_ + " = 0 if " + anchor_ + " = 0");
    }
    line("  end Evolution");
  }

  void updates(Id variable, const IsplExpressions& expressions) {
    const Id owner = ownership_.owners[variable];
    const Sort& sort = flat_.variables()[variable].sort;
    Grouped<std::tuple<std::string, Id, std::string>> lines;
    for (const Id id : writersOf_[variable]) {
      const Transition& transition = flat_.transitions[id];
      for (const auto& [when, value] : expressions.cases(transition.assignments.at(variable))) {
        // The protocol allows no action whose value is out of range.
        const bool fits = !value.isConstant() || value.value().fits(sort);
        if (fits && !when.isFalse() && value != flat_.grounding.variableExpr(variable)) {
          const std::string condition = when.isTrue() ? "" : " and " + expressions.conjunct(when);
          lines[{expressions.term(value), transition.agent, condition}].push_back(actionOf(transition.agent, owner) +
                                                                                  " = " + actionNames_[id]);
        }
      }
    }
    for (const auto& [key, actions] : lines) {
      const auto& [value, actor, condition] = key;
      std::string text = variableNames_[variable] + " = " + value + " if ";
      text += actions.size() == 1 ? actions.front() : "(" + join(actions, " or ") + ")";
      text_ += wrapped("    ", text + condition + (movers_.size() == 1 ? ";" : ""));
      if (movers_.size() > 1) {
        statement("        ", "and " + hasTurn(actor, owner));
      }
    }
  }

  void initialStates(const IsplExpressions& expressions) {
    std::vector<std::string> parts;
    std::map<Id, Expr> fixed;
    for (Id id = 0; id < countOf(variableNames_); ++id) {
      if (const Variable& variable = flat_.variables()[id]; variable.initial) {
        fixed[id] = Expr::constant(*variable.initial, variable.sort);
        parts.push_back(expressions.term(flat_.grounding.variableExpr(id)) + " = " + names_.value(*variable.initial));
      }
    }
    parts.push_back("Environment." + anchor_ + " = 0");
    if (const Expr rest = expressions.withEqualitiesOnly(substitute(flat_.initially, fixed)); !rest.isTrue()) {
      parts.push_back(expressions.conjunct(rest));
    }
    line("\nInitStates");
    statement("  ", join(parts, " and "));
    line("end InitStates");
  }

  void groups(const std::vector<std::string>& names) {
    line("\nGroups");
    for (std::size_t index = 0; index < names.size(); ++index) {
      std::set<std::string> members;
      for (const Id agent : model_.groups[index].agents) {
        members.insert(agentName(agent == environment ? none : agent));
        if (isEmitted(agent)) {
          members.insert(agentName(agent));
        }
      }
      statement("  ", names[index] + " = {" + join({members.begin(), members.end()}, ", ") + "}");
    }
    line("end Groups");
  }

  std::string formulaLines(IsplFormulas& formulas) {
    std::string lines;
    for (const Query& query : model_.queries) {
      if (const std::string obstacle = formulas.obstacle(query, ownership_); !obstacle.empty()) {
        warnings_.add(code::omittedProperty, query.origin.place,
                      "ISPL cannot state " + inQuotes(query.name) + ": " + obstacle);
      } else {
        lines += "  -- property: " + oneLine(query.name) + "\n" + wrapped("  ", formulas.query(query) + ";");
      }
    }
    return !lines.empty() ? lines
                          : "  -- There is no property, but MCMAS needs a formula.\n  " +
                                formulas.formula(Expr(), "trivial") + ";\n";
  }

  void specification() {
    std::vector<std::string> groupNames;
    groupNames.reserve(model_.groups.size());
    for (const Group& group : model_.groups) {
      groupNames.push_back(names_.declare(group.name));
    }
    std::vector<std::string> knowers = agentNames_;
    knowers[environment] = agentName(none);
    IsplFormulas formulas(flat_, names_, knowers, groupNames);
    const std::string queries = formulaLines(formulas);
    std::string fairness;
    for (const Expr& condition : model_.fairness) {
      fairness += wrapped("  ", formulas.formula(condition, "fair") + ";");
    }
    const IsplExpressions expressions = expressionsFor(std::nullopt);
    line("\nEvaluation");
    for (const IsplFormulas::Atom& atom : formulas.atoms()) {
      statement("  ", atom.name + " if " + expressions.condition(atom.condition));
    }
    line("end Evaluation");
    initialStates(expressions);
    groups(groupNames);
    text_ += fairness.empty() ? "" : "\nFairness\n" + fairness + "end Fairness\n";
    line("\nFormulae\n" + queries + "end Formulae");
  }

  const Model& model_;
  Warnings& warnings_;
  FlatModel flat_;
  Ownership ownership_;
  std::vector<std::vector<Id>> transitionsOf_;
  std::vector<std::vector<Id>> writersOf_;
  /// The agents that have transitions.
  std::vector<Id> movers_;
  IsplNames names_;
  std::vector<std::string> agentNames_;
  std::vector<std::string> variableNames_;
  std::vector<std::string> actionNames_;
  /// A constant variable of every agent, since ISPL needs one even to say "always".
  std::string anchor_;
  std::string text_;
};

} // namespace

std::string emitIspl(const Model& model, Warnings& warnings) {
  const Features features(model);
  if (const std::string obstacle = obstacleToFlattening(model, features); !obstacle.empty()) {
    const Features::Use* use = features.firstOf({Feature::Calls, Feature::DynamicObjects, Feature::UnboundedData});
    throw Error(code::unsupported, use != nullptr ? use->place : Place(),
                "ISPL cannot express this model: " + obstacle);
  }
  return Emitter(model, warnings).run();
}

} // namespace lowerc::backends
