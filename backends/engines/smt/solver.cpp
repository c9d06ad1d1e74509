// No formula has a quantifier. One over a history is spelled out for the objects that a run has made; an unknown past
// adds an unknown function of what the quantifier's body takes from outside, so that equal questions get equal answers.
#include "backends/engines/smt/solver.h"

#include "backends/common/budget.h"
#include "backends/engines/smt/arithmetic.h"
#include "ir/analysis/histories.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <mutex>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

bool comparesNumerals(const Expr& call) {
  return isComparison(call.op()) && call[0].sort().isNumeric() && !call[1].isConstant() &&
         call.contains([](const Expr& node) { return node.is(Op::ToNumber); });
}

} // namespace

Solver::Solver(z3::context& context, const Model& model, StringSolver* strings, const Resources& resources)
    : context_(context), model_(model), resources_(resources), histories_(historyClasses(model)),
      texts_(strings != nullptr ? symbolicStrings(context, model, *strings, wholeness_) : sequenceStrings(context)),
      rounding_(context, model, wholeness_), z3_(context, z3::solver::simple()), solution_(context) {
  // Solutions are read once and thrown away. Z3 has no way to say so but for the whole process.
  static std::once_flag once;
  std::call_once(once, [] { z3::set_param("model.compact", false); });
  // The older solver for arithmetic is quicker on many small questions, and a library leaves signals alone.
  z3_.set("arith.solver", 2U);
  z3_.set("arith.propagate_eqs", false);
  z3_.set("ctrl_c", false);
  // Z3 counts little of its work on sequences as effort, so only time bounds a check. They serve to find runs, and
  // a check that is cut short changes no verdict but to `unknown`.
  constexpr std::chrono::seconds mostOnSequences(3);
  const auto now = std::chrono::steady_clock::now();
  const auto deadline = strings == nullptr ? std::min(resources.deadline, now + mostOnSequences) : resources.deadline;
  if (deadline != Resources().deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now);
    z3_.set("timeout", static_cast<unsigned>(std::clamp<std::int64_t>(left.count(), 1, INT32_MAX)));
  }
}

z3::sort Solver::sortOf(const Sort& sort) {
  // What is only ever equal or not is kept out of the arithmetic.
  if (sort.is(Sort::Kind::Enum)) {
    return context_.bv_sort(std::bit_width(static_cast<unsigned>(membersOf(sort))));
  }
  return sort.is(Sort::Kind::Bool)      ? context_.bool_sort()
         : sort.is(Sort::Kind::String)  ? texts_->sort()
         : sort.is(Sort::Kind::Decimal) ? context_.real_sort()
                                        : context_.int_sort();
}

int Solver::membersOf(const Sort& enumeration) const {
  return enumeration.id == none ? static_cast<int>(enumeration.high) + 1
                                : countOf(model_.enumerations[enumeration.id].members);
}

z3::expr Solver::fresh(const Sort& sort) {
  z3::expr unknown = context_.constant(context_.int_symbol(++unknowns_), sortOf(sort));
  add(fits(unknown, sort));
  return unknown;
}

z3::expr Solver::named(const z3::expr& term) {
  if (term.is_const()) {
    return term;
  }
  if (const auto known = names_.find(term.id()); known != names_.end()) {
    return known->second.second;
  }
  z3::expr unknown = context_.constant(context_.int_symbol(++unknowns_), term.get_sort());
  add(unknown == term);
  names_.try_emplace(term.id(), term, unknown);
  return unknown;
}

z3::expr Solver::implying(const z3::expr& condition) {
  z3::expr unknown = fresh(Sort::boolean());
  add(z3::implies(unknown, condition));
  return unknown;
}

z3::expr Solver::constant(const Value& value, const Sort& sort) {
  if (value.isNumber()) {
    const z3::expr number = numeral(context_, value.number());
    return sort.is(Sort::Kind::Decimal) ? asReal(number).simplify() : number;
  }
  if (value.isMember()) {
    return context_.num_val(value.member().index, sortOf(sort));
  }
  return value.isBool()     ? truth(value.truth())
         : value.isString() ? texts_->constant(value.string())
                            : context_.int_val(value.object());
}

z3::expr Solver::fits(const z3::expr& value, const Sort& sort) {
  if (sort.is(Sort::Kind::Enum)) {
    return z3::ult(value, membersOf(sort));
  }
  if (sort.is(Sort::Kind::Range)) {
    return value >= context_.int_val(sort.low) && value <= context_.int_val(sort.high);
  }
  if (!sort.is(Sort::Kind::Ref)) {
    return truth(true);
  }
  z3::expr isObject = value == none;
  for (const Id object : model_.objectsOf(sort.id)) {
    isObject = isObject || value == object;
  }
  return isObject;
}

z3::expr Solver::read(const Expr& access, const SymbolicState& state, const Scope& scope) {
  const bool isLocation = access.is(Op::At);
  z3::expr result = isLocation ? truth(false) : constant(model_.fields[access.id()].initial, access.sort());
  if (isHistory(access[0].sort().id) && access[0].is(Op::Variable)) {
    const Record* record = scope.records.at(access[0].name());
    return record != nullptr ? record->fields.at(access.id()) : result;
  }
  const auto readOf = [&](Id object) {
    return isLocation ? state.cells.at({object, none}) == access.id() : state.cells.at({object, access.id()});
  };
  if (const Id object = namedObject(access[0]); object != none) {
    return readOf(object);
  }
  const z3::expr reference = translate(access[0], state, scope);
  for (const Id object : model_.objectsOf(access[0].sort().id)) {
    result = z3::ite(reference == object, readOf(object), result);
  }
  return result;
}

z3::expr Solver::countInPast(const Expr& count, const SymbolicState& state, const Scope& scope) {
  const QuantifierShape split = shapeOf(count);
  z3::expr_vector arguments(context_);
  z3::sort_vector domain(context_);
  for (const Expr& hole : split.holes) {
    arguments.push_back(translate(hole, state, scope));
    domain.push_back(arguments.back().get_sort());
  }
  // What a body says of another history changes as that grows.
  const auto hasGrown = [&](const Expr& node) {
    return isQuantifier(node.op()) &&
           llvm::any_of(state.records, [&](const Record& record) { return record.owner == node.id(); });
  };
  const Id shape = shapes_.try_emplace(split.shape, countOf(shapes_)).first->second;
  const std::string name = "past" + std::to_string(shape) + (split.shape[0].contains(hasGrown) ? "later" : "");
  z3::expr number = absolute(context_.function(name.c_str(), domain, context_.int_sort())(arguments));
  for (const Expr& wider : widerCounts(count)) {
    number = z3::min(number, countInPast(wider, state, scope));
  }
  return number;
}

z3::expr Solver::quantified(const Expr& expr, const SymbolicState& state, const Scope& scope) {
  const Expr body = expr.is(Op::Forall) ? !expr[0] : expr[0];
  z3::expr_vector matches(context_);
  Scope inner = scope;
  for (const Record& record : state.records) {
    if (record.owner == expr.id()) {
      inner.records[expr.name()] = &record;
      matches.push_back(record.isThere && translate(body, state, inner));
    }
  }
  for (const Id object : model_.objectsOf(expr.id())) {
    inner.values.insert_or_assign(expr.name(), context_.int_val(object));
    matches.push_back(translate(body, state, inner));
  }
  z3::expr count = context_.int_val(0);
  if (state.hasNoPast && isHistory(expr.id())) {
    count = z3::ite(*state.hasNoPast, count, countInPast(asCount(expr), state, scope));
  }
  if (!expr.is(Op::Count)) {
    const z3::expr isSome = count > 0 || z3::mk_or(matches);
    return expr.is(Op::Exists) ? isSome : !isSome;
  }
  for (const z3::expr& match : matches) {
    count = count + z3::ite(match, context_.int_val(1), context_.int_val(0));
  }
  return count;
}

z3::expr Solver::translate(const Expr& expr, const SymbolicState& state, const Scope& scope) {
  Translations known;
  return translateOnce(expr, state, scope, known);
}

z3::expr Solver::translateOnce(const Expr& expr, const SymbolicState& state, const Scope& scope, Translations& known) {
  return getOrCreate(known, expr, [&] { return translateNode(expr, state, scope, known); });
}

z3::expr Solver::translateNode(const Expr& expr, const SymbolicState& state, const Scope& scope, Translations& known) {
  if (expr.sort().is(Sort::Kind::Ref) && isHistory(expr.sort().id)) {
    throw Error(code::unsupported, {},
                "smt can compare the objects of a history only with one another, and read their fields");
  }
  if (expr.isConstant()) {
    return constant(expr.value(), expr.sort());
  }
  if (expr.is(Op::Variable) || expr.is(Op::Predicate)) {
    return expr.is(Op::Variable) ? scope.values.at(expr.name())
                                 : translate(model_.predicates[expr.id()].body, state, {.matters = scope.matters});
  }
  if (expr.is(Op::Field) || expr.is(Op::At) || isQuantifier(expr.op())) {
    return isQuantifier(expr.op()) ? quantified(expr, state, scope) : read(expr, state, scope);
  }
  if (const Expr* text = texts_->subjectOf(expr)) {
    return texts_->test(expr, translateOnce(*text, state, scope, known), scope.matters.value_or(truth(true)));
  }
  const auto isRecord = [&](const Expr& side) {
    return side.is(Op::Variable) && side.sort().is(Sort::Kind::Ref) && isHistory(side.sort().id);
  };
  if (isEquality(expr.op()) && llvm::all_of(expr.operands(), isRecord)) {
    return truth((scope.records.at(expr[0].name()) == scope.records.at(expr[1].name())) == expr.is(Op::Equal));
  }
  const z3::expr_vector operands =
      termsFor(context_, expr.operands(), [&](const Expr& each) { return translateOnce(each, state, scope, known); });
  return apply(expr, operands, scope.matters.value_or(truth(true)));
}

z3::expr Solver::apply(const Expr& call, const z3::expr_vector& operands, const z3::expr& matters) {
  std::optional<z3::expr> result;
  if (isInDoubles(call.op())) {
    result = rounding_.apply(call.op(), operands, matters);
  } else if (!call[0].sort().is(Sort::Kind::String)) {
    result = applyOperator(call.op(), operands);
    if (comparesNumerals(call)) {
      // No number of branches would show that no whole number lies between two that are next to each other.
      const z3::expr gap = applyOperator(Op::Subtract, operands[0], operands[1]);
      add(z3::implies(wholeness_.of(operands[0]) && wholeness_.of(operands[1]), gap <= -1 || gap == 0 || gap >= 1));
    } else if (call.is(Op::Floor) && result) {
      add(wholeness_.of(operands[0]) == applyOperator(Op::Equal, *result, operands[0]));
    }
  }
  const z3::expr value = result ? *result : texts_->apply(call, operands, matters);
  return call.sort().is(Sort::Kind::Decimal) ? asReal(value) : value;
}

z3::expr Solver::translateAs(const Sort& sort, const Expr& expr, const SymbolicState& state, const Scope& scope) {
  const z3::expr value = translate(expr, state, scope);
  return sort.is(Sort::Kind::Decimal) ? asReal(value) : value;
}

bool Solver::mayBe(const std::vector<z3::expr>& assumptions) {
  for (const std::vector<z3::expr>* facts : {&texts_->facts, &rounding_.facts, &wholeness_.facts}) {
    for (std::size_t& added = factsAdded_[facts]; added < facts->size(); ++added) {
      add((*facts)[added]);
    }
  }
  const z3::expr_vector assumed = termsFor(context_, assumptions, std::identity());
  ++checks_;
  // Z3 may branch without end on integers that meet the error of rounding, ever more slowly.
  constexpr unsigned mostWithRounding = 600'000;
  context_.set("rlimit", static_cast<int>(rounding_.isUsed() ? std::min(mostEffort_, mostWithRounding) : mostEffort_));
  z3::check_result result = z3::unknown;
  checkBudget(resources_);
  try {
    const std::stop_callback interruption(resources_.end(), [&] { context_.interrupt(); });
    result = z3_.check(assumed);
  } catch (const z3::exception&) {
    result = z3::unknown; // It throws on some mixtures of strings and arithmetic.
  }
  checkBudget(resources_, Z3_get_estimated_alloc_size());
  return result == z3::unknown ? throw Undecided() : result == z3::sat;
}

bool Solver::canBe(const std::vector<z3::expr>& assumptions) {
  constexpr int mostRounds = 200;
  // A long chain of operations has ever more facts to learn. Without them, a solution may only be false.
  constexpr int mostRoundsOfNumbers = 16;
  for (int round = 0; round < mostRounds; ++round) {
    if (!mayBe(assumptions)) {
      return false;
    }
    solution_ = z3_.get_model();
    const bool isWholeRight = round >= mostRoundsOfNumbers || wholeness_.accepts(solution_);
    if ((round >= mostRoundsOfNumbers || rounding_.accepts(solution_)) && isWholeRight && texts_->accepts(solution_)) {
      return true;
    }
  }
  throw Undecided();
}

std::uint64_t Solver::effort() const {
  const z3::stats statistics = z3_.statistics();
  for (unsigned index = 0; index < statistics.size(); ++index) {
    if (statistics.key(index) == "rlimit count") {
      return statistics.is_uint(index) ? statistics.uint_value(index)
                                       : static_cast<std::uint64_t>(statistics.double_value(index));
    }
  }
  return 0;
}

Value Solver::valueOf(const z3::expr& term, const Sort& sort, const std::string& name) {
  if (sort.is(Sort::Kind::Bool)) {
    return Value(holds(term));
  }
  if (sort.is(Sort::Kind::String)) {
    return texts_->valueOf(solution_, term, name);
  }
  const std::optional<Number> number = numberOf(solution_.eval(term, true));
  if (!number) {
    throw Undecided();
  }
  const int code = static_cast<int>(number->toInt64().value_or(0));
  return sort.is(Sort::Kind::Enum)  ? Value(EnumMember{sort.id, code})
         : sort.is(Sort::Kind::Ref) ? Value(ObjectRef{code})
                                    : Value(*number);
}

} // namespace lowerc::backends::smt
