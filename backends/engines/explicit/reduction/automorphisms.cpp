// Colour refinement with individualisation, after McKay, on two colourings at once as in Darga, Sakallah and Markov's
// saucy: two vertices get new colours, the other way round in the second colouring, and what has the same colour in
// both is guessed to stay. Colours are hashes, so each guess is checked on the graph itself.
#include "backends/engines/explicit/reduction/automorphisms.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>

#include <map>
#include <numeric>
#include <optional>

namespace lowerc::backends::reduction {

namespace {

using Vertex = ColouredGraph::Vertex;
using Colouring = std::vector<std::uint64_t>;

std::uint64_t mix(std::uint64_t value, std::uint64_t salt) {
  value = (value + salt) * 0x9E3779B97F4A7C15;
  value = (value ^ (value >> 29U)) * 0xD6E8FEB86659FD93;
  return value ^ (value >> 32U);
}

class ExchangeSearch {
public:
  ExchangeSearch(const ColouredGraph& graph, const std::vector<std::vector<Vertex>>& groups, ir::WorkBudget& payer)
      : graph_(graph), groups_(groups), payer_(payer), edges_(graph.edges), base_(graph.colours),
        orbits_(graph.colours.size()) {
    llvm::sort(edges_);
  }

  std::vector<Automorphism> run() {
    refine(base_);
    for (const std::vector<Vertex>& group : groups_) {
      // For each colour, the last member so far of each family of vertices that can be exchanged.
      std::map<std::uint64_t, std::vector<Vertex>> families;
      for (const Vertex vertex : group) {
        if (budget_.isSpent()) {
          return std::move(found_);
        }
        std::vector<Vertex>& lasts = families[base_[vertex]];
        const auto isKin = [&](Vertex last) { return orbits_.findLeader(last) == orbits_.findLeader(vertex); };
        charge(lasts.size());
        auto family = llvm::find_if(lasts, isKin);
        if (family == lasts.end()) {
          family = llvm::find_if(lasts, [&](Vertex last) { return tryExchange(last, vertex); });
        }
        (family == lasts.end() ? lasts.emplace_back() : *family) = vertex;
      }
    }
    return std::move(found_);
  }

private:
  static constexpr ir::Work mostWork = 200'000'000;

  void charge(ir::Work work) {
    budget_.charge(work);
    payer_.spend(work);
  }

  void refineOnce(Colouring& colours) {
    Colouring next(colours.size());
    for (const auto& [from, to] : edges_) {
      next[to] += mix(colours[from], 1);
      next[from] += mix(colours[to], 2);
    }
    for (std::size_t vertex = 0; vertex < colours.size(); ++vertex) {
      colours[vertex] = mix(colours[vertex], 3) + next[vertex];
    }
    charge(edges_.size() + 3 * colours.size());
  }

  /// Until no class splits. Returns the number of rounds.
  int refine(Colouring& colours) {
    int rounds = 0;
    llvm::DenseSet<std::uint64_t> classes(colours.size());
    for (std::size_t before = 0; !budget_.isSpent() && (rounds == 0 || classes.size() > before); ++rounds) {
      before = classes.size();
      refineOnce(colours);
      classes.clear();
      for (const std::uint64_t colour : colours) {
        classes.insert(colour >> 1U); // The largest keys are reserved.
      }
    }
    return rounds;
  }

  /// Pairs the vertices of each colour: those that have it in both colourings with themselves, the others in order.
  static std::optional<Automorphism> guess(const Colouring& left, const Colouring& right) {
    std::vector<std::pair<std::uint64_t, Vertex>> sources;
    std::vector<std::pair<std::uint64_t, Vertex>> targets;
    Automorphism image(left.size());
    std::iota(image.begin(), image.end(), 0);
    for (const Vertex vertex : image) {
      if (left[vertex] != right[vertex]) {
        sources.emplace_back(left[vertex], vertex);
        targets.emplace_back(right[vertex], vertex);
      }
    }
    llvm::sort(sources);
    llvm::sort(targets);
    for (std::size_t index = 0; index < sources.size(); ++index) {
      if (sources[index].first != targets[index].first) {
        return std::nullopt;
      }
      image[sources[index].second] = targets[index].second;
    }
    return image;
  }

  bool isAutomorphism(const Automorphism& image) const {
    std::vector<std::pair<Vertex, Vertex>> moved;
    std::vector<std::pair<Vertex, Vertex>> images;
    for (const auto& [from, to] : edges_) {
      if (image[from] != from || image[to] != to) {
        moved.emplace_back(from, to);
        images.emplace_back(image[from], image[to]);
      }
    }
    llvm::sort(images);
    for (Vertex vertex = 0; vertex < image.size(); ++vertex) {
      if (graph_.colours[vertex] != graph_.colours[image[vertex]]) {
        return false;
      }
    }
    return moved == images;
  }

  /// Commits to the guess for the vertices of the groups that it leaves in place or, the second time, for one that it
  /// moves and could have moved elsewhere. False if there is none.
  bool commit(const Automorphism& image, bool isFirst, Colouring& left, Colouring& right) const {
    std::map<std::uint64_t, int> sizes;
    for (const std::uint64_t colour : left) {
      ++sizes[colour];
    }
    for (const std::vector<Vertex>& group : groups_) {
      for (const Vertex vertex : group) {
        if (sizes[left[vertex]] > 1 && isFirst == (image[vertex] == vertex)) {
          right[image[vertex]] = left[vertex] = mix(left[vertex], vertex + 4);
          if (!isFirst) {
            return true;
          }
        }
      }
    }
    return isFirst;
  }

  bool tryExchange(Vertex one, Vertex other) {
    if (budget_.isSpent()) {
      return false;
    }
    Colouring left = base_;
    Colouring right = base_;
    right[other] = left[one] = mix(base_[one], 4);
    right[one] = left[other] = mix(base_[one], 5);
    for (bool isFirst = true; !budget_.isSpent(); isFirst = false) {
      for (int rounds = refine(left); rounds > 0; --rounds) {
        refineOnce(right);
      }
      charge(edges_.size() + left.size() * ir::cost::read);
      const std::optional<Automorphism> image = guess(left, right);
      if (image && isAutomorphism(*image)) {
        for (Vertex vertex = 0; vertex < image->size(); ++vertex) {
          orbits_.join(vertex, (*image)[vertex]);
        }
        found_.push_back(*image);
        return true;
      }
      if (!image || !commit(*image, isFirst, left, right)) {
        break;
      }
      charge(left.size() * ir::cost::insert);
    }
    return false;
  }

  const ColouredGraph& graph_;
  const std::vector<std::vector<Vertex>>& groups_;
  ir::WorkBudget& payer_;
  std::vector<std::pair<Vertex, Vertex>> edges_;
  Colouring base_;
  llvm::IntEqClasses orbits_;
  std::vector<Automorphism> found_;
  ir::WorkBudget budget_{mostWork};
};

} // namespace

std::vector<Automorphism> findExchanges(const ColouredGraph& graph, const std::vector<std::vector<Vertex>>& groups,
                                        ir::WorkBudget& payer) {
  return ExchangeSearch(graph, groups, payer).run();
}

} // namespace lowerc::backends::reduction
