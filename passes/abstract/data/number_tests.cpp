#include "passes/abstract/data/number_tests.h"

#include "ir/core/doubles.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <tuple>

namespace lowerc::passes {

using namespace ir;

namespace {

/// The multiples of a power of ten around a number. Going digit by digit keeps the products small.
class DecimalGrid {
public:
  explicit DecimalGrid(const Number& number) : steps_(number.floor()), rest_(number - steps_) {}

  void addDecimal() {
    const Number digit = (rest_ * 10).floor();
    steps_ = steps_ * 10 + digit;
    rest_ = rest_ * 10 - digit;
    scale_ = scale_ * 10;
    ++decimals_;
  }
  int decimals() const { return decimals_; }
  /// Counted from the last multiple that is not above the number.
  Number at(std::int64_t offset) const { return (steps_ + offset) / scale_; }

private:
  Number steps_;
  Number rest_;
  Number scale_ = 1;
  int decimals_ = 0;
};

class NumberCandidates {
public:
  NumberCandidates(const NumberTests& tests, std::int64_t count)
      : tests_(tests), count_(count), anchors_(tests.landmarks), exact_(tests.landmarks) {
    const Intervals intervals(tests);
    anchors_.insert(0);
    for (const Cut& edge : intervals.edges()) {
      // Half way between two doubles is no example, unless it is an interval by itself.
      constexpr std::size_t mostDigits = 30;
      const bool isAlone =
          std::binary_search(intervals.edges().begin(), intervals.edges().end(), Cut{edge.at, !edge.isAbove});
      if (isAlone || (edge.at.isDecimal() && edge.at.str().size() <= mostDigits)) {
        exact_.insert(edge.at);
      }
      anchors_.insert(edge.at);
    }
  }

  std::vector<Number> run(bool withFractions) {
    for (const Number& anchor : anchors_) {
      for (std::int64_t offset = -count_ * tests_.period; offset <= count_ * tests_.period; ++offset) {
        found_.insert(anchor.floor() + offset);
      }
    }
    if (withFractions) {
      addFractions();
    }
    auto ranked = mapToVector(found_, [&](const Number& number) { return std::pair(rankOf(number), number); });
    llvm::sort(ranked);
    return mapToVector(ranked, [](const auto& each) { return each.second; });
  }

private:
  using Rank = std::tuple<bool, bool, bool, Number, bool, Number>;

  void addFractions() {
    found_.insert(exact_.begin(), exact_.end());
    Number previous = anchors_.begin()->floor() - 1;
    for (const Number& anchor : anchors_) {
      addBetween(std::exchange(previous, anchor), anchor);
      addOnGrids(anchor);
    }
    addBetween(previous, previous.floor() + 2);
  }

  /// They are finer than any grid that is tested, so that most lie on none.
  void addBetween(const Number& low, const Number& high) {
    const std::int64_t wanted = 2 * count_ + 2;
    const int finest = tests_.decimals.empty() ? 0 : *tests_.decimals.rbegin();
    DecimalGrid grid(low);
    while (grid.decimals() <= finest || grid.at(wanted + 1) > high) {
      grid.addDecimal();
    }
    for (std::int64_t offset = 1; offset <= wanted; ++offset) {
      found_.insert(grid.at(offset));
    }
  }

  void addOnGrids(const Number& anchor) {
    DecimalGrid grid(anchor);
    for (const int decimals : tests_.decimals) {
      while (grid.decimals() < decimals) {
        grid.addDecimal();
      }
      for (std::int64_t offset = -2 * count_ - 1; offset <= 2 * count_ + 1; ++offset) {
        found_.insert(grid.at(offset));
      }
    }
  }

  Rank rankOf(const Number& number) const {
    constexpr std::size_t digitsOfDouble = 15;
    const bool isLong = !number.isInteger() && number.isDecimal() && number.str().size() > digitsOfDouble;
    return {!number.isInteger(), !number.isDecimal(), isLong, isLong ? Number() : distanceToLandmark(number),
            number < 0,          number.abs()};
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

  const NumberTests& tests_;
  std::int64_t count_;
  std::set<Number> anchors_;
  /// The anchors that are candidates themselves.
  std::set<Number> exact_;
  std::set<Number> found_;
};

} // namespace

std::optional<Number> NumberTests::periodicUpTo() const {
  if (!roundsRemainders) {
    return std::nullopt;
  }
  // The first leaves room for the sums and products under a remainder.
  return hasOtherRemainders ? std::int64_t{1} << 32 : largestExactInteger / 2;
}

Intervals::Intervals(const NumberTests& tests) {
  std::set<Cut> cuts = tests.cuts;
  if (const std::optional<Number> limit = tests.periodicUpTo(); limit && tests.hasOtherRemainders) {
    cuts.insert({{-*limit, false}, {*limit, true}});
  }
  std::set<Cut> all = cuts;
  all.insert(tests.seams.begin(), tests.seams.end());
  for (const auto& [low, high] : tests.bands) {
    all.insert({low, high});
  }
  edges_.assign(all.begin(), all.end());
  // For each interval, the number of cuts below it, and then the bands that it is in.
  std::vector<std::vector<int>> outcomes = {{0}};
  for (const Cut& edge : edges_) {
    outcomes.push_back({outcomes.back().front() + (cuts.contains(edge) ? 1 : 0)});
  }
  int band = 0;
  for (const auto& [low, high] : tests.bands) {
    for (auto edge = llvm::lower_bound(edges_, low); *edge != high; ++edge) {
      outcomes[edge - edges_.begin() + 1].push_back(band);
    }
    ++band;
  }
  std::map<std::vector<int>, int> numbers;
  for (const std::vector<int>& outcome : outcomes) {
    classes_.push_back(numbers.try_emplace(outcome, numbers.size()).first->second);
  }
  classCount_ = static_cast<int>(numbers.size());
}

int Intervals::classOf(const Number& number) const {
  return classes_[llvm::upper_bound(edges_, Cut{number, false}) - edges_.begin()];
}

std::vector<Number> candidateNumbers(const NumberTests& tests, std::int64_t count, bool withFractions) {
  return NumberCandidates(tests, count).run(withFractions);
}

} // namespace lowerc::passes
