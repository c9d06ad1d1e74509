#include "tools/lowerc/run/messages.h"

#include "backends/simulation/solver.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"
#include "ir/core/strings.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lowerc::driver {

using namespace ir;
using backends::Estimate;
using backends::Taint;
using scenario::Datum;

namespace {

constexpr const char* invalidMessage = "invalid-message";

/// XML has only text. The sort of a field says no more than which texts it may come to hold.
std::string textOf(const Value& value) {
  if (value.isBool()) {
    return value.truth() ? "true" : "false";
  }
  return value.isNumber() ? value.number().str() : value.isString() ? value.string() : "";
}

std::string shown(const Value& value) {
  const std::string text = textOf(value);
  const bool isNumeral = matches(text, "-?[0-9]+(\\.[0-9]+)?");
  return value.isString() && !isNumeral ? spellString(text) : text;
}

std::optional<Value> converted(const Value& value, const Sort& sort) {
  const Value text(textOf(value));
  if (sort.is(Sort::Kind::Bool)) {
    const std::string word = normalizeSpace(text.string());
    const bool isTrue = word == "true" || word == "1";
    return isTrue || word == "false" || word == "0" ? std::optional(Value(isTrue)) : std::nullopt;
  }
  const std::optional<Number> number = sort.isNumeric() ? Number::parse(text.string()) : std::nullopt;
  const bool isNumeral = sort.isNumeric() && applyFunction(Op::IsNumber, {text}).truth();
  const Value result = number ? Value(*number) : isNumeral ? applyFunction(Op::ToNumber, {text}) : text;
  return result.fits(sort) ? std::optional(result) : std::nullopt;
}

Comparison comparePiece(const SeenPiece& piece, const Datum& datum) {
  const std::string& path = datum.path.text;
  if (piece.isThere.taint) {
    return {"", piece.isThere.taint};
  }
  if (piece.isThere.value.truth() == (datum.kind == Datum::Kind::Absent)) {
    return {path + (datum.kind == Datum::Kind::Absent ? " is present" : " is absent")};
  }
  const bool isCompared = datum.kind == Datum::Kind::Compared && piece.text;
  return isCompared ? compare(path, *piece.text, datum.comparison, datum.value) : Comparison();
}

/// Finds the arguments with which a partner's rule leaves the given message in its record.
class Writer {
public:
  Writer(const backends::Simulator& simulator, Id rule, const scenario::Message& message)
      : simulator_(simulator), model_(simulator.model()), id_(rule), rule_(model_.rules[rule]), message_(message) {
    for (const Effect& effect : rule_.effects) {
      if (effect.kind == Effect::Kind::Assign && effect.object.isConstant()) {
        written_[{effect.object.value().object(), effect.field}] = effect.value;
      }
    }
  }

  void addGoal(const scenario::Piece& piece, const Datum& datum, const Content& request) {
    Goal goal{&datum, after(piece.isThere), {datum.value}};
    bool isThere = datum.kind != Datum::Kind::Absent;
    if (datum.kind == Datum::Kind::Echoed) {
      const SeenPiece& echoed = request.at(datum.echo.text);
      if (echoed.isThere.taint) {
        throw backends::Undecided(echoed.isThere.taint);
      }
      isThere = echoed.isThere.value.truth();
      goal.given = echoed.text.value_or(Estimate());
    }
    if (!isThere) {
      goal.condition = !goal.condition;
    } else if (datum.kind != Datum::Kind::Present && piece.text) {
      goal.text = after(*piece.text);
      if (datum.isBareNumber) {
        goal.given.value = spelledAsImposed(datum.value, *goal.text);
      }
      goal.condition = goal.condition && holds(*goal.text, goal.given.value);
    }
    goal.isAbsence = !isThere;
    // An integer's type takes no fraction, but `5.0` without quotes is still the number 5.
    const std::optional<Number> number = datum.isBareNumber ? Number::parse(datum.value.string()) : std::nullopt;
    if (number && number->str() != datum.value.string() && piece.text && !solve({rule_.guard, goal.condition})) {
      goal.given = {Value(*number)};
      goal.condition = after(piece.isThere) && holds(after(*piece.text), goal.given.value);
    }
    goals_.push_back(std::move(goal));
  }

  Offer run() const {
    std::vector<Expr> conditions = {rule_.guard};
    llvm::append_range(conditions, mapToVector(goals_, &Goal::condition));
    const std::optional<std::vector<Value>> arguments = solve(conditions);
    backends::Estimator estimator = simulator_.estimator();
    if (arguments) {
      for (Id index = 0; index < countOf(rule_.parameters); ++index) {
        estimator.bind(rule_.parameters[index].name, {(*arguments)[index]});
      }
    }
    if (const Taint taint = arguments ? estimator.taint(allOf(conditions)) : taintOfRefusal(conditions)) {
      throw backends::Undecided(taint);
    }
    if (!arguments) {
      requireSomeValidMessage();
      return {std::nullopt, solve({rule_.guard}) ? explainRefusal() : ""};
    }
    if (!rule_.approximate.empty()) {
      throw backends::Undecided(backends::taintedBy(rule_.approximate.reason, rule_.origin.place));
    }
    backends::Choice choice{{id_, *arguments}};
    for (Id index = 0; index < countOf(rule_.parameters); ++index) {
      choice.taints.push_back(taintOf(index));
    }
    return {choice};
  }

private:
  struct Goal {
    const Datum* datum;
    Expr condition;
    Estimate given;
    /// The piece's text after the step, if a value is given.
    std::optional<Expr> text;
    bool isAbsence = false;
  };

  static Expr holds(const Expr& text, const Value& given) {
    const std::optional<Value> value = converted(given, text.sort());
    return value ? equal(text, Expr::constant(*value)) : Expr::boolean(false);
  }

  Expr after(const Expr& expr) const {
    return expr.rewrite([&](const Expr& node) {
      const bool isNamed = node.is(Op::Field) && node[0].isConstant();
      return isNamed ? lookupOr(written_, Cell{node[0].value().object(), node.id()}, node) : node;
    });
  }

  bool reads(const Expr& expr, Id parameter) const { return llvm::is_contained(parametersIn(rule_, expr), parameter); }

  std::optional<std::vector<Value>> solve(const std::vector<Expr>& conditions) const {
    std::vector<std::vector<Value>> candidates;
    for (Id index = 0; index < countOf(rule_.parameters); ++index) {
      const Sort& sort = rule_.parameters[index].sort;
      candidates.push_back(backends::candidatesFor(model_, simulator_.state(), rule_, index, conditions));
      if (rule_.parameters[index].isLength) {
        std::ranges::sort(candidates.back(), {}, [](const Value& each) { return each.number(); });
        continue;
      }
      for (const Goal& goal : goals_) {
        const bool isSpelled = goal.text && sort.isUnbounded() && reads(*goal.text, index);
        if (const std::optional<Value> value = isSpelled ? converted(goal.given.value, sort) : std::nullopt) {
          candidates.back().insert(candidates.back().begin(), *value);
        }
      }
    }
    return backends::solve(model_, simulator_.state(), rule_, conditions, candidates);
  }

  /// What is optional and not mentioned is left out, so a list is as short as it can be. Anything else that is not
  /// mentioned is tainted.
  Taint taintOf(Id index) const {
    const Parameter& parameter = rule_.parameters[index];
    if (!parameter.presenceOf.empty() || parameter.isLength) {
      return nullptr;
    }
    for (const Goal& goal : goals_) {
      if (!goal.isAbsence && reads(goal.condition, index)) {
        return goal.given.taint;
      }
    }
    return backends::taintedBy("the scenario gives no value for " + inQuotes(parameter.name), message_.port.place);
  }

  Taint taintOfRefusal(const std::vector<Expr>& conditions) const {
    Taint taint = simulator_.estimator().taintWithin(allOf(conditions));
    for (const Goal& goal : goals_) {
      if (!taint) {
        taint = goal.given.taint;
      }
    }
    return taint;
  }

  /// Only some texts are tried, so to find none that the schema allows is no proof that the partner cannot send.
  void requireSomeValidMessage() const {
    std::vector<Expr> conditions = rule_.guard.conjuncts();
    std::erase_if(conditions, [](const Expr& condition) {
      return condition.contains([](const Expr& node) { return node.is(Op::Field) || node.is(Op::At); });
    });
    for (const Goal& goal : goals_) {
      if (goal.text && solve({allOf(conditions), goal.condition})) {
        return;
      }
    }
    if (!solve(conditions)) {
      throw backends::Undecided(
          backends::taintedBy("no valid values were found for what the scenario leaves out", message_.port.place));
    }
  }

  std::string explainRefusal() const {
    for (const Goal& goal : goals_) {
      if (solve({rule_.guard, goal.condition})) {
        continue;
      }
      const scenario::Name& path = goal.datum->path;
      if (const std::optional<Value> imposed = goal.text ? imposedValue(*goal.text) : std::nullopt) {
        return path.text + " = " + shown(*imposed);
      }
      throw Error(invalidMessage, path.place,
                  goal.text ? "the schema does not allow " + shown(goal.given.value) + " for " + inQuotes(path.text)
                            : "the schema does not allow " + inQuotes(path.text) + " to be " +
                                  (goal.isAbsence ? "absent" : "present"));
    }
    throw Error(invalidMessage, message_.port.place, "the schema does not allow all of these in one message");
  }

  /// The value that the state dictates for a text, as a correlation set does.
  std::optional<Value> imposedValue(const Expr& text) const {
    backends::Estimator estimator = simulator_.estimator();
    for (const Parameter& parameter : rule_.parameters) {
      const bool isPresence = !parameter.presenceOf.empty();
      estimator.bind(parameter.name, isPresence
                                         ? Estimate{Value(true)}
                                         : Estimate{Value::defaultOf(parameter.sort), backends::taintedBy("", {})});
    }
    const bool readsState = text.contains([](const Expr& node) { return node.is(Op::Field); });
    return readsState && !estimator.taint(text) ? std::optional(estimator.value(text)) : std::nullopt;
  }

  /// A number matches a correlation set that has another spelling of it.
  Value spelledAsImposed(const Value& number, const Expr& text) const {
    const std::optional<Value> imposed = imposedValue(text);
    return imposed && converted(*imposed, Sort::decimal()) == converted(number, Sort::decimal()) ? *imposed : number;
  }

  const backends::Simulator& simulator_;
  const Model& model_;
  Id id_;
  const Rule& rule_;
  const scenario::Message& message_;
  std::map<Cell, Expr> written_;
  std::vector<Goal> goals_;
};

} // namespace

Content readMessage(const backends::Simulator& simulator, const scenario::Record& record) {
  const backends::Estimator estimator = simulator.estimator();
  Content content;
  for (const auto& [path, piece] : record.pieces) {
    content[path] = {estimator.estimate(piece.isThere),
                     piece.text ? std::optional(estimator.estimate(*piece.text)) : std::nullopt};
  }
  return content;
}

void Comparison::add(const Comparison& other) {
  difference += (difference.empty() || other.difference.empty() ? "" : ", and ") + other.difference;
  if (!taint) {
    taint = other.taint;
  }
}

Comparison compare(const std::string& what, const Estimate& seen, Op op, const Value& expected) {
  if (seen.taint) {
    return {"", seen.taint};
  }
  const Sort sort = expected.isNumber() ? Sort::decimal() : expected.isBool() ? Sort::boolean() : Sort::string();
  const std::optional<Value> value = converted(seen.value, sort);
  const bool holds = value ? applyFunction(op, {*value, expected}).truth() : op == Op::NotEqual;
  return {holds ? "" : what + " is " + shown(seen.value)};
}

Comparison compare(const Content& content, const std::vector<Datum>& pattern) {
  Comparison all;
  for (const Datum& datum : pattern) {
    all.add(comparePiece(content.at(datum.path.text), datum));
  }
  return all;
}

Offer writeMessage(const backends::Simulator& simulator, Id rule, const scenario::Record& record,
                   const scenario::Message& message, const Content& request) {
  if (!simulator.mayFire(rule)) {
    return {};
  }
  Writer writer(simulator, rule, message);
  for (const Datum& datum : message.data) {
    writer.addGoal(record.pieces.at(datum.path.text), datum, request);
  }
  return writer.run();
}

} // namespace lowerc::driver
