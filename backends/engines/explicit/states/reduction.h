#pragma once

#include "backends/engines/explicit/states/layout.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace lowerc::backends {

/// The states of a run, in order.
using StateRun = std::vector<std::vector<Word>>;

/// Lets a search leave out transitions, or keep few states of each orbit of a symmetry. It is not for open transitions,
/// watched transitions or a `Graph`.
class Reduction {
public:
  /// The scratch space of one task. What it does to a state must depend on that state alone.
  class Worker {
  public:
    virtual ~Worker() = default;

    /// Leaves a non-empty subset of the transitions that have a successor in `state`. Only those are followed, so it
    /// must see to it that no transition is put off for ever around a cycle.
    virtual void select(const Word* state, std::vector<std::uint32_t>& enabled) = 0;
    /// Replaces the state by a representative of its orbit.
    virtual void canonicalise(Word* state) = 0;
  };

  virtual ~Reduction() = default;

  virtual std::unique_ptr<Worker> worker() const = 0;
  /// Whether `select` is to be called.
  virtual bool selects() const = 0;
  /// Whether `canonicalise` is to be called.
  virtual bool permutes() const = 0;
  /// Turns a path of representatives into a real run that ends in the same state.
  virtual void unwind(StateRun& run) const = 0;
};

} // namespace lowerc::backends
