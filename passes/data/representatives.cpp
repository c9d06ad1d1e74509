#include "passes/data/representatives.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace lowerc::passes {

using namespace ir;

namespace {

/// Draws up enough candidates to meet every kind `count` times, and keeps the first of each kind.
class Chooser {
public:
  Chooser(const Distinctions& distinctions, std::size_t count)
      : tests_(distinctions), count_(static_cast<std::int64_t>(count)), cuts_(tests_.cuts.begin(), tests_.cuts.end()) {
    anchors_ = tests_.landmarks;
    anchors_.insert(0);
    for (const auto& cut : cuts_) {
      anchors_.insert(cut.first);
    }
    for (const Value& point : tests_.points) {
      // A string point may use up a number's only plain numeral, so its neighbours must be candidates too.
      if (point.isNumber() || tests_.testsIsInteger) {
        anchors_.insert(point.isNumber() ? point.number() : applyFunction(Op::ToNumber, {point}).number());
      }
    }
  }

  std::vector<Value> run() {
    if (tests_.strings) {
      offerStrings();
    } else {
      for (const Number& number : numbers()) {
        offer(number);
      }
    }
    return std::move(chosen_);
  }

private:
  /// The string point, the number point, the cuts below, and whether it is a number and an integer.
  using Kind = std::tuple<std::optional<Value>, std::optional<Value>, std::size_t, bool, bool>;

  Kind kindOf(const Value& value) const {
    const auto ifPoint = [&](const Value& each) {
      return tests_.points.contains(each) ? std::optional(each) : std::nullopt;
    };
    const Number number = value.isString() ? applyFunction(Op::ToNumber, {value}).number() : value.number();
    const std::size_t below = std::upper_bound(cuts_.begin(), cuts_.end(), std::pair(number, false)) - cuts_.begin();
    const bool isNumber = tests_.testsIsNumber && applyFunction(Op::IsNumber, {value}).truth();
    const bool isInteger = tests_.testsIsInteger &&
                           (value.isString() ? applyFunction(Op::IsInteger, {value}).truth() : number.isInteger());
    return {ifPoint(value), ifPoint(number), below, isNumber, isInteger};
  }

  void offer(const Value& value) {
    if (offered_.insert(value).second && taken_[kindOf(value)]++ < count_) {
      chosen_.push_back(value);
    }
  }

  void addFractions(const Number& low, const Number& high, std::set<Number>& numbers) const {
    const std::int64_t wanted = 2 * count_ + 2;
    Number step = Number(1) / 10;
    while (step * (wanted + 1) > high - low) {
      step = step / 10;
    }
    for (std::int64_t index = 1; index <= wanted; ++index) {
      numbers.insert(((low / step).floor() + index) * step);
    }
  }

  Number distanceToLandmark(const Number& number) const {
    const auto above = tests_.landmarks.lower_bound(number);
    std::vector<Number> distances;
    if (above != tests_.landmarks.end()) {
      distances.push_back(*above - number);
    }
    if (above != tests_.landmarks.begin()) {
      distances.push_back(number - *std::prev(above));
    }
    return distances.empty() ? number.abs() : *std::min_element(distances.begin(), distances.end());
  }

  std::vector<Number> numbers() const {
    std::set<Number> found;
    const bool fractions = tests_.fractions || tests_.strings;
    Number previous = *anchors_.begin() - 1;
    for (const Number& anchor : anchors_) {
      for (std::int64_t offset = -count_; offset <= count_; ++offset) {
        found.insert(anchor.floor() + offset);
      }
      if (fractions) {
        found.insert(anchor);
        addFractions(std::exchange(previous, anchor), anchor, found);
      }
    }
    if (fractions) {
      addFractions(previous, previous + 1, found);
    }
    std::vector<Number> ordered(found.begin(), found.end());
    const auto rank = [&](const Number& number) {
      return std::tuple(!number.isInteger(), distanceToLandmark(number), number < 0, number.abs());
    };
    std::stable_sort(ordered.begin(), ordered.end(),
                     [&](const Number& left, const Number& right) { return rank(left) < rank(right); });
    return ordered;
  }

  /// Offers `count_` of the strings that `spell` makes, not counting those that are points.
  template <class Spell>
  void offerSeries(const Spell& spell) {
    for (std::int64_t index = 0, made = 0; made < count_; ++index) {
      const Value value = spell(index);
      made += tests_.points.contains(value) ? 0 : 1;
      offer(value);
    }
  }

  void offerStrings() {
    for (const Value& point : tests_.points) {
      if (point.isString()) {
        offer(point);
      }
    }
    offerSeries([](std::int64_t index) { return "other" + (index == 0 ? "" : std::to_string(index + 1)); });
    std::vector<Number> spellable = numbers();
    std::erase_if(spellable, [](const Number& number) { return !number.isDecimal(); });
    for (const Number& number : spellable) {
      offer(number.str());
    }
    for (const Number& number : spellable) {
      offerSeries([&](std::int64_t index) {
        return number.str() + (number.isInteger() ? "." : "") + std::string(index + 1, '0');
      });
    }
  }

  const Distinctions& tests_;
  std::int64_t count_;
  std::vector<std::pair<Number, bool>> cuts_;
  std::set<Number> anchors_;
  std::set<Value> offered_;
  std::map<Kind, std::int64_t> taken_;
  std::vector<Value> chosen_;
};

} // namespace

void Distinctions::compare(Op op, const Value& constant) {
  if (isEquality(op)) {
    points.insert(constant);
  } else {
    cuts.emplace(constant.number(), op == Op::LessEqual || op == Op::Greater);
  }
}

void Distinctions::merge(const Distinctions& other) {
  strings = strings || other.strings;
  fractions = fractions || other.fractions;
  testsIsNumber = testsIsNumber || other.testsIsNumber;
  testsIsInteger = testsIsInteger || other.testsIsInteger;
  points.insert(other.points.begin(), other.points.end());
  cuts.insert(other.cuts.begin(), other.cuts.end());
  landmarks.insert(other.landmarks.begin(), other.landmarks.end());
}

std::vector<Value> chooseRepresentatives(const Distinctions& distinctions, std::size_t count) {
  return Chooser(distinctions, count).run();
}

} // namespace lowerc::passes
