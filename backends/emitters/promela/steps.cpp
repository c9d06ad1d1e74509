// Each transition is one indivisible option, and all scratch variables are zero after it, so SPIN stores exactly the
// states of the model.
#include "backends/emitters/promela/steps.h"

#include "backends/emitters/promela/start.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends::promela {

using namespace ir;

namespace {

/// The variables whose old values the expression reads.
std::set<Id> readBy(const Expr& expr) {
  return idsWhere(expr, [](const Expr& node) { return node.is(Op::Variable) && node.name().empty(); });
}

std::string headingOf(const Rule& rule) {
  const std::string place = rule.origin.place.str();
  return rule.name + (place.empty() ? "" : ", " + place.substr(place.find_last_of('/') + 1)) +
         (rule.excerpt.empty() ? "" : ": " + rule.excerpt);
}

} // namespace

Steps::Steps(const FlatModel& flat, Expr excluded, Vocabulary& spell)
    : flat_(flat), excluded_(std::move(excluded)), spell_(spell) {
  for (Id id = 0; id < countOf(flat.transitions); ++id) {
    if (const Transition& transition = flat.transitions[id]; transition.isOpen) {
      plans_[id] = locatedAt(flat.model().rules[transition.step.rule].origin.place,
                             [&] { return planInputs(flat, transition); });
    }
  }
  if (llvm::any_of(plans_, [](const auto& entry) { return !entry.second.test.isTrue(); })) {
    isBlocked_ = spell.flag("blocked", "inputs were chosen with which there is no step");
  }
}

Expr Steps::entryOf(Id transition) const {
  const Transition& each = flat_.transitions[transition];
  return allOf({each.isOpen ? plans_.at(transition).entry : each.isPossible(), !excluded_, !isBlocked_});
}

Expr Steps::mayApproximate() const {
  std::vector<Expr> entries;
  for (Id id = 0; id < countOf(flat_.transitions); ++id) {
    if (flat_.model().rules[flat_.transitions[id].step.rule].isApproximate()) {
      entries.push_back(entryOf(id));
    }
  }
  return anyOf(entries);
}

/// Assigns each variable after the others that read it. Where they read one another, one new value is put aside.
std::vector<std::string> Steps::simultaneously(std::map<Id, Expr> assignments) {
  std::map<Id, int> readers;
  const auto countReads = [&](Id target, int change) {
    for (const Id read : readBy(assignments.at(target))) {
      readers[read] += read == target ? 0 : change;
    }
  };
  for (const auto& entry : assignments) {
    countReads(entry.first, 1);
  }
  std::vector<std::string> statements;
  std::vector<std::string> afterwards;
  while (!assignments.empty()) {
    const auto unread = llvm::find_if(assignments, [&](const auto& entry) { return readers[entry.first] == 0; });
    const auto [variable, value] = *(unread != assignments.end() ? unread : assignments.begin());
    const std::string name = spell_(flat_.grounding.variableExpr(variable));
    if (unread != assignments.end()) {
      statements.push_back(name + " = " + spell_(value));
    } else {
      const std::string aside =
          spell_.scratch("aside " + std::to_string(afterwards.size() / 2 + 1), flat_.variables()[variable].sort);
      statements.push_back(aside + " = " + spell_(value));
      llvm::append_range(afterwards, std::vector{name + " = " + aside, aside + " = 0"});
    }
    countReads(variable, -1);
    assignments.erase(variable);
  }
  llvm::append_range(statements, afterwards);
  return statements;
}

void Steps::writeClosed(Id id, Text& text) {
  std::vector<std::string> statements = {spell_(entryOf(id))};
  llvm::append_range(statements, simultaneously(flat_.transitions[id].assignments));
  if (statements.size() == 1) {
    statements.emplace_back("skip");
  }
  text.indivisibly(1, ":: ", statements);
}

void Steps::writeInputs(const InputPlan& plan, Text& text) {
  for (const InputPlan::Bundle& bundle : plan.bundles) {
    text.line(3, "if");
    for (const InputPlan::Option& option : bundle.options) {
      std::vector<std::string> statements = {spell_(option.when)};
      for (const auto& [input, value] : llvm::zip(bundle.inputs, option.values)) {
        statements.push_back(spell_(input) + " = " + spell_(Expr::constant(value, input.sort())));
      }
      text.indivisibly(3, ":: ", statements);
    }
    text.line(3, "fi;");
  }
  for (const Expr& input : plan.free) {
    const Sort& sort = input.sort();
    writeFreeChoice(3, spell_(input), sort, sort.isNumeric() ? std::vector<Value>() : flat_.model().valuesOf(sort),
                    spell_, text);
  }
}

/// Each `choose` puts its new values aside, since those after it read the old ones.
void Steps::writeEffects(int depth, const Transition& transition, const std::vector<std::string>& resets, Text& text) {
  std::vector<std::string> before;
  std::vector<std::string> after = simultaneously(transition.assignments);
  for (const auto& [variable, value] : transition.assignments) {
    if (value == flat_.grounding.afterStep(variable)) {
      before.push_back(spell_.nextOf(variable) + " = " + spell_(flat_.grounding.variableExpr(variable)));
      after.push_back(spell_.nextOf(variable) + " = 0");
    }
  }
  if (!before.empty()) {
    text.indivisibly(depth, "", before, ";");
  }
  for (const std::vector<Case>& choice : transition.choices) {
    text.line(depth, "if");
    for (const Case& option : choice) {
      std::vector<std::string> statements = {spell_(isPossible(flat_, option))};
      for (const auto& [variable, value] : option.assignments) {
        statements.push_back(spell_.nextOf(variable) + " = " + spell_(value));
      }
      text.indivisibly(depth, ":: ", statements);
    }
    text.line(depth, ":: else");
    text.line(depth, "fi;");
  }
  llvm::append_range(after, resets);
  if (after.empty()) {
    after.emplace_back("skip");
  }
  text.indivisibly(depth, "", after);
}

void Steps::writeOpen(Id id, Text& text) {
  const Transition& transition = flat_.transitions[id];
  const InputPlan& plan = plans_.at(id);
  std::vector<std::string> resets;
  for (const Transition::Input& input : transition.inputs) {
    spell_.nameInput(input.variable, flat_.model().rules[transition.step.rule].parameters[input.parameter].name);
    resets.push_back(spell_(input.variable) + " = 0");
  }
  text.line(1, ":: atomic {");
  text.line(3, spell_(entryOf(id)) + " ->");
  writeInputs(plan, text);
  if (plan.test.isTrue()) {
    writeEffects(3, transition, resets, text);
  } else {
    text.line(3, "if");
    text.line(3, ":: " + spell_(plan.test) + " ->");
    writeEffects(5, transition, resets, text);
    text.line(3, ":: else ->");
    resets.push_back(spell_(isBlocked_) + " = true");
    text.indivisibly(5, "", resets);
    text.line(3, "fi");
  }
  text.line(2, "}");
}

void Steps::write(Text& text) {
  Id lastRule = none;
  for (Id id = 0; id < countOf(flat_.transitions); ++id) {
    const Transition& transition = flat_.transitions[id];
    const Rule& rule = flat_.model().rules[transition.step.rule];
    if (entryOf(id).isFalse()) {
      continue;
    }
    if (std::exchange(lastRule, transition.step.rule) != transition.step.rule) {
      text.comment(1, headingOf(rule));
    }
    locatedAt(rule.origin.place, [&] { transition.isOpen ? writeOpen(id, text) : writeClosed(id, text); });
  }
  if (lastRule == none) {
    text.line(1, ":: false");
  }
}

} // namespace lowerc::backends::promela
