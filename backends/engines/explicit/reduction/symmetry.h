#pragma once

#include "backends/engines/explicit/reduction/automorphisms.h"
#include "backends/engines/explicit/reduction/circuit.h"
#include "backends/engines/explicit/states/reduction.h"
#include "backends/engines/explicit/states/stepper.h"

namespace lowerc::backends::reduction {

/// The ways to exchange variables and values that map a system's start, steps and watches onto themselves.
class Symmetry {
public:
  Symmetry(const System& system, const Circuit& circuit, const Stepper& stepper, ir::WorkBudget& budget);

  bool isTrivial() const { return exchanges_.empty(); }
  /// Makes the state as small as single exchanges can, which for interchangeable objects sorts them, or as
  /// small as a fixed amount of work can. Each exchange that it applies is added to `applied`, if that is given.
  /// Returns its work.
  ir::Work canonicalise(Word* state, std::vector<std::size_t>* applied = nullptr) const;
  /// Turns a path of representatives into a real run that ends in the same state.
  void unwind(StateRun& run) const;

  /// Adds the images of the transitions that it has.
  void close(std::vector<bool>& transitions) const;
  /// The watches that hold in the images of the states in which this one does, starting with itself.
  std::vector<std::size_t> orbitOf(std::size_t watch, ir::WorkBudget& budget) const;
  /// Turns a run to the watch `from` into one to `to`, of the same orbit.
  void carry(StateRun& run, std::size_t from, std::size_t to) const;

private:
  /// What one variable becomes: a function of the bits of another, or of its own.
  struct Transfer {
    Slot from;
    Slot to;
    std::vector<std::int64_t> codes;
  };
  struct Exchange {
    Automorphism image;
    /// The most significant first.
    std::vector<Transfer> transfers;
    std::vector<std::size_t> watches;
  };

  Exchange exchangeOf(Automorphism image, const std::vector<bool>& isMobile) const;
  /// Each watch of the orbit, with the one that it is the image of and by which exchange.
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> originsFrom(std::size_t watch) const;
  std::vector<std::size_t> exchangesBetween(const std::vector<Word>& state, const std::vector<Word>& wanted) const;
  /// `image` has that of each fact.
  void permute(const std::vector<Gate>& image, std::vector<Word>& state) const;

  const System& system_;
  const Circuit& circuit_;
  const Stepper& stepper_;
  const Layout& layout_;
  std::vector<Exchange> exchanges_;
};

} // namespace lowerc::backends::reduction
