// Orders variables so that those of one constraint lie close together. What nearly everything depends on goes to the
// top. The rest is laid out in several ways, each improved by the FORCE heuristic of Aloul, Markov and Sakallah, and
// the one whose constraints span least is taken. Monitors go to the bottom where rules interleave: saturation starts a
// rule at its topmost variable, and an assumption is read by them all.
#include "backends/engines/symbolic/order.h"

#include "ir/core/ranges.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <numeric>
#include <set>

namespace lowerc::backends::symbolic {

using namespace ir;

namespace {

/// A tie of more variables says little about where each belongs.
constexpr std::size_t narrowTie = 10;

class Dependencies {
public:
  Dependencies(const FlatModel& flat, bool isWide)
      : flat_(flat), blocks_(flat.variables().size() + flat.grounding.inputs().size()) {
    for (const Expr& conjunct : flat.initially.conjuncts()) {
      ties_.insert(readBy(conjunct));
    }
    for (const Transition& transition : flat.transitions) {
      if (transition.isOpen) {
        addParts(transition, {});
      } else if (Tie whole = tieOf(transition.guard, transition.assignments);
                 copiesMany(transition) || (isWide && whole.size() > narrowTie)) {
        addParts(transition, locationTestOf(transition));
      } else {
        ties_.insert(std::move(whole));
      }
    }
    if (isWide) {
      const Copies copies = copiesIn(flat);
      for (const auto& pair : copies) {
        blocks_.join(pair.first, pair.second);
      }
      ties_.merge(controlDependencesIn(flat, copies));
    }
    blocks_.compress();
  }

  /// The variables of each block.
  std::vector<std::vector<Id>> blocks() const {
    std::vector<std::vector<Id>> all(blocks_.getNumClasses());
    for (Id number = 0; number < countOf(flat_.variables()) + countOf(flat_.grounding.inputs()); ++number) {
      all[blocks_[number]].push_back(number);
    }
    return all;
  }

  std::set<Tie> tiesOfBlocks() const {
    std::set<Tie> all;
    for (const Tie& tie : ties_) {
      const auto blocks = llvm::map_range(tie, [&](Id number) { return static_cast<Id>(blocks_[number]); });
      all.emplace(blocks.begin(), blocks.end());
    }
    return all;
  }

private:
  /// A tie for each conjunct, assignment and case, which all have what `shared` reads.
  void addParts(const Transition& transition, const Expr& shared) {
    const Tie common = readBy(shared);
    const auto add = [&](Tie tie) {
      tie.insert(common.begin(), common.end());
      ties_.insert(std::move(tie));
    };
    for (const Expr& conjunct : transition.guard.conjuncts()) {
      add(readBy(conjunct));
    }
    for (const auto& assignment : transition.assignments) {
      add(tieOf({}, {assignment}));
    }
    for (const std::vector<Case>& choice : transition.choices) {
      for (const Case& each : choice) {
        add(tieOf(each.when, each.assignments));
      }
    }
  }

  /// That the first object to move is where the transition takes it from; true if none moves.
  Expr locationTestOf(const Transition& transition) const {
    if (flat_.movesOf(transition).empty()) {
      return {};
    }
    return transition.guard.is(Op::And) ? transition.guard[0] : transition.guard;
  }

  Tie readBy(const Expr& expr) {
    Tie read;
    expr.visit([&](const Expr& node) {
      if (node.is(Op::Variable)) {
        read.insert(numberOf(flat_, node));
      } else if (isComparison(node.op()) && node[0].sort().isNumeric()) {
        interleave({node[0], node[1]});
      }
    });
    return read;
  }

  Tie tieOf(const Expr& guard, const std::map<Id, Expr>& assignments) {
    Tie tie = readBy(guard);
    for (const auto& [variable, value] : assignments) {
      tie.insert(variable);
      tie.merge(readBy(value));
      interleave({flat_.grounding.variableExpr(variable), value});
    }
    return tie;
  }

  /// Arithmetic on long numbers is small only if their digits are interleaved.
  void interleave(std::vector<Expr> numbers) {
    constexpr int shortNumber = 7;
    Id first = none;
    while (!numbers.empty()) {
      const Expr number = numbers.back();
      numbers.pop_back();
      if (!number.sort().isNumeric()) {
        continue;
      }
      llvm::append_range(numbers, number.operands());
      if (number.is(Op::Variable) && bitsOf(flat_, numberOf(flat_, number)) > shortNumber) {
        if (first == none) {
          first = numberOf(flat_, number);
        }
        blocks_.join(first, numberOf(flat_, number));
      }
    }
  }

  const FlatModel& flat_;
  llvm::IntEqClasses blocks_;
  std::set<Tie> ties_;
};

/// Where most wide ties are nearly the same, such as sums over everyone else, what sets each apart belongs together.
/// Returns the variables that all of those share.
Tie addDifferences(std::set<Tie>& ties) {
  std::vector<Tie> wide;
  std::map<Id, std::size_t> uses;
  llvm::copy_if(ties, std::back_inserter(wide), [](const Tie& tie) { return tie.size() > narrowTie; });
  for (const Tie& tie : wide) {
    for (const Id variable : tie) {
      ++uses[variable];
    }
  }
  std::erase_if(uses, [&](const auto& entry) { return 2 * entry.second <= wide.size(); });
  const auto common = llvm::make_first_range(uses);
  Tie shared(common.begin(), common.end());
  std::size_t alike = 0;
  for (const Tie& tie : wide) {
    Tie difference;
    std::set_symmetric_difference(tie.begin(), tie.end(), common.begin(), common.end(),
                                  std::inserter(difference, difference.end()));
    if (difference.size() <= narrowTie / 2) {
      ++alike;
      for (const Id variable : difference) {
        shared.erase(variable);
      }
      ties.insert(std::move(difference));
    }
  }
  return alike > shared.size() ? shared : Tie();
}

/// Those with many more neighbours than is usual, and those that are in most of many narrow ties. In a wide message,
/// each of many sections has a presence bit with many neighbours, which has to stay beside them.
Tie hubsOf(const std::set<Tie>& ties, std::size_t count, bool isWide) {
  std::vector<Tie> neighbours(count);
  std::vector<std::size_t> uses(count);
  for (const Tie& tie : ties) {
    if (tie.size() <= narrowTie) {
      for (const Id variable : tie) {
        neighbours[variable].insert(tie.begin(), tie.end());
        ++uses[variable];
      }
    }
  }
  std::vector<std::size_t> degrees = mapToVector(neighbours, std::mem_fn(&Tie::size));
  llvm::sort(degrees);
  Tie hubs;
  for (Id variable = 0; variable < countOf(neighbours); ++variable) {
    if (neighbours[variable].size() > std::max({narrowTie, 3 * degrees[count / 2], isWide ? count / 4 : 0}) ||
        uses[variable] > std::max(narrowTie, ties.size() / 3)) {
      hubs.insert(variable);
    }
  }
  return hubs;
}

/// Where agents act at once, no variable is marked as a location, and a protocol is one wide tie. A variable with many
/// named values most likely says which of the others matter.
Tie programCountersOf(const FlatModel& flat, const std::vector<std::vector<Id>>& blocks) {
  constexpr std::int64_t manyValues = 24;
  Tie counters;
  for (Id block = 0; block < countOf(blocks); ++block) {
    if (const Id number = blocks[block].front(); number < countOf(flat.variables())) {
      const Sort& sort = flat.variables()[number].sort;
      if (sort.is(Sort::Kind::Enum) && flat.grounding.highestCode(sort) >= manyValues) {
        counters.insert(block);
      }
    }
  }
  return counters;
}

std::set<Tie> without(const std::set<Tie>& ties, const Tie& leftOut) {
  std::set<Tie> rest;
  for (Tie tie : ties) {
    std::erase_if(tie, [&](Id variable) { return leftOut.contains(variable); });
    rest.insert(std::move(tie));
  }
  return rest;
}

class Arrangement {
public:
  using Order = std::vector<Id>;

  Arrangement(const std::set<Tie>& ties, const Tie& leftOut, std::vector<int> widths)
      : widths_(std::move(widths)), tiesOf_(widths_.size()) {
    const auto isKept = [&](Id variable) { return !leftOut.contains(variable); };
    declared_ = filterToVector(idsOf(widths_), isKept);
    std::set<Order> distinct;
    for (const Tie& tie : ties) {
      Order rest;
      llvm::copy_if(tie, std::back_inserter(rest), isKept);
      if (rest.size() > 1 && distinct.insert(rest).second) {
        for (const Id variable : rest) {
          tiesOf_[variable].push_back(countOf(ties_));
        }
        ties_.push_back(std::move(rest));
      }
    }
  }

  Order best() const {
    constexpr int rounds = 30;
    if (ties_.empty()) {
      return declared_;
    }
    const Order grown = growFrom(declared_.front());
    std::pair<double, Order> shortest(spanOf(declared_), declared_);
    for (Order order : {declared_, grown, growFrom(grown.back())}) {
      for (int round = 0; round < rounds; ++round) {
        if (const double span = spanOf(order); span < shortest.first) {
          shortest = {span, order};
        }
        order = pulled(order);
      }
    }
    return shortest.second;
  }

private:
  double weightOf(Id tie) const { return 1.0 / static_cast<double>(ties_[tie].size() - 1); }

  std::vector<double> positionsIn(const Order& order) const {
    std::vector<double> positions(widths_.size());
    double bits = 0;
    for (const Id variable : order) {
      positions[variable] = bits + widths_[variable] / 2.0;
      bits += widths_[variable] + 0.01;
    }
    return positions;
  }

  double spanOf(const Order& order) const {
    const std::vector<double> positions = positionsIn(order);
    const auto isEarlier = [&](Id left, Id right) { return positions[left] < positions[right]; };
    double span = 0;
    for (Id tie = 0; tie < countOf(ties_); ++tie) {
      const auto [first, last] = std::minmax_element(ties_[tie].begin(), ties_[tie].end(), isEarlier);
      span += weightOf(tie) * (positions[*last] - positions[*first]);
    }
    return span;
  }

  /// Each variable moves to the mean of the centres of its ties.
  Order pulled(Order order) const {
    std::vector<double> positions = positionsIn(order);
    std::vector<double> centres;
    for (const Order& tie : ties_) {
      const auto add = [&](double sum, Id variable) { return sum + positions[variable]; };
      centres.push_back(std::accumulate(tie.begin(), tie.end(), 0.0, add) / static_cast<double>(tie.size()));
    }
    for (const Id variable : order) {
      double sum = 0;
      double weights = 0;
      for (const Id tie : tiesOf_[variable]) {
        sum += weightOf(tie) * centres[tie];
        weights += weightOf(tie);
      }
      if (weights > 0) {
        positions[variable] = sum / weights;
      }
    }
    llvm::stable_sort(order, [&](Id left, Id right) { return positions[left] < positions[right]; });
    return order;
  }

  /// Takes next whichever variable has the largest part of its ties among those that are taken.
  Order growFrom(Id start) const {
    std::vector<double> pull(widths_.size());
    Order rest = declared_;
    Order order;
    for (auto next = llvm::find(rest, start); next != rest.end();) {
      order.push_back(*next);
      rest.erase(next);
      for (const Id tie : tiesOf_[order.back()]) {
        const double share = weightOf(tie) * weightOf(tie);
        for (const Id other : ties_[tie]) {
          pull[other] += share / countOf(tiesOf_[other]);
        }
      }
      next = std::max_element(rest.begin(), rest.end(), [&](Id left, Id right) { return pull[left] < pull[right]; });
    }
    return order;
  }

  std::vector<int> widths_;
  Order declared_;
  std::vector<Order> ties_;
  std::vector<std::vector<Id>> tiesOf_;
};

} // namespace

Id numberOf(const FlatModel& flat, const Expr& variable) {
  return variable.id() + (isInput(variable) ? countOf(flat.variables()) : 0);
}

int bitsOf(const FlatModel& flat, Id number) {
  const Id input = number - countOf(flat.variables());
  const Sort& sort = input < 0 ? flat.variables()[number].sort : flat.grounding.inputs()[input];
  const auto high = static_cast<std::uint64_t>(flat.grounding.highestCode(sort));
  return static_cast<int>(std::bit_width(high - static_cast<std::uint64_t>(sort.low)));
}

std::vector<std::vector<Id>> orderVariables(const FlatModel& flat) {
  const bool isJointlyWide = copiesManyJointly(flat);
  const bool isWide = isJointlyWide || hasWideInput(flat.model());
  const Dependencies dependencies(flat, isWide);
  const std::vector<std::vector<Id>> blocks = dependencies.blocks();
  std::vector<int> widths;
  for (const std::vector<Id>& block : blocks) {
    widths.push_back(0);
    for (const Id number : block) {
      widths.back() += bitsOf(flat, number);
    }
  }
  std::set<Tie> ties = dependencies.tiesOfBlocks();
  const bool isInterleaved = isWide || llvm::none_of(flat.transitions, std::mem_fn(&Transition::isOpen));
  Tie bottom;
  for (Id block = 0; isInterleaved && block < countOf(blocks); ++block) {
    if (llvm::all_of(blocks[block], [&](Id number) {
          return number < countOf(flat.variables()) && flat.variables()[number].cell.object == none;
        })) {
      bottom.insert(block);
    }
  }
  ties = without(ties, bottom);
  Tie top = addDifferences(ties);
  top.merge(hubsOf(ties, blocks.size(), isWide));
  if (isJointlyWide) {
    top.merge(programCountersOf(flat, blocks));
  }
  Tie placed = top;
  placed.insert(bottom.begin(), bottom.end());
  const std::vector<Id> rest = Arrangement(ties, placed, widths).best();
  return mapToVector(llvm::concat<const Id>(top, rest, bottom), [&](Id block) { return blocks[block]; });
}

} // namespace lowerc::backends::symbolic
