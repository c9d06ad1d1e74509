#include "backends/emitters/ispl/evolution.h"

#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends {

using namespace ir;

namespace {

/// Tries the values of the first few variables, which settles the conditions of most steps.
bool isContradictory(const Grounding& grounding, const Expr& condition, std::size_t budget = 64) {
  const std::optional<Expr> variable = firstWith(condition, Op::Variable);
  if (!variable || variable->sort().high - variable->sort().low >= static_cast<std::int64_t>(budget)) {
    return condition.isFalse();
  }
  const std::vector<Value> values = grounding.valuesOf(variable->id());
  return values.size() <= budget && llvm::all_of(values, [&](const Value& value) {
           const Expr rest = substitute(condition, {{variable->id(), Expr::constant(value, variable->sort())}});
           return isContradictory(grounding, rest, budget / values.size());
         });
}

/// MCMAS refuses to assign a constant or a variable that lies wholly outside the range.
bool mayFit(const Expr& term, const Sort& sort) {
  if (!sort.is(Sort::Kind::Range)) {
    return true;
  }
  const Interval values = intervalOf(term);
  return values.high >= sort.low && values.low <= sort.high;
}

} // namespace

std::string sourceComment(const Rule& rule) {
  const std::string place = rule.origin.place.str();
  return place.substr(place.find_last_of('/') + 1) + " " + rule.excerpt;
}

IsplEvolution::IsplEvolution(const FlatModel& flat, const IsplNames& names)
    : flat_(flat), names_(names), expressions_(flat.grounding, names, "", names.anchor()) {
  std::vector<Lines> all;
  for (const Transition& transition : flat.transitions) {
    std::optional<Lines> lines = transition.isOpen ? std::nullopt : linesOf(transition);
    if (!lines) {
      return;
    }
    all.push_back(std::move(*lines));
  }
  byStep_ = std::move(all);
}

IsplEvolution::Lines IsplEvolution::casesOf(Id variable, const Expr& value) const {
  Lines lines;
  for (const auto& [when, term] : expressions_.cases(value)) {
    // No protocol allows an action whose value is out of range.
    if (!when.isFalse() && mayFit(term, flat_.variables()[variable].sort)) {
      lines.push_back({when});
      if (term != flat_.grounding.variableExpr(variable)) {
        lines.back().assignments.push_back(names_.variable(variable) + " = " + expressions_.term(term));
      }
    }
  }
  return lines;
}

std::optional<IsplEvolution::Lines> IsplEvolution::linesOf(const Transition& transition) const {
  constexpr std::size_t mostLines = 16;
  Lines lines(1);
  for (const auto& [variable, value] : transition.assignments) {
    const Lines cases = casesOf(variable, value);
    Lines combined;
    for (const Line& line : lines) {
      for (const Line& option : cases) {
        if (const Expr both = line.condition && option.condition; !isContradictory(flat_.grounding, both)) {
          combined.push_back({both, line.assignments});
          llvm::append_range(combined.back().assignments, option.assignments);
        }
      }
    }
    if (combined.size() > std::max(mostLines, cases.size())) {
      return std::nullopt;
    }
    lines = std::move(combined);
  }
  return lines;
}

std::string IsplEvolution::statement(const Line& line, Id transition) const {
  const Id agent = flat_.transitions[transition].agent;
  const std::string turn =
      agent == environment ? "" : "Action = " + names_.turn(agent) + " and " + names_.agent(agent) + ".";
  return join(line.assignments, " and ") + " if " + turn + "Action = " + names_.action(transition) +
         (line.condition.isTrue() ? "" : " and " + expressions_.conjunct(line.condition));
}

void IsplEvolution::write(IsplText& text) const {
  std::string lastComment;
  for (Id id = 0; id < countOf(flat_.transitions); ++id) {
    const Transition& transition = flat_.transitions[id];
    Lines lines = byStep_ ? (*byStep_)[id] : Lines();
    if (!byStep_) {
      for (const auto& [variable, value] : transition.assignments) {
        llvm::append_range(lines, casesOf(variable, value));
      }
    }
    std::erase_if(lines, [](const Line& line) { return line.assignments.empty(); });
    const std::string comment = sourceComment(flat_.model().rules[transition.step.rule]);
    if (!lines.empty() && std::exchange(lastComment, comment) != comment) {
      text.comment(2, comment);
    }
    for (const Line& line : lines) {
      text.statement(2, statement(line, id));
    }
  }
}

} // namespace lowerc::backends
