// Numerals without an exponent are ordered by the number of their digits before the point, and then digit by digit.
// So it is enough to keep the digits while they start those of some cut, and after that their rank among all cuts.
#include "ir/regex/conditions.h"
#include "passes/abstract/data/number_tests.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lowerc::passes {

using namespace ir;

namespace {

class NumeralSorter {
public:
  NumeralSorter(const NumberTests& tests, const std::vector<Cut>& edges)
      : syntax_(dfaOf(Expr::apply(Op::IsNumber, {placeholder(Sort::string())}))), period_(tests.period) {
    if (!tests.decimals.empty() || tests.period > 1) {
      mostDecimals_ = tests.decimals.empty() ? 1 : *tests.decimals.rbegin() + 1;
    }
    for (const Cut& cut : edges) {
      const std::string numeral = cut.at.abs().str();
      const auto [whole, fraction] = llvm::StringRef(numeral).ltrim('0').split('.');
      const std::string digits = whole.str() + fraction.str();
      bounds_.push_back({cut, static_cast<char32_t>(whole.size()), {digits.begin(), digits.end()}});
      mostWhole_ = std::max(mostWhole_, bounds_.back().whole);
      width_ = std::max(width_, digits.size());
    }
    for (Bound& bound : bounds_) {
      bound.digits.resize(width_, '0');
      sorted_.push_back(bound.digits);
    }
    sorted_.emplace_back(width_, '0');
    llvm::sort(sorted_);
    sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
  }

  ByteClasses classes() const {
    ByteClasses classes = syntax_->classes();
    classes.isolate("0123456789-");
    return classes;
  }

  static Dfa::Key first() {
    Dfa::Key key;
    key.resize(Digits);
    return key;
  }

  Dfa::Key next(Dfa::Key key, unsigned char byte) const {
    key[Syntax] = syntax_->step(static_cast<Dfa::State>(key[Syntax]), byte);
    if (key[Part] == InExponent || byte == 'e' || byte == 'E' || isHopeless(key)) {
      Dfa::Key rest = first();
      rest[Syntax] = key[Syntax];
      rest[Part] = InExponent;
      return rest;
    }
    if (byte == '-') {
      key[IsNegative] = 1;
    } else if (byte == '.') {
      key[Part] = InFraction;
    } else if (llvm::isDigit(static_cast<char>(byte))) {
      readDigit(key, byte);
    }
    return key;
  }

  Dfa::Outlook judge(const Dfa::Key& key) const {
    if (syntax_->outlook(static_cast<Dfa::State>(key[Syntax])).outcome == 0) {
      return {outcomeOf(first()), isHopeless(key)};
    }
    return {key[Part] == InExponent ? hasExponent : outcomeOf(key)};
  }

private:
  /// The positions in a key. `Rank` is 0 while the digits are kept, and then how many of `sorted_` are below them.
  enum Slot : std::size_t { Syntax, Part, IsNegative, Whole, Remainder, Decimals, LastDecimal, Rank, Digits };
  enum Parts : char32_t { InWhole, InFraction, InExponent };

  struct Bound {
    Cut cut;
    char32_t whole;
    Dfa::Key digits;
  };

  bool isHopeless(const Dfa::Key& key) const {
    return syntax_->outlook(static_cast<Dfa::State>(key[Syntax])).isSettled;
  }

  void readDigit(Dfa::Key& key, char32_t digit) const {
    if (key[Part] == InFraction) {
      key[Decimals] = std::min<char32_t>(key[Decimals] + 1, mostDecimals_);
      if (digit != '0') {
        key[LastDecimal] = key[Decimals];
      }
    } else if (key[Whole] == 0 && digit == '0') {
      return;
    } else {
      key[Whole] = std::min<char32_t>(key[Whole] + 1, mostWhole_ + 1);
      key[Remainder] = (key[Remainder] * 10 + digit - '0') % period_;
    }
    if (key[Rank] != 0 || (key.size() == Digits + width_ && digit == '0')) {
      return;
    }
    key += digit;
    const Dfa::Key digits = key.substr(Digits);
    if (const auto above = llvm::lower_bound(sorted_, digits); above == sorted_.end() || !above->starts_with(digits)) {
      key.resize(Digits);
      key[Rank] = above - sorted_.begin();
    }
  }

  /// Compares the size of the number that has been read with that of a bound.
  std::strong_ordering compare(const Dfa::Key& key, char32_t whole, const Dfa::Key& digits) const {
    if (key[Whole] != whole) {
      return key[Whole] <=> whole;
    }
    if (key[Rank] != 0) {
      return digits > sorted_[key[Rank] - 1] ? std::strong_ordering::less : std::strong_ordering::greater;
    }
    Dfa::Key read = key.substr(Digits);
    read.resize(width_, '0');
    return read <=> digits;
  }

  int outcomeOf(const Dfa::Key& key) const {
    const bool isNegative = key[IsNegative] != 0 && std::is_neq(compare(key, 0, sorted_.front()));
    const auto isPassed = [&](const Bound& bound) {
      if (isNegative != (bound.cut.at < 0)) {
        return !isNegative;
      }
      const std::strong_ordering order = compare(key, bound.whole, bound.digits);
      return std::is_eq(order) ? !bound.cut.isAbove : std::is_gt(order) != isNegative;
    };
    const std::int64_t interval = llvm::partition_point(bounds_, isPassed) - bounds_.begin();
    const std::int64_t remainder = isNegative ? (period_ - key[Remainder]) % period_ : key[Remainder];
    return static_cast<int>((interval * period_ + remainder) * (mostDecimals_ + 1) + key[LastDecimal]);
  }

  SharedDfa syntax_;
  std::int64_t period_;
  /// Decimals and digits before the point are counted no further.
  char32_t mostDecimals_ = 0;
  char32_t mostWhole_ = 0;
  /// The digits of all bounds are filled up with zeros to this many.
  std::size_t width_ = 0;
  std::vector<Bound> bounds_;
  /// Their digits, and those of zero.
  std::vector<Dfa::Key> sorted_;
};

} // namespace

SharedDfa numeralSorter(const NumberTests& tests) {
  const Intervals intervals(tests);
  if (!llvm::all_of(intervals.edges(), [](const Cut& cut) { return cut.at.isDecimal(); })) {
    return nullptr;
  }
  const auto sorter = std::make_shared<const NumeralSorter>(tests, intervals.edges());
  return std::make_shared<Dfa>(
      sorter->classes(), NumeralSorter::first(),
      [sorter](const Dfa::Key& key, unsigned char byte) { return sorter->next(key, byte); },
      [sorter](const Dfa::Key& key) { return sorter->judge(key); });
}

} // namespace lowerc::passes
