// The partitioned relations of Burch, Clarke and Long. Neighbouring constraints are conjoined for as long as the result
// stays in proportion, and each variable is quantified as soon as no further cluster has it.
#include "backends/engines/symbolic/relation.h"

#include "backends/engines/symbolic/order.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <climits>
#include <set>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

template <class Item>
std::vector<Item> united(const std::vector<Item>& left, const std::vector<Item>& right) {
  std::vector<Item> all;
  std::set_union(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(all));
  return all;
}

bdd framed(const Encoding& encoding, const Change& change, const std::vector<Id>& written) {
  std::vector<Id> others;
  std::set_difference(written.begin(), written.end(), change.written.begin(), change.written.end(),
                      std::back_inserter(others));
  return change.steps & encoding.unchanged(others);
}

/// Replaces neighbours by what `merge` makes of them, in rounds, until it takes no more.
template <class Item, class Merge>
std::vector<Item> mergeNeighbours(std::vector<Item> items, const Merge& merge) {
  // Whether each has been refused together with the one before it.
  std::vector<bool> isApart(items.size());
  for (std::size_t before = 0; before != items.size();) {
    before = items.size();
    std::vector<Item> merged;
    std::vector<bool> apart;
    for (std::size_t index = 0; index < items.size(); ++index) {
      apart.push_back(isApart[index]);
      const bool hasNext = index + 1 < items.size();
      std::optional<Item> both = hasNext && !isApart[index + 1] ? merge(items[index], items[index + 1]) : std::nullopt;
      if (hasNext && !both) {
        isApart[index + 1] = true;
      }
      merged.push_back(both ? std::move(*both) : std::move(items[index]));
      index += both ? 1 : 0;
    }
    items = std::move(merged);
    isApart = std::move(apart);
    Package::pause();
  }
  return items;
}

/// Where each of many actions changes another part of a wide state, one diagram for all would grow with the square.
int mostNodesOfCluster(const Encoding& encoding) {
  return copiesManyJointly(encoding.flat()) ? 20'000 : 4'000'000;
}

/// The result, unless it is out of proportion to its two operands.
std::optional<bdd> ifSmall(const bdd& left, const bdd& right, int neverSmall, const std::function<bdd()>& operation) {
  constexpr int alwaysSmall = 5000;
  constexpr int growth = 3;
  const int most = std::clamp(growth * (bdd_nodecount(left) + bdd_nodecount(right)), alwaysSmall, neverSmall);
  const std::optional<bdd> result = Package::within(2 * most, operation);
  return result && bdd_nodecount(*result) <= most ? result : std::nullopt;
}

struct Constraint {
  bdd steps;
  /// It may have more.
  std::vector<int> support;
};

std::vector<Constraint> inOrderOfVariables(const std::vector<bdd>& parts) {
  std::vector<Constraint> constraints;
  for (const bdd& part : llvm::make_filter_range(parts, std::not_fn(isFull))) {
    constraints.push_back({part, supportOf(part)});
  }
  llvm::stable_sort(constraints, [](const Constraint& left, const Constraint& right) {
    return std::lexicographical_compare(left.support.rbegin(), left.support.rend(), right.support.rbegin(),
                                        right.support.rend());
  });
  return constraints;
}

std::vector<Constraint> clustered(const std::vector<std::vector<bdd>>& stages, const std::vector<int>& hidden,
                                  int mostNodes) {
  std::vector<std::vector<Constraint>> sorted = mapToVector(stages, inOrderOfVariables);
  // For each hidden bit, how many constraints have it.
  std::map<int, int> uses;
  for (const int bit : hidden) {
    uses.emplace(bit, 0);
  }
  for (const std::vector<Constraint>& stage : sorted) {
    for (const Constraint& constraint : stage) {
      for (const int bit : llvm::make_filter_range(constraint.support, [&](int each) { return uses.contains(each); })) {
        ++uses[bit];
      }
    }
  }
  const auto merge = [&](const Constraint& left, const Constraint& right) {
    const auto usesIn = [&](int bit) {
      const auto has = [&](const Constraint& each) {
        return std::binary_search(each.support.begin(), each.support.end(), bit);
      };
      return (has(left) ? 1 : 0) + (has(right) ? 1 : 0);
    };
    std::vector<int> support = united(left.support, right.support);
    const auto local = std::stable_partition(
        support.begin(), support.end(), [&](int bit) { return !uses.contains(bit) || uses.at(bit) > usesIn(bit); });
    const bdd done = setOf({local, support.end()});
    const std::optional<bdd> both =
        ifSmall(left.steps, right.steps, mostNodes, [&] { return bdd_relprod(left.steps, right.steps, done); });
    support.erase(local, support.end());
    if (both) {
      for (const int bit : support) {
        if (const auto found = uses.find(bit); found != uses.end()) {
          found->second -= usesIn(bit) - 1;
        }
      }
    }
    return both ? std::optional(Constraint{*both, support}) : std::nullopt;
  };
  std::vector<Constraint> clusters;
  for (std::vector<Constraint>& stage : sorted) {
    llvm::append_range(clusters, mergeNeighbours(std::move(stage), merge));
  }
  return mergeNeighbours(std::move(clusters), merge);
}

} // namespace

Change unionOf(const Encoding& encoding, std::vector<Change> changes) {
  const auto merge = [&](const Change& left, const Change& right) {
    const std::vector<Id> written = united(left.written, right.written);
    return std::optional(Change{framed(encoding, left, written) | framed(encoding, right, written), written});
  };
  return changes.empty() ? Change() : mergeNeighbours(std::move(changes), merge).front();
}

std::vector<Change> clustersOf(const Encoding& encoding, std::vector<Change> changes) {
  const int mostNodes = mostNodesOfCluster(encoding);
  return mergeNeighbours(std::move(changes), [&](const Change& left, const Change& right) {
    const std::vector<Id> written = united(left.written, right.written);
    const std::optional<bdd> both = ifSmall(left.steps, right.steps, mostNodes, [&] {
      return framed(encoding, left, written) | framed(encoding, right, written);
    });
    return both ? std::optional(Change{*both, written}) : std::nullopt;
  });
}

Relation::Relation(const Encoding& encoding, const std::vector<std::vector<bdd>>& stages,
                   const std::vector<Id>& written, const std::vector<int>& hidden, const std::vector<int>& kept)
    : encoding_(&encoding), support_(encoding.bits(written)), forwards_(encoding.forwards(support_)) {
  std::set<int> forwards(support_.begin(), support_.end());
  std::set<int> backwards(hidden.begin(), hidden.end());
  for (const int bit : support_) {
    backwards.insert(bit + 1);
  }
  forwards.insert(hidden.begin(), hidden.end());
  forwards.insert(kept.begin(), kept.end());
  std::vector<Constraint> parts = clustered(stages, hidden, mostNodesOfCluster(encoding));
  parts.resize(std::max<std::size_t>(parts.size(), 1), {bddtrue});
  clusters_.resize(parts.size());
  for (std::size_t index = parts.size(); index-- > 0;) {
    const auto take = [&](std::set<int>& open) {
      std::vector<int> done(index == 0 ? open.begin() : open.end(), open.end());
      if (index > 0) {
        llvm::copy_if(parts[index].support, std::back_inserter(done), [&](int bit) { return open.erase(bit) > 0; });
      }
      return setOf(done);
    };
    clusters_[index] = {parts[index].steps, take(forwards), take(backwards)};
    support_ = united(support_, parts[index].support);
  }
}

bdd Relation::image(const bdd& sources) const {
  bdd product = sources;
  for (const Cluster& cluster : clusters_) {
    product = bdd_relprod(product, cluster.steps, cluster.doneForwards);
  }
  return encoding_->afterAsBefore(product);
}

bdd Relation::preimage(const bdd& targets) const {
  bdd product = bdd_replace(targets, forwards_);
  for (const Cluster& cluster : clusters_) {
    product = bdd_relprod(product, cluster.steps, cluster.doneBackwards);
  }
  return product;
}

int Relation::topLevel() const {
  int top = INT_MAX;
  for (const int bit : support_) {
    top = std::min(top, bdd_var2level(bit));
  }
  return top;
}

} // namespace lowerc::backends::symbolic
