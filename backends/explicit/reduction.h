#pragma once

#include "backends/explicit/layout.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace lowerc::backends {

/// Lets a search leave out transitions, or keep one state of each orbit of a symmetry. Watched conditions must be
/// symmetric, and watched transitions fixed by the symmetry. It is not for open transitions, nor for a `Graph`.
class Reduction {
public:
  /// The scratch space of one task. What it does to a state must depend on that state alone.
  class Worker {
  public:
    virtual ~Worker() = default;

    /// Leaves a non-empty subset of the transitions that have a successor in `state`. Only those are followed, so it
    /// must see to it that no transition is put off for ever around a cycle.
    virtual void select(const Word* state, std::vector<std::uint32_t>& enabled) = 0;
    /// Replaces the state by the one representative of its orbit.
    virtual void canonicalise(Word* state) = 0;
  };

  virtual ~Reduction() = default;

  virtual std::unique_ptr<Worker> worker() const = 0;
  /// Whether `select` is to be called.
  virtual bool selects() const = 0;
  /// Whether `canonicalise` is to be called.
  virtual bool permutes() const = 0;
};

} // namespace lowerc::backends
