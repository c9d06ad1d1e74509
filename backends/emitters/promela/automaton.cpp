// From LTL to a Büchi automaton by the tableau of Gerth, Peled, Vardi and Wolper, with acceptance on edges as Couvreur
// has it, and a counter that waits for each promise and each fairness condition in turn.
//
// SPIN's own translator will not do: as commonly built it has no next-time operator, it takes only short formulas,
// and a few fairness conditions keep it busy for minutes.
#include "backends/emitters/promela/ltl.h"
#include "ir/core/diagnostics.h"
#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace lowerc::backends::promela {

using namespace ir;

namespace {

class Tableau {
public:
  Tableau(const Formula& formula, const std::vector<Expr>& fairness) : fairness_(fairness) {
    notePromises(formula, true);
    number({{obligation(formula, true)}, 0});
  }

  Automaton run() {
    for (Id state = 0; state < countOf(nodes_); ++state) {
      const auto [obligations, level] = nodes_[state];
      automaton_[state].isAccepting = level == levels();
      expand({{obligations.begin(), obligations.end()}}, state, level == levels() ? 0 : level);
    }
    return automaton_;
  }

private:
  /// The obligations for the rest of the run, and how many promises and conditions have been met in this round.
  using Node = std::pair<std::set<Id>, Id>;
  /// One way to meet obligations, as far as it has been worked out.
  struct Way {
    std::vector<Id> open;
    std::set<Id> done;
    Expr now;
    std::set<Id> later;
    std::set<Id> putOff;
  };

  Id levels() const { return countOf(promises_) + countOf(fairness_); }

  Id obligation(const Formula& formula, bool truth) {
    const auto known = llvm::find(obligations_, std::pair(formula, truth));
    return known != obligations_.end() ? static_cast<Id>(known - obligations_.begin())
                                       : append(obligations_, {formula, truth});
  }

  static bool isPromise(const Formula& formula, bool truth) {
    return truth ? formula.is(Temporal::Eventually) || formula.is(Temporal::Until) : formula.is(Temporal::Always);
  }

  void notePromises(const Formula& formula, bool truth) {
    if (isPromise(formula, truth) && !llvm::is_contained(promises_, obligation(formula, truth))) {
      promises_.push_back(obligation(formula, truth));
    }
    for (std::size_t index = 0; index < formula.operands().size(); ++index) {
      notePromises(formula[index], truth != flipsOperand(formula, index));
    }
  }

  Id number(const Node& node) {
    const auto [entry, isNew] = numbers_.try_emplace(node, countOf(nodes_));
    if (isNew) {
      nodes_.push_back(node);
      automaton_.emplace_back();
    }
    return entry->second;
  }

  void addEdge(Id from, const Node& to, const Expr& when) {
    constexpr int mostEdges = 3000;
    if (++edges_ > mostEdges) {
      throw Error(code::limit, {}, "its never claim would have more than " + std::to_string(mostEdges) + " edges");
    }
    if (!when.isFalse()) {
      const Id target = number(to);
      Expr& all = automaton_[from].edges.try_emplace(target, when).first->second;
      all = all || when;
    }
  }

  void finish(const Way& way, Id from, Id level) {
    while (level < countOf(promises_) && !way.putOff.contains(promises_[level])) {
      ++level;
    }
    if (level < countOf(promises_) || level == levels()) {
      addEdge(from, {way.later, level}, way.now);
      return;
    }
    const Expr& condition = fairness_[level - countOf(promises_)];
    addEdge(from, {way.later, level + 1}, way.now && condition);
    addEdge(from, {way.later, level}, way.now && !condition);
  }

  std::vector<Way> waysOfConnective(const Way& way, const Formula& formula, bool truth) {
    const bool needsAll = formula.is(Connective::Not) || formula.is(Connective::And) == truth;
    std::vector<Way> ways(needsAll ? 1 : formula.operands().size(), way);
    for (std::size_t index = 0; index < formula.operands().size(); ++index) {
      ways[needsAll ? 0 : index].open.push_back(obligation(formula[index], truth != flipsOperand(formula, index)));
    }
    return ways;
  }

  std::vector<Way> waysOfModality(Way way, Id id, const Formula& formula, bool truth) {
    const Id first = obligation(formula[0], truth);
    const Id last = obligation(formula.operands().back(), truth);
    if (formula.is(Temporal::Next)) {
      way.later.insert(first);
      return {way};
    }
    Way settled = way;
    settled.open.push_back(last);
    way.later.insert(id);
    if (isPromise(formula, truth)) {
      way.putOff.insert(id);
      if (formula.is(Temporal::Until)) {
        way.open.push_back(first);
      }
      return {settled, way};
    }
    // An until stays false while its goal is, and is so for good once its first operand fails too.
    way.open.push_back(last);
    settled.open.push_back(first);
    return formula.is(Temporal::Until) ? std::vector{settled, way} : std::vector{way};
  }

  void expand(Way way, Id from, Id level) {
    while (!way.open.empty() && !way.now.isFalse()) {
      const Id id = way.open.back();
      way.open.pop_back();
      const auto [formula, truth] = obligations_[id];
      if (formula.isAtom()) {
        way.now = way.now && (truth ? formula.condition() : !formula.condition());
      } else if (way.done.insert(id).second) {
        for (const Way& each : formula.is<Connective>() ? waysOfConnective(way, formula, truth)
                                                        : waysOfModality(way, id, formula, truth)) {
          expand(each, from, level);
        }
        return;
      }
    }
    finish(way, from, level);
  }

  const std::vector<Expr>& fairness_;
  /// Parts of the formula, each with the value that it must have.
  std::vector<std::pair<Formula, bool>> obligations_;
  std::vector<Id> promises_;
  std::map<Node, Id> numbers_;
  std::vector<Node> nodes_;
  Automaton automaton_;
  int edges_ = 0;
};

} // namespace

Automaton automatonFor(const Formula& formula, const std::vector<Expr>& fairness) {
  return Tableau(formula, fairness).run();
}

} // namespace lowerc::backends::promela
