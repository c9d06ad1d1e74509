// Incremental view maintenance: an object of a history never changes, so what a quantifier says of the history can be
// brought up to date as each object is made. There is a field for each value of what the quantifier takes from outside.
#include "ir/analysis/histories.h"
#include "ir/analysis/rules.h"
#include "ir/build/builder.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/values.h"
#include "ir/semantics/views.h"
#include "passes/lower/lower.h"
#include "passes/lower/names/object_ids.h"

#include <llvm/ADT/STLExtras.h>

#include <unordered_map>

namespace lowerc::passes {

using namespace ir;

namespace {

class HistorySummariser {
public:
  explicit HistorySummariser(const Model& model) : before_(model), after_(model), classes_(historyClasses(model)) {}

  Transformed run() {
    forEachExpr(before_, [&](const Expr& expr, const Place& /*place*/) { survey(expr); });
    for (const Rule& rule : before_.rules) {
      keepNamedObjects(rule);
    }
    keepObservedClasses();
    if (classes_.empty()) {
      return {before_};
    }
    forEachExpr(after_, [&](Expr& expr, const Place& /*place*/) { expr = summarised(expr); });
    for (Rule& rule : after_.rules) {
      maintain(rule);
    }
    showTallies();
    Lift lift = renumbering(before_, after_);
    return {std::move(after_), std::move(lift)};
  }

private:
  /// The number of objects for which a condition on their own fields holds.
  struct Tally {
    Expr count;
    Expr field;
  };

  std::vector<std::vector<Value>> domainsOf(const QuantifierShape& split) const {
    return mapToVector(split.holes, [&](const Expr& hole) { return before_.valuesOf(hole.sort()); });
  }

  /// Finds the classes that have to stay, and how far each count matters.
  void survey(const Expr& expr, std::optional<Number> most = std::nullopt) {
    if (isQuantifier(expr.op())) {
      constexpr std::int64_t mostFields = 256;
      const QuantifierShape split = shapeOf(asCount(expr));
      Number fields = 1;
      for (const Expr& hole : split.holes) {
        const Sort& sort = hole.sort();
        const bool canList = !sort.is(Sort::Kind::Ref) && isSmall(sort, mostFields);
        fields =
            std::min<Number>(fields * (canList ? countOf(before_.valuesOf(sort)) : mostFields + 1), mostFields + 1);
      }
      if (fields > mostFields || split.shape[0].contains([](const Expr& node) { return isQuantifier(node.op()); })) {
        classes_.erase(expr.id());
      }
      const Number needed = !expr.is(Op::Count) ? 1 : most.value_or(unlimited);
      Number& limit = limits_[split.shape];
      limit = std::max(limit, needed);
    }
    const bool isBounded = isComparison(expr.op()) && expr[1].isConstant() && expr[1].value().isNumber();
    for (const Expr& operand : expr.operands()) {
      survey(operand, isBounded ? std::optional(expr[1].value().number().abs().floor() + 1) : std::nullopt);
    }
  }

  void keepNamedObjects(const Rule& rule) {
    for (const Effect& effect : llvm::make_filter_range(rule.effects, std::mem_fn(&Effect::creates))) {
      Rule rest = rule;
      forEachEffect(rest.effects, [&](Effect& each) { each.object = {}; });
      forEachRuleExpr(rest, [&](const Expr& expr) {
        if (freeVariablesOf(expr).contains(effect.name)) {
          classes_.erase(effect.owner);
        }
      });
    }
  }

  void keepObservedClasses() {
    for (const Id viewer : Observation(before_).viewers()) {
      for (const ClassView& view : before_.agents[viewer].observesClasses) {
        classes_.erase(view.owner);
      }
    }
  }

  /// What an agent's guards have read of a class, they now read of its tallies.
  void showTallies() {
    for (Agent& agent : after_.agents) {
      for (const Tally& tally : tallies_) {
        if (classViewOf(agent, tally.count.id()) != nullptr) {
          agent.observes.push_back({holder_, tally.field.id()});
        }
      }
    }
  }

  Expr tallyFor(const Expr& count, const Number& limit) {
    const auto isIt = [&](const Tally& tally) { return tally.count == count && tally.field.sort() == sortFor(limit); };
    if (const Tally* known = findOrNull(tallies_, isIt)) {
      return known->field;
    }
    if (holder_ == none) {
      holder_ = builder_.addSingleton("so far", {});
    }
    const Class& owner = before_.classes[count.id()];
    tallies_.push_back({count, builder_.addField(holder_, owner.name, sortFor(limit), {owner.origin.place})});
    return tallies_.back().field;
  }

  static Sort sortFor(const Number& limit) {
    return limit < unlimited ? Sort::range(0, limit.toInt64().value_or(0)) : Sort::integer();
  }

  Expr summarised(const Expr& expr) {
    if (!isQuantifier(expr.op()) || !classes_.contains(expr.id())) {
      return expr.mapOperands([&](const Expr& operand) { return summarised(operand); });
    }
    const QuantifierShape split = shapeOf(asCount(expr));
    std::optional<Expr> number;
    forEachCombination(domainsOf(split), [&](const std::vector<Value>& values) {
      Expr count = split.shape;
      Expr isCase;
      for (std::size_t index = 0; index < values.size(); ++index) {
        const Expr value = Expr::constant(values[index], split.holes[index].sort());
        count = withVariable(count, split.hole(index).name(), value);
        isCase = isCase && equal(summarised(split.holes[index]), value);
      }
      const Expr tally = count[0].isFalse() ? Expr::number(0) : tallyFor(count, limits_.at(split.shape));
      number = ifThenElse(isCase, tally, number.value_or(tally));
      return true;
    });
    const Expr isSome = Expr::apply(Op::Greater, {number.value_or(Expr::number(0)), Expr::number(0)});
    return expr.is(Op::Count) ? number.value_or(Expr::number(0)) : expr.is(Op::Exists) ? isSome : !isSome;
  }

  void maintain(Rule& rule) const {
    for (const Effect& effect : std::exchange(rule.effects, {})) {
      if (effect.kind != Effect::Kind::New || !classes_.contains(effect.owner)) {
        rule.effects.push_back(effect);
        continue;
      }
      for (const Effect& assignment : effect.body) {
        if (const Sort& sort = before_.fields[assignment.field].sort; assignment.value.sort() != sort) {
          rule.guard = rule.guard && inRange(assignment.value, sort);
        }
      }
      for (const Tally& tally : tallies_) {
        if (tally.count.id() == effect.owner) {
          const Expr now = pendingValue(rule, tally.field);
          const Sort& sort = tally.field.sort();
          const Expr hasRoom = sort.isUnbounded() ? Expr() : Expr::apply(Op::Less, {now, Expr::number(sort.high)});
          assign(
              rule, tally.field,
              ifThenElse(isCounted(effect, tally.count) && hasRoom, Expr::apply(Op::Add, {now, Expr::number(1)}), now));
        }
      }
    }
  }

  Expr isCounted(const Effect& creation, const Expr& count) const {
    const std::function<Expr(const Expr&)> filled = [&](const Expr& node) {
      if (!node.is(Op::Field) || node[0].sort() != Sort::ref(creation.owner)) {
        return node.mapOperands(filled);
      }
      return startingValue(before_, creation, node.id());
    };
    return filled(count[0]);
  }

  static constexpr std::int64_t unlimited = 10'000;

  const Model& before_;
  Model after_;
  Builder builder_{after_};
  std::set<Id> classes_;
  /// By shape, the count beyond which nothing changes.
  std::unordered_map<Expr, Number, ExprHash> limits_;
  std::vector<Tally> tallies_;
  Id holder_ = none;
};

} // namespace

Transformed summariseHistories(const Model& model) {
  return HistorySummariser(model).run();
}

} // namespace lowerc::passes
