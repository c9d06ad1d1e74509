// The backward search of Abdulla, Cerans, Jonsson and Tsay: the markings from which a target can be covered are
// upward closed, and their minimal vectors are finitely many. As in QCover and ICover, a vector that no reachable
// marking can cover is dropped.
//
// An upper bound in a guard only filters the minimal predecessors, which is monotonic abstraction: as if the tokens
// that are too many could be lost. A proof then still stands, but a run has to be tried.
#include "backends/cover/counters/backward.h"

#include "backends/cover/counters/marking.h"
#include "backends/cover/counters/upward_set.h"
#include "ir/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include <queue>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

Vector largerOf(Vector left, const Vector& right) {
  for (const auto& [place, count] : right) {
    setCount(left, place, std::max(count, countAt(left, place)));
  }
  return left;
}

/// Every marking from which the transition leads to one that covers `after` covers one of these.
std::vector<Vector> predecessors(const Transition& transition, const Vector& after) {
  std::vector<Vector> before(1);
  before.front().reserve(after.size() + transition.guard.low.size());
  for (const auto& [place, count] : after) {
    const Count needed = plus(count, -countAt(transition.shifts, place));
    if (needed > 0 && transferTo(transition, place) == nullptr) {
      before.front().push_back({place, needed});
    }
  }
  before.front() = largerOf(std::move(before.front()), transition.guard.low);
  for (const Transfer& transfer : transition.transfers) {
    if (const Count wanted = countAt(after, transfer.place); wanted > 0) {
      std::vector<Vector> raised;
      for (const Vector& base : before) {
        raiseSum(base, transfer.sources, plus(wanted, -transfer.constant), raised);
      }
      before = std::move(raised);
    }
  }
  std::erase_if(before, [&](const Vector& each) { return !respects(each, transition.guard.high); });
  return before;
}

/// For each place, the transitions that can leave more tokens there than they found.
std::vector<std::vector<Id>> producersOf(const Net& net) {
  std::vector<std::vector<Id>> producers(net.places.size());
  for (Id id = 0; id < countOf(net.transitions); ++id) {
    for (const Tokens& shift : net.transitions[id].shifts) {
      if (shift.count > 0) {
        producers[shift.place].push_back(id);
      }
    }
    for (const Transfer& transfer : net.transitions[id].transfers) {
      if (transfer.constant > 0 || !transfer.sources.empty()) {
        producers[transfer.place].push_back(id);
      }
    }
  }
  return producers;
}

class BackwardSearch : public Search {
public:
  BackwardSearch(const Net& net, const StateEquation& equation)
      : net_(net), producers_(producersOf(net)), invariants_(net, equation) {}

  std::optional<Conclusion> step() override {
    work_ += 100;
    if (nextTarget_ < countOf(net_.targets)) {
      const Id target = nextTarget_++;
      return offer({net_.targets[target].low, none, target}, 0);
    }
    if (!untried_.empty()) {
      return tryTransition();
    }
    if (isAsking_) {
      continueAsking();
    } else if (queue_.empty()) {
      return proof();
    } else {
      takeNext();
    }
    return std::nullopt;
  }

  std::uint64_t work() const override { return work_ + invariants_.work() + covered_.work(); }

  std::size_t bytes() const override {
    return vectorBytes_ + nodes_.capacity() * (sizeof(Node) + sizeof(Waiting)) + invariants_.bytes() + covered_.bytes();
  }

  std::string method() const override {
    return "a backward search over " + std::to_string(expanded_.size()) + " vectors, pruned by " +
           std::to_string(invariants_.all().size()) + " linear invariants";
  }

private:
  struct Node {
    Vector vector;
    /// The node that `via` leads to. For the vector of a target it is `none`, and `via` is that target.
    Id next = none;
    Id via = none;
  };
  using Waiting = std::tuple<double, double, Id>;

  void takeNext() {
    current_ = std::get<2>(queue_.top());
    queue_.pop();
    const Vector& vector = nodes_[current_].vector;
    if (!invariants_.excludes(vector) && !covered_.hasSmallerThan(vector)) {
      invariants_.ask(vector);
      isAsking_ = true;
    }
  }

  void continueAsking() {
    const Invariants::Status status = invariants_.proceed();
    isAsking_ = status == Invariants::Status::Unfinished;
    if (status == Invariants::Status::Possible) {
      expanded_.push_back(current_);
      for (const Tokens& tokens : nodes_[current_].vector) {
        llvm::append_range(untried_, producers_[tokens.place]);
      }
      llvm::sort(untried_, std::greater());
      untried_.erase(std::unique(untried_.begin(), untried_.end()), untried_.end());
    }
  }

  std::optional<Conclusion> tryTransition() {
    const Id transition = untried_.back();
    untried_.pop_back();
    for (Vector& before : predecessors(net_.transitions[transition], nodes_[current_].vector)) {
      if (std::optional<Conclusion> end = offer({std::move(before), current_, transition}, invariants_.distance())) {
        return end;
      }
    }
    return std::nullopt;
  }

  std::optional<Conclusion> offer(Node node, double distance) {
    work_ += 20 * node.vector.size();
    if (invariants_.excludes(node.vector) || covered_.contains(node.vector)) {
      return std::nullopt;
    }
    for (Id start = 0; start < countOf(net_.starts); ++start) {
      if (isAtMost(node.vector, net_.starts[start].most)) {
        return runFrom(start, node);
      }
    }
    double size = 0;
    for (const Tokens& tokens : node.vector) {
      size += static_cast<double>(tokens.count);
    }
    covered_.add(node.vector);
    vectorBytes_ += node.vector.capacity() * sizeof(Tokens);
    queue_.emplace(size, distance, append(nodes_, std::move(node)));
    return std::nullopt;
  }

  GaveUp blockedBy(const Box& box, const Vector& marking, const std::string& where) const {
    const auto isBroken = [&](const Tokens& high) { return countAt(marking, high.place) > high.count; };
    return {"the bound from above on " + inQuotes(net_.places[llvm::find_if(box.high, isBroken)->place].name) + where +
            " is outside coverability, and the run that was found without it breaks it"};
  }

  Conclusion runFrom(Id start, const Node& first) const {
    Path path{start, largerOf(net_.starts[start].least, first.vector)};
    Vector marking = path.marking;
    const Node* node = &first;
    for (; node->next != none; node = &nodes_[node->next]) {
      const Transition& transition = net_.transitions[node->via];
      if (!respects(marking, transition.guard.high)) {
        return blockedBy(transition.guard, marking, transition.origin ? " at " + transition.origin.str() : "");
      }
      fire(transition, Vector(marking), marking);
      path.transitions.push_back(node->via);
    }
    if (!respects(marking, net_.targets[node->via].high)) {
      return blockedBy(net_.targets[node->via], marking, " in the target");
    }
    return path;
  }

  BackwardProof proof() {
    BackwardProof made{.invariants = invariants_.all()};
    for (const Id id : expanded_) {
      if (!covered_.hasSmallerThan(nodes_[id].vector) && !invariants_.excludes(nodes_[id].vector)) {
        made.basis.push_back(std::move(nodes_[id].vector));
      }
    }
    return made;
  }

  const Net& net_;
  std::vector<std::vector<Id>> producers_;
  Invariants invariants_;
  UpwardSet covered_;
  std::vector<Node> nodes_;
  /// The smallest vector comes first, since it makes the most others needless.
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> queue_;
  std::vector<Id> expanded_;
  Id nextTarget_ = 0;
  Id current_ = none;
  bool isAsking_ = false;
  std::vector<Id> untried_;
  std::uint64_t work_ = 0;
  std::size_t vectorBytes_ = 0;
};

} // namespace

std::unique_ptr<Search> backwardSearch(const Net& net, const StateEquation& equation) {
  return std::make_unique<BackwardSearch>(net, equation);
}

} // namespace lowerc::backends::counters
