// The fixpoints of Alur, Henzinger and Kupferman's ATL over the IR's game. Under fairness only the fair outcomes of a
// strategy count, as Busard, Pecheur, Qu and Raimondi have it, so making a run unfair is one more way to win. As in
// MCMAS, it is none for G.
#include "backends/engines/symbolic/game.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

/// Solves one objective. Each state keeps the moves with which it was first won.
class Game::Solver {
public:
  Solver(const Game& game, const Moves& allowed, Moves* winning) : game_(game), allowed_(allowed), winning_(winning) {}

  bdd run(const Objective& objective) {
    const bool isFair = !game_.fairness_.empty();
    const auto unfair = [&] { return isFair ? reach(game_.universe_, bddfalse) : bddfalse; };
    if (objective.op == Temporal::Always) {
      return avoid(objective.first, bddfalse);
    }
    if (objective.op == Temporal::Next) {
      const bdd escapes = unfair();
      const Force step = game_.force(objective.first | escapes, allowed_);
      record(step, step.states - escapes);
      return step.states;
    }
    // A move without an outcome wins, but as in MCMAS not a goal that holds nowhere.
    if (!isFair && isEmpty(objective.last)) {
      return bddfalse;
    }
    if (objective.op == Temporal::Eventually) {
      return reach(game_.universe_, objective.last);
    }
    const bdd escapes = unfair();
    forget(objective.last);
    return reach(objective.first, objective.last | escapes);
  }

private:
  void record(const Force& step, const bdd& states) {
    for (std::size_t option = 0; winning_ != nullptr && option < step.moves.size(); ++option) {
      (*winning_)[option] |= step.moves[option] & states;
    }
  }

  void forget(const bdd& states) {
    for (std::size_t option = 0; winning_ != nullptr && option < winning_->size(); ++option) {
      (*winning_)[option] -= states;
    }
  }

  bdd reach(const bdd& hold, bdd won) {
    for (bdd before = !won; !same(before, won);) {
      const Force step = game_.force(before = won, allowed_);
      const bdd further = (step.states & hold) - won;
      record(step, further);
      won |= further;
      if (isEmpty(further)) {
        for (const bdd& condition : game_.fairness_) {
          won |= avoid((hold - condition) - won, won);
        }
      }
    }
    return won;
  }

  /// The states of `region` from which it can keep the run there until it comes to `won`.
  bdd avoid(bdd region, const bdd& won) {
    Force step;
    for (bdd before; !same(before, region); region &= step.states) {
      before = region;
      step = game_.force(region | won, allowed_);
    }
    record(step, region);
    return region;
  }

  const Game& game_;
  const Moves& allowed_;
  Moves* winning_;
};

Game::Game(const Machine& machine, const bdd& universe, std::vector<bdd> fairness, std::vector<Id> coalition)
    : machine_(machine), universe_(universe), fairness_(std::move(fairness)), coalition_(std::move(coalition)) {
  std::map<std::tuple<Id, Id, std::vector<Value>>, std::vector<const Constraints*>> alike;
  for (const Constraints& each : machine.transitions()) {
    const Transition& transition = each.transition();
    const Option probe{transition.agent, transition.step.rule, &transition};
    std::vector<Value> chosen;
    for (Id index = 0; index < countOf(transition.step.arguments); ++index) {
      if (isMember(chooserOf(probe, index))) {
        chosen.push_back(transition.step.arguments[index]);
      }
    }
    const bool hasSay = isMember(transition.agent) || !chosen.empty() || transition.isOpen;
    alike[{transition.agent, hasSay ? transition.step.rule : none, chosen}].push_back(&each);
  }
  for (const auto& [key, transitions] : alike) {
    addOption(transitions, std::get<1>(key));
  }
}

void Game::addOption(const std::vector<const Constraints*>& transitions, Id rule) {
  const Transition& example = transitions.front()->transition();
  Option option{example.agent, rule, &example};
  std::vector<int> bits;
  std::vector<Change> changes;
  for (const Constraints* each : transitions) {
    if (!each->transition().isOpen) {
      changes.push_back(each->change());
      continue;
    }
    std::vector<Expr> kept;
    for (const Transition::Input& input : each->transition().inputs) {
      if (isMember(chooserOf(option, input.parameter))) {
        kept.push_back(input.variable);
      }
    }
    if (each == transitions.front()) {
      llvm::copy_if(example.inputs, std::back_inserter(option.inputs),
                    [&](const Transition::Input& input) { return llvm::is_contained(kept, input.variable); });
      for (const Expr& input : kept) {
        llvm::append_range(bits, machine_.encoding().bits(input));
      }
    }
    option.outcomes.push_back(each->relation(kept));
    const bool mayHalt = machine_.model().rules[rule].mayHalt;
    option.legal |= mayHalt ? each->allowed(kept) : option.outcomes.back().preimage(bddtrue);
  }
  for (const Change& cluster : clustersOf(machine_.encoding(), std::move(changes))) {
    option.legal |= option.outcomes.emplace_back(machine_.encoding(), cluster).preimage(bddtrue);
  }
  option.inputSet = setOf(bits);
  option.legal &= universe_;
  if (!isEmpty(option.legal)) {
    options_.push_back(std::move(option));
  }
}

Id Game::chooserOf(const Option& option, Id parameter) const {
  const Id chooser = machine_.model().rules[option.example->step.rule].parameters[parameter].chooser;
  return chooser == none ? option.agent : chooser;
}

Game::Decision Game::turnDecision() const {
  Decision decision{environment};
  for (std::size_t index = 0; index < options_.size(); ++index) {
    if (index == 0 || options_[index].agent != options_[index - 1].agent) {
      decision.alternatives.emplace_back();
    }
    decision.scope.push_back(index);
    decision.alternatives.back().options.push_back(index);
  }
  return decision;
}

Game::Decision Game::proposalDecision(Id agent) const {
  Decision decision{agent};
  for (std::size_t index = 0; index < options_.size(); ++index) {
    if (options_[index].agent == agent) {
      decision.scope.push_back(index);
      decision.alternatives.push_back({{index}});
    }
  }
  return decision;
}

Game::Decision Game::inputDecision(std::size_t option, const Transition::Input& input) const {
  Decision decision{chooserOf(options_[option], input.parameter), {option}};
  for (const Value& value : machine_.model().valuesOf(input.variable.sort())) {
    decision.alternatives.push_back({{option}, machine_.encoding().equals(input.variable, codeOf(value))});
  }
  return decision;
}

bdd Game::playable(const Alternative& alternative, const Moves& moves) const {
  bdd states;
  for (const std::size_t option : alternative.options) {
    states |= bdd_relprod(moves[option], alternative.inputs, options_[option].inputSet);
  }
  return states;
}

void Game::decide(const Decision& decision, const Alternative& chosen, const bdd& states, Moves& moves) {
  for (const std::size_t option : decision.scope) {
    moves[option] &= bdd_imp(states, llvm::is_contained(chosen.options, option) ? chosen.inputs : bddfalse);
  }
}

Game::Force Game::force(const bdd& target, const Moves& allowed) const {
  Package::pause();
  struct Standing {
    bdd canMove;
    bdd wins;
  };
  const bdd losing = universe_ - target;
  Force result;
  std::map<Id, std::map<Id, Standing>> rules;
  for (const Option& option : options_) {
    bdd good = allowed[result.moves.size()];
    for (const Relation& outcome : option.outcomes) {
      good -= outcome.preimage(losing);
    }
    Standing& rule = rules[option.agent][isMember(option.agent) ? none : option.rule];
    rule.canMove |= bdd_exist(option.legal, option.inputSet);
    rule.wins |= bdd_exist(good, option.inputSet);
    result.moves.push_back(good);
  }
  // An agent's proposal wins if, whichever rule it is free to pick against the coalition, that has a good option.
  std::map<Id, bdd> proposals;
  bdd someWins;
  bdd someLoses;
  for (const auto& [agent, own] : rules) {
    bdd canMove;
    bdd loses;
    for (const Standing& rule : llvm::make_second_range(own)) {
      canMove |= rule.canMove;
      loses |= rule.canMove - rule.wins;
    }
    someWins |= proposals[agent] = canMove - loses;
    someLoses |= loses;
  }
  for (std::size_t index = 0; index < options_.size(); ++index) {
    result.moves[index] &= proposals.at(options_[index].agent);
  }
  result.states = (isMember(environment) ? someWins : someWins - someLoses) | (machine_.idling() & universe_ & target);
  return result;
}

bdd Game::solve(const Objective& objective, const Moves& allowed, Moves* winning) const {
  if (winning != nullptr) {
    winning->assign(options_.size(), bddfalse);
  }
  return Solver(*this, allowed, winning).run(objective);
}

bdd Game::visited(const Objective& objective, const Moves& moves, const bdd& start) const {
  bdd hasMove;
  for (std::size_t index = 0; index < options_.size(); ++index) {
    hasMove |= bdd_exist(moves[index], options_[index].inputSet);
  }
  bdd seen = start & hasMove;
  // After its one step, an objective about the next state is decided, unless the run must then be made unfair.
  const bool isOver = objective.op == Temporal::Next && fairness_.empty();
  for (bdd frontier = isOver ? bddfalse : seen; !isEmpty(frontier); seen |= frontier) {
    Package::pause();
    bdd next;
    for (std::size_t index = 0; index < options_.size(); ++index) {
      const bdd played = frontier & moves[index];
      for (const Relation& outcome : options_[index].outcomes) {
        next |= outcome.image(played);
      }
    }
    frontier = (next & hasMove) - seen;
  }
  return seen;
}

} // namespace lowerc::backends::symbolic
