// States with any number of objects, and steps between them, as formulas for Z3.
#pragma once

#include "ir/core/model.h"

#include <z3++.h>

#include <functional>
#include <map>

namespace lowerc::backends::induction {

/// A state. Each class is a sort of its own, in which some elements are live.
struct World {
  std::function<z3::expr(ir::Id owner, const z3::expr& object)> isLive;
  std::function<z3::expr(ir::Id owner, const z3::expr& object)> location;
  std::function<z3::expr(ir::Id field, const z3::expr& object)> field;
};

using Variables = std::map<std::string, z3::expr>;

class Logic {
public:
  Logic(z3::context& context, const ir::Model& model);

  /// A state of which nothing is known.
  const World& any() const { return any_; }
  /// What holds of every state: values fit their fields, and references are live or null.
  z3::expr isWellFormed();
  z3::expr isInitial();
  z3::expr translate(const ir::Expr& expr, const World& world, const Variables& variables = {});

  z3::context& context() { return context_; }
  const ir::Model& model() const { return model_; }
  z3::expr fresh(const ir::Sort& sort);
  z3::expr constant(const ir::Value& value, const ir::Sort& sort);
  z3::expr null(ir::Id owner) { return constant(ir::ObjectRef{}, ir::Sort::ref(owner)); }
  /// An expression of a given sort, which a bare null does not know.
  z3::expr translateAs(const ir::Sort& sort, const ir::Expr& expr, const World& world, const Variables& variables);
  z3::expr fits(const z3::expr& value, const ir::Sort& sort);
  z3::expr isStatic(const z3::expr& object, ir::Id owner);

private:
  z3::sort sortOf(const ir::Sort& sort);
  z3::expr quantified(const ir::Expr& expr, const World& world, Variables variables);
  z3::expr applied(const ir::Expr& expr, const World& world, const Variables& variables);

  z3::context& context_;
  const ir::Model& model_;
  World any_;
  std::vector<bool> isMade_;
  std::vector<bool> isDeleted_;
  int freshNames_ = 0;
};

/// One step by a rule from `Logic::any`, with constants for its arguments, its choices and what it makes.
class Transition {
public:
  Transition(Logic& logic, const ir::Rule& rule);

  const z3::expr& isPossible() const { return isPossible_; }
  const World& after() const { return after_; }

private:
  void add(const std::vector<ir::Effect>& effects, const z3::expr& isTaken, const ir::Effect* forAll);
  void addChoice(const ir::Effect& choice);
  void addChange(const ir::Effect& effect, const z3::expr& isTaken, const ir::Effect* forAll);
  void addCreation(const ir::Effect& effect);
  void addMove(const ir::Move& move, std::vector<z3::expr>& movers);
  void require(const z3::expr& condition) { isPossible_ = isPossible_ && condition; }

  Logic& logic_;
  const ir::Rule& rule_;
  Variables variables_;
  z3::expr isPossible_;
  /// With the effects so far, and nothing deleted yet.
  World written_;
  std::function<z3::expr(ir::Id owner, const z3::expr& object)> isDeleted_;
  World after_;
};

} // namespace lowerc::backends::induction
