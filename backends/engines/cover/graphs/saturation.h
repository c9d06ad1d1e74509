#pragma once

#include "backends/engines/cover/graphs/local_states.h"
#include "backends/engines/cover/graphs/pattern_index.h"
#include "backends/engines/cover/graphs/samples.h"

namespace lowerc::backends::graphs {

/// One backward search from a target. It can be paused and resumed.
class Saturation {
public:
  enum class Strategy {
    Exact,        ///< Breadth first, so that a run which it finds is short.
    Generalising, ///< Replaces each pattern by a smaller one that no known state fits.
  };
  enum class Outcome {
    Paused,
    Closed,       ///< No run reaches the target.
    ClosedToPath, ///< None does without a state that has too long a path.
    Reached,
    Spurious, ///< The target is reached, but only where a guard or pattern was taken to allow more than it does.
  };

  Saturation(const Preimages& preimages, const LocalStates& local, const ir::Expr& target, Strategy strategy,
             int longestPath);

  /// Goes on until about so many predecessors have been looked at in all.
  Outcome run(std::size_t work);
  /// After `Closed`: minimal patterns which have the target, and every state that leads to them.
  std::vector<Pattern> basis() const;
  /// After `Reached`: a run to the target, without the steps that have no part in it.
  ir::Trace trace();

private:
  /// A predecessor that has to be shown unreachable.
  struct Obligation {
    Predecessor predecessor;
    /// The entry that has all its states.
    ir::Id cover = ir::none;
    bool isTooLong = false;
  };
  struct Entry {
    Pattern pattern;
    /// The entry and obligation for which it was made.
    std::pair<ir::Id, std::size_t> origin;
    std::vector<Obligation> obligations;
    bool isExpanded = false;
    bool isRefuted = false;
    std::size_t round = 0;
  };
  /// The first entry. Its obligations are the target's patterns.
  static constexpr ir::Id root = 0;

  /// Nothing if an entry was refuted, and so another round is needed.
  std::optional<Outcome> round(std::size_t work);
  void visit(ir::Id entry);
  void expand(ir::Id entry, std::vector<Predecessor> predecessors);
  ir::Id findCover(const Pattern& pattern, ir::Id after = root) const;
  /// Returns false if it has found the obligation to be reachable instead.
  bool discharge(ir::Id entry, std::size_t obligation);
  ir::Id sampleIn(const Pattern& pattern);
  bool seemsReachable(const Pattern& pattern) const;
  Pattern generalise(Pattern pattern) const;
  void refute(ir::Id entry, std::size_t obligation, ir::Id sample);
  void retire(ir::Id entry);
  void noteSamples();

  const Preimages& preimages_;
  const Schema& schema_;
  const LocalStates& local_;
  ir::Expr target_;
  Strategy strategy_;
  int longestPath_;
  std::deque<Entry> entries_;
  PatternIndex index_;
  Samples samples_;
  ir::Id samplesNoted_ = 0;
  /// Patterns that are reached only in the approximation.
  std::vector<Pattern> phantoms_;
  /// The entries of this round, in the order in which they were met.
  std::vector<ir::Id> queue_;
  std::size_t rounds_ = 0;
  std::size_t work_ = 0;
  std::size_t bytes_ = 0;
  ir::Id witness_ = ir::none;
};

} // namespace lowerc::backends::graphs
