// Writes a strategy as a list of decisions. Each row takes a state that no row covers yet, and drops as many of its
// variables as it can while the same move stays right in all states that the row then covers.
#include "backends/engines/symbolic/strategy.h"

#include "backends/engines/symbolic/uniform.h"
#include "ir/core/expr_printer.h"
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
    if (game_.isMember(environment)) {
      addTurns(domain, isUniform);
    }
    for (const Id agent : game_.coalition()) {
      std::vector<Alternative> proposals;
      for (std::size_t option = 0; option < moves_.size(); ++option) {
        if (game_.options()[option].agent == agent) {
          proposals.push_back({{option}, bddtrue, proposalOf(game_.options()[option])});
        }
      }
      decide(agent, proposals, domain, isUniform, proposals.size() > 1);
    }
    for (std::size_t index = 0; index < moves_.size(); ++index) {
      for (const auto& input : game_.options()[index].inputs) {
        addInput(index, input, domain, isUniform);
      }
    }
  }

private:
  /// One way to decide something: to play only some options, or an input at one value.
  struct Alternative {
    std::vector<std::size_t> options;
    bdd inputs;
    std::string text;
  };

  const Model& model() const { return grounding_.model(); }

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

  void addTurns(const bdd& domain, bool isUniform) {
    std::vector<Alternative> turns;
    for (std::size_t option = 0; option < moves_.size(); ++option) {
      const std::string text = "the turn to " + model().agents[game_.options()[option].agent].name;
      if (turns.empty() || turns.back().text != text) {
        turns.push_back({{}, bddtrue, text});
      }
      turns.back().options.push_back(option);
    }
    decide(environment, turns, domain, isUniform, turns.size() > 1);
  }

  void addInput(std::size_t index, const Transition::Input& input, const bdd& domain, bool isUniform) {
    const Game::Option& option = game_.options()[index];
    const Rule& rule = model().rules[option.rule];
    const std::string lead = rule.isJoint ? "" : rule.name + " with " + rule.parameters[input.parameter].name + " = ";
    std::vector<Alternative> values;
    for (const Value& value : model().valuesOf(input.variable.sort())) {
      values.push_back(
          {{index}, machine_.encoding().equals(input.variable, codeOf(value)), lead + grounding_.label(value)});
    }
    decide(game_.chooserOf(option, input.parameter), values, domain, isUniform, true);
  }

  bdd playable(const Alternative& alternative) const {
    bdd states;
    for (const std::size_t option : alternative.options) {
      states |= bdd_relprod(moves_[option], alternative.inputs, game_.options()[option].inputSet);
    }
    return states;
  }

  /// Adds rows for one decision, and leaves only the moves that go along with them.
  void decide(Id agent, const std::vector<Alternative>& alternatives, const bdd& domain, bool isUniform,
              bool isNeeded) {
    constexpr std::size_t mostRows = 500;
    std::vector<bdd> right;
    llvm::transform(alternatives, std::back_inserter(right), [&](const Alternative& each) { return playable(each); });
    const std::vector<Id> readable = isUniform ? grounding_.observedBy(agent) : grounding_.ownVariables();
    for (bdd rest = isNeeded ? disjunction(right) & domain : bddfalse; !isEmpty(rest);) {
      if (strategy_.rows.size() == mostRows) {
        strategy_.isWhole = false;
        return;
      }
      const bdd state = machine_.pick(rest);
      const std::size_t chosen =
          llvm::find_if(right, [&](const bdd& each) { return !isEmpty(each & state); }) - right.begin();
      Strategy::Row row{model().agents[agent].name, alternatives[chosen].text};
      const bdd covered = rest & widen(Machine::pointOf(state), readable, rest - right[chosen], row.when);
      for (const Alternative& other : alternatives) {
        for (const std::size_t option : other.options) {
          const bool isPlayed = llvm::is_contained(alternatives[chosen].options, option);
          moves_[option] &= bdd_imp(covered, isPlayed ? alternatives[chosen].inputs : bddfalse);
        }
      }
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
  const Model& model = evaluator.machine().flat().model();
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
