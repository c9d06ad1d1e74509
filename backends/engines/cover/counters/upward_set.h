// An upward-closed set of markings, as a trie of the vectors that generate it. A question follows only the branches
// whose places the vector marks.
#pragma once

#include "backends/engines/cover/counters/net.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

namespace lowerc::backends::counters {

class UpwardSet {
public:
  void add(const Vector& generator);
  bool contains(const Vector& vector) { return reaches(0, vector, true); }
  /// Whether a generator other than the vector itself is below it.
  bool hasSmallerThan(const Vector& vector) { return reaches(0, vector, false); }

  std::uint64_t work() const { return work_; }
  std::size_t bytes() const { return nodes_.capacity() * (sizeof(Node) + sizeof(Edge)); }

private:
  struct Edge {
    Count count = 0;
    ir::Id place = ir::none;
    ir::Id node = ir::none;
  };
  struct Node {
    /// Sorted by place and count.
    llvm::SmallVector<Edge, 1> edges;
    bool endsGenerator = false;
  };

  bool reaches(ir::Id node, llvm::ArrayRef<Tokens> rest, bool mayBeEqual);

  std::vector<Node> nodes_ = {Node()};
  std::uint64_t work_ = 0;
};

} // namespace lowerc::backends::counters
