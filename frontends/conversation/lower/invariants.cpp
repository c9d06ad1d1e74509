#include "frontends/common/xpath/node_sets.h"
#include "frontends/conversation/lower/sending.h"
#include "ir/build/builder.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::conversation {

using namespace ir;

namespace {

Expr onEmptyHistory(const Model& model, const Expr& expr) {
  if (isQuantifier(expr.op())) {
    return expr.is(Op::Count) ? Expr::number(0) : Expr::boolean(expr.is(Op::Forall));
  }
  if (expr.is(Op::Field)) {
    return Expr::constant(model.fields[expr.id()].initial);
  }
  return expr.mapOperands([&](const Expr& each) { return onEmptyHistory(model, each); });
}

/// Says in terms of the state before a rule what an expression is after it.
class Afterwards {
public:
  explicit Afterwards(const Rule& rule)
      : rule_(rule), creation_(*llvm::find_if(rule.effects, std::mem_fn(&Effect::creates))) {}

  Expr of(const Expr& expr) {
    if (isQuantifier(expr.op())) {
      return quantified(expr);
    }
    if (expr.is(Op::Field) && isNew(expr[0])) {
      return llvm::find_if(creation_.body, [&](const Effect& each) { return each.field == expr.id(); })->value;
    }
    if (expr.is(Op::Field)) {
      return pendingValue(rule_, expr);
    }
    if (isEquality(expr.op()) && (isNew(expr[0]) || isNew(expr[1]))) {
      return Expr::boolean((isNew(expr[0]) && isNew(expr[1])) == expr.is(Op::Equal));
    }
    return expr.mapOperands([&](const Expr& each) { return of(each); });
  }

private:
  bool isNew(const Expr& object) const {
    const auto binding =
        llvm::find_if(llvm::reverse(scope_), [&](const auto& each) { return each.first == object.name(); });
    return object.is(Op::Variable) && binding != scope_.rend() && binding->second;
  }

  Expr bodyOf(const Expr& quantifier, bool isAboutNew) {
    scope_.emplace_back(quantifier.name(), isAboutNew);
    Expr body = of(quantifier[0]);
    scope_.pop_back();
    return body;
  }

  Expr quantified(const Expr& expr) {
    const Expr old = bodyOf(expr, false);
    const Expr added = expr.id() == creation_.owner ? bodyOf(expr, true) : Expr::boolean(expr.is(Op::Forall));
    if (expr.is(Op::Count)) {
      return xml::sumOf({Expr::quantifier(Op::Count, expr.name(), expr.id(), old), oneIf(added)});
    }
    return expr.is(Op::Forall) ? xpath::forEvery(expr.name(), expr.id(), old) && added
                               : xpath::forSome(expr.name(), expr.id(), old) || added;
  }

  const Rule& rule_;
  const Effect& creation_;
  /// The bound variables, and whether each stands for the new message.
  std::vector<std::pair<std::string, bool>> scope_;
};

} // namespace

Expr guardKeeping(const Model& model, const Expr& invariant, const Rule& rule) {
  const std::vector<Expr> established =
      filterToVector(invariant.conjuncts(), [&](const Expr& each) { return onEmptyHistory(model, each).isTrue(); });
  const auto isNeeded = [&](const Expr& each) { return !llvm::is_contained(established, each); };
  return allOf(filterToVector(Afterwards(rule).of(invariant).conjuncts(), isNeeded));
}

} // namespace lowerc::conversation
