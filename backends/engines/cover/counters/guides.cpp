// Novelty is from Lipovetzky and Geffner's width-based planning. It suits programs, whose runs hinge on what guards
// read, of which the state equation knows nothing. Distance is from Blondin, Haase and Offtermatt's FastForward.
#include "backends/engines/cover/counters/guides.h"

#include <llvm/ADT/BitVector.h>

#include <map>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

/// The pairs of places that have been marked together. One token and several count as different things.
class SeenPairs {
public:
  explicit SeenPairs(std::size_t places) : seenWith_(2 * places) {}

  /// Notes the pairs with `tokens`, and says whether one is new.
  bool note(const Tokens& tokens, const Vector& marking) {
    const Id fact = factOf(tokens);
    llvm::BitVector& seen = companions(fact);
    bool isNovel = false;
    for (const Tokens& each : marking) {
      if (const Id other = factOf(each); !seen.test(other)) {
        seen.set(other);
        companions(other).set(fact);
        isNovel = true;
      }
    }
    return isNovel;
  }

  std::size_t bytes() const { return bytes_ + seenWith_.size() * sizeof(llvm::BitVector); }

private:
  static Id factOf(const Tokens& tokens) { return 2 * tokens.place + (tokens.count > 1 ? 1 : 0); }

  llvm::BitVector& companions(Id fact) {
    if (seenWith_[fact].empty()) {
      seenWith_[fact].resize(seenWith_.size());
      bytes_ += seenWith_[fact].getMemorySize();
    }
    return seenWith_[fact];
  }

  std::vector<llvm::BitVector> seenWith_;
  std::size_t bytes_ = 0;
};

class NoveltyGuide : public Guide {
public:
  explicit NoveltyGuide(const Net& net) : net_(net), wanted_(net.places.size()) {
    for (const Box& target : net.targets) {
      for (const auto& [place, count] : target.low) {
        wanted_[place] = std::max(wanted_[place], count);
      }
    }
  }

  bool study(const Vector& marking) override {
    studiedProgress_ = progressOf(marking);
    return true;
  }

  float rank(const Vector& marking, Id transition, int depth) override {
    const Count progress = progressOf(marking);
    SeenPairs& seen = seenAt_.try_emplace(progress, net_.places.size()).first->second;
    // A pair of places that the transition leaves alone was noted with the marking before. A wide marking has too
    // many to note them all.
    constexpr std::size_t widest = 500;
    const bool isAllNew = (transition == none || progress != studiedProgress_) && marking.size() <= widest;
    bool isNovel = false;
    for (const Tokens& tokens : marking) {
      if (isAllNew || (transition != none && changes(net_.transitions[transition], tokens.place))) {
        isNovel = seen.note(tokens, marking) || isNovel;
        work_ += 2 * marking.size();
      }
    }
    work_ += 20 + 6 * marking.size();
    constexpr Count farApart = 100'000;
    return static_cast<float>(depth - (isNovel ? (progress + 1) * farApart : 0));
  }

  std::uint64_t work() const override { return work_; }

  std::size_t bytes() const override {
    std::size_t total = 0;
    for (const auto& [progress, seen] : seenAt_) {
      total += seen.bytes();
    }
    return total;
  }

  std::string name() const override { return "novelty"; }

private:
  static bool changes(const Transition& transition, Id place) {
    return entryOf(transition.shifts, place) != nullptr || transferTo(transition, place) != nullptr;
  }

  /// How many of the tokens that targets want are there.
  Count progressOf(const Vector& marking) const {
    constexpr Count most = 32;
    Count progress = 0;
    for (const auto& [place, count] : marking) {
      progress += std::min({count, wanted_[place], most - progress});
    }
    return progress;
  }

  const Net& net_;
  std::vector<Count> wanted_;
  std::map<Count, SeenPairs> seenAt_;
  Count studiedProgress_ = 0;
  std::uint64_t work_ = 0;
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
