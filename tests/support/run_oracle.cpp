// The graph of atoms of Lichtenstein and Pnueli: a node is a state with a truth value for each temporal part of the
// formula, and a run is one that ends in a strongly connected component which keeps all its promises.
#include "tests/support/run_oracle.h"

#include "ir/logic/formulas.h"

#include <llvm/ADT/STLExtras.h>

#include <unordered_map>

namespace lowerc::test {

using namespace ir;

namespace {

class Atoms {
public:
  Atoms(const std::vector<std::vector<std::size_t>>& successors, const Formula& formula,
        const std::function<std::vector<bool>(const Formula&)>& label) {
    collect(formula, label);
    guesses_ = std::size_t{1} << parts_.size();
    edges_.resize(successors.size() * guesses_);
    sources_.resize(edges_.size());
    for (std::size_t node = 0; node < edges_.size(); ++node) {
      for (const Formula& part : parts_) {
        operands_.emplace_back(holds(part[0], node), holds(part.operands().back(), node));
      }
    }
    for (std::size_t node = 0; node < edges_.size(); ++node) {
      for (const std::size_t state : successors[node / guesses_]) {
        for (std::size_t next = state * guesses_; next < (state + 1) * guesses_; ++next) {
          if (follows(node, next)) {
            edges_[node].push_back(next);
            sources_[next].push_back(node);
          }
        }
      }
    }
  }

  std::vector<bool> solve(const Formula& formula, const std::vector<std::vector<bool>>& conditions) const {
    std::vector<std::size_t> finished;
    std::vector<bool> seen(edges_.size());
    for (std::size_t node = 0; node < edges_.size(); ++node) {
      search(node, edges_, seen, finished);
    }
    std::vector<bool> leadsThere(edges_.size());
    seen.assign(edges_.size(), false);
    for (const std::size_t root : llvm::reverse(finished)) {
      std::vector<std::size_t> component;
      search(root, sources_, seen, component);
      if (!component.empty() && isFair(component, conditions)) {
        search(root, sources_, leadsThere, component);
      }
    }
    std::vector<bool> starts(edges_.size() / guesses_);
    for (std::size_t node = 0; node < edges_.size(); ++node) {
      starts[node / guesses_] = starts[node / guesses_] || (leadsThere[node] && holds(formula, node));
    }
    return starts;
  }

private:
  void collect(const Formula& formula, const std::function<std::vector<bool>(const Formula&)>& label) {
    if (!isPathFormula(formula)) {
      labels_.emplace(formula, label(formula));
      return;
    }
    for (const Formula& operand : formula.operands()) {
      collect(operand, label);
    }
    if (formula.is<Temporal>() && !llvm::is_contained(parts_, formula)) {
      parts_.push_back(formula);
    }
  }

  static bool isGuessed(std::size_t part, std::size_t node) { return (node >> part) % 2 == 1; }

  bool holds(const Formula& formula, std::size_t node) const {
    if (const auto found = labels_.find(formula); found != labels_.end()) {
      return found->second[node / guesses_];
    }
    if (formula.is<Temporal>()) {
      return isGuessed(llvm::find(parts_, formula) - parts_.begin(), node);
    }
    std::vector<Formula> values;
    for (const Formula& operand : formula.operands()) {
      values.emplace_back(Expr::boolean(holds(operand, node)));
    }
    return Formula::apply(formula.op(), values).condition().isTrue();
  }

  bool follows(std::size_t node, std::size_t next) const {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      const auto [first, last] = operands_[node * parts_.size() + part];
      const bool later = isGuessed(part, next);
      const auto op = std::get<Temporal>(parts_[part].op());
      const bool now = op == Temporal::Next     ? operands_[next * parts_.size() + part].first
                       : op == Temporal::Always ? first && later
                                                : last || ((op == Temporal::Eventually || first) && later);
      if (now != isGuessed(part, node)) {
        return false;
      }
    }
    return true;
  }

  bool isFair(const std::vector<std::size_t>& component, const std::vector<std::vector<bool>>& conditions) const {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      const bool promises = !parts_[part].is(Temporal::Always);
      const auto isKept = [&](std::size_t node) {
        return isGuessed(part, node) != promises || operands_[node * parts_.size() + part].second == promises;
      };
      if (!parts_[part].is(Temporal::Next) && llvm::none_of(component, isKept)) {
        return false;
      }
    }
    const auto isMet = [&](const std::vector<bool>& condition) {
      return llvm::any_of(component, [&](std::size_t node) { return condition[node / guesses_]; });
    };
    return (component.size() > 1 || llvm::is_contained(edges_[component[0]], component[0])) &&
           llvm::all_of(conditions, isMet);
  }

  static void search(std::size_t node, const std::vector<std::vector<std::size_t>>& edges, std::vector<bool>& seen,
                     std::vector<std::size_t>& finished) {
    if (!seen[node]) {
      seen[node] = true;
      for (const std::size_t next : edges[node]) {
        search(next, edges, seen, finished);
      }
      finished.push_back(node);
    }
  }

  std::vector<Formula> parts_;
  std::unordered_map<Formula, std::vector<bool>, FormulaHash> labels_;
  std::size_t guesses_ = 1;
  /// For each node and part: whether its first and its last operand hold.
  std::vector<std::pair<bool, bool>> operands_;
  std::vector<std::vector<std::size_t>> edges_;
  std::vector<std::vector<std::size_t>> sources_;
};

} // namespace

std::vector<bool> startsFairRun(const std::vector<std::vector<std::size_t>>& successors,
                                const std::vector<std::vector<bool>>& conditions, const Formula& formula,
                                const std::function<std::vector<bool>(const Formula&)>& label) {
  return Atoms(successors, formula, label).solve(formula, conditions);
}

} // namespace lowerc::test
