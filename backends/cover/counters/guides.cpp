// Novelty is from Lipovetzky and Geffner's width-based planning. It suits programs, whose runs hinge on what guards
// read, of which the state equation knows nothing. Distance is from Blondin, Haase and Offtermatt's FastForward.
#include "backends/cover/counters/guides.h"

#include <llvm/ADT/BitVector.h>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

class NoveltyGuide : public Guide {
public:
  explicit NoveltyGuide(const Net& net) : net_(net), seenWith_(2 * net.places.size()) {}

  bool study(const Vector& /*marking*/) override { return true; }

  float rank(const Vector& marking, Id transition, int depth) override {
    constexpr float penalty = 1e6;
    // Any other pair was in the marking before.
    bool isNovel = transition == none;
    const auto note = [&](Id place) { isNovel = notePairs(place, marking) || isNovel; };
    if (transition != none) {
      for (const Tokens& shift : net_.transitions[transition].shifts) {
        if (shift.count > 0) {
          note(shift.place);
        }
      }
      for (const Transfer& transfer : net_.transitions[transition].transfers) {
        note(transfer.place);
      }
    }
    return static_cast<float>(depth) + (isNovel ? 0 : penalty);
  }

  std::uint64_t work() const override { return work_; }
  std::size_t bytes() const override { return bytes_; }
  std::string name() const override { return "novelty"; }

private:
  /// One token and several count as different things.
  static Id factOf(Id place, Count count) { return 2 * place + (count > 1 ? 1 : 0); }

  llvm::BitVector& companions(Id fact) {
    if (seenWith_[fact].empty()) {
      seenWith_[fact].resize(seenWith_.size());
      bytes_ += seenWith_[fact].getMemorySize();
    }
    return seenWith_[fact];
  }

  bool notePairs(Id place, const Vector& marking) {
    const Count count = countAt(marking, place);
    if (count == 0) {
      return false;
    }
    const Id fact = factOf(place, count);
    llvm::BitVector& seen = companions(fact);
    bool isNovel = false;
    for (const Tokens& tokens : marking) {
      if (const Id other = factOf(tokens.place, tokens.count); !seen.test(other)) {
        seen.set(other);
        companions(other).set(fact);
        isNovel = true;
      }
    }
    work_ += 10 + 2 * marking.size();
    return isNovel;
  }

  const Net& net_;
  std::vector<llvm::BitVector> seenWith_;
  std::uint64_t work_ = 0;
  std::size_t bytes_ = 0;
};

/// The extra row owes one token, which a column pays by taking away the tokens of a target.
std::vector<Vector> targetColumns(const Net& net) {
  std::vector<Vector> columns;
  columns.reserve(net.targets.size());
  for (const Box& target : net.targets) {
    columns.emplace_back(combined({}, -1, target.low)).push_back({countOf(net.places), 1});
  }
  return columns;
}

class DistanceGuide : public Guide {
public:
  DistanceGuide(const Net& net, const StateEquation& equation)
      : equation_(equation), places_(net.places.size()),
        program_(equation.program(targetColumns(net), std::vector<bool>(places_))),
        uses_(equation.effects().size() + net.targets.size()) {}

  bool study(const Vector& marking) override {
    constexpr double plenty = 1e6;
    constexpr double hopeless = 1e9;
    if (!isAsking_) {
      std::vector<double> stock(places_ + 1);
      stock.back() = -1;
      for (const auto& [place, count] : marking) {
        stock[place] = count == omega ? plenty : static_cast<double>(count);
      }
      program_.ask(stock);
    }
    const Simplex::Status status = program_.proceed();
    isAsking_ = status == Simplex::Status::Unfinished;
    for (const Coefficient& used : std::exchange(solution_, {})) {
      uses_[used.index] = 0;
    }
    distance_ = hopeless;
    if (status == Simplex::Status::Optimal) {
      distance_ = 0;
      solution_ = program_.solution();
      for (const Coefficient& used : solution_) {
        distance_ += uses_[used.index] = used.value;
      }
    }
    return !isAsking_;
  }

  // A step that the solution takes comes closer by that much. Solving for the others can wait until they are studied.
  float rank(const Vector& /*marking*/, Id transition, int /*depth*/) override {
    const Id effect = transition == none ? none : equation_.effectOf(transition);
    const double progress = effect == none ? 0 : std::min(1.0, uses_[effect]);
    return static_cast<float>(distance_ - progress);
  }

  std::uint64_t work() const override { return program_.work(); }
  std::size_t bytes() const override { return program_.bytes(); }
  std::string name() const override { return "the state equation"; }

private:
  const StateEquation& equation_;
  std::size_t places_;
  Simplex program_;
  bool isAsking_ = false;
  SparseColumn solution_;
  /// The solution by column.
  std::vector<double> uses_;
  double distance_ = 0;
};

} // namespace

std::unique_ptr<Guide> noveltyGuide(const Net& net) {
  return std::make_unique<NoveltyGuide>(net);
}

std::unique_ptr<Guide> distanceGuide(const Net& net, const StateEquation& equation) {
  return std::make_unique<DistanceGuide>(net, equation);
}

} // namespace lowerc::backends::counters
