#pragma once

#include "backends/engines/symbolic/machine.h"

namespace lowerc::backends::symbolic {

/// The runs of a machine, with a guess at each step of what a formula about them has yet to see.
class Tableau : public Graph {
public:
  using Truth = std::function<bdd(const ir::Formula&)>;

  /// It is about the fair runs within `universe` on which the formula has the value `wanted`. `truth` says where a
  /// formula about a state holds.
  Tableau(const Machine& machine, const bdd& universe, std::vector<bdd> fairness, const ir::Formula& formula,
          bool wanted, const Truth& truth);

  /// How many spare bits the formula needs.
  static int bitsFor(const ir::Formula& formula);

  /// The states in which such a run starts.
  bdd starts() const { return bdd_exist(start_, guesses_); }
  /// One from a state of `from`, of which some must be among those.
  Path runFrom(const bdd& from) const;

  bdd successors(const bdd& states) const override;
  bdd predecessors(const bdd& targets, const bdd& among) const override;
  bdd pick(const bdd& states) const override { return bdd_satoneset(machine_.pick(states), guesses_, bddfalse); }
  bdd until(const bdd& hold, const bdd& goal) const override;
  bdd mayRecur() const override { return machine_.mayRecur(); }

private:
  /// The same states, with the guesses that the states before them have made.
  bdd rewound(const bdd& targets) const;
  bdd satisfying(const ir::Formula& formula, bool isAsserted, const Truth& truth);
  bdd addGuess();

  const Machine& machine_;
  std::vector<bdd> fairness_;
  std::vector<int> bits_;
  /// Over a state and its guesses: the guesses of the step before, in the bits for after a step, were right.
  bdd link_ = bddtrue;
  bdd guesses_;
  bdd earlierGuesses_;
  bddPair* forwards_ = nullptr;
  bdd fair_;
  bdd start_;
};

} // namespace lowerc::backends::symbolic
