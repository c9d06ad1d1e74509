// BuDDy, whose state is global, as an object with limits; and what it lacks.
#pragma once

#include "backends/common/answer.h"

#include <bdd.h>

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::backends::symbolic {

/// While one exists, diagrams can be made. All must be gone before it is. Any operation may throw `OutOfBudget`, after
/// which diagrams can only be destroyed.
class Package {
public:
  /// Is told now and then how many nodes have been made, and may throw.
  using Watcher = std::function<void(std::uint64_t)>;

  /// `blocks` has the first variable of each run that reordering keeps together, and then the number of variables.
  Package(std::vector<int> blocks, const Resources& resources, Watcher watcher);
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;
  ~Package();

  /// To be called between the steps of a long computation. It may change the order of the variables.
  static void pause();
  static bool wantsReordering();
  /// Nothing if it takes many more than that number of new nodes.
  static std::optional<bdd> within(std::uint64_t nodes, const std::function<bdd()>& operation);

private:
  static void onCollection(int isBefore, bddGbcStat* statistics);
  static void onError(int code);
  static int sizeWhileSifting();
  void reorder();

  std::unique_lock<std::mutex> lock_;
  std::vector<int> blocks_;
  const Resources& resources_;
  Watcher watcher_;
  std::optional<std::stop_callback<std::function<void()>>> onEnd_;
  std::uint64_t giveUpAt_ = UINT64_MAX;
  /// The nodes in use at the last collection, and after the last reordering.
  std::uint64_t live_ = 0;
  std::uint64_t liveWhenOrdered_ = 0;
  std::uint64_t madeWhenOrdered_ = 0;
  /// Grows each time that reordering gains little.
  std::uint64_t reluctance_ = 1;
  bool isSifting_ = false;
};

inline bool isEmpty(const bdd& set) {
  return set.id() == bddfalse.id();
}
inline bool isFull(const bdd& set) {
  return set.id() == bddtrue.id();
}
inline bool same(const bdd& left, const bdd& right) {
  return left.id() == right.id();
}
/// Unlike BuDDy's difference, it does not walk the parts of `right` in which `left` has nothing.
inline bdd minus(const bdd& left, const bdd& right) {
  return left ^ (left & right);
}
/// The position of its first variable in the order; a constant comes last.
int levelOf(const bdd& set);
/// In a balanced tree, and neighbours in the order first.
bdd conjunction(std::vector<bdd> parts);
bdd disjunction(std::vector<bdd> parts);
/// The variables that it depends on, by their numbers.
std::vector<int> supportOf(const bdd& set);
bdd setOf(std::vector<int> variables);
/// In decimal digits, how many values of the `variables` are in a set that depends on no others.
std::string sizeOf(const bdd& set, const std::vector<int>& variables);

/// Values of some variables.
class Point {
public:
  explicit Point(const bdd& state) : bits_(bdd_varnum(), unset) { follow(state); }

  bool operator[](int variable) const { return bits_[variable] == 1; }
  void set(int variable, bool bit) { bits_[variable] = bit ? 1 : 0; }
  /// Takes the values on the lowest path of a set that is not empty.
  void follow(const bdd& set);
  /// With false for a variable that has no value.
  bool isIn(const bdd& set) const;
  /// What the set says about the variables that have no value.
  bdd rest(const bdd& set) const;

private:
  static constexpr std::uint8_t unset = 2;

  int skipKnown(int node) const;

  std::vector<std::uint8_t> bits_;
};

} // namespace lowerc::backends::symbolic
