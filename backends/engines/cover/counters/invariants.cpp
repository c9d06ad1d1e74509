#include "backends/engines/cover/counters/invariants.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

/// Keeps every sum of products with 63-bit counts within 127 bits.
constexpr double largestWeight = 1e12;

/// The extra row has one token, which a column spends to get the marking of a start.
std::vector<Vector> startColumns(const Net& net) {
  std::vector<Vector> columns;
  for (const Start& start : net.starts) {
    columns.emplace_back(start.most).push_back({countOf(net.places), -1});
  }
  return columns;
}

/// The denominator of the first convergent of the continued fraction that is close to `number`.
double denominatorOf(double number) {
  double before = 0;
  double denominator = 1;
  double rest = number - std::floor(number);
  while (denominator < largestWeight && std::abs(number * denominator - std::round(number * denominator)) > 1e-6) {
    const double inverse = 1 / rest;
    before = std::exchange(denominator, std::floor(inverse) * denominator + before);
    rest = inverse - std::floor(inverse);
  }
  return denominator;
}

/// Whole numbers in about the same proportions; empty if they would be too large.
std::vector<Count> wholeWeights(llvm::ArrayRef<double> weights) {
  double scale = 1;
  for (const double weight : weights) {
    scale *= weight > 0 ? denominatorOf(weight * scale) : 1;
  }
  std::vector<Count> whole;
  for (const double weight : weights) {
    const bool fits = weight * scale < largestWeight && scale < largestWeight;
    if (!fits) {
      return {};
    }
    whole.push_back(weight > 0 ? std::llround(weight * scale) : 0);
  }
  return whole;
}

__int128_t exactSum(const std::vector<Count>& weights, const Vector& vector) {
  __int128_t sum = 0;
  for (const auto& [place, count] : vector) {
    sum += static_cast<__int128_t>(weights[place]) * count;
  }
  return sum;
}

} // namespace

Invariants::Invariants(const Net& net, const StateEquation& equation)
    : net_(net), equation_(equation), program_(equation.program(startColumns(net), equation.openPlaces())),
      weighing_(net.places.size()) {}

bool Invariants::excludes(const Vector& vector) {
  bool isExcluded = false;
  for (const auto& [place, count] : vector) {
    for (const auto& [invariant, weight] : weighing_[place]) {
      sums_[invariant] += static_cast<__int128_t>(weight) * count;
      isExcluded = isExcluded || sums_[invariant] > known_[invariant].bound;
    }
    work_ += 4 * weighing_[place].size();
  }
  for (const Tokens& tokens : vector) {
    for (const auto& entry : weighing_[tokens.place]) {
      sums_[entry.first] = 0;
    }
  }
  return isExcluded;
}

void Invariants::ask(const Vector& vector) {
  asked_ = vector;
  std::vector<double> stock(net_.places.size() + 1);
  stock.back() = 1;
  for (const auto& [place, count] : vector) {
    stock[place] = equation_.openPlaces()[place] ? 0 : -static_cast<double>(count);
  }
  program_.ask(stock);
}

Invariants::Status Invariants::proceed() {
  const Simplex::Status status = program_.proceed();
  if (status == Simplex::Status::Unfinished) {
    return Status::Unfinished;
  }
  if (status == Simplex::Status::Optimal) {
    distance_ = 0;
    for (const Coefficient& used : program_.solution()) {
      distance_ += used.value;
    }
  }
  return status == Simplex::Status::Infeasible && learn(program_.refutation()) ? Status::Excluded : Status::Possible;
}

std::optional<Count> Invariants::inductiveBound(const std::vector<Count>& weights) {
  work_ += 10 * equation_.effects().size();
  if (llvm::any_of(equation_.effects(), [&](const Vector& effect) { return exactSum(weights, effect) > 0; })) {
    return std::nullopt;
  }
  __int128_t bound = 0;
  for (const Start& start : net_.starts) {
    bound = std::max(bound, exactSum(weights, start.most));
  }
  // A weight on a place that starts with `omega` ends here too.
  return bound < omega ? std::optional(static_cast<Count>(bound)) : std::nullopt;
}

bool Invariants::learn(const std::vector<double>& refutation) {
  const std::vector<Count> weights = wholeWeights(llvm::ArrayRef<double>(refutation).drop_back());
  const std::optional<Count> bound = weights.empty() ? std::nullopt : inductiveBound(weights);
  if (!bound || exactSum(weights, asked_) <= *bound) {
    return false;
  }
  Invariant invariant{.bound = *bound};
  for (Id place = 0; place < countOf(weights); ++place) {
    if (weights[place] > 0) {
      invariant.weights.push_back({place, weights[place]});
      weighing_[place].emplace_back(countOf(known_), weights[place]);
    }
  }
  bytes_ += 4 * invariant.weights.size() * sizeof(Tokens);
  known_.push_back(std::move(invariant));
  sums_.push_back(0);
  return true;
}

} // namespace lowerc::backends::counters
