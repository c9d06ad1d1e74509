#include "backends/engines/symbolic/encoding.h"

#include "backends/engines/symbolic/order.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::symbolic {

using namespace ir;

Encoding::Encoding(const FlatModel& flat, int spare, const Resources& resources, Package::Watcher watcher)
    : flat_(flat), package_(layOut(spare), resources, std::move(watcher)), stateSet_(setOf(stateBits_)),
      backwards_(bdd_newpair()) {
  for (const int bit : stateBits_) {
    bdd_setpair(backwards_, bit + 1, bit);
  }
  for (int index = 0; index < spare; ++index) {
    bdd_setpair(backwards_, spareBit(index) + 1, spareBit(index));
  }
}

std::vector<int> Encoding::layOut(int spare) {
  bits_.resize(flat_.variables().size() + flat_.grounding.inputs().size());
  std::vector<int> starts = {0};
  for (int index = 1; index <= spare; ++index) {
    starts.push_back(spareBit(index));
  }
  for (const std::vector<Id>& block : orderVariables(flat_)) {
    int next = starts.back();
    int longest = 0;
    for (const Id number : block) {
      longest = std::max(longest, bitsOf(flat_, number));
    }
    for (int digit = longest; digit > 0; --digit) {
      for (const Id number : llvm::make_filter_range(block, [&](Id each) { return bitsOf(flat_, each) >= digit; })) {
        bits_[number].push_back(next++);
        if (number < countOf(flat_.variables())) {
          stateBits_.push_back(next++ - 1);
        }
      }
    }
    if (next > starts.back()) {
      starts.push_back(next);
    }
  }
  return starts;
}

std::vector<int> Encoding::bits(const Expr& variable) const {
  std::vector<int> all = bits_[numberOf(flat_, variable)];
  for (int& bit : all) {
    bit += isAfterStep(variable) ? 1 : 0;
  }
  return all;
}

std::vector<int> Encoding::bits(const std::vector<Id>& variables) const {
  std::vector<int> all;
  for (const Id variable : variables) {
    llvm::append_range(all, bits_[variable]);
  }
  llvm::sort(all);
  return all;
}

bdd Encoding::equals(const Expr& variable, std::int64_t code) const {
  const Sort& sort = variable.sort();
  if (code < sort.low || code > flat_.grounding.highestCode(sort)) {
    return bddfalse;
  }
  std::uint64_t digits = static_cast<std::uint64_t>(code) - static_cast<std::uint64_t>(sort.low);
  const std::vector<int> all = bits(variable);
  bdd cube = bddtrue;
  for (const int bit : llvm::reverse(all)) {
    cube &= digits % 2 == 1 ? bdd_ithvar(bit) : bdd_nithvar(bit);
    digits /= 2;
  }
  return cube;
}

bdd Encoding::hasValidCode(const Expr& variable) const {
  const Sort& sort = variable.sort();
  if (sort.is(Sort::Kind::Ref)) {
    bdd any = equals(variable, 0);
    for (const Value& object : flat_.model().valuesOf(sort)) {
      any |= equals(variable, codeOf(object));
    }
    return any;
  }
  auto digits = static_cast<std::uint64_t>(flat_.grounding.highestCode(sort)) - static_cast<std::uint64_t>(sort.low);
  const std::vector<int> all = bits(variable);
  bdd atMost = bddtrue;
  for (const int bit : llvm::reverse(all)) {
    atMost = digits % 2 == 1 ? bdd_nithvar(bit) | atMost : bdd_nithvar(bit) & atMost;
    digits /= 2;
  }
  return atMost;
}

bdd Encoding::unchanged(const std::vector<Id>& variables) const {
  const std::vector<int> all = bits(variables);
  bdd kept = bddtrue;
  for (const int bit : llvm::reverse(all)) {
    kept &= bdd_biimp(bdd_ithvar(bit), bdd_ithvar(bit + 1));
  }
  return kept;
}

Value Encoding::valueAt(const Point& point, const Expr& variable) const {
  std::uint64_t digits = 0;
  for (const int bit : bits(variable)) {
    digits = 2 * digits + (point[bit] ? 1 : 0);
  }
  const auto low = static_cast<std::uint64_t>(variable.sort().low);
  return valueOfCode(static_cast<std::int64_t>(digits + low), variable.sort());
}

bddPair* Encoding::forwards(const std::vector<int>& bits) const {
  bddPair*& pair = forwards_[bits];
  if (pair == nullptr) {
    pair = bdd_newpair();
    for (const int bit : bits) {
      bdd_setpair(pair, bit, bit + 1);
    }
  }
  return pair;
}

} // namespace lowerc::backends::symbolic
