#include "ir/analysis/relevance.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/core/walk.h"
#include "passes/abstract/data/stages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <unordered_map>

namespace lowerc::passes {

using namespace ir;

namespace {

/// The outermost conditional value under a test.
std::optional<Expr> conditionalIn(const Expr& expr) {
  if (isFunction(expr.op())) {
    for (const Expr& operand : expr.operands()) {
      if (operand.is(Op::IfThenElse)) {
        return operand;
      }
      if (std::optional<Expr> found = conditionalIn(operand)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

/// What may still be spent on taking one test apart.
struct CaseBudget {
  int cases = 400;
  int guesses = 16;
};

class Isolator {
public:
  Isolator(Model& model, DataCells& cells, Inexact policy)
      : model_(model), cells_(cells), policy_(policy), print_(model, ExprPrinter::Names::Source) {}

  void run() {
    for (rule_ = 0; rule_ < countOf(model_.rules); ++rule_) {
      locatedAt(model_.rules[rule_].origin.place, [&] { isolateRule(model_.rules[rule_]); });
    }
    rule_ = none;
    forEachSpecificationExpr(model_,
                             [&](Expr& expr, const Place& place) { locatedAt(place, [&] { expr = finite(expr); }); });
    for (const Id field : fieldsKnownOf(model_)) {
      if (cells_.ofField(field) != none) {
        cells_[cells_.ofField(field)].compared = true;
      }
    }
  }

private:
  void isolateRule(Rule& rule) {
    guesses_.clear();
    std::vector<Expr> conjuncts = rule.guard.conjuncts();
    for (Expr& conjunct : conjuncts) {
      conjunct = constrainedParameter(rule, conjunct) == none ? finite(conjunct) : constraint(rule, conjunct);
    }
    rule.guard = allOf(conjuncts);
    for (Move& move : rule.moves) {
      move.object = finite(move.object);
    }
    isolateEffects(rule.effects);
    for (Event& event : rule.events) {
      for (Expr& argument : event.arguments) {
        if (!argument.isConstant() && argument.sort().isUnbounded() && !cells_.staysArithmetic(argument, rule_)) {
          throw Error(code::unsupported, {},
                      "a monitor watches the event " + inQuotes(event.name) + ", which carries unbounded data");
        }
        argument = finite(argument);
      }
    }
  }

  /// The tests in a parameter's constraint only tell which values it can have.
  Expr constraint(const Rule& rule, const Expr& conjunct) {
    const Expr read = rule.parameters[constrainedParameter(rule, conjunct)].expr();
    if (read.sort().is(Sort::Kind::String) && isOpen(read)) {
      DataCells::Entry& cell = cells_[cells_.idOf(read, rule_)];
      const Expr form = replaced(conjunct, read, subjectOf(cell.sort));
      if (cell.allowed >= Difficulty::Form && difficultyOf(form) == Difficulty::Regular && dfaOf(form) != nullptr) {
        cell.form = cell.form && form;
        cell.hardest = std::max(cell.hardest, Difficulty::Form);
        return conjunct;
      }
    }
    statesType_ = true;
    const Expr isolated = finite(conjunct);
    statesType_ = false;
    // With a guess in it, it stays in the guard like any other test.
    return constrainedParameter(rule, isolated) == none ? finite(conjunct) : isolated;
  }

  void isolateEffects(std::vector<Effect>& effects) {
    for (Effect& effect : effects) {
      const int binds = effect.kind == Effect::Kind::ForAll ? 1 : 0;
      quantifiers_ += binds;
      effect.object = finite(effect.object);
      effect.value = effect.kind == Effect::Kind::Assign ? assigned(effect.field, effect.value) : finite(effect.value);
      isolateEffects(effect.body);
      quantifiers_ -= binds;
    }
  }

  bool isOpen(const Expr& expr) { return isDataCell(expr) && cells_[cells_.idOf(expr, rule_)].values.isAny(); }
  bool isClosed(const Expr& expr) {
    return cells_.staysArithmetic(expr, rule_) || !cells_.valuesOf(expr, rule_).isAny();
  }

  /// What rests on an approximate parameter has the reason of that parameter, whose name means nothing to the user.
  Approximation whyApproximate(const Expr& expr) const {
    constexpr std::size_t longestQuote = 120;
    Approximation why;
    const bool readsUnknown = rule_ != none && quantifiers_ == 0 && expr.contains([&](const Expr& node) {
      const Id index = node.is(Op::Variable) ? model_.rules[rule_].findParameter(node.name()) : none;
      why = index == none ? "" : model_.rules[rule_].parameters[index].approximate;
      return !why.empty();
    });
    if (readsUnknown) {
      return why;
    }
    return inQuotes(std::string(firstCharacters(print_(expr), longestQuote))) +
           " computes with data that is not finite";
  }

  Expr guess(const Expr& expr, const Sort& sort) {
    const Approximation why = whyApproximate(expr);
    if (rule_ == none || quantifiers_ > 0) {
      throw Error(code::unsupported, {},
                  why.reason + "; only equality and comparison with constants can be decided here");
    }
    const auto [entry, isNew] = guesses_.try_emplace(expr);
    if (isNew || entry->second.sort() != sort) {
      entry->second = addParameter(model_.rules[rule_], {guessName(expr, why.reason), sort, none, why});
    }
    return entry->second;
  }

  /// Parameters with one name and reason stand for one value, but different expressions can be quoted alike.
  std::string guessName(const Expr& expr, const std::string& why) {
    const bool readsParameter = expr.contains([](const Expr& node) { return node.is(Op::Variable); });
    const auto& [first, firstRule] = quoted_.try_emplace(why, expr, rule_).first->second;
    const bool isSame = first == expr && (!readsParameter || firstRule == rule_);
    return isSame ? "guess" : "guess in " + model_.rules[rule_].name;
  }

  /// Isolates the tests within an expression.
  Expr finite(const Expr& expr) {
    if (isDataTest(expr)) {
      return test(expr);
    }
    const int binds = isQuantifier(expr.op()) ? 1 : 0;
    quantifiers_ += binds;
    Expr result = operands(expr);
    quantifiers_ -= binds;
    return result;
  }

  Expr operands(const Expr& expr) {
    return expr.mapOperands([&](const Expr& operand) { return finite(operand); });
  }

  Expr test(const Expr& expr) {
    if (hasClosedOperands(expr)) {
      return operands(expr);
    }
    if (const std::optional<Expr> cases = byCases(expr)) {
      CaseBudget budget;
      if (isWithinCases_ || fitsByCases(*cases, budget)) {
        const llvm::SaveAndRestore<bool> within(isWithinCases_, true);
        return finite(*cases);
      }
    } else if (recordExact(expr)) {
      return operands(expr);
    }
    if (policy_ == Inexact::Approximate) {
      return guess(expr, Sort::boolean());
    }
    recordSamples(expr);
    return operands(expr);
  }

  bool hasClosedOperands(const Expr& expr) {
    return llvm::all_of(expr.operands(), [&](const Expr& operand) { return isClosed(operand); });
  }

  /// Whether the tests in a condition come apart into few cases. A sum of n optional items has 2^n.
  bool fitsByCases(const Expr& expr, CaseBudget& budget) {
    if (isDataTest(expr) && !hasClosedOperands(expr)) {
      if (const std::optional<Expr> cases = byCases(expr)) {
        return --budget.cases >= 0 && fitsByCases(*cases, budget);
      }
      const bool isIdentity = isEquality(expr.op()) && isOpen(expr[0]) && isOpen(expr[1]);
      return isIdentity || openCellsIn(expr) <= 1 || --budget.guesses >= 0;
    }
    return llvm::all_of(expr.operands(), [&](const Expr& operand) { return fitsByCases(operand, budget); });
  }

  std::ptrdiff_t openCellsIn(const Expr& expr) {
    return llvm::count_if(dataCellsIn(expr), [&](const Expr& read) { return isOpen(read); });
  }

  /// The expression with its outermost conditional value moved to the top.
  static std::optional<Expr> byCases(const Expr& expr) try {
    const std::optional<Expr> choice = conditionalIn(expr);
    if (!choice) {
      return std::nullopt;
    }
    const auto inCase = [&](std::size_t branch) { return simplifyData(replaced(expr, *choice, (*choice)[branch])); };
    return ifThenElse((*choice)[0], inCase(1), inCase(2));
  } catch (const Error&) {
    return std::nullopt; // A number or the expression outgrew its limit.
  }

  /// Gathers the largest parts that have few values, and the other leaves.
  void findOperands(const Expr& expr, std::vector<Expr>& closed, std::vector<Expr>& open) {
    if (expr.isConstant() || llvm::is_contained(closed, expr) || llvm::is_contained(open, expr)) {
      return;
    }
    if (!expr.contains([&](const Expr& node) { return isOpen(node); }) && !cells_.valuesOf(expr, rule_).isAny()) {
      closed.push_back(expr);
    } else if (!isFunction(expr.op())) {
      open.push_back(expr);
    } else {
      for (const Expr& operand : expr.operands()) {
        findOperands(operand, closed, open);
      }
    }
  }

  /// If the expression reads one open cell, that cell and the expression as a function of the placeholder, for each
  /// combination of its other operands' values.
  std::optional<std::pair<Id, std::vector<Expr>>> asFunctions(const Expr& expr, std::size_t most) try {
    std::vector<Expr> closed;
    std::vector<Expr> open;
    findOperands(expr, closed, open);
    if (open.size() != 1 || !isOpen(open.front())) {
      return std::nullopt;
    }
    std::vector<std::vector<Value>> values;
    std::size_t combinations = 1;
    for (const Expr& operand : closed) {
      values.push_back(cells_.valuesOf(operand, rule_).values());
      combinations *= values.back().size();
      if (combinations > most) {
        return std::nullopt;
      }
    }
    const std::function<Expr(const Expr&, const std::vector<Value>&)> given = [&](const Expr& part,
                                                                                  const auto& chosen) {
      if (const auto found = llvm::find(closed, part); found != closed.end()) {
        return Expr::constant(chosen[found - closed.begin()]);
      }
      return part == open.front() ? subjectOf(part.sort())
                                  : part.mapOperands([&](const Expr& operand) { return given(operand, chosen); });
    };
    std::vector<Expr> functions;
    forEachCombination(values, [&](const std::vector<Value>& chosen) {
      functions.push_back(simplifyData(given(expr, chosen)));
      return true;
    });
    return std::pair(cells_.idOf(open.front(), rule_), std::move(functions));
  } catch (const Error&) {
    return std::nullopt; // A number outgrew exact arithmetic.
  }

  bool recordExact(const Expr& expr) {
    if (isEquality(expr.op()) && isOpen(expr[0]) && isOpen(expr[1])) {
      const Id left = cells_.idOf(expr[0], rule_);
      cells_.relate(left, cells_.idOf(expr[1], rule_));
      cells_[left].compared = true;
      return true;
    }
    const auto tests = asFunctions(expr, ValueSet::capacity);
    if (!tests) {
      return false;
    }
    DataCells::Entry& cell = cells_[tests->first];
    Difficulty hardest = Difficulty::Plain;
    for (const Expr& test : tests->second) {
      const std::optional<Difficulty> difficulty = difficultyOf(test);
      if (!difficulty || *difficulty > cell.allowed) {
        return false;
      }
      hardest = std::max(hardest, *difficulty);
    }
    for (const Expr& test : tests->second) {
      cell.addTest(test, hardest, statesType_);
    }
    return true;
  }

  /// Has each cell of the test try values around zero and around the test's constants.
  void recordSamples(const Expr& expr) {
    for (const Expr& read : dataCellsIn(expr)) {
      DataCells::Entry& cell = cells_[cells_.idOf(read, rule_)];
      const Expr subject = subjectOf(cell.sort);
      const Expr number = cell.sort.isNumeric() ? subject : Expr::apply(Op::ToNumber, {subject});
      const auto tryAround = [&](const Expr& node) {
        if (node.isConstant() && node.value().isNumber()) {
          cell.addTest(Expr::apply(Op::Less, {number, node}), Difficulty::Plain, false);
          cell.addTest(Expr::apply(Op::Greater, {number, node}), Difficulty::Plain, false);
        } else if (node.isConstant() && node.sort() == subject.sort()) {
          cell.addTest(equal(subject, node), Difficulty::Plain, false);
        }
      };
      tryAround(Expr::number(0));
      expr.visit(tryAround);
    }
  }

  /// Whether the value is a function of one open cell, whose tests may then stand for those of the target.
  bool recordDerivation(Id target, const Expr& value) {
    constexpr std::size_t mostFunctions = 32;
    auto functions = asFunctions(value, mostFunctions);
    if (!functions || conditionalIn(value)) {
      return false;
    }
    cells_.derivations.push_back({rule_, functions->first, target, std::move(functions->second)});
    return true;
  }

  /// Whether no case of the value reads more than one open cell.
  bool isSimpleByCases(const Expr& value, int& budget) {
    if (value.is(Op::IfThenElse)) {
      --budget;
      return budget > 0 && isSimpleByCases(value[1], budget) && isSimpleByCases(value[2], budget);
    }
    if (const std::optional<Expr> cases = byCases(value)) {
      return isSimpleByCases(*cases, budget);
    }
    return openCellsIn(value) <= 1;
  }

  Expr assigned(Id field, const Expr& value) {
    const Sort sort = model_.fields[field].sort;
    if (!sort.isNumeric() && !sort.isUnbounded()) {
      return finite(value);
    }
    if (value.is(Op::IfThenElse)) {
      return ifThenElse(finite(value[0]), assigned(field, value[1]), assigned(field, value[2]));
    }
    const Id target = cells_.ofField(field);
    if (target == none) {
      return isClosed(value) ? finite(value) : guess(value, sort);
    }
    const bool isComputed = cells_[target].values.isAny() && !isOpen(value) && cells_.valuesOf(value, rule_).isAny();
    if (isComputed && !cells_[target].approximatedIn.contains(rule_)) {
      int mostCases = 16;
      if (const std::optional<Expr> cases = byCases(value); cases && isSimpleByCases(*cases, mostCases)) {
        return assigned(field, *cases);
      }
      if (recordDerivation(target, value)) {
        return finite(value);
      }
    }
    const Expr source = isComputed ? guess(value, sort) : finite(value);
    if (isDataCell(source) && !cells_[target].range && !cells_[cells_.idOf(source, rule_)].range) {
      cells_.relate(target, cells_.idOf(source, rule_));
    } else if (const ValueSet constants = cells_.valuesOf(value, rule_);
               cells_[target].values.isAny() && !constants.isAny()) {
      cells_[target].constants.insert(constants.values().begin(), constants.values().end());
    }
    return source;
  }

  Model& model_;
  DataCells& cells_;
  Inexact policy_;
  ExprPrinter print_;
  Id rule_ = none;
  int quantifiers_ = 0;
  bool statesType_ = false;
  /// Whether the test at hand is a case of one whose cases have been counted.
  bool isWithinCases_ = false;
  std::unordered_map<Expr, Expr, ExprHash> guesses_;
  /// For each reason, the first expression that was guessed with it, and its rule.
  std::map<std::string, std::pair<Expr, Id>> quoted_;
};

} // namespace

bool isDataTest(const Expr& node) {
  if (!node.sort().is(Sort::Kind::Bool) || !isFunction(node.op())) {
    return false;
  }
  return node[0].sort().isNumeric() || node[0].sort().isUnbounded();
}

void isolateInexactData(Model& model, DataCells& cells, Inexact policy) {
  Isolator(model, cells, policy).run();
}

} // namespace lowerc::passes
