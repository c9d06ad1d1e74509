// Every fact here is true of all strings, so a solver that finds no solution has shown that there is none. A fact
// speaks of lengths, of numbers, or of tests that automata decide, such as how a concatenation ends.
#include "backends/engines/smt/string_axioms.h"

#include "backends/engines/smt/arithmetic.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/doubles.h"
#include "ir/core/expr.h"
#include "ir/core/ranges.h"
#include "ir/core/strings.h"
#include "ir/semantics/values.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

/// Longer constants make large automata, and their beginning or end says enough.
constexpr std::size_t mostPieceLength = 40;

/// Whether a number can arise that has no numeral.
bool hasQuotients(const Model& model) {
  const auto isQuotient = [](const Value& value) { return value.isNumber() && !value.number().isDecimal(); };
  bool found = llvm::any_of(model.fields, [&](const Field& field) { return isQuotient(field.initial); });
  for (const Object& object : model.objects) {
    found = found || llvm::any_of(llvm::make_second_range(object.values), isQuotient);
  }
  return found || hasSubterm(model, [&](const Expr& node) {
           return node.is(Op::Divide) || (node.isConstant() && isQuotient(node.value()));
         });
}

std::string endOf(const std::string& text) {
  const std::size_t length = characterCount(text);
  return text.substr(firstCharacters(text, length - std::min(length, mostPieceLength)).size());
}

/// A pattern for the strings that have one of the characters.
std::string havingOneOf(const std::vector<std::string>& characters) {
  return ".*(" + join(mapToVector(characters, llvm::Regex::escape), "|") + ").*";
}

} // namespace

std::optional<Value> StringAxioms::valueOf(const z3::expr& term) const {
  if (const auto found = constants_.find(term.id()); found != constants_.end()) {
    return found->second;
  }
  return term.is_arith() ? numberOf(term.simplify()) : std::nullopt;
}

z3::expr StringAxioms::termOf(const Value& value) {
  if (value.isString()) {
    return texts_.constant(value.string());
  }
  return value.isBool() ? context_.bool_val(value.truth()) : numeral(context_, value.number());
}

z3::expr StringAxioms::unknown(Op op, const std::vector<z3::expr>& operands) {
  z3::expr_vector arguments(context_);
  std::vector<Sort> sorts;
  for (const z3::expr& operand : operands) {
    arguments.push_back(operand.is_arith() ? asReal(operand) : operand);
    sorts.push_back(operand.is_arith() ? Sort::decimal() : Sort::string());
  }
  return uninterpreted(op, resultSort(op, sorts), arguments, texts_.sort());
}

/// Any countable order is that of some rationals.
z3::expr StringAxioms::rankOf(const z3::expr& text) {
  return context_.function("rank", texts_.sort(), context_.real_sort())(text);
}

z3::expr StringAxioms::matches(const z3::expr& text, const std::string& pattern, const z3::expr& matters) {
  return texts_.test(matchesPattern(pattern), text, matters);
}

z3::expr StringAxioms::length(const z3::expr& text) {
  use(Op::Length);
  add(lengthOf(text) >= 0 && (lengthOf(text) == 0) == isEmpty(text));
  return lengthOf(text);
}

void StringAxioms::addOnceUsed(Op op, std::function<z3::expr()> fact) {
  if (used_.contains(op)) {
    add(fact());
  } else {
    waiting_[op].push_back(std::move(fact));
  }
}

void StringAxioms::use(Op op) {
  if (used_.insert(op).second) {
    for (const auto& fact : std::exchange(waiting_[op], {})) {
      add(fact());
    }
  }
}

void StringAxioms::noteConstant(const std::string& text, const z3::expr& symbol) {
  constants_.emplace(symbol.id(), text);
  addOnceUsed(Op::Length, [=, this] { return lengthOf(symbol) == static_cast<int>(characterCount(text)); });
  if (const std::optional<Value> number =
          isNumeral(text) ? tryFunction(Op::ToNumber, std::array{std::optional<Value>(text)}) : Value(Number())) {
    const z3::expr value = asReal(numeral(context_, number->number()));
    addOnceUsed(Op::ToNumber, [=, this] { return numberIn(symbol) == value; });
    if (number->number().str() == text) {
      addOnceUsed(Op::ToString, [=, this] { return unknown(Op::ToString, {value}) == symbol; });
    }
  }
  const auto entry = symbols_.emplace(text, symbol).first;
  if (entry != symbols_.begin()) {
    addOnceUsed(Op::SortsBefore,
                [=, this, lower = std::prev(entry)->second] { return rankOf(lower) < rankOf(symbol); });
  }
  if (std::next(entry) != symbols_.end()) {
    addOnceUsed(Op::SortsBefore,
                [=, this, upper = std::next(entry)->second] { return rankOf(symbol) < rankOf(upper); });
  }
}

/// A test of a string that is computed from another may be a test of that other.
void StringAxioms::pullBack(const Expr& test, const z3::expr& text, const z3::expr& outcome, const z3::expr& matters) {
  const auto found = derivations_.find(text.id());
  if (found == derivations_.end()) {
    return;
  }
  const Expr composed = withVariable(test, subjectOfTests().name(), found->second.function);
  if (const Expr* tested = testedString(composed); tested != nullptr && *tested == subjectOfTests()) {
    add(outcome == texts_.test(composed, found->second.source, matters));
  }
}

void StringAxioms::noteTest(const Expr& test, const z3::expr& text, const z3::expr& outcome, const z3::expr& matters) {
  pullBack(test, text, outcome, matters);
  if (isComparison(test.op()) && test[0].is(Op::Length) && test[0][0] == subjectOfTests()) {
    addOnceUsed(Op::Length, [=, this] {
      return outcome == applyOperator(test.op(), lengthOf(text), numeral(context_, test[1].value().number()));
    });
  } else if (test.is(Op::IsInteger) && test[0] == subjectOfTests()) {
    addOnceUsed(Op::ToNumber, [=, this] {
      return z3::implies(outcome, wholeness_.of(numberIn(text)) && text == unknown(Op::ToString, {numberIn(text)}));
    });
  }
}

z3::expr StringAxioms::equation(const z3::expr& left, const z3::expr& right, const z3::expr& matters) {
  if (valueOf(left) && valueOf(right)) {
    return context_.bool_val(z3::eq(left, right));
  }
  for (const auto& [one, other] : {std::pair(left, right), std::pair(right, left)}) {
    if (const std::optional<Value> value = valueOf(other)) {
      pullBack(equal(subjectOfTests(), Expr::constant(*value)), one, left == right, matters);
    }
  }
  return left == right;
}

std::optional<StringAxioms::Derivation> StringAxioms::derivationOf(Op op, const std::vector<z3::expr>& operands) const {
  std::vector<Expr> arguments;
  std::optional<z3::expr> source;
  for (const z3::expr& operand : operands) {
    const std::optional<Value> value = valueOf(operand);
    if (!value && (source || operand.is_arith())) {
      return std::nullopt;
    }
    if (!value) {
      source = operand;
    }
    arguments.push_back(value ? Expr::constant(*value) : subjectOfTests());
  }
  return source ? std::optional(Derivation{Expr::apply(op, arguments), *source}) : std::nullopt;
}

z3::expr StringAxioms::apply(Op op, const std::vector<z3::expr>& operands, const z3::expr& matters) {
  const std::vector<std::optional<Value>> values =
      mapToVector(operands, [&](const z3::expr& each) { return valueOf(each); });
  if (const std::optional<Value> known = tryFunction(op, values)) {
    return termOf(*known);
  }
  const std::optional<Derivation> derivation = derivationOf(op, operands);
  if (derivation && testedString(derivation->function) != nullptr) {
    return texts_.test(derivation->function, derivation->source, matters);
  }
  use(op);
  z3::expr result = op == Op::SortsBefore ? rankOf(operands[0]) < rankOf(operands[1]) : unknown(op, operands);
  if (derivation && derivation->function.sort().is(Sort::Kind::String)) {
    derivations_.emplace(result.id(), *derivation);
  }
  const auto [entry, isNew] = calls_.try_emplace({result.id(), matters.id()}, Call{op, operands, result, matters});
  if (isNew) {
    describe(entry->second);
  }
  return result;
}

void StringAxioms::describe(const Call& call) {
  const z3::expr& first = call.operands.front();
  const z3::expr& last = call.operands.back();
  switch (call.op) {
  case Op::Length:
    readings_.push_back({call.op, first, call.matters});
    add(call.result == length(first));
    return;
  case Op::ToNumber:
    readings_.push_back({call.op, first, call.matters});
    use(Op::ToString);
    if (const auto* found = lookupOrNull(derivations_, first.id());
        found != nullptr && found->function.is(Op::NormalizeSpace)) {
      add(call.result == apply(Op::ToNumber, {found->source}, call.matters));
    }
    add(apply(Op::IsNumber, {first}, call.matters) || call.result == 0);
    return;
  case Op::StartsWith:
    add(z3::implies(call.result, unknown(Op::Contains, call.operands)));
    [[fallthrough]];
  case Op::Contains:
    add(z3::implies(first == last || isEmpty(last), call.result));
    add(z3::implies(call.result, first == last || length(last) < length(first)));
    return;
  case Op::SortsBefore:
    for (const z3::expr& text : call.operands) {
      add(isEmpty(text) || rankOf(texts_.constant("")) < rankOf(text));
    }
    add(first == last || rankOf(first) != rankOf(last));
    return;
  case Op::Concat:
    describeConcatenation(call);
    return;
  case Op::Substring:
    describeSubstring(call);
    return;
  case Op::SubstringBefore:
  case Op::SubstringAfter:
    describeSplit(call);
    return;
  case Op::NormalizeSpace:
    describeNormalisation(call);
    return;
  case Op::Translate:
    describeTranslation(call);
    return;
  case Op::ToString:
    describeSpelling(call);
    return;
  default:
    return;
  }
}

StringAxioms::Pieces StringAxioms::piecesOf(const z3::expr& text) const {
  if (const std::optional<Value> value = valueOf(text)) {
    return {value->string(), {value->string()}, value->string()};
  }
  return lookupOr(pieces_, text.id(), {});
}

void StringAxioms::describeConcatenation(const Call& call) {
  constexpr std::size_t mostPieces = 4;
  const z3::expr& left = call.operands[0];
  const z3::expr& right = call.operands[1];
  const z3::expr& whole = call.result;
  add(length(whole) == length(left) + length(right));
  add(z3::implies(isEmpty(left), whole == right) && z3::implies(isEmpty(right), whole == left));
  // Either part follows from the whole and the other part.
  const z3::sort text = texts_.sort();
  add(context_.function("withoutEnd", text, text, text)(whole, right) == left);
  add(context_.function("withoutBeginning", text, text, text)(whole, left) == right);
  add(unknown(Op::StartsWith, {whole, left}) && unknown(Op::Contains, {whole, left}) &&
      unknown(Op::Contains, {whole, right}));
  Pieces pieces = piecesOf(left);
  const Pieces later = piecesOf(right);
  if (valueOf(left)) {
    pieces.first += later.first;
  }
  pieces.last = valueOf(right) ? pieces.last + later.last : later.last;
  llvm::append_range(pieces.all, later.all);
  pieces.all.resize(std::min(pieces.all.size(), mostPieces));
  const auto has = [&](Op op, const std::string& piece) {
    const Expr start = Expr::string(std::string(firstCharacters(piece, mostPieceLength)));
    return piece.empty() ? context_.bool_val(true)
                         : texts_.test(Expr::apply(op, {subjectOfTests(), start}), whole, call.matters);
  };
  add(has(Op::StartsWith, pieces.first));
  for (const std::string& piece : pieces.all) {
    add(has(Op::Contains, piece));
  }
  if (!pieces.last.empty()) {
    add(matches(whole, ".*" + llvm::Regex::escape(endOf(pieces.last)), call.matters));
  }
  pieces_.emplace(whole.id(), std::move(pieces));
}

void StringAxioms::describeSubstring(const Call& call) {
  const z3::expr& text = call.operands[0];
  const z3::expr first = z3::max(ceilingOf(call.operands[1]), context_.int_val(1));
  const z3::expr end = z3::min(ceilingOf(call.operands[2]), length(text) + 1);
  add(length(call.result) == z3::max(end - first, context_.int_val(0)));
  add(z3::implies(lengthOf(call.result) == lengthOf(text), call.result == text));
  add(unknown(Op::Contains, {text, call.result}) && (first > 1 || unknown(Op::StartsWith, {text, call.result})));
}

void StringAxioms::describeSplit(const Call& call) {
  const z3::expr& text = call.operands[0];
  const z3::expr& separator = call.operands[1];
  const z3::expr before = unknown(Op::SubstringBefore, call.operands);
  const z3::expr after = unknown(Op::SubstringAfter, call.operands);
  add(z3::ite(apply(Op::Contains, call.operands, call.matters),
              length(before) + length(separator) + length(after) == length(text), isEmpty(before) && isEmpty(after)));
  add(z3::implies(isEmpty(separator), after == text));
  add(unknown(Op::Contains, {text, call.result}) && unknown(Op::StartsWith, {text, before}));
  if (call.op == Op::SubstringBefore) {
    add(isEmpty(separator) || !apply(Op::Contains, {before, separator}, call.matters));
  }
}

void StringAxioms::describeNormalisation(const Call& call) {
  const z3::expr& text = call.operands[0];
  add(matches(call.result, normalizedPattern, call.matters));
  add(matches(text, normalizedPattern, call.matters) == (call.result == text));
  add(matches(text, "[ \t\r\n]*", call.matters) == isEmpty(call.result));
  add(unknown(call.op, {call.result}) == call.result);
  addOnceUsed(Op::Length, [=, this] { return call.result == text || length(call.result) < length(text); });
  addOnceUsed(Op::ToNumber, [=, this] { return numberIn(call.result) == numberIn(text); });
}

void StringAxioms::describeTranslation(const Call& call) {
  const z3::expr& text = call.operands[0];
  const std::optional<Value> from = valueOf(call.operands[1]);
  const std::optional<Value> to = valueOf(call.operands[2]);
  const bool keepsLength = from && to && characterCount(from->string()) <= characterCount(to->string());
  add(keepsLength ? length(call.result) == length(text) : length(call.result) <= length(text));
  if (!from || !to) {
    return;
  }
  const std::string images = translate(from->string(), from->string(), to->string());
  const std::vector<std::string> changed = translatedCharacters(from->string(), to->string());
  std::vector<std::string> gone = changed;
  std::erase_if(gone, [&](const std::string& character) { return images.find(character) != std::string::npos; });
  const z3::expr changes =
      changed.empty() ? context_.bool_val(false) : matches(text, havingOneOf(changed), call.matters);
  add(changes == (call.result != text));
  if (!gone.empty()) {
    add(!matches(call.result, havingOneOf(gone), call.matters));
  }
}

/// A third has no numeral, so nothing is said of a number that may be one.
void StringAxioms::describeSpelling(const Call& call) {
  constexpr int shortScale = 1'000'000;
  const z3::expr& number = call.operands[0];
  if (!hasQuotients_) {
    hasQuotients_ = hasQuotients(model_);
  }
  const z3::expr isNumeral =
      number.is_int() || !*hasQuotients_ ? context_.bool_val(true) : isWhole(number * shortScale);
  add(z3::implies(isNumeral, apply(Op::ToNumber, {call.result}, call.matters) == asReal(number) &&
                                 apply(Op::IsNumber, {call.result}, call.matters) &&
                                 matches(call.result, "-?(0|[1-9][0-9]*)(\\.[0-9]*[1-9])?", call.matters)));
  add(apply(Op::IsInteger, {call.result}, call.matters) == wholeness_.of(number));
  add(apply(Op::StartsWith, {call.result, texts_.constant("-")}, call.matters) == (number < 0));
}

bool StringAxioms::learnResults(const z3::model& solution) {
  // Each result is a new constant, which the next solution may use in its turn.
  constexpr int mostResults = 64;
  if (calls_.empty() || resultsLearned_ >= mostResults) {
    return false;
  }
  std::vector<z3::expr> symbols;
  std::map<unsigned, Value> known;
  for (const auto& [text, symbol] : symbols_) {
    known.emplace(symbols.emplace_back(solution.eval(symbol, true)).id(), text);
  }
  std::vector<std::pair<const Call*, std::vector<std::optional<Value>>>> settled;
  for (const Call& call : llvm::make_second_range(calls_)) {
    std::vector<std::optional<Value>> values;
    for (const z3::expr& operand : call.operands) {
      const auto found = known.find(solution.eval(operand, true).id());
      values.push_back(found != known.end() ? found->second : valueOf(operand));
    }
    const std::optional<Value> result = tryFunction(call.op, values);
    const z3::expr given = solution.eval(call.result, true);
    const auto found = known.find(given.id());
    const bool isWrong = result && (result->isString() ? found == known.end() || found->second != *result
                                                       : result->isBool() && result->truth() != given.is_true());
    if (isWrong && solution.eval(call.matters, true).is_true()) {
      settled.emplace_back(&call, std::move(values));
    }
  }
  for (const auto& [call, values] : settled) {
    z3::expr given = context_.bool_val(true);
    for (const auto& [operand, value] : llvm::zip(call->operands, values)) {
      if (!operand.is_arith()) {
        given = given && operand == termOf(value.value_or(Value()));
      }
    }
    add(z3::implies(given, call->result == termOf(tryFunction(call->op, values).value_or(Value()))));
    ++resultsLearned_;
  }
  return !settled.empty();
}

} // namespace lowerc::backends::smt
