// Writes a strategy as a list of decisions. Each row takes a state that no row covers yet, and drops as many of its
// variables as it can while the same move stays right in all states that the row then covers.
#include "backends/engines/symbolic/evidence.h"
#include "backends/engines/symbolic/game.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

class Table {
public:
  Table(const Game& game, Game::Moves moves, Strategy& strategy)
      : game_(game), machine_(game.machine()), grounding_(machine_.flat().grounding), moves_(std::move(moves)),
        strategy_(strategy) {}

  /// With `isUniform`, a row speaks only of what its agent sees.
  void addRows(const bdd& domain, bool isUniform) {
    if (const Game::Decision turn = game_.turnDecision(); game_.isMember(environment) && turn.alternatives.size() > 1) {
      decide(turn, domain, isUniform, [&](std::size_t chosen) {
        return "the turn to " + model().agents[game_.options()[turn.alternatives[chosen].options.front()].agent].name;
      });
    }
    for (const Id agent : game_.coalition()) {
      if (const Game::Decision proposal = game_.proposalDecision(agent); proposal.alternatives.size() > 1) {
        decide(proposal, domain, isUniform,
               [&](std::size_t chosen) { return proposalOf(game_.options()[proposal.scope[chosen]]); });
      }
    }
    for (std::size_t index = 0; index < moves_.size(); ++index) {
      for (const auto& input : game_.options()[index].inputs) {
        addInput(index, input, domain, isUniform);
      }
    }
  }

private:
  const Model& model() const { return machine_.model(); }

  std::string proposalOf(const Game::Option& option) const {
    std::vector<std::string> arguments;
    const Step& step = option.example->step;
    for (Id index = 0; index < countOf(step.arguments); ++index) {
      const auto isIt = [&](const Transition::Input& input) { return input.parameter == index; };
      const bool isFixed =
          game_.isMember(game_.chooserOf(option, index)) && llvm::none_of(option.example->inputs, isIt);
      arguments.push_back(isFixed ? grounding_.label(step.arguments[index]) : "_");
    }
    return model().rules[step.rule].name + (arguments.empty() ? "" : "(" + join(arguments, ", ") + ")");
  }

  void addInput(std::size_t index, const Transition::Input& input, const bdd& domain, bool isUniform) {
    const Game::Option& option = game_.options()[index];
    const Rule& rule = model().rules[option.rule];
    const std::string lead = rule.isJoint ? "" : rule.name + " with " + rule.parameters[input.parameter].name + " = ";
    const std::vector<Value> values = model().valuesOf(input.variable.sort());
    decide(game_.inputDecision(index, input), domain, isUniform,
           [&](std::size_t chosen) { return lead + grounding_.label(values[chosen]); });
  }

  /// Adds rows for one decision, and leaves only the moves that go along with them.
  void decide(const Game::Decision& decision, const bdd& domain, bool isUniform,
              const std::function<std::string(std::size_t)>& textOf) {
    constexpr std::size_t mostRows = 500;
    std::vector<bdd> right =
        mapToVector(decision.alternatives, [&](const Game::Alternative& each) { return game_.playable(each, moves_); });
    const std::vector<Id> readable = isUniform ? grounding_.observedBy(decision.agent) : grounding_.ownVariables();
    for (bdd rest = disjunction(right) & domain; !isEmpty(rest);) {
      if (strategy_.rows.size() == mostRows) {
        strategy_.isWhole = false;
        return;
      }
      const bdd state = machine_.pick(rest);
      const std::size_t chosen =
          llvm::find_if(right, [&](const bdd& each) { return !isEmpty(each & state); }) - right.begin();
      Strategy::Row row{model().agents[decision.agent].name, textOf(chosen)};
      const bdd covered = rest & widen(Point(state), readable, rest - right[chosen], row.when);
      Game::decide(decision, decision.alternatives[chosen], covered, moves_);
      strategy_.rows.push_back(std::move(row));
      rest -= covered;
    }
  }

  /// Few of the point's values that keep clear of the `wrong` states, as a set and in words.
  bdd widen(const Point& point, const std::vector<Id>& variables, bdd wrong, Strategy::Terms& terms) const {
    const auto valueOf = [&](Id variable) {
      return machine_.encoding().valueAt(point, grounding_.variableExpr(variable));
    };
    const auto isAt = [&](Id variable) {
      return machine_.encoding().equals(grounding_.variableExpr(variable), codeOf(valueOf(variable)));
    };
    std::vector<bdd> later(variables.size() + 1, bddtrue);
    for (std::size_t index = variables.size(); index-- > 0;) {
      later[index] = later[index + 1] & isAt(variables[index]);
    }
    bdd cube = bddtrue;
    for (std::size_t index = 0; index < variables.size(); ++index) {
      if (!isEmpty(wrong & later[index + 1])) {
        cube &= isAt(variables[index]);
        wrong &= cube;
        terms.emplace_back(grounding_.nameOf(variables[index]), grounding_.label(valueOf(variables[index])));
      }
    }
    return cube;
  }

  const Game& game_;
  const Machine& machine_;
  const Grounding& grounding_;
  Game::Moves moves_;
  Strategy& strategy_;
};

void addStrategies(const Formula& formula, const bdd& start, Evaluator& evaluator, std::vector<Strategy>& strategies) {
  const Model& model = evaluator.machine().model();
  const Game::Objective objective = evaluator.objectiveOf(formula);
  const Game& game = evaluator.gameOf(formula);
  const bool isUniform = model.groups[formula.subject()].isUniform;
  std::vector<std::pair<bdd, Game::Moves>> found = {{start, {}}};
  if (isUniform) {
    found = solveUniformly(game, objective, start).strategies;
  } else {
    game.solve(objective, game.legalMoves(), &found.front().second);
  }
  for (const auto& [from, moves] : found) {
    Strategy& strategy = strategies.emplace_back(Strategy{ExprPrinter(model, ExprPrinter::Names::Source)(formula)});
    Table(game, moves, strategy).addRows(game.visited(objective, moves, from), isUniform);
  }
}

/// `needed` has the states in which the formula must have that value, or more.
void collect(const Formula& formula, bool truth, const bdd& needed, Evaluator& evaluator,
             std::vector<Strategy>& strategies) {
  if (!formula.has<Strategic>()) {
    return;
  }
  bdd where = isPathFormula(formula) ? needed : evaluator.where(formula, truth, needed);
  if (formula.is<Strategic>() && truth && !isEmpty(where)) {
    addStrategies(formula, where, evaluator, strategies);
  }
  const bool isEither = formula.is<Connective>() && formula.is(Connective::And) != truth && !isPathFormula(formula);
  for (std::size_t index = 0; isEither && index < formula.operands().size(); ++index) {
    if (formula[index].isAtom()) {
      where = evaluator.where(formula[index], truth == flipsOperand(formula, index), where);
    }
  }
  for (std::size_t index = 0; index < formula.operands().size(); ++index) {
    collect(formula[index], truth != flipsOperand(formula, index),
            formula.is<Connective>() ? where : evaluator.universe(), evaluator, strategies);
  }
}

} // namespace

std::vector<Strategy> strategiesFor(const Formula& formula, Evaluator& evaluator) {
  std::vector<Strategy> strategies;
  collect(formula, true, evaluator.machine().initial() & evaluator.universe(), evaluator, strategies);
  return strategies;
}

} // namespace lowerc::backends::symbolic
