#include "ir/analysis/rules.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/limits.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"
#include "ir/semantics/values.h"
#include "passes/abstract/data/stages.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <span>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Each value that an expression can have, with the finite condition under which it has it.
/// There is no value where a number outgrows exact arithmetic.
using Table = std::map<std::optional<Value>, Expr>;
using Row = std::pair<std::optional<Value>, Expr>;

/// Picks the result of the row whose condition holds, by halving, so that a long table stays shallow.
Expr select(std::span<const std::pair<Expr, Expr>> rows) {
  constexpr std::size_t longestChain = 8;
  if (rows.size() == 1) {
    return rows.front().second;
  }
  const std::size_t split = rows.size() > longestChain ? rows.size() / 2 : 1;
  const std::vector<Expr> conditions = mapToVector(rows.first(split), [&](const auto& row) { return row.first; });
  return ifThenElse(anyOf(conditions), select(rows.first(split)), select(rows.subspan(split)));
}

class Encoder {
public:
  Encoder(Model& model, DataCells& cells, const std::vector<Domain>& domains, Inexact policy)
      : model_(model), cells_(cells), domainOf_(cells.size()), sortOf_(cells.size()) {
    Builder builder(model);
    for (const Domain& domain : domains) {
      const Sort sort =
          builder.addEnumeration(nameOf(cells[domain.cells.front()]) + " values", labelsOf(domain.values));
      decoding_[sort.id] = domain.values;
      for (const Id cell : domain.cells) {
        domainOf_[cell] = &domain;
        sortOf_[cell] = sort;
        if (policy == Inexact::Approximate && needsOwnSort(cell)) {
          ownSorts_[cell] = builder.addEnumeration(nameOf(cells[cell]) + " values", labelsOf(valuesOf(cell)));
          decoding_[ownSorts_[cell].id] = valuesOf(cell);
        }
      }
    }
    for (Id cell = 0; cell < cells.size(); ++cell) {
      sortOf_[cell] = cells[cell].range.value_or(sortOf_[cell]);
    }
  }

  Decoding run() {
    for (rule_ = 0; rule_ < countOf(model_.rules); ++rule_) {
      locatedAt(model_.rules[rule_].origin.place, [&] { encodeRule(model_.rules[rule_]); });
    }
    rule_ = none;
    // A monitor's patterns are constants, which stay as they are.
    forEachSpecificationExpr(model_,
                             [&](Expr& expr, const Place& place) { locatedAt(place, [&] { expr = encode(expr); }); });
    for (Field& field : model_.fields) {
      if (field.definedWhen.contains(isDataTest)) {
        field.definedWhen = Expr();
      }
    }
    for (Id cell = 0; cell < cells_.size(); ++cell) {
      if (cells_[cell].rule == none) {
        encodeField(cell);
      }
    }
    return std::move(decoding_);
  }

private:
  std::string nameOf(const DataCells::Entry& cell) const {
    return cell.rule == none ? model_.fields[cell.index].name : model_.rules[cell.rule].parameters[cell.index].name;
  }

  /// A constraint on an unknown value would count as a use of it, so an unknown ranges over exactly its own values.
  bool needsOwnSort(Id cell) {
    const DataCells::Entry& entry = cells_[cell];
    if (entry.rule == none || model_.rules[entry.rule].parameters[entry.index].approximate.empty()) {
      return false;
    }
    const std::size_t count = valuesOf(cell).size();
    return count == 1 || (count > 1 && count < domainOf_[cell]->values.size());
  }

  /// The values of an unknown with a sort of its own.
  Table ownTable(const std::string& name, Id cell) {
    const Sort& sort = ownSorts_.at(cell);
    const std::vector<Value>& values = valuesOf(cell);
    Table table;
    for (int index = 0; index < countOf(values); ++index) {
      const Expr isThis = equal(Expr::variable(name, sort), Expr::constant(EnumMember{sort.id, index}));
      table[values[index]] = values.size() == 1 ? Expr() : isThis;
    }
    return table;
  }

  static std::vector<std::string> labelsOf(const std::vector<Value>& values) {
    return mapToVector(values,
                       [&](const Value& value) { return value.isString() ? value.string() : value.number().str(); });
  }

  /// Nothing if the cell can never hold the value.
  std::optional<Value> encoded(Id cell, const Value& value) const {
    if (domainOf_[cell] == nullptr) {
      return value;
    }
    const std::vector<Value>& values = domainOf_[cell]->values;
    const auto found = std::lower_bound(values.begin(), values.end(), value);
    if (found == values.end() || *found != value) {
      return std::nullopt;
    }
    return EnumMember{sortOf_[cell].id, static_cast<int>(found - values.begin())};
  }

  const std::vector<Value>& valuesOf(Id cell) {
    if (domainOf_[cell] != nullptr && cells_[cell].rule != none) {
      return domainOf_[cell]->inputs.at(cell);
    }
    return cells_[cell].values.isAny() ? domainOf_[cell]->values : cells_[cell].values.values();
  }

  Expr holds(const Expr& read, Id cell, const Value& value) const {
    const std::optional<Value> member = encoded(cell, value);
    return member ? equal(read, Expr::constant(*member)) : Expr::boolean(false);
  }

  /// That `read` is one of `wanted`, given that it is one of `possible`, in the fewest words.
  Expr isAmong(const Expr& read, Id cell, const std::vector<Value>& wanted, const std::vector<Value>& possible) const {
    const bool byExclusion = wanted.size() * 2 > possible.size();
    std::vector<Expr> parts;
    for (const Value& value : possible) {
      if (std::binary_search(wanted.begin(), wanted.end(), value) != byExclusion) {
        parts.push_back(byExclusion ? !holds(read, cell, value) : holds(read, cell, value));
      }
    }
    return byExclusion ? allOf(parts) : anyOf(parts);
  }

  void encodeField(Id cell) {
    const Id id = cells_[cell].index;
    model_.fields[id].sort = sortOf_[cell];
    convertInitialValues(model_, id, [&](const Value& value) { return encoded(cell, value).value_or(Value()); });
    for (const Id object : model_.objectsOf(model_.fields[id].owner)) {
      if (!model_.initialValue({object, id})) {
        const Domain& domain = *domainOf_[cell];
        model_.initially =
            model_.initially && isAmong(model_.read({object, id}), cell, domain.inputs.at(cell), domain.values);
      }
    }
  }

  void encodeRule(Rule& rule) {
    std::vector<Expr> conjuncts;
    for (const Expr& conjunct : rule.guard.conjuncts()) {
      const Id parameter = constrainedParameter(rule, conjunct);
      if (parameter == none || !rule.parameters[parameter].sort.isUnbounded()) {
        conjuncts.push_back(encode(conjunct));
      }
    }
    for (Move& move : rule.moves) {
      move.object = encode(move.object);
    }
    forEachEffect(rule.effects, [&](Effect& effect) {
      effect.object = encode(effect.object);
      effect.value = effect.kind == Effect::Kind::Assign ? assigned(effect.field, effect.value) : encode(effect.value);
    });
    for (Event& event : rule.events) {
      event.arguments = mapToVector(event.arguments, [&](const Expr& argument) { return encode(argument); });
      event.condition = encode(event.condition);
    }
    for (Parameter& parameter : rule.parameters) {
      if (parameter.sort.isUnbounded()) {
        const Id cell = cells_.idOf(parameter.expr(), rule_);
        parameter.sort = lookupOr(ownSorts_, cell, sortOf_[cell]);
        parameter.isLength = false; // It now picks a class of values.
        if (!ownSorts_.contains(cell)) {
          conjuncts.push_back(isAmong(parameter.expr(), cell, valuesOf(cell), domainOf_[cell]->values));
        }
      }
    }
    rule.guard = allOf(conjuncts);
  }

  Expr encode(const Expr& expr) {
    if (isDataCell(expr)) {
      const Id cell = cells_.idOf(expr, rule_);
      const Sort& sort = sortOf_[cell];
      if (ownSorts_.contains(cell)) {
        return selected(ownTable(expr.name(), cell), cell, sort);
      }
      return expr.is(Op::Field) ? Expr::field(encode(expr[0]), expr.id(), sort) : Expr::variable(expr.name(), sort);
    }
    if (isDataTest(expr) && !keepsItsOperator(expr)) {
      return test(expr);
    }
    return expr.mapOperands([&](const Expr& operand) { return encode(operand); });
  }

  bool keepsItsOperator(const Expr& test) {
    if (isEquality(test.op()) && isDataCell(test[0]) && isDataCell(test[1]) &&
        sortOf_[cells_.idOf(test[0], rule_)] == sortOf_[cells_.idOf(test[1], rule_)]) {
      return true;
    }
    return isComparison(test.op()) && cells_.staysArithmetic(test[0], rule_) && cells_.staysArithmetic(test[1], rule_);
  }

  Expr test(const Expr& expr) try {
    Table table = tabulate(expr);
    if (table.contains(std::nullopt)) {
      const Expr yes = table.try_emplace(Value(true), Expr::boolean(false)).first->second;
      return yes || (table.at(std::nullopt) && guess(expr, "a number needs more than 38 digits"));
    }
    if (table.size() < 2) {
      return Expr::boolean(table.contains(Value(true)));
    }
    const Expr& yes = table.at(Value(true));
    const Expr& no = table.at(Value(false));
    return no.operands().size() < yes.operands().size() && yes.is(Op::Or) ? !no : yes;
  } catch (const Error& error) {
    if (error.diagnostic().code != code::limit) {
      throw;
    }
    return guess(expr, error.diagnostic().message);
  }

  Expr guess(const Expr& test, const std::string& why) {
    const auto isQuantified = [&](const Expr& node) {
      return node.is(Op::Variable) && model_.rules[rule_].findParameter(node.name()) == none;
    };
    if (rule_ == none || test.contains(isQuantified)) {
      throw Error(code::limit, {}, why);
    }
    Rule& rule = model_.rules[rule_];
    return addParameter(rule, {"guess in " + rule.name, Sort::boolean(), none, why});
  }

  Table tabulate(const Expr& expr) {
    if (expr.isConstant()) {
      return {{expr.value(), Expr()}};
    }
    if (expr.is(Op::IfThenElse)) {
      return tabulateConditional(expr);
    }
    if (isFunction(expr.op())) {
      return tabulateFunction(expr);
    }
    if (isDataCell(expr) && ownSorts_.contains(cells_.idOf(expr, rule_))) {
      return ownTable(expr.name(), cells_.idOf(expr, rule_));
    }
    const Expr read = encode(expr);
    Table table;
    if (isDataCell(expr)) {
      const Id cell = cells_.idOf(expr, rule_);
      for (const Value& value : valuesOf(cell)) {
        table[value] = holds(read, cell, value);
      }
      return table;
    }
    const Sort sort = expr.is(Op::Count) ? Sort::range(0, countOf(model_.objectsOf(expr.id()))) : expr.sort();
    for (const Value& value : model_.valuesOf(sort)) {
      table[value] = equal(read, Expr::constant(value));
    }
    return table;
  }

  Table tabulateConditional(const Expr& expr) {
    const Expr condition = encode(expr[0]);
    Table table;
    for (const bool truth : {true, false}) {
      for (const auto& [value, when] : tabulate(expr[truth ? 1 : 2])) {
        Expr& row = table.try_emplace(value, Expr::boolean(false)).first->second;
        row = row || ((truth ? condition : !condition) && when);
      }
    }
    return table;
  }

  /// An operation with no more cases than a field has values is free. The others share one budget.
  void spendOn(std::size_t cases) {
    if (cases <= ValueSet::capacity) {
      return;
    }
    if (cases > casesLeft_) {
      throw Error(code::limit, {},
                  "the operations on data have more than " + std::to_string(limits::groundRules) + " cases");
    }
    casesLeft_ -= cases;
  }

  Table tabulateFunction(const Expr& expr) {
    std::vector<std::vector<Row>> operands;
    std::size_t combinations = 1;
    for (const Expr& operand : expr.operands()) {
      const Table table = tabulate(operand);
      operands.emplace_back(table.begin(), table.end());
      combinations *= table.size();
    }
    spendOn(combinations);
    std::map<std::optional<Value>, std::vector<Expr>> ways;
    forEachCombination(operands, [&](const std::vector<Row>& rows) {
      const auto conditions = llvm::make_second_range(rows);
      ways[tryFunction(expr.op(), llvm::make_first_range(rows))].push_back(
          allOf({conditions.begin(), conditions.end()}));
      return true;
    });
    Table table;
    for (const auto& [value, conditions] : ways) {
      table[value] = anyOf(conditions);
    }
    return table;
  }

  Expr assigned(Id field, const Expr& value) {
    const Id target = cells_.ofField(field);
    const Sort sort = target == none ? model_.fields[field].sort : sortOf_[target];
    if (target == none && !sort.isNumeric()) {
      return encode(value);
    }
    if (value.is(Op::IfThenElse)) {
      return ifThenElse(encode(value[0]), assigned(field, value[1]), assigned(field, value[2]));
    }
    if (sort.isNumeric() ? cells_.staysArithmetic(value, rule_)
                         : isDataCell(value) && sortOf_[cells_.idOf(value, rule_)] == sort) {
      return encode(value);
    }
    return selected(tabulate(value), target, sort);
  }

  /// The table's value, as one of `sort`, which is that of the cell `target` if there is one.
  Expr selected(const Table& table, Id target, const Sort& sort) const {
    std::vector<std::pair<Expr, Expr>> rows;
    for (const auto& [value, when] : table) {
      // A result that can be stored has been computed before, by the analysis or for its domain.
      if (!value) {
        continue;
      }
      const Value& result = *value;
      if (sort.isNumeric()) {
        rows.emplace_back(
            when,
            Expr::constant(result.fits(sort) ? result : Number(sort.high < INT32_MAX ? sort.high + 1 : sort.low - 1)));
      } else if (const std::optional<Value> member = encoded(target, result)) {
        rows.emplace_back(when, Expr::constant(*member));
      }
    }
    // No row is left only in a rule that can never fire.
    return rows.empty() ? Expr::constant(Value::defaultOf(sort)) : select(rows);
  }

  Model& model_;
  DataCells& cells_;
  std::vector<const Domain*> domainOf_;
  std::vector<Sort> sortOf_;
  std::map<Id, Sort> ownSorts_;
  Decoding decoding_;
  Id rule_ = none;
  std::size_t casesLeft_ = limits::groundRules;
};

} // namespace

Decoding encodeData(Model& model, DataCells& cells, const std::vector<Domain>& domains, Inexact policy) {
  return Encoder(model, cells, domains, policy).run();
}

} // namespace lowerc::passes
