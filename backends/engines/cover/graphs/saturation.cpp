// Backward saturation for well-structured systems, after Abdulla, Čerāns, Jonsson and Tsay: the patterns from which the
// target can be reached, until each new one has an old one embedded in it.
//
// Exact predecessors grow large and many. The generalising strategy follows Kaiser, Kroening and Wahl, and Conchon et
// al.: it goes on with a smallest part of each that no known state has, in the hope that this is unreachable too. A
// generalisation that is reached yields a state, so it is never made again, and what it covered is taken up in the next
// round.
#include "backends/engines/cover/graphs/saturation.h"

#include "backends/common/budget.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::graphs {

using namespace ir;

Saturation::Saturation(const Preimages& preimages, const LocalStates& local, const Expr& target, Strategy strategy,
                       int longestPath)
    : preimages_(preimages), schema_(preimages.schema()), local_(local), target_(target), strategy_(strategy),
      longestPath_(longestPath), entries_(1), index_(schema_), samples_(preimages) {
  expand(root, preimages.patternsFor(target));
  constexpr int walks = 8;
  constexpr int triesPerRule = 40;
  constexpr int mostTries = 2000;
  const Id first = strategy == Strategy::Generalising ? sampleIn({}) : none;
  for (int walk = 0; first != none && walk < walks; ++walk) {
    samples_.wander(first, std::min(mostTries, triesPerRule * countOf(schema_.model().rules)));
  }
}

void Saturation::expand(Id entry, std::vector<Predecessor> predecessors) {
  constexpr std::size_t bytesPerNode = 100;
  work_ += predecessors.size() + 1;
  const auto isSmaller = [](const Predecessor& left, const Predecessor& right) {
    return left.pattern.size() < right.pattern.size();
  };
  std::stable_sort(predecessors.begin(), predecessors.end(), isSmaller);
  for (Predecessor& predecessor : predecessors) {
    if (local_.tighten(predecessor.pattern)) {
      bytes_ += sizeof(Obligation) + bytesPerNode * predecessor.pattern.size();
      entries_[entry].obligations.push_back({std::move(predecessor)});
    }
  }
  entries_[entry].isExpanded = true;
  checkBudget(preimages_.resources(), bytes_);
}

Id Saturation::findCover(const Pattern& pattern, Id after) const {
  const Pattern tight = local_.tighten(pattern).value_or(pattern);
  return index_.find(tight, [&](Id entry) { return entry > after && embed(schema_, entries_[entry].pattern, tight); });
}

void Saturation::visit(Id entry) {
  if (std::exchange(entries_[entry].round, rounds_) != rounds_) {
    queue_.push_back(entry);
  }
}

Saturation::Outcome Saturation::run(std::size_t work) {
  while (true) {
    if (witness_ != none || entries_[root].isRefuted) {
      return witness_ != none ? Outcome::Reached : Outcome::Spurious;
    }
    if (const std::optional<Outcome> outcome = work_ > work ? Outcome::Paused : round(work)) {
      return *outcome;
    }
  }
}

std::optional<Saturation::Outcome> Saturation::round(std::size_t work) {
  ++rounds_;
  ++work_;
  queue_ = {root};
  std::vector<const Pattern*> dropped;
  // NOLINTNEXTLINE(modernize-loop-convert): the queue grows.
  for (std::size_t next = 0; next < queue_.size(); ++next) {
    const Id id = queue_[next];
    if (!entries_[id].isExpanded) {
      if (const Id smaller = findCover(entries_[id].pattern, id); smaller != none) {
        visit(smaller);
        continue;
      }
      if (work_ > work) {
        return Outcome::Paused;
      }
      expand(id, preimages_.of(entries_[id].pattern));
    }
    for (std::size_t index = 0; index < entries_[id].obligations.size(); ++index) {
      const Obligation& obligation = entries_[id].obligations[index];
      const bool isCovered = obligation.cover != none && !entries_[obligation.cover].isRefuted;
      if (!isCovered && !obligation.isTooLong && !discharge(id, index)) {
        return std::nullopt;
      }
      if (obligation.isTooLong) {
        dropped.push_back(&obligation.predecessor.pattern);
      } else {
        visit(obligation.cover);
      }
    }
  }
  const auto isCoveredNow = [&](const Pattern* pattern) {
    const Id cover = findCover(*pattern);
    return cover != none && entries_[cover].round == rounds_;
  };
  return llvm::all_of(dropped, isCoveredNow) ? Outcome::Closed : Outcome::ClosedToPath;
}

/// A state that fits the pattern, if a known or an initial one does.
Id Saturation::sampleIn(const Pattern& pattern) {
  if (const Id known = samples_.find(pattern); known != none) {
    return known;
  }
  const std::optional<StartValues> values = preimages_.startIn(pattern);
  const Id sample = values ? samples_.start(*values) : none;
  if (sample != none && embed(schema_, pattern, samples_.pattern(sample))) {
    return sample;
  }
  if (values) {
    phantoms_.push_back(pattern);
  }
  return none;
}

bool Saturation::seemsReachable(const Pattern& pattern) const {
  return samples_.find(pattern) != none ||
         llvm::any_of(phantoms_, [&](const Pattern& phantom) { return embed(schema_, pattern, phantom).has_value(); });
}

bool Saturation::discharge(Id entry, std::size_t obligation) {
  Obligation& open = entries_[entry].obligations[obligation];
  const Pattern& exact = open.predecessor.pattern;
  while ((open.cover = findCover(exact)) == none) {
    checkBudget(preimages_.resources());
    const Id sample = sampleIn(exact);
    Pattern pattern = sample == none && strategy_ == Strategy::Generalising ? generalise(exact) : exact;
    if (hasLongerPath(schema_, pattern, longestPath_, false) && !seemsReachable(pattern)) {
      open.isTooLong = hasLongerPath(schema_, pattern, longestPath_, true);
      if (open.isTooLong) {
        return true;
      }
      pattern = withCertainLinks(schema_, std::move(pattern));
    }
    if (seemsReachable(pattern)) {
      refute(entry, obligation, sample);
      return false;
    }
    if (sampleIn(pattern) == none && !seemsReachable(pattern)) {
      open.cover = countOf(entries_);
      index_.add(open.cover, pattern);
      entries_.push_back({std::move(pattern), {entry, obligation}});
      return true;
    }
  }
  return true;
}

Pattern Saturation::generalise(Pattern pattern) const {
  for (Id node = pattern.size() - 1; node >= 0; --node) {
    if (Pattern smaller = pattern.without(schema_, nodeBit(node)); !seemsReachable(smaller)) {
      pattern = std::move(smaller);
    }
  }
  const auto widen = [&](Mask& cell, Mask more) {
    const Mask before = std::exchange(cell, cell | more);
    if (cell != before && seemsReachable(pattern)) {
      cell = before;
    }
  };
  // Dropping whole cells comes first, so that the pattern is about few things, rather than a little about many.
  for (const bool byValue : {false, true}) {
    for (Id node = pattern.size() - 1; node >= 0; --node) {
      const std::vector<Attribute>& attributes = schema_.attributes(pattern.classOf(node));
      for (std::size_t index = attributes.size(); index-- > 0;) {
        Mask& cell = pattern.cell(node, index);
        if (!byValue) {
          widen(cell, attributes[index].open);
        } else if (attributes[index].isReference()) {
          widen(cell, ~nullBit);
          widen(cell, nullBit);
        }
        for (std::size_t value = 0; byValue && value < attributes[index].values.size(); ++value) {
          widen(cell, bit(value));
        }
      }
    }
  }
  return pattern;
}

void Saturation::retire(Id entry) {
  entries_[entry].isRefuted = true;
  if (entry != root) {
    index_.remove(entry);
  }
}

void Saturation::noteSamples() {
  for (; samplesNoted_ < samples_.size(); ++samplesNoted_) {
    constexpr std::size_t bytesPerObject = 1000;
    const Pattern& state = samples_.pattern(samplesNoted_);
    bytes_ += bytesPerObject * state.size();
    std::vector<Id> reached;
    index_.find(state, [&](Id entry) {
      if (embed(schema_, entries_[entry].pattern, state)) {
        reached.push_back(entry);
      }
      return false;
    });
    for (const Id entry : reached) {
      retire(entry);
    }
  }
}

/// Takes the step of the obligation from a state that fits it, and then those that it was derived for, as far as they
/// go.
void Saturation::refute(Id entry, std::size_t obligation, Id sample) {
  constexpr int mostAttempts = 16;
  constexpr int triesAfter = 30;
  const Predecessor& predecessor = entries_[entry].obligations[obligation].predecessor;
  Id next = none;
  for (int attempt = 0; sample != none && next == none && attempt < mostAttempts; ++attempt) {
    next = entry == root ? sample : samples_.advance(sample, predecessor);
    const bool isReal =
        next != none && (entry == root ? samples_.satisfies(next, target_)
                                       : embed(schema_, entries_[entry].pattern, samples_.pattern(next)).has_value());
    if (!isReal) {
      next = none;
      sample = samples_.find(predecessor.pattern, sample + 1);
    }
  }
  if (next == none) {
    phantoms_.push_back(entries_[entry].pattern);
    retire(entry);
  } else if (entry == root) {
    witness_ = next;
  } else if (const auto [above, served] = entries_[entry].origin;
             embed(schema_, entries_[above].obligations[served].predecessor.pattern, samples_.pattern(next))) {
    refute(above, served, next);
  } else {
    samples_.wander(next, triesAfter);
  }
  noteSamples();
}

std::vector<Pattern> Saturation::basis() const {
  std::vector<Pattern> patterns;
  for (const Id id : llvm::drop_begin(queue_)) {
    const auto isSmaller = [&](Id other) {
      return other != id && entries_[other].round == rounds_ &&
             embed(schema_, entries_[other].pattern, entries_[id].pattern);
    };
    if (index_.find(entries_[id].pattern, isSmaller) == none) {
      patterns.push_back(entries_[id].pattern);
    }
  }
  return patterns;
}

/// Goes back along the run, each time to the earliest state from which one step would do.
Trace Saturation::trace() {
  const std::vector<Id> way = samples_.wayTo(witness_);
  std::vector<Predecessor> options =
      mapToVector(entries_[root].obligations, [&](const Obligation& target) { return target.predecessor; });
  std::vector<Predecessor> chain;
  for (std::size_t end = way.size(); end > 0;) {
    const Predecessor* chosen = nullptr;
    std::size_t at = 0;
    for (; chosen == nullptr && at < end; ++at) {
      for (const Predecessor& option : options) {
        const bool isBetter = chosen == nullptr || option.pattern.size() < chosen->pattern.size();
        if (isBetter && embed(schema_, option.pattern, samples_.pattern(way[at]))) {
          chosen = &option;
        }
      }
    }
    if (chosen == nullptr) {
      return samples_.traceTo(witness_);
    }
    chain.push_back(*chosen);
    options = preimages_.of(chain.back().pattern);
    end = at - 1;
  }
  Id sample = way.front();
  for (std::size_t index = chain.size() - 1; sample != none && index > 0; --index) {
    sample = samples_.advance(sample, chain[index]);
  }
  return samples_.traceTo(sample != none && samples_.satisfies(sample, target_) ? sample : witness_);
}

} // namespace lowerc::backends::graphs
