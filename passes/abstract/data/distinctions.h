// The kinds into which tests split the values of some data, and the values that stand for each kind.
#pragma once

#include "ir/regex/conditions.h"
#include "passes/abstract/data/number_tests.h"

namespace lowerc::passes {

/// The classes of tests whose kinds can be found. Where that fails for some data, its hardest class is guessed.
enum class Difficulty {
  Plain,    ///< `is_number`, `is_integer`, and comparing the value or its `to_number` with a constant.
  Monotone, ///< Comparing a monotone function of it, or counting its decimals.
  Form,     ///< A regular test that only states the type of a parameter.
  Regular,
  Periodic, ///< Any test of remainders.
};

/// What a test has in place of the data of this sort. All numbers share one placeholder.
ir::Expr subjectOf(const ir::Sort& sort);
/// The value of an expression over the placeholder.
ir::Value valueFor(const ir::Expr& expr, const ir::Value& subject);

/// Tests of the placeholder, which split its values into kinds that behave alike.
struct Distinctions {
  /// Strings that are told from all others.
  std::set<std::string> words;
  std::vector<ir::Expr> regular;
  std::vector<NumberTests> numbers;
  /// The tests of remainders and decimals, which `numbers` describes but does not decide.
  std::vector<ir::Expr> periodic;

  /// Nothing if the test is of none of the classes. With `isTelling`, its constant becomes a landmark.
  std::optional<Difficulty> add(const ir::Expr& test, bool isTelling);
};

std::optional<Difficulty> difficultyOf(const ir::Expr& test);

/// Tells the kind of a value.
class Kinds {
public:
  using Kind = std::vector<int>;

  explicit Kinds(const Distinctions& distinctions);

  /// Throws an `Error` if a number has too many digits.
  Kind of(const ir::Value& value) const;
  /// The kinds that the value would be of if the number `index` of `Distinctions::numbers` could be anything.
  std::vector<Kind> withAnyNumber(const ir::Value& value, std::size_t index) const;

private:
  Kind withoutNumber(const ir::Value& value, std::size_t index) const;

  const Distinctions& distinctions_;
  std::vector<ir::SharedDfa> automata_;
  std::vector<Intervals> intervals_;
};

/// What is known of some input. All conditions are on the placeholder, and of a class that `Distinctions` takes.
struct InputTests {
  ir::Sort sort;
  std::vector<ir::Expr> tests;
  /// Tests whose constants do not make telling examples, such as the bounds of a type.
  std::vector<ir::Expr> typeTests;
  /// A regular condition that every value meets.
  ir::Expr form;
  /// How many values of each kind are needed.
  std::size_t count = 1;

  bool operator==(const InputTests& other) const = default;
};

struct Representatives {
  /// The most telling come first.
  std::vector<ir::Value> values;
  /// Whether every kind is there, with as many values as are needed or else all.
  bool isComplete = false;
  /// Even then, a kind may be missing if the input can be one of these.
  std::vector<ir::Value> aperiodic;
};

Representatives chooseRepresentatives(const InputTests& input);

} // namespace lowerc::passes
