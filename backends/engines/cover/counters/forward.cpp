// A best-first search of real runs. More tokens never hurt in a place that no upper bound depends on, so such a place
// starts with as many as it may, even `omega`. The others try their starting values one by one.
#include "backends/engines/cover/counters/marking.h"
#include "backends/engines/cover/counters/search.h"
#include "ir/core/ranges.h"

#include <queue>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

/// The places that have an upper bound somewhere, and those whose tokens can be transferred there.
std::vector<bool> testedPlaces(const Net& net) {
  std::vector<std::vector<Id>> sourcesOf(net.places.size());
  std::vector<Id> pending;
  for (const Box& target : net.targets) {
    llvm::append_range(pending, mapToVector(target.high, &Tokens::place));
  }
  for (const Transition& transition : net.transitions) {
    llvm::append_range(pending, mapToVector(transition.guard.high, &Tokens::place));
    for (const Transfer& transfer : transition.transfers) {
      llvm::append_range(sourcesOf[transfer.place], mapToVector(transfer.sources, &Tokens::place));
    }
  }
  std::vector<bool> isTested(net.places.size());
  while (!pending.empty()) {
    const Id place = pending.back();
    pending.pop_back();
    isTested[place] = true;
    llvm::append_range(pending, std::exchange(sourcesOf[place], {}));
  }
  return isTested;
}

class ForwardSearch : public Search {
public:
  ForwardSearch(const Net& net, std::unique_ptr<Guide> guide)
      : net_(net), guide_(std::move(guide)), isTested_(testedPlaces(net)), guards_(indexOfGuards(net)),
        targets_(indexOfTargets(net)) {
    for (Id start = 0; start < countOf(net.starts); ++start) {
      Vector marking;
      for (const auto& [place, most] : net.starts[start].most) {
        if (const Count count = isTested_[place] ? countAt(net.starts[start].least, place) : most; count > 0) {
          marking.push_back({place, count});
        }
      }
      untriedStarts_.push({start, std::move(marking)});
    }
  }

  std::optional<Conclusion> step() override {
    work_ += 100;
    if (current_ == none) {
      if (isTimeForStart()) {
        return tryStart();
      }
      if (queue_.empty()) {
        return ForwardProof{std::move(store_)};
      }
      current_ = queue_.top().second;
      queue_.pop();
      marking_ = store_.at(current_);
    }
    if (!guide_->study(marking_)) {
      return std::nullopt;
    }
    const Id parent = std::exchange(current_, none);
    ++expansions_;
    for (const Id transition : guards_.holding(marking_)) {
      fire(net_.transitions[transition], marking_, successor_);
      if (offer(successor_, {parent, transition, nodes_[parent].depth + 1})) {
        return pathToLast();
      }
    }
    return std::nullopt;
  }

  std::uint64_t work() const override { return work_ + guide_->work() + guards_.work() + targets_.work(); }

  std::size_t bytes() const override {
    return store_.bytes() + guide_->bytes() + 2 * nodes_.capacity() * (sizeof(Node) + sizeof(Waiting)) + startBytes_;
  }

  std::string method() const override {
    return "a forward search over " + counted(nodes_.size(), "marking") + ", guided by " + guide_->name();
  }

private:
  struct Node {
    /// For a starting marking it is `none`, and `via` is its start.
    Id parent = none;
    Id via = none;
    int depth = 0;
  };
  using Waiting = std::pair<float, Id>;

  struct UntriedStart {
    Id start = none;
    Vector marking;
    /// Places before this one are not raised any more, so that each marking is made once.
    Id firstRaisable = 0;
  };

  /// There may be no end of starts, nor of the markings from one, so they take turns: ever more seldom a start.
  bool isTimeForStart() const {
    return !untriedStarts_.empty() && (queue_.empty() || startsTried_ * startsTried_ <= expansions_);
  }

  std::optional<Conclusion> tryStart() {
    const UntriedStart next = std::move(untriedStarts_.front());
    untriedStarts_.pop();
    ++startsTried_;
    for (const auto& [place, most] : net_.starts[next.start].most) {
      if (const Count count = countAt(next.marking, place); place >= next.firstRaisable && count < most) {
        untriedStarts_.push({next.start, next.marking, place});
        setCount(untriedStarts_.back().marking, place, plus(count, 1));
        startBytes_ += sizeof(UntriedStart) + untriedStarts_.back().marking.capacity() * sizeof(Tokens);
        work_ += 50 + 4 * next.marking.size();
      }
    }
    return offer(next.marking, {none, next.start}) ? std::optional<Conclusion>(pathToLast()) : std::nullopt;
  }

  /// Whether the marking is in a target.
  bool offer(const Vector& marking, const Node& node) {
    work_ += 60 + 8 * marking.size();
    const Id id = store_.add(marking);
    if (id == none) {
      return false;
    }
    nodes_.push_back(node);
    queue_.emplace(guide_->rank(marking, node.parent == none ? none : node.via, node.depth), id);
    return !targets_.holding(marking).empty();
  }

  Path pathToLast() const {
    std::vector<Id> transitions;
    Id id = countOf(nodes_) - 1;
    for (; nodes_[id].parent != none; id = nodes_[id].parent) {
      transitions.push_back(nodes_[id].via);
    }
    return {nodes_[id].via, store_.at(id), {transitions.rbegin(), transitions.rend()}};
  }

  const Net& net_;
  std::unique_ptr<Guide> guide_;
  std::vector<bool> isTested_;
  BoxIndex guards_;
  BoxIndex targets_;
  MarkingStore store_;
  /// By the numbers of the store.
  std::vector<Node> nodes_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> queue_;
  std::queue<UntriedStart> untriedStarts_;
  Id current_ = none;
  Vector marking_;
  Vector successor_;
  std::uint64_t startsTried_ = 0;
  std::uint64_t expansions_ = 0;
  std::uint64_t work_ = 0;
  std::size_t startBytes_ = 0;
};

} // namespace

std::unique_ptr<Search> forwardSearch(const Net& net, std::unique_ptr<Guide> guide) {
  return std::make_unique<ForwardSearch>(net, std::move(guide));
}

} // namespace lowerc::backends::counters
