#include "passes/abstract/data/distinctions.h"

#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Whether it is the placeholder for numbers, or reads a number from a string that automata can follow.
bool isTestedNumber(const Expr& term) {
  if (term.is(Op::ToNumber)) {
    return dfaOf(Expr::apply(Op::IsNumber, {term[0]})) != nullptr;
  }
  return isVariable(term) && term.sort().isNumeric();
}

bool isPlainTest(const Expr& test) {
  if (isConnective(test.op())) {
    return llvm::all_of(test.operands(), isPlainTest);
  }
  if (isComparison(test.op())) {
    return test[1].isConstant() && isVariable(test[0].is(Op::ToNumber) ? test[0][0] : test[0]);
  }
  return (test.is(Op::IsNumber) || test.is(Op::IsInteger)) && isVariable(test[0]);
}

/// `factor * number + offset`, with whole constants.
struct LinearForm {
  Expr number;
  Number factor = 1;
  Number offset;
};

std::optional<LinearForm> linearFormOf(const Expr& term) {
  constexpr std::int64_t largest = 1'000'000;
  if (isTestedNumber(term)) {
    return LinearForm{term};
  }
  const Expr* operand = monotoneOperand(term);
  const auto isFraction = [](const Expr& each) { return each.isConstant() && !each.sort().isWhole(); };
  if (operand == nullptr || term.is(Op::Divide) || term.is(Op::DoubleDivide) ||
      llvm::any_of(term.operands(), isFraction)) {
    return std::nullopt;
  }
  std::optional<LinearForm> form = linearFormOf(*operand);
  if (!form) {
    return std::nullopt;
  }
  const auto applied = [&](const Number& value) {
    return replaced(term, *operand, Expr::number(value)).value().number();
  };
  const Number offset = applied(form->offset);
  form = {form->number, applied(form->offset + form->factor) - offset, offset};
  return form->factor.abs() <= largest && offset.abs() <= largest ? form : std::nullopt;
}

class TestReader {
public:
  TestReader(Distinctions& found, bool isTelling) : found_(found), isTelling_(isTelling) {}

  std::optional<Difficulty> read(const Expr& test) {
    if (test.isConstant()) {
      return Difficulty::Plain;
    }
    const bool isPlain = isPlainTest(test);
    if (isPlain && isEquality(test.op()) && test[1].value().isString()) {
      found_.words.insert(test[1].value().string());
      return Difficulty::Plain;
    }
    if (!(isPlain && isConnective(test.op())) && !readsNumber(test) && dfaOf(test) != nullptr) {
      addOnce(found_.regular, test);
      return isPlain ? Difficulty::Plain : Difficulty::Regular;
    }
    if (isConnective(test.op())) {
      return readEach(test.operands());
    }
    if (const std::optional<Difficulty> difficulty = readComparison(test)) {
      return isPlain ? Difficulty::Plain : difficulty;
    }
    const bool countsDecimals = readDecimals(test);
    if (!countsDecimals && !readRemainders(test)) {
      return std::nullopt;
    }
    addOnce(found_.periodic, test);
    return countsDecimals ? Difficulty::Monotone : Difficulty::Periodic;
  }

private:
  static bool readsNumber(const Expr& test) {
    return test.contains(
        [](const Expr& node) { return node.is(Op::ToNumber) || (isVariable(node) && node.sort().isNumeric()); });
  }

  std::optional<Difficulty> readEach(const std::vector<Expr>& tests) {
    Difficulty hardest = Difficulty::Plain;
    for (const Expr& test : tests) {
      const std::optional<Difficulty> difficulty = read(test);
      if (!difficulty) {
        return std::nullopt;
      }
      hardest = std::max(hardest, *difficulty);
    }
    return hardest;
  }

  NumberTests& testsOf(const Expr& term) {
    const auto known = llvm::find_if(found_.numbers, [&](const NumberTests& tests) { return tests.term == term; });
    return known != found_.numbers.end() ? *known : found_.numbers.emplace_back(NumberTests{term});
  }

  std::optional<Difficulty> readComparison(const Expr& test) {
    if (!isComparison(test.op()) || !test[1].isConstant() || !test[1].value().isNumber()) {
      return std::nullopt;
    }
    Number landmark = test[1].value().number();
    std::set<Cut> cuts = {{landmark, test.is(Op::LessEqual) || test.is(Op::Greater)}};
    if (isEquality(test.op())) {
      cuts.insert({landmark, true});
    }
    Expr term = test[0];
    for (const Expr* operand = monotoneOperand(term); operand != nullptr; operand = monotoneOperand(term)) {
      if (!moveToOperand(term, cuts)) {
        return Difficulty::Monotone;
      }
      landmark = solvedForOperand(term, landmark);
      term = Expr(*operand);
    }
    if (term.is(Op::Length)) {
      return readLength(term, cuts);
    }
    if (!isTestedNumber(term)) {
      return std::nullopt;
    }
    NumberTests& tests = testsOf(term);
    if (cuts.size() == 2) {
      tests.bands.emplace(*cuts.begin(), *cuts.rbegin());
    } else {
      tests.cuts.insert(cuts.begin(), cuts.end());
    }
    if (isTelling_ && landmark.isDecimal()) {
      tests.landmarks.insert(landmark);
    }
    return term.is(Op::ToNumber) && !isVariable(term[0]) ? Difficulty::Regular : Difficulty::Monotone;
  }

  /// Returns false if the operand cannot change the outcome.
  static bool moveToOperand(const Expr& term, std::set<Cut>& cuts) {
    std::set<Cut> moved;
    for (const Cut& cut : cuts) {
      // The ends of a band cancel where they meet.
      if (const std::optional<Cut> each = cutOnOperand(term, cut); each && moved.erase(*each) == 0) {
        moved.insert(*each);
      }
    }
    cuts = std::move(moved);
    return !cuts.empty();
  }

  std::optional<Difficulty> readLength(const Expr& length, const std::set<Cut>& cuts) {
    std::vector<Expr> tests;
    for (const Cut& cut : cuts) {
      tests.push_back(Expr::apply(cut.isAbove ? Op::LessEqual : Op::Less, {length, Expr::number(cut.at)}));
      if (dfaOf(tests.back()) == nullptr) {
        return std::nullopt;
      }
    }
    return readEach(tests);
  }

  /// `floor(x * 100) = x * 100` asks for at most two decimals.
  bool readDecimals(const Expr& test) {
    if (!isEquality(test.op())) {
      return false;
    }
    const Expr& scaled = test[test[0].is(Op::Floor) ? 1 : 0];
    const Expr& floored = test[test[0].is(Op::Floor) ? 0 : 1];
    if (!floored.is(Op::Floor) || floored[0] != scaled) {
      return false;
    }
    const bool hasFactor = scaled.is(Op::Multiply) && scaled[1].isConstant();
    const std::string factor = hasFactor ? scaled[1].value().number().str() : "1";
    const Expr& number = hasFactor ? scaled[0] : scaled;
    if (factor != "1" + std::string(factor.size() - 1, '0') || !isTestedNumber(number)) {
      return false;
    }
    testsOf(number).decimals.insert(static_cast<int>(factor.size()) - 1);
    return true;
  }

  /// Whether the placeholder is only read under remainders by constants.
  bool readRemainders(const Expr& expr) {
    constexpr std::int64_t longestPeriod = 1000;
    const bool isRemainder = (expr.is(Op::Modulo) || expr.is(Op::DoubleModulo)) && expr[1].isConstant();
    const std::optional<LinearForm> form = isRemainder ? linearFormOf(expr[0]) : std::nullopt;
    if (!form) {
      return !isVariable(expr) && llvm::all_of(expr.operands(), [&](const Expr& each) { return readRemainders(each); });
    }
    const std::int64_t divisor = expr[1].value().number().abs().toInt64().value_or(0);
    if (divisor == 0 || divisor > longestPeriod) {
      return false;
    }
    NumberTests& tests = testsOf(form->number);
    // A period of 1 means that there are no remainders.
    tests.period = std::lcm(tests.period, std::max<std::int64_t>(divisor, 2));
    const Number zero = (-form->offset / form->factor).floor();
    tests.seams.insert({{zero, false}, {zero, true}});
    const bool isRounded = expr.contains([](const Expr& node) { return isInDoubles(node.op()); });
    tests.roundsRemainders = tests.roundsRemainders || isRounded;
    tests.hasOtherRemainders =
        tests.hasOtherRemainders || !isRounded || form->number != (expr[0].is(Op::ToDouble) ? expr[0][0] : expr[0]);
    return tests.period <= longestPeriod;
  }

  Distinctions& found_;
  bool isTelling_;
};

} // namespace

Expr subjectOf(const Sort& sort) {
  return placeholder(sort.isNumeric() ? Sort::decimal() : sort);
}

Value valueFor(const Expr& expr, const Value& subject) {
  if (expr.operands().empty()) {
    return expr.isConstant() ? expr.value() : subject;
  }
  return applyFunction(expr.op(),
                       mapToVector(expr.operands(), [&](const Expr& each) { return valueFor(each, subject); }));
}

std::optional<Difficulty> Distinctions::add(const Expr& test, bool isTelling) try {
  return TestReader(*this, isTelling).read(test);
} catch (const Error&) {
  return std::nullopt; // A number outgrew exact arithmetic.
}

std::optional<Difficulty> difficultyOf(const Expr& test) {
  return Distinctions().add(test, false);
}

Kinds::Kinds(const Distinctions& distinctions)
    : distinctions_(distinctions),
      automata_(mapToVector(distinctions.regular, [](const Expr& test) { return dfaOf(test); })),
      intervals_(distinctions.numbers.begin(), distinctions.numbers.end()) {}

Kinds::Kind Kinds::of(const Value& value) const {
  if (value.isString() && distinctions_.words.contains(value.string())) {
    Kind spelled(value.string().begin(), value.string().end());
    spelled.push_back(INT32_MAX);
    return spelled;
  }
  return withoutNumber(value, intervals_.size());
}

std::vector<Kinds::Kind> Kinds::withAnyNumber(const Value& value, std::size_t index) const {
  std::vector<Kind> kinds(intervals_[index].classCount(), withoutNumber(value, index));
  for (std::size_t each = 0; each < kinds.size(); ++each) {
    kinds[each][index] = static_cast<int>(each);
  }
  return kinds;
}

Kinds::Kind Kinds::withoutNumber(const Value& value, std::size_t index) const {
  Kind kind;
  for (std::size_t each = 0; each < intervals_.size(); ++each) {
    kind.push_back(
        each == index ? 0 : intervals_[each].classOf(valueFor(distinctions_.numbers[each].term, value).number()));
  }
  for (const SharedDfa& dfa : automata_) {
    kind.push_back(dfa->accepts(value.string()) ? 1 : 0);
  }
  for (const Expr& test : distinctions_.periodic) {
    kind.push_back(valueFor(test, value).truth() ? 1 : 0);
  }
  return kind;
}

} // namespace lowerc::passes
