#include "backends/engines/symbolic/package.h"

#include "backends/common/budget.h"
#include "ir/core/diagnostics.h"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

#include <climits>
#include <cstdlib>

/// Where BuDDy keeps the results that a garbage collection must spare.
extern "C" int* bddrefstack;

namespace lowerc::backends::symbolic {
namespace {

std::mutex packageInUse;
Package* running = nullptr;
/// Set from another thread, once the work is to end.
std::atomic<const Resources*> exhausted = nullptr;

/// A node, and its share of the six caches. While the table grows, the old one is still there.
constexpr int nodesPerCacheEntry = 4;
constexpr std::size_t bytesPerNode = (20 + 6 * 24 / nodesPerCacheEntry) * 7 / 4;

class TooLarge : public std::exception {};

std::uint64_t nodesMade() {
  bddStat statistics{};
  bdd_stats(&statistics);
  return statistics.produced;
}

bdd folded(std::vector<bdd> parts, int op, const bdd& neutral) {
  llvm::stable_sort(parts, [](const bdd& left, const bdd& right) { return levelOf(left) < levelOf(right); });
  for (std::size_t stride = 1; stride < parts.size(); stride *= 2) {
    for (std::size_t index = 0; index + stride < parts.size(); index += 2 * stride) {
      parts[index] = bdd_apply(parts[index], std::exchange(parts[index + stride], neutral), op);
    }
  }
  return parts.empty() ? neutral : parts.front();
}

} // namespace

// One operation can go on for minutes without a collection, and BuDDy has no other hook. So the linker sends its calls
// of `bdd_makenode` here.
// NOLINTBEGIN(misc-use-internal-linkage)
int makeNode(unsigned level, int low, int high) asm("__real_bdd_makenode");
int makeNodeInTime(unsigned level, int low, int high) asm("__wrap_bdd_makenode");
// NOLINTEND(misc-use-internal-linkage)

int makeNodeInTime(unsigned level, int low, int high) {
  if (const Resources* resources = exhausted.load(std::memory_order_relaxed)) [[unlikely]] {
    checkBudget(*resources);
  }
  return makeNode(level, low, high);
}

Package::Package(std::vector<int> blocks, const Resources& resources, Watcher watcher)
    : lock_(packageInUse), blocks_(std::move(blocks)), resources_(resources), watcher_(std::move(watcher)) {
  const int variables = std::max(blocks_.back(), 1);
  // The caches grow only between operations, so a large model must not start with small ones.
  const int nodes = std::max(4 * variables, std::clamp(variables, 16, 2048) * 512);
  const auto most = static_cast<int>(std::min<std::size_t>(resources.memoryBytes / bytesPerNode, INT_MAX / 4));
  if (bdd_init(std::min(nodes, std::max(most / 2, 4 * variables)), nodes / nodesPerCacheEntry) < 0) {
    throw OutOfBudget(Stop::byLackOfMemory());
  }
  running = this;
  bdd_error_hook(onError);
  bdd_gbc_hook(onCollection);
  bdd_setcacheratio(nodesPerCacheEntry);
  bdd_setmaxincrease(INT_MAX / 4);
  bdd_setmaxnodenum(std::max(most, bdd_getallocnum() + 1));
  bdd_setvarnum(variables);
  // Compiled by GCC, BuDDy counts an entry before it fills it, so a collection would follow whatever was there.
  std::free(bddrefstack);
  bddrefstack = static_cast<int*>(std::calloc(4 * variables + 8, sizeof(int)));
  onEnd_.emplace(resources.end(), [this] { exhausted = &resources_; });
}

Package::~Package() {
  onEnd_.reset();
  exhausted = nullptr;
  bdd_done();
  running = nullptr;
}

void Package::onError(int code) {
  if (std::uncaught_exceptions() > 0) {
    return;
  }
  if (code == BDD_NODENUM || code == BDD_MEMORY) {
    throw OutOfBudget(code == BDD_NODENUM ? Stop::byMemoryLimit() : Stop::byLackOfMemory());
  }
  throw ir::Error(ir::code::internal, {}, std::string("BuDDy: ") + bdd_errstring(code));
}

void Package::onCollection(int isBefore, bddGbcStat* statistics) {
  if (running->isSifting_) {
    return;
  }
  if (isBefore != 0) {
    // A collection empties the caches, so a small table had better grow.
    constexpr int smallTable = 1 << 21;
    bdd_setminfreenodes(statistics->nodes < smallTable ? 100 : 50);
    return;
  }
  running->live_ = statistics->nodes - statistics->freenodes;
  checkBudget(running->resources_);
  running->resources_.showCount(running->live_, "nodes");
  running->watcher_(nodesMade());
  if (nodesMade() > running->giveUpAt_) {
    throw TooLarge();
  }
}

std::optional<bdd> Package::within(std::uint64_t nodes, const std::function<bdd()>& operation) try {
  running->giveUpAt_ = nodesMade() + nodes;
  const auto restore = llvm::make_scope_exit([] { running->giveUpAt_ = UINT64_MAX; });
  return operation();
} catch (const TooLarge&) {
  return std::nullopt;
}

/// Sifting moves each variable past all nodes. It is worth a try once the diagrams have doubled, and the work done so
/// far is of the same order as that.
bool Package::wantsReordering() {
  constexpr std::uint64_t fewNodes = 50'000;
  constexpr std::uint64_t patience = 2;
  const std::uint64_t live = running->live_;
  return live > std::max(fewNodes, 2 * running->liveWhenOrdered_) &&
         (nodesMade() - running->madeWhenOrdered_) * patience > live * bdd_varnum() * running->reluctance_;
}

void Package::pause() {
  checkBudget(running->resources_);
  if (wantsReordering()) {
    bdd_gbc(); // The last count was taken within an operation, whose parts may be gone by now.
  }
  if (wantsReordering()) {
    running->reorder();
  }
}

/// Sifting cannot be interrupted, but it moves nothing far while every position looks worse.
int Package::sizeWhileSifting() {
  return running->resources_.isOver() ? INT_MAX / 2 : bdd_getnodenum();
}

void Package::reorder() {
  for (std::size_t block = 1; liveWhenOrdered_ == 0 && block < blocks_.size(); ++block) {
    bdd_intaddvarblock(blocks_[block - 1], blocks_[block] - 1, BDD_REORDER_FIXED);
  }
  isSifting_ = true;
  bdd_reorder_probe(sizeWhileSifting);
  bdd_reorder(BDD_REORDER_SIFT);
  isSifting_ = false;
  const std::uint64_t before = std::exchange(live_, bdd_getnodenum());
  reluctance_ *= 3 * live_ > 2 * before ? 4 : 1;
  liveWhenOrdered_ = live_;
  madeWhenOrdered_ = nodesMade();
}

int levelOf(const bdd& set) {
  return isEmpty(set) || isFull(set) ? INT_MAX : bdd_var2level(bdd_var(set));
}

bdd conjunction(std::vector<bdd> parts) {
  return folded(std::move(parts), bddop_and, bddtrue);
}

bdd disjunction(std::vector<bdd> parts) {
  return folded(std::move(parts), bddop_or, bddfalse);
}

// BuDDy's own keeps a pointer to freed memory when the package is started again.
std::vector<int> supportOf(const bdd& set) {
  std::vector<bool> isRead(bdd_varnum());
  std::vector<int> support;
  static std::vector<unsigned> visits;
  static unsigned visit = 0;
  visits.resize(std::max<std::size_t>(visits.size(), bdd_getallocnum()));
  ++visit;
  for (std::vector<BDD> pending = {set.id()}; !pending.empty();) {
    const BDD node = pending.back();
    pending.pop_back();
    if (node > 1 && std::exchange(visits[node], visit) != visit) {
      if (const int variable = bdd_var(node); !isRead[variable]) {
        isRead[variable] = true;
        support.push_back(variable);
      }
      pending.insert(pending.end(), {bdd_low(node), bdd_high(node)});
    }
  }
  llvm::sort(support);
  return support;
}

bdd setOf(std::vector<int> variables) {
  llvm::sort(variables, [](int left, int right) { return bdd_var2level(left) < bdd_var2level(right); });
  return bdd_makeset(variables.data(), static_cast<int>(variables.size()));
}

std::string sizeOf(const bdd& set, const std::vector<int>& variables) {
  // Each node gets its share of all values, which needs no regard for the levels that an edge skips.
  const auto width = static_cast<unsigned>(variables.size());
  llvm::DenseMap<BDD, llvm::APInt> sizes = {{0, llvm::APInt(width + 2, 0)},
                                            {1, llvm::APInt::getOneBitSet(width + 2, width)}};
  const std::function<llvm::APInt(BDD)> count = [&](BDD node) {
    if (const auto known = sizes.find(node); known != sizes.end()) {
      return known->second;
    }
    llvm::APInt size = count(bdd_low(node));
    size += count(bdd_high(node));
    size.lshrInPlace(1);
    sizes.try_emplace(node, size);
    return size;
  };
  return llvm::toString(count(set.id()), 10, false);
}

void Point::follow(const bdd& set) {
  for (BDD node = set.id(); node > 1;) {
    const bool isHigh = bdd_low(node) == 0;
    this->set(bdd_var(node), isHigh);
    node = isHigh ? bdd_high(node) : bdd_low(node);
  }
}

int Point::skipKnown(int node) const {
  while (node > 1 && bits_[bdd_var(node)] != unset) {
    node = (*this)[bdd_var(node)] ? bdd_high(node) : bdd_low(node);
  }
  return node;
}

bool Point::isIn(const bdd& set) const {
  BDD node = skipKnown(set.id());
  while (node > 1) {
    node = skipKnown(bdd_low(node));
  }
  return node == 1;
}

bdd Point::rest(const bdd& set) const {
  llvm::SmallDenseMap<BDD, bdd, 16> known;
  const std::function<bdd(BDD)> below = [&](BDD start) {
    const BDD node = skipKnown(start);
    if (node <= 1) {
      return node == 1 ? bddtrue : bddfalse;
    }
    if (const auto found = known.find(node); found != known.end()) {
      return found->second;
    }
    const bdd made = bdd_ite(bdd_ithvar(bdd_var(node)), below(bdd_high(node)), below(bdd_low(node)));
    known.try_emplace(node, made);
    return made;
  };
  return below(set.id());
}

} // namespace lowerc::backends::symbolic
