// The sign analysis of ICover (Geffroy, Leroux and Sutre): a place can be marked if it starts so, or if a transition
// that needs only such places can put a token there.
#include "backends/engines/cover/counters/pruning.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters {

using namespace ir;

namespace {

class MarkablePlaces {
public:
  explicit MarkablePlaces(const Net& net)
      : net_(net), isMarkable_(net.places.size()), waiting_(net.places.size()), flowsInto_(net.places.size()) {}

  llvm::BitVector run() {
    for (Id id = 0; id < countOf(net_.transitions); ++id) {
      const Vector& needs = net_.transitions[id].guard.low;
      missing_.push_back(needs.size());
      for (const Tokens& need : needs) {
        waiting_[need.place].push_back(id);
      }
      if (needs.empty()) {
        enable(net_.transitions[id]);
      }
    }
    for (const Start& start : net_.starts) {
      for (const Tokens& tokens : start.most) {
        mark(tokens.place);
      }
    }
    while (!fresh_.empty()) {
      const Id place = fresh_.back();
      fresh_.pop_back();
      for (const Id other : flowsInto_[place]) {
        mark(other);
      }
      for (const Id id : waiting_[place]) {
        if (--missing_[id] == 0) {
          enable(net_.transitions[id]);
        }
      }
    }
    return std::move(isMarkable_);
  }

private:
  void mark(Id place) {
    if (!isMarkable_[place]) {
      isMarkable_[place] = true;
      fresh_.push_back(place);
    }
  }

  void enable(const Transition& transition) {
    for (const Tokens& shift : transition.shifts) {
      if (shift.count > 0) {
        mark(shift.place);
      }
    }
    for (const Transfer& transfer : transition.transfers) {
      if (transfer.constant > 0) {
        mark(transfer.place);
      }
      for (const Tokens& source : transfer.sources) {
        if (isMarkable_[source.place]) {
          mark(transfer.place);
        } else {
          flowsInto_[source.place].push_back(transfer.place);
        }
      }
    }
  }

  const Net& net_;
  llvm::BitVector isMarkable_;
  std::vector<std::vector<Id>> waiting_;
  std::vector<std::vector<Id>> flowsInto_;
  std::vector<std::size_t> missing_;
  std::vector<Id> fresh_;
};

/// Gives entries their new places, and drops those that have none.
template <class Entry>
void renumber(std::vector<Entry>& entries, const std::vector<Id>& newPlace) {
  for (Entry& entry : entries) {
    entry.place = newPlace[entry.place];
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.place == none; });
}

std::vector<std::string> keepPlaces(Net& net, const llvm::BitVector& isMarkable) {
  std::vector<std::string> removed;
  std::vector<NetPlace> kept;
  std::vector<Id> newPlace(net.places.size(), none);
  for (Id place = 0; place < countOf(net.places); ++place) {
    if (isMarkable[place]) {
      newPlace[place] = append(kept, std::move(net.places[place]));
    } else {
      removed.push_back(std::move(net.places[place].name));
    }
  }
  net.places = std::move(kept);
  const auto isDead = [&](const Box& box) {
    return llvm::any_of(box.low, [&](const Tokens& need) { return !isMarkable[need.place]; });
  };
  std::erase_if(net.targets, isDead);
  std::erase_if(net.transitions, [&](const Transition& transition) { return isDead(transition.guard); });
  for (Box& target : net.targets) {
    renumber(target.low, newPlace);
    renumber(target.high, newPlace);
  }
  for (Start& start : net.starts) {
    renumber(start.least, newPlace);
    renumber(start.most, newPlace);
  }
  for (Transition& transition : net.transitions) {
    renumber(transition.guard.low, newPlace);
    renumber(transition.guard.high, newPlace);
    renumber(transition.shifts, newPlace);
    renumber(transition.transfers, newPlace);
    for (Transfer& transfer : transition.transfers) {
      renumber(transfer.sources, newPlace);
    }
  }
  return removed;
}

} // namespace

std::vector<std::string> removeDeadParts(Net& net) {
  return keepPlaces(net, MarkablePlaces(net).run());
}

std::vector<std::string> removeDeadParts(Net& net, Pairs& pairs) {
  if (pairs.size() == 0) {
    return {};
  }
  std::erase_if(net.targets, [&](const Box& target) { return excludes(pairs, target.low); });
  std::erase_if(net.transitions, [&](const Transition& transition) { return excludes(pairs, transition.guard.low); });
  return keepPlaces(net, std::exchange(pairs, pairs.withoutUnreachable()).reachable());
}

} // namespace lowerc::backends::counters
