// Search-based test generation, after Korel: a best-first search that changes one string at a time, and prefers the
// runs that get further and then come nearer to meeting the condition that stops them. The new strings are made of what
// that condition depends on: constants, computed values, blanks and a letter.
#include "backends/engines/smt/concrete_values.h"
#include "ir/core/diagnostics.h"
#include "ir/core/spelling.h"
#include "ir/core/strings.h"
#include "ir/core/walk.h"
#include "ir/regex/regular.h"
#include "ir/semantics/interpreter.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

/// The position of a step, and of one of its arguments.
using Argument = std::pair<std::size_t, Id>;

/// Where a trace stops.
struct Obstacle {
  std::size_t step = 0;
  std::size_t distance = 0;
  Expr condition;
  State state;
  Bindings bindings;
};

/// The strings that a condition depends on, and the material for others.
struct Ingredients {
  std::set<Argument> arguments;
  std::set<std::string> pieces = {" ", "a", "b"};
  std::vector<std::pair<std::string, std::string>> translations;
};

class StringSearch {
public:
  StringSearch(const Model& model, const Expr& last) : model_(model), last_(last), interpreter_(model) {}

  std::optional<Trace> run(const Trace& first) {
    consider(first);
    while (!found_ && !waiting_.empty() && work_ < mostWork) {
      const Trace trace = std::move(waiting_.extract(waiting_.begin()).mapped());
      if (const std::optional<Obstacle> obstacle = obstacleOf(trace)) {
        vary(trace, ingredientsOf(trace, *obstacle));
      }
    }
    return found_;
  }

private:
  /// In steps replayed.
  static constexpr std::size_t mostWork = 40'000;
  static constexpr std::size_t mostBytes = 200;

  /// How far the condition is from having that truth value.
  std::size_t distanceOf(const Expr& condition, bool wanted, const Obstacle& at) const {
    const auto value = [&](const Expr& expr) { return evaluate(model_, at.state, expr, at.bindings); };
    if (condition.is(Op::Not)) {
      return distanceOf(condition[0], !wanted, at);
    }
    if (condition.is(Op::And) || condition.is(Op::Or)) {
      const bool needsAll = condition.is(Op::And) == wanted;
      std::size_t total = needsAll ? 0 : SIZE_MAX;
      for (const Expr& operand : condition.operands()) {
        const std::size_t own = distanceOf(operand, wanted, at);
        total = needsAll ? total + own : std::min(total, own);
      }
      return total;
    }
    if (value(condition).truth() == wanted) {
      return 0;
    }
    constexpr std::int64_t miss = 20;
    if (condition.is(wanted ? Op::Equal : Op::NotEqual) && condition[0].sort().is(Sort::Kind::String)) {
      const std::string left = value(condition[0]).string();
      return miss + std::min<std::size_t>(miss, llvm::StringRef(left).edit_distance(value(condition[1]).string()));
    }
    if (isComparison(condition.op()) && condition[0].sort().isNumeric()) {
      const Number gap = (value(condition[0]).number() - value(condition[1]).number()).abs().floor();
      return miss + std::min(gap, Number(miss)).toInt64().value_or(0);
    }
    return miss;
  }

  /// Nothing if there is none. Throws an `Error` where a value is beyond the limits.
  std::optional<Obstacle> obstacleOf(const Trace& trace) {
    Obstacle at{.condition = last_, .state = interpreter_.start(trace.start).value_or(State())};
    while (at.step < trace.steps.size() && interpreter_.advance(at.state, trace.steps[at.step])) {
      ++at.step;
    }
    work_ += at.step + 4;
    if (at.step < trace.steps.size()) {
      const Rule& rule = model_.rules[trace.steps[at.step].rule];
      at.condition = rule.guard;
      at.bindings = bindAll(rule.parameters, trace.steps[at.step].arguments);
    }
    at.distance = distanceOf(at.condition, true, at);
    return at.step == trace.steps.size() && at.distance == 0 ? std::nullopt : std::optional(std::move(at));
  }

  void consider(const Trace& trace) try {
    std::vector<Value> key;
    for (const Step& step : trace.steps) {
      llvm::append_range(key, step.arguments);
    }
    if (found_ || work_ >= mostWork || !seen_.insert(std::move(key)).second) {
      return;
    }
    const std::optional<Obstacle> obstacle = obstacleOf(trace);
    if (!obstacle) {
      found_ = trace;
    } else if (obstacle->distance > 0) {
      waiting_.emplace(std::pair(trace.steps.size() - obstacle->step, obstacle->distance), trace);
    }
  } catch (const Error&) {
    return; // These strings lead beyond the limits on values.
  }

  /// Notes what the expression of that step reads.
  void gather(const Expr& expr, const Trace& trace, std::size_t step, std::set<Id>& fields, Ingredients& all) const {
    if (expr.is(Op::Matches) && expr[1].isConstant()) {
      all.pieces.insert({exampleOf(expr[1].value().string(), false), exampleOf(expr[1].value().string(), true)});
      gather(expr[0], trace, step, fields, all);
      return;
    }
    if (expr.is(Op::Translate) && expr[1].isConstant() && expr[2].isConstant()) {
      const std::string& from = expr[1].value().string();
      all.translations.emplace_back(from, expr[2].value().string());
      all.pieces.insert(
          {std::string(firstCharacters(from, 1)), substring(from, Number(characterCount(from)), mostBytes)});
      gather(expr[0], trace, step, fields, all);
      return;
    }
    if (expr.is(Op::Field)) {
      fields.insert(expr.id());
    } else if (expr.isConstant() && expr.sort().isUnbounded()) {
      all.pieces.insert(plainName(model_, expr.value()));
    } else if (expr.is(Op::Variable) && expr.sort().is(Sort::Kind::String) && step < trace.steps.size()) {
      if (const Id index = model_.rules[trace.steps[step].rule].findParameter(expr.name()); index != none) {
        all.arguments.emplace(step, index);
        all.pieces.insert(trace.steps[step].arguments[index].string());
      }
    }
    for (const Expr& operand : expr.operands()) {
      gather(operand, trace, step, fields, all);
    }
  }

  void addValues(const Expr& expr, const Obstacle& at, Ingredients& all) const {
    if (isQuantifier(expr.op()) || expr.isConstant()) {
      return;
    }
    if (expr.sort().isUnbounded()) {
      all.pieces.insert(plainName(model_, evaluate(model_, at.state, expr, at.bindings)));
    }
    for (const Expr& operand : expr.operands()) {
      addValues(operand, at, all);
    }
  }

  Ingredients ingredientsOf(const Trace& trace, const Obstacle& at) const {
    Ingredients all;
    std::set<Id> fields;
    for (const Expr& conjunct : at.condition.conjuncts()) {
      if (distanceOf(conjunct, true, at) > 0) {
        gather(conjunct, trace, at.step, fields, all);
        addValues(conjunct, at, all);
      }
    }
    for (std::size_t step = at.step; step-- > 0;) {
      forEachEffect(model_.rules[trace.steps[step].rule].effects, [&](const Effect& effect) {
        if (effect.kind == Effect::Kind::Assign && fields.contains(effect.field)) {
          gather(effect.value, trace, step, fields, all);
        }
      });
    }
    for (const auto& [from, to] : all.translations) {
      for (const std::string& piece : std::set(all.pieces)) {
        all.pieces.insert(translate(piece, to, from));
      }
    }
    std::erase_if(all.pieces, [](const std::string& piece) { return piece.size() > mostBytes; });
    return all;
  }

  static std::vector<std::string> variantsOf(const std::string& text, const std::set<std::string>& pieces) {
    const auto length = static_cast<std::int64_t>(characterCount(text));
    const auto part = [&](std::int64_t first, std::int64_t end) { return substring(text, first, end); };
    std::vector<std::string> variants(pieces.begin(), pieces.end());
    variants.insert(variants.end(), {"", part(2, length + 1), part(1, length)});
    for (const std::string& piece : pieces) {
      variants.insert(variants.end(), {text + piece, piece + text, piece + part(2, length + 1), part(1, length) + piece,
                                       part(1, 2) + piece + part(2, length + 1)});
    }
    for (const std::string& piece : pieces) {
      constexpr std::int64_t mostCuts = 12;
      const auto end = static_cast<std::int64_t>(characterCount(piece)) + 1;
      for (std::int64_t cut = 2; cut < std::min(end, mostCuts); ++cut) {
        variants.insert(variants.end(), {substring(piece, 1, end + 1 - cut), substring(piece, cut, end)});
      }
    }
    std::erase_if(variants, [](const std::string& each) { return each.size() > mostBytes; });
    return variants;
  }

  void vary(const Trace& trace, const Ingredients& all) {
    for (const auto& [step, index] : all.arguments) {
      const std::string& text = trace.steps[step].arguments[index].string();
      for (const std::string& variant : variantsOf(text, all.pieces)) {
        Trace changed = trace;
        changed.steps[step].arguments[index] = variant;
        consider(changed);
        // Strings that are equal mostly have to be.
        for (Step& each : changed.steps) {
          std::replace(each.arguments.begin(), each.arguments.end(), Value(text), Value(variant));
        }
        consider(changed);
      }
    }
  }

  const Model& model_;
  const Expr& last_;
  Interpreter interpreter_;
  /// By the steps that are left, and the distance.
  std::multimap<std::pair<std::size_t, std::size_t>, Trace> waiting_;
  std::set<std::vector<Value>> seen_;
  std::optional<Trace> found_;
  std::size_t work_ = 0;
};

} // namespace

bool hasPlainStrings(const Model& model) {
  const std::function<bool(const Expr&)> isPlain = [&](const Expr& expr) {
    if (const Expr* text = testedString(expr)) {
      return isPlain(*text);
    }
    const bool isOnNumbers = expr.is(Op::Floor) || expr.is(Op::ToNumber) || isInDoubles(expr.op());
    return (!isNamedFunction(expr.op()) || isOnNumbers) && llvm::all_of(expr.operands(), isPlain);
  };
  bool arePlain = true;
  forEachExpr(model, [&](const Expr& expr, const Place& /*place*/) { arePlain = arePlain && isPlain(expr); });
  return arePlain;
}

std::optional<Trace> withFittingStrings(const Model& model, const Trace& trace, const Expr& last) {
  return Interpreter(model).start(trace.start) ? StringSearch(model, last).run(trace) : std::nullopt;
}

} // namespace lowerc::backends::smt
