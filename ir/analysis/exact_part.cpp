// The taint analysis of taint.cpp, built into the model: each field that can be tainted gets a flag for whether it
// is, and a rule's guard asks that no tainted value decides the step.
#include "ir/analysis/relevance.h"
#include "ir/analysis/taint.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"
#include "ir/logic/problem.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace lowerc::ir {

namespace {

bool isApproximateParameter(const Expr& node, const Rule& rule) {
  const Id parameter = node.is(Op::Variable) ? rule.findParameter(node.name()) : none;
  return parameter != none && !rule.parameters[parameter].approximate.empty();
}

class ExactPart {
public:
  explicit ExactPart(const Model& model) : given_(model), model_(model) {
    for (Rule& rule : model_.rules) {
      forEachRuleExpr(rule, [&](Expr& expr) { expr = given_.expandPredicates(expr); });
      ruleNames_.reserve(rule.name);
    }
  }

  Model run() {
    addFlags();
    for (Rule& rule : model_.rules) {
      cutDown(rule);
    }
    for (Query& query : model_.queries) {
      if (asksOnlyAboutStates(given_, query)) {
        askForCertainty(query);
      }
    }
    llvm::append_range(model_.rules, remainders_);
    return std::move(model_);
  }

private:
  /// The fields that monitors and most formulas read. A step that would store a tainted value in one is not exact.
  std::set<Id> watchedFields() const {
    std::set<Id> fields;
    const auto note = [&](const Expr& expr) {
      given_.expandPredicates(expr).visit(
          [&](const Expr& node) { fields.insert(node.is(Op::Field) ? node.id() : none); });
    };
    for (const Formula& condition : given_.fairness) {
      forEachAtom(condition, note);
    }
    for (const Monitor& monitor : given_.monitors) {
      forEachMonitorExpr(monitor, note);
    }
    for (const Query& query : given_.queries) {
      if (!asksOnlyAboutStates(given_, query)) {
        forEachQueryExpr(query, note);
      }
    }
    return fields;
  }

  void addFlags() {
    const std::set<Id> watched = watchedFields();
    UniqueNames names;
    for (const Field& field : given_.fields) {
      names.reserve(field.name);
    }
    for (std::size_t known = SIZE_MAX; std::exchange(known, flags_.size()) != flags_.size();) {
      for (const Rule& rule : model_.rules) {
        for (const Effect& effect : rule.effects) {
          if (effect.kind == Effect::Kind::Assign && !flags_.contains(effect.field) &&
              !watched.contains(effect.field) && !given_.fields[effect.field].sort.is(Sort::Kind::Ref) &&
              mayBeTainted(effect.value, rule)) {
            const Field& field = given_.fields[effect.field];
            flags_[effect.field] =
                append(model_.fields, {names.take(field.name + " is guessed"), field.owner, Sort(), Value(false)});
            model_.classes[field.owner].fields.push_back(flags_[effect.field]);
          }
        }
      }
    }
  }

  bool mayBeTainted(const Expr& expr, const Rule& rule) const {
    return expr.contains([&](const Expr& node) {
      return isApproximateParameter(node, rule) || (node.is(Op::Field) && flags_.contains(node.id()));
    });
  }

  /// The condition under which a tainted value may decide the value. No such value decides that condition.
  Expr isTainted(const Expr& expr, const Rule& rule) const {
    if (expr.is(Op::Variable) || isQuantifier(expr.op())) {
      return Expr::boolean(mayBeTainted(expr, rule));
    }
    if (expr.is(Op::Implies)) {
      return isTainted(!expr[0] || expr[1], rule);
    }
    const std::vector<Expr> operands =
        mapToVector(expr.operands(), [&](const Expr& each) { return isTainted(each, rule); });
    if (expr.is(Op::IfThenElse)) {
      return operands[0] || ifThenElse(expr[0], operands[1], operands[2]);
    }
    Expr result = anyOf(operands);
    if (const auto flag = expr.is(Op::Field) ? flags_.find(expr.id()) : flags_.end(); flag != flags_.end()) {
      return result || Expr::field(expr[0], flag->second, Sort());
    }
    if ((expr.is(Op::And) || expr.is(Op::Or)) && !result.isFalse()) {
      // One known operand may settle these, whatever the others are.
      for (const auto& [operand, isOpen] : llvm::zip(expr.operands(), operands)) {
        result = result && (isOpen || (expr.is(Op::And) ? operand : !operand));
      }
    }
    return result;
  }

  /// Where a tainted value would decide what the rule does, other than its guard. Adds the assignments to flags to
  /// `flagging`.
  Expr isEffectTainted(const Rule& rule, std::vector<Effect>& flagging) const {
    std::vector<Expr> ways;
    for (const Effect& effect : rule.effects) {
      if (effect.kind != Effect::Kind::Assign) {
        const std::vector<Effect> whole = {effect};
        forEachEffect(whole, [&](const Effect& each) {
          ways.push_back(Expr::boolean(mayBeTainted(each.object, rule) || mayBeTainted(each.value, rule)));
        });
        continue;
      }
      ways.push_back(isTainted(effect.object, rule));
      const auto flag = flags_.find(effect.field);
      if (flag != flags_.end()) {
        flagging.push_back({Effect::Kind::Assign, effect.object, flag->second, isTainted(effect.value, rule)});
      }
      if (flag == flags_.end() || mayBeOutOfRange(given_.fields[effect.field].sort, effect.value)) {
        ways.push_back(isTainted(effect.value, rule));
      }
    }
    for (const Event& event : rule.events) {
      if (observation_.watches(event)) {
        ways.push_back(isTainted(event.condition, rule));
        for (const Expr& argument : event.arguments) {
          ways.push_back(isTainted(argument, rule));
        }
      }
    }
    return anyOf(ways);
  }

  /// Gives each approximate parameter some value, which then plays no part.
  static void fixApproximateParameters(Rule& rule) {
    forEachRuleExpr(rule, [&](Expr& expr) {
      expr = expr.rewrite([&](const Expr& node) {
        return isApproximateParameter(node, rule) ? Expr::constant(Value::defaultOf(node.sort()), node.sort()) : node;
      });
    });
    for (Parameter& parameter : rule.parameters) {
      parameter.approximate = {};
    }
  }

  void cutDown(Rule& rule) {
    const auto movesTainted = [&](const Move& move) { return mayBeTainted(move.object, rule); };
    const bool hasTaintedMove = llvm::any_of(rule.moves, movesTainted);
    std::vector<Effect> flagging;
    const Expr isGuardTainted = hasTaintedMove ? Expr() : isTainted(rule.guard, rule);
    const Expr isRestTainted = rule.approximate.empty() ? isEffectTainted(rule, flagging) : Expr();
    Rule remainder{.name = rule.name,
                   .parameters = rule.parameters,
                   .moves = hasTaintedMove ? std::vector<Move>() : rule.moves,
                   .guard = isGuardTainted || (rule.guard && isRestTainted),
                   .approximate = !rule.isApproximate() ? Approximation(readsUnknown) : rule.approximation(),
                   .origin = rule.origin};
    rule.guard = rule.guard && !isGuardTainted && !isRestTainted;
    llvm::append_range(rule.effects, flagging);
    fixApproximateParameters(remainder);
    if (rule.guard.isFalse()) {
      rule = std::move(remainder);
      return;
    }
    fixApproximateParameters(rule);
    addRemainder(std::move(remainder));
  }

  void addRemainder(Rule remainder) {
    if (!remainder.guard.isFalse()) {
      remainder.name = ruleNames_.take(remainder.name);
      remainders_.push_back(std::move(remainder));
    }
  }

  void askForCertainty(Query& query) {
    Formula& formula = std::get<FairFormula>(query.claim).formula;
    std::vector<Formula> parts = formula.conjuncts();
    for (Formula& part : parts) {
      const Expr condition = given_.expandPredicates(part[0].condition());
      if (const Expr isOpen = isTainted(condition, {}); !isOpen.isFalse()) {
        part = Formula::apply(part.op(), {part.is(AG) ? isOpen || condition : !isOpen && condition});
        addRemainder({.name = query.name, .guard = isOpen, .approximate = readsUnknown, .origin = query.origin});
      }
    }
    formula = Formula::all(parts);
  }

  static constexpr const char* readsUnknown = "a value that is not known is read";

  const Model& given_;
  Observation observation_{given_};
  Model model_;
  /// By a field, its flag.
  std::map<Id, Id> flags_;
  UniqueNames ruleNames_;
  std::vector<Rule> remainders_;
};

} // namespace

bool hasApproximateParameters(const Model& model) {
  return llvm::any_of(model.rules, [](const Rule& rule) {
    return llvm::any_of(rule.parameters, [](const Parameter& each) { return !each.approximate.empty(); });
  });
}

Model exactPartOf(const Model& model) try {
  const auto approximatesObject = [](const Rule& rule) {
    return llvm::any_of(rule.parameters, [](const Parameter& each) {
      return !each.approximate.empty() && each.sort.is(Sort::Kind::Ref);
    });
  };
  return hasApproximateParameters(model) && llvm::none_of(model.rules, approximatesObject) ? ExactPart(model).run()
                                                                                           : model;
} catch (const Error& error) {
  if (error.diagnostic().code != code::limit) {
    throw;
  }
  return model; // A condition has grown too large. The approximate rules are still marked.
}

} // namespace lowerc::ir
