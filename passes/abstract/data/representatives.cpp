// Draws up candidates, the most telling first, and keeps the first few of each kind. For numbers, and for strings that
// are only read as numbers or compared, the candidates meet every kind. For other strings, automata find the rest.
#include "ir/core/diagnostics.h"
#include "ir/core/doubles.h"
#include "ir/core/ranges.h"
#include "ir/regex/search.h"
#include "passes/abstract/data/distinctions.h"
#include "passes/abstract/data/number_tests.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <map>

namespace lowerc::passes {

using namespace ir;

namespace {

Distinctions distinctionsOf(const InputTests& input) {
  Distinctions distinctions;
  for (const Expr& test : input.tests) {
    distinctions.add(test, true);
  }
  for (const Expr& test : input.typeTests) {
    distinctions.add(test, false);
  }
  std::vector<Expr> wholeness;
  for (const NumberTests& tests : distinctions.numbers) {
    if (tests.period > 1 && !input.sort.isWhole()) {
      wholeness.push_back(equal(Expr::apply(Op::Floor, {tests.term}), tests.term));
    }
  }
  // Remainders of fractions are not followed, so fractions must show as a kind of their own.
  for (const Expr& test : wholeness) {
    distinctions.add(test, false);
  }
  return distinctions;
}

/// The words that the patterns in a condition spell out, such as `true`.
std::vector<std::string> wordsOfPatterns(const Expr& condition) {
  constexpr std::size_t shortest = 3;
  std::vector<std::string> words;
  condition.visit([&](const Expr& node) {
    llvm::StringRef rest = node.is(Op::Matches) ? llvm::StringRef(node[1].value().string()) : "";
    while (!(rest = rest.drop_until(llvm::isAlpha)).empty()) {
      const llvm::StringRef word = rest.take_while(llvm::isAlpha);
      if (word.size() >= shortest) {
        words.push_back(word.str());
      }
      rest = rest.drop_front(word.size());
    }
  });
  return words;
}

/// Counting to a high limit takes many states, and seldom excludes a kind.
bool isHighLengthLimit(const Expr& test) {
  constexpr std::int64_t high = 40;
  return (test.is(Op::LessEqual) || test.is(Op::Less)) && test[0].is(Op::Length) && test[1].value().number() >= high;
}

class Chooser {
public:
  explicit Chooser(const InputTests& input)
      : input_(input), count_(static_cast<std::int64_t>(input.count)), tests_(distinctionsOf(input)), kinds_(tests_),
        form_(dfaOf(input.form)) {}

  Representatives run() {
    try {
      result_.isComplete = true;
      if (input_.sort.isNumeric()) {
        chooseNumbers();
      } else {
        result_.isComplete = chooseStrings();
      }
      findAperiodic();
    } catch (const Error&) {
      result_.isComplete = false; // A number outgrew exact arithmetic.
    }
    return std::move(result_);
  }

private:
  void offer(const Value& value) {
    if ((value.isNumber() || form_->accepts(value.string())) && offered_.insert(value).second &&
        taken_[kinds_.of(value)]++ < count_) {
      result_.values.push_back(value);
    }
  }

  NumberTests testsOf(const Expr& term) const {
    const auto found = llvm::find_if(tests_.numbers, [&](const NumberTests& tests) { return tests.term == term; });
    return found == tests_.numbers.end() ? NumberTests{term} : *found;
  }

  void chooseNumbers() {
    const NumberTests tests = testsOf(subjectOf(input_.sort));
    for (const Number& number : candidateNumbers(tests, count_, !input_.sort.isWhole())) {
      if (number.isInteger() || !input_.sort.isWhole()) {
        offer(number);
      }
    }
  }

  void findAperiodic() {
    for (const NumberTests& tests : tests_.numbers) {
      const std::optional<Number> limit = tests.periodicUpTo();
      const auto breaksPeriod = [&](const Value& value) {
        const Number number = valueFor(tests.term, value).number();
        return !number.isInteger() || (limit && number.abs() > *limit);
      };
      if (tests.period > 1) {
        llvm::copy_if(result_.values, std::back_inserter(result_.aperiodic), breaksPeriod);
      }
    }
    // A type that tests remainders might admit a value that was missed, and none of the aperiodic ones.
    const auto takesRemainder = [](const Expr& test) { return difficultyOf(test) == Difficulty::Periodic; };
    if (!result_.aperiodic.empty() && llvm::any_of(input_.typeTests, takesRemainder)) {
      result_.isComplete = false;
    }
  }

  /// Offers `count_` of the strings that `spell` makes, not counting those that are words.
  template <class Spell>
  void offerSeries(const Spell& spell) {
    for (std::int64_t index = 0, made = 0; made < count_; ++index) {
      const std::string text = spell(index);
      made += tests_.words.contains(text) ? 0 : 1;
      offer(text);
    }
  }

  /// The numbers whose numerals are candidates.
  std::vector<Number> spellableNumbers() const {
    NumberTests tests = testsOf(Expr::apply(Op::ToNumber, {subjectOf(input_.sort)}));
    for (const std::string& word : tests_.words) {
      // A word may use up a number's only plain numeral, so its neighbours must be candidates too.
      constexpr std::size_t mostDigits = 30;
      if (!tests_.regular.empty() && word.size() <= mostDigits && applyFunction(Op::IsInteger, {word}).truth()) {
        tests.seams.insert({readNumeral(word).value_or(0)});
      }
    }
    return filterToVector(candidateNumbers(tests, count_, true), std::mem_fn(&Number::isDecimal));
  }

  bool chooseStrings() {
    for (const std::string& word : tests_.words) {
      offer(word);
    }
    offerSeries([](std::int64_t index) { return "other" + (index == 0 ? "" : std::to_string(index + 1)); });
    for (const std::string& word : wordsOfPatterns(input_.form)) {
      offer(word);
    }
    const bool needsAutomata = !onlyPlainTests();
    if (needsAutomata) {
      offer(std::string("a"));
    }
    const std::vector<Number> numbers = spellableNumbers();
    for (const Number& number : numbers) {
      offer(number.str());
    }
    for (const Number& number : numbers) {
      offerSeries([&](std::int64_t index) {
        return number.str() + (number.isInteger() ? "." : "") + std::string(index + 1, '0');
      });
    }
    return !needsAutomata || hasAllCombinations() || completeByAutomata(numbers);
  }

  bool onlyPlainTests() const {
    const auto isPlain = [](const Expr& test) { return difficultyOf(test) == Difficulty::Plain; };
    const auto onlyOrders = [](const NumberTests& tests) {
      return tests.term[0].is(Op::Variable) && tests.period == 1;
    };
    return input_.form.isTrue() && llvm::all_of(tests_.regular, isPlain) && llvm::all_of(tests_.numbers, onlyOrders);
  }

  bool hasAllCombinations() const {
    double combinations = std::exp2(tests_.regular.size() + tests_.periodic.size());
    for (const NumberTests& tests : tests_.numbers) {
      combinations *= Intervals(tests).classCount();
    }
    std::set<Kinds::Kind> full;
    for (const Value& value : result_.values) {
      if (!tests_.words.contains(value.string()) && taken_.at(kinds_.of(value)) >= count_) {
        full.insert(kinds_.of(value));
      }
    }
    return tests_.periodic.empty() && static_cast<double>(full.size()) == combinations;
  }

  bool isStatedByForm(const Expr& test) const {
    const std::vector<Expr> stated = input_.form.conjuncts();
    return llvm::is_contained(stated, test) || llvm::is_contained(stated, !test);
  }

  /// The outcomes start with those for the numbers.
  TextKinds search(const std::vector<Expr>& form) const {
    const Regular words{.kind = Regular::Kind::Choice, .parts = mapToVector(tests_.words, Regular::literal)};
    const SharedDfa isWord = dfaOf(words);
    TextSearch search{.count = input_.count, .isBinary = tests_.numbers.empty()};
    for (const NumberTests& tests : tests_.numbers) {
      search.tests.push_back(preimageOf(numeralSorter(tests), tests.term[0]));
    }
    if (isWord == nullptr || llvm::is_contained(search.tests, nullptr)) {
      return {};
    }
    search.required = {dfaOf(allOf(form)), complementOf(isWord)};
    for (const Expr& test : tests_.regular) {
      if (!isStatedByForm(test)) {
        search.tests.push_back(dfaOf(test));
      }
    }
    return findTexts(search);
  }

  TextKinds searchWithinForm() const {
    std::vector<Expr> form = input_.form.conjuncts();
    if (std::erase_if(form, isHighLengthLimit) > 0) {
      TextKinds found = search(form);
      const auto fits = [&](const std::string& text) { return form_->accepts(text); };
      if (llvm::all_of(found.examples, [&](const auto& kind) { return llvm::all_of(kind.second, fits); })) {
        return found;
      }
    }
    return search(input_.form.conjuncts());
  }

  bool completeByAutomata(const std::vector<Number>& numbers) {
    constexpr std::size_t mostKinds = 600;
    const TextKinds found = searchWithinForm();
    std::vector<std::string> texts;
    for (const auto& [outcomes, examples] : found.examples) {
      if (!llvm::is_contained(outcomes, hasExponent)) {
        llvm::append_range(texts, examples);
      }
    }
    llvm::stable_sort(texts,
                      [](const std::string& left, const std::string& right) { return left.size() < right.size(); });
    for (const std::string& text : texts) {
      offer(text);
    }
    const auto addsNoKind = [&](const auto& kind) { return coversExponents(kind.first, kind.second, numbers); };
    return found.isComplete && llvm::all_of(found.examples, addsNoKind) &&
           taken_.size() <= mostKinds + tests_.words.size();
  }

  /// A numeral with an exponent may have any size. So each size must have been met with these outcomes of the other
  /// tests.
  bool coversExponents(const std::vector<int>& outcomes, const std::vector<std::string>& examples,
                       const std::vector<Number>& numbers) {
    const auto unknowns = llvm::count(outcomes, hasExponent);
    if (unknowns != 1 || !tests_.periodic.empty()) {
      return unknowns == 0;
    }
    const std::vector<Kinds::Kind> needed =
        kinds_.withAnyNumber(examples.front(), llvm::find(outcomes, hasExponent) - outcomes.begin());
    const auto isFull = [&](const Kinds::Kind& kind) { return taken_.contains(kind) && taken_.at(kind) >= count_; };
    if (!llvm::all_of(needed, isFull)) {
      offerWithExponents(numbers);
    }
    return llvm::all_of(needed, isFull);
  }

  void offerWithExponents(const std::vector<Number>& numbers) {
    for (const Number& number : numbers) {
      Number mantissa = number;
      int exponent = 0;
      for (; mantissa.abs() >= 10; ++exponent) {
        mantissa = mantissa / 10;
      }
      for (const char* mark : {"e", "E", ".0e", ".0E"}) {
        offerSeries([&](std::int64_t index) {
          return mantissa.str() + mark + std::string(index, '0') + std::to_string(exponent);
        });
      }
    }
  }

  const InputTests& input_;
  std::int64_t count_;
  Distinctions tests_;
  Kinds kinds_;
  SharedDfa form_;
  std::set<Value> offered_;
  std::map<Kinds::Kind, std::int64_t> taken_;
  Representatives result_;
};

} // namespace

Representatives chooseRepresentatives(const InputTests& input) {
  return Chooser(input).run();
}

} // namespace lowerc::passes
