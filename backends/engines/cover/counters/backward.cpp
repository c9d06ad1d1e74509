// The backward search of Abdulla, Cerans, Jonsson and Tsay: the markings from which a target can be covered are
// upward closed, and their minimal vectors are finitely many. As in QCover and ICover, a vector that no reachable
// marking can cover is dropped.
//
// With zero tests or exact targets the vectors become boxes, of which there may be no end. So upper bounds above a
// threshold are forgotten, at first all of them, which is monotonic abstraction. A proof then still stands, but a run
// has to be tried. If it is not real, the search starts again with a higher threshold.
#include "backends/engines/cover/counters/marking.h"
#include "backends/engines/cover/counters/search.h"
#include "backends/engines/cover/counters/upward_set.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <queue>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

class BackwardSearch : public Search {
public:
  BackwardSearch(const Net& net, const StateEquation& equation, const Pairs& pairs)
      : net_(net), pairs_(pairs), entrances_(net), invariants_(net, equation) {}

  std::optional<Conclusion> step() override {
    work_ += 150;
    if (round_.nextTarget < countOf(net_.targets)) {
      const Id target = round_.nextTarget++;
      offer({net_.targets[target], none, target});
    } else if (!round_.untried.empty()) {
      tryTransition();
    } else if (isAsking_) {
      continueAsking();
    } else if (round_.queue.empty()) {
      return proof();
    } else {
      takeNext();
    }
    return round_.start == none ? std::nullopt : tryRun();
  }

  std::uint64_t work() const override { return work_ + invariants_.work() + round_.covered.work(); }

  std::size_t bytes() const override {
    return round_.boxBytes + 2 * round_.nodes.capacity() * (sizeof(Node) + sizeof(Waiting)) + invariants_.bytes() +
           2 * round_.covered.bytes();
  }

  std::string method() const override {
    return "a backward search over " + counted(round_.expanded.size(), "vector") + ", with " +
           counted(invariants_.all().size(), "linear invariant");
  }

  std::string obstacle() const override { return obstacle_; }

private:
  struct Node {
    Box box;
    /// The node that `via` leads to. For the box of a target it is `none`, and `via` is that target.
    Id next = none;
    Id via = none;
  };
  /// The number of tokens, the distance of the next node from a start, and the node.
  using Waiting = std::tuple<double, double, Id>;

  /// The search at one threshold.
  struct Round {
    UpwardSet covered;
    std::vector<Node> nodes;
    /// The smallest vector comes first, since it makes the most others needless.
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> queue;
    std::vector<Id> expanded;
    Id nextTarget = 0;
    Id current = none;
    std::vector<Id> untried;
    /// A start that meets the box of the last node.
    Id start = none;
    std::size_t boxBytes = 0;
  };

  /// A vector that is larger as the box is smaller. Upper bounds count down, in places of their own.
  const Vector& keyOf(const Box& box) {
    if (box.high.empty()) {
      return box.low;
    }
    key_ = box.low;
    for (const auto& [place, high] : box.high) {
      key_.push_back({countOf(net_.places) + place, omega - high});
    }
    return key_;
  }

  bool isNeedless(const Box& box) { return invariants_.excludes(box.low) || round_.covered.hasSmallerThan(keyOf(box)); }

  void takeNext() {
    round_.current = std::get<Id>(round_.queue.top());
    round_.queue.pop();
    if (const Box& box = round_.nodes[round_.current].box; !isNeedless(box)) {
      invariants_.ask(box.low);
      isAsking_ = true;
    }
  }

  void continueAsking() {
    const Invariants::Status status = invariants_.proceed();
    isAsking_ = status == Invariants::Status::Unfinished;
    if (status == Invariants::Status::Possible) {
      round_.expanded.push_back(round_.current);
      round_.untried = entrances_.into(round_.nodes[round_.current].box);
    }
  }

  void tryTransition() {
    const Id transition = round_.untried.back();
    round_.untried.pop_back();
    for (Box& before : predecessors(net_.transitions[transition], round_.nodes[round_.current].box)) {
      if (round_.start == none) {
        offer({std::move(before), round_.current, transition});
      }
    }
  }

  void offer(Node node) {
    Box& box = node.box;
    work_ += 40 * (box.low.size() + box.high.size());
    std::erase_if(box.high, [&](const Tokens& high) { return high.count > threshold_; });
    if (excludes(pairs_, box.low) || invariants_.excludes(box.low) || round_.covered.contains(keyOf(box))) {
      return;
    }
    const auto start = llvm::find_if(
        net_.starts, [&](const Start& each) { return isAtMost(box.low, each.most) && respects(each.least, box.high); });
    round_.start = start == net_.starts.end() ? none : static_cast<Id>(start - net_.starts.begin());
    work_ += 10 * net_.starts.size();
    double size = 0;
    for (const Tokens& tokens : box.low) {
      size += static_cast<double>(tokens.count);
    }
    round_.covered.add(keyOf(box));
    round_.boxBytes += (box.low.capacity() + box.high.capacity()) * sizeof(Tokens);
    round_.queue.emplace(size, invariants_.distance(), append(round_.nodes, std::move(node)));
  }

  void startAgain(const Box& blocking, const Vector& marking, const std::string& where) {
    const auto isBroken = [&](const Tokens& high) { return countAt(marking, high.place) > high.count; };
    obstacle_ = "the upper bound on " + inQuotes(net_.places[llvm::find_if(blocking.high, isBroken)->place].name) +
                where + " is outside coverability, and stops the runs that were found";
    threshold_ = threshold_ < 0 ? 1 : times(threshold_, 2);
    work_ += round_.covered.work();
    round_ = {};
  }

  std::optional<Conclusion> tryRun() {
    const Node* node = &round_.nodes.back();
    Path path{round_.start, net_.starts[round_.start].least};
    raiseTo(path.marking, node->box.low);
    Vector marking = path.marking;
    for (; node->next != none; node = &round_.nodes[node->next]) {
      const Transition& transition = net_.transitions[node->via];
      if (!respects(marking, transition.guard.high)) {
        startAgain(transition.guard, marking, transition.origin ? " at " + transition.origin.str() : "");
        return std::nullopt;
      }
      fire(transition, Vector(marking), marking);
      path.transitions.push_back(node->via);
    }
    if (!respects(marking, net_.targets[node->via].high)) {
      startAgain(net_.targets[node->via], marking, " in the target");
      return std::nullopt;
    }
    return path;
  }

  BackwardProof proof() {
    BackwardProof made{.invariants = invariants_.all()};
    for (const Id id : round_.expanded) {
      if (!isNeedless(round_.nodes[id].box)) {
        made.basis.push_back(std::move(round_.nodes[id].box));
      }
    }
    return made;
  }

  const Net& net_;
  const Pairs& pairs_;
  Entrances entrances_;
  Invariants invariants_;
  bool isAsking_ = false;
  Round round_;
  Count threshold_ = -1;
  std::string obstacle_;
  Vector key_;
  std::uint64_t work_ = 0;
};

} // namespace

std::unique_ptr<Search> backwardSearch(const Net& net, const StateEquation& equation, const Pairs& pairs) {
  return std::make_unique<BackwardSearch>(net, equation, pairs);
}

} // namespace lowerc::backends::counters
