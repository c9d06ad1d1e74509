// The predicates are those that the model itself tests. A test of a parameter is also made of the fields that it is
// stored in, and a test of any datum is also made of the monitor's parameters, which stand for the one that goes wrong.
#include "backends/engines/smt/invariants.h"
#include "ir/analysis/histories.h"
#include "ir/analysis/subterms.h"
#include "ir/build/expressions.h"
#include "ir/core/expr.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/values.h"

#include <llvm/ADT/STLExtras.h>

#include <unordered_set>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

constexpr std::int64_t mostValues = 64;

class VocabularyBuilder {
public:
  VocabularyBuilder(const Model& model, const Target& target) : model_(model), target_(target) {
    if (target.monitor != none) {
      witnesses_ = mapToVector(model.monitors[target.monitor].parameters, &Parameter::expr);
    }
  }

  Vocabulary run(const std::vector<Expr>& progress) {
    for (const Rule& rule : model_.rules) {
      stored_.clear();
      forEachEffect(rule.effects, [&](const Effect& effect) {
        if (effect.kind == Effect::Kind::Assign && effect.object.isConstant() && effect.value.is(Op::Variable)) {
          stored_.emplace_back(effect.value,
                               Expr::field(effect.object, effect.field, model_.fields[effect.field].sort));
        }
      });
      isInRule_ = true;
      forEachRuleExpr(rule, [&](const Expr& expr) { scan(expr); });
    }
    stored_.clear();
    isInRule_ = false;
    scan(target_.condition);
    for (Id id = 0; id < countOf(model_.monitors); ++id) {
      if (id == target_.monitor || model_.monitors[id].kind == Monitor::Kind::Assume) {
        forEachMonitorExpr(model_.monitors[id], [&](const Expr& expr) { scan(expr); });
      }
    }
    if (target_.isAboutEnds()) {
      for (const Expr& condition : progress) {
        scan(condition);
      }
    }
    return finish();
  }

private:
  static bool hasFewValues(const Sort& sort) { return isSmall(sort, mostValues); }

  void scan(const Expr& expr) {
    if (expr.is(Op::Field)) {
      fieldsRead_.insert(expr.id());
    }
    if (isQuantifier(expr.op())) {
      addCounts(asCount(expr), 1);
    } else if (isComparison(expr.op()) && expr[0].is(Op::Count) && expr[1].isConstant()) {
      addCounts(expr[0], expr[1].value().number().floor().toInt64().value_or(0) + 1);
    } else if (testedString(expr) != nullptr ||
               (isComparison(expr.op()) && !llvm::all_of(expr.operands(), [&](const Expr& side) {
                  return side.isConstant() || hasFewValues(side.sort());
                }))) {
      addVariants(expr);
    }
    for (const Expr& operand : expr.operands()) {
      scan(operand);
    }
  }

  /// A proof has to follow a count through each value up to the one that matters.
  void addCounts(const Expr& count, std::int64_t most) {
    for (std::int64_t least = 1; least <= std::min(most, mostValues); ++least) {
      addVariants(atLeast(count, Expr::number(least)));
    }
    for (const Expr& wider : widerCounts(count)) {
      addCounts(wider, 1);
    }
  }

  void addVariants(const Expr& test) {
    const std::vector<Expr> data = subtermsWhere(test, [](const Expr& node) {
      return (node.is(Op::Variable) || (node.is(Op::Field) && node[0].isConstant())) &&
             !node.sort().is(Sort::Kind::Ref);
    });
    std::vector<std::vector<Expr>> options;
    for (const Expr& datum : data) {
      std::vector<Expr>& own = options.emplace_back(datum.is(Op::Variable) && isInRule_ ? 0 : 1, datum);
      for (const auto& [parameter, field] : stored_) {
        if (parameter == datum) {
          own.push_back(field);
        }
      }
      llvm::copy_if(witnesses_, std::back_inserter(own),
                    [&](const Expr& witness) { return witness.sort() == datum.sort(); });
    }
    int left = mostValues;
    forEachCombination(options, [&](const std::vector<Expr>& choice) {
      add(test.rewrite([&](const Expr& node) {
        const auto found = llvm::find(data, node);
        return found != data.end() ? choice[found - data.begin()] : node;
      }));
      return --left > 0;
    });
  }

  void add(const Expr& condition) {
    const auto isWitness = [&](const std::string& name) {
      return llvm::any_of(witnesses_, [&](const Expr& witness) { return witness.name() == name; });
    };
    // A rule's object may have the name of a witness.
    const bool isConfused = condition.contains([&](const Expr& node) {
      return node.is(Op::Variable) && isWitness(node.name()) && !llvm::is_contained(witnesses_, node);
    });
    if (!condition.isConstant() && !isConfused && llvm::all_of(freeVariablesOf(condition), isWitness) &&
        !known_.contains(!condition) && known_.insert(condition).second) {
      vocabulary_.conditions.push_back(condition);
    }
  }

  Vocabulary finish() {
    constexpr std::size_t mostCompared = 8;
    std::vector<Expr> data = witnesses_;
    for (Id object = 0; object < countOf(model_.objects); ++object) {
      for (const Cell& cell : model_.cellsOf(object)) {
        if (cell.field == none || (fieldsRead_.contains(cell.field) && hasFewValues(sortOf(model_, cell)))) {
          vocabulary_.cells.push_back(cell);
        } else if (fieldsRead_.contains(cell.field)) {
          data.push_back(model_.read(cell));
        }
      }
    }
    for (const Expr& one : data.size() <= mostCompared ? data : witnesses_) {
      for (const Expr& other : data) {
        const Op op = one.sort().isNumeric() ? Op::LessEqual : Op::Equal;
        if (one.sort().comparableWith(other.sort()) && (op != Op::Equal || !known_.contains(equal(other, one)))) {
          add(Expr::apply(op, {one, other}));
        }
      }
    }
    for (const Expr& witness : witnesses_) {
      if (hasFewValues(witness.sort())) {
        for (const Value& value : model_.valuesOf(witness.sort())) {
          add(equal(witness, Expr::constant(value, witness.sort())));
        }
      }
    }
    return std::move(vocabulary_);
  }

  const Model& model_;
  const Target& target_;
  std::vector<Expr> witnesses_;
  /// Of the rule that is being scanned: a parameter, and a field that it is assigned to.
  std::vector<std::pair<Expr, Expr>> stored_;
  bool isInRule_ = false;
  std::set<Id> fieldsRead_;
  std::unordered_set<Expr, ExprHash> known_;
  Vocabulary vocabulary_;
};

} // namespace

Vocabulary vocabularyFor(const Model& model, const Target& target, const std::vector<Expr>& progress) {
  return VocabularyBuilder(model, target).run(progress);
}

} // namespace lowerc::backends::smt
