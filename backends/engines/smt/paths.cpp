// The graph is made acyclic, by unrolling its loops or by cutting them at their heads, and then encoded in single
// assignment form, as in CBMC and in Barnett and Leino's verification conditions. Where paths meet, a cell gets a new
// unknown only if they differ in it. The n-th firing of a rule has the same arguments on every path, so steps that
// commute lead to the very same terms.
#include "backends/engines/smt/paths.h"

#include "backends/engines/smt/arithmetic.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

Paths::Paths(Machine& machine, const ControlGraph& graph, Enabling& enabling, const std::vector<Monitor>& monitors,
             std::vector<Target> targets, Plan plan, LoopInvariants::Solve solve)
    : machine_(machine), solver_(machine.solver()), model_(solver_.model()), graph_(graph), enabling_(enabling),
      monitors_(monitors), targets_(std::move(targets)), plan_(plan), hits_(targets_.size()),
      summaries_(solver_.context()) {
  if (plan.isProof && graph.hasLoops()) {
    invariants_ = std::make_unique<LoopInvariants>(solver_, targets_, std::move(solve));
  }
  SymbolicState start = machine.start();
  const z3::expr isStart = solver_.implying(solver_.translate(model_.initially, start) && machine.isAllowed(start));
  arrivals_[0].push_back({std::move(start), isStart});
  follow(graph.components());
  for (const std::vector<Hit>& hits : hits_) {
    reaches_.push_back(solver_.named(z3::mk_or(termsFor(solver_.context(), hits, std::mem_fn(&Hit::holds)))));
  }
}

void Paths::follow(const std::vector<ControlGraph::Component>& components) {
  for (const ControlGraph::Component& component : components) {
    if (!component.isLoop) {
      goOn(component.head);
    } else if (graph_.isIrreducible(component)) {
      unrollFlat(component);
    } else {
      unroll(component);
    }
  }
}

void Paths::goOn(Id node) {
  if (const std::optional<Point> point = arrivalAt(node)) {
    visit(node, *point);
  }
}

void Paths::unroll(const ControlGraph::Component& loop) {
  // Paths that enter the loop in its middle go on to its head first.
  follow(loop.body);
  for (int round = 0; std::optional<Point> point = arrivalAt(loop.head); ++round) {
    if (round == plan_.rounds) {
      if (plan_.isProof) {
        summarise(loop, {{loop.head, *point}}, {loop.head}, [&] { follow(loop.body); });
      }
      return;
    }
    visit(loop.head, *point);
    follow(loop.body);
  }
}

/// Takes the loop and those within it as one, since each of them would be copied for every way into it.
void Paths::unrollFlat(const ControlGraph::Component& loop) {
  const std::vector<Id> nodes = loop.nodes();
  for (int round = 0; !plan_.isProof && round < plan_.rounds; ++round) {
    for (const Id node : nodes) {
      goOn(node);
    }
  }
  std::map<Id, Point> entries;
  std::set<Id> cuts = loop.heads();
  for (const Id node : nodes) {
    if (std::optional<Point> point = arrivalAt(node)) {
      entries.emplace(node, std::move(*point));
      cuts.insert(node);
    }
  }
  if (plan_.isProof && !entries.empty()) {
    summarise(loop, entries, cuts, [&] {
      for (const Id node : nodes) {
        if (!cuts.contains(node)) {
          goOn(node);
        }
      }
    });
  }
}

/// Leaves in `changed` the cells that have become unknowns.
Paths::Point Paths::anyRound(const Point& entry, Id node, std::set<Cell>& changed) {
  Point point = entry;
  point.isReached = solver_.implying(entry.isReached);
  summaries_.push_back(point.isReached);
  for (auto& [cell, value] : point.state.cells) {
    if (const std::optional<Value> known = graph_.valueAt(node, cell)) {
      value = solver_.constant(*known, sortOf(model_, cell));
      changed.erase(cell);
    } else if (changed.contains(cell)) {
      value = solver_.fresh(sortOf(model_, cell));
    }
  }
  for (auto [monitor, states] : llvm::zip(model_.monitors, point.state.monitors)) {
    if (!monitor.edges.empty()) {
      std::generate(states.begin(), states.end(), [&] { return solver_.fresh(Sort::boolean()); });
    }
  }
  return point;
}

/// Every entry is at one of the cuts, and `followRest` leads from these back to them, or out of the loop.
void Paths::summarise(const ControlGraph::Component& loop, const std::map<Id, Point>& entries, const std::set<Id>& cuts,
                      const std::function<void()>& followRest) {
  const auto points = llvm::make_second_range(entries);
  const Point entry = merged({points.begin(), points.end()});
  const std::set<Cell> changed = graph_.changedIn(loop);
  LoopInvariants& invariants = *invariants_;
  ++depth_;
  std::map<Id, Id> numbers;
  for (const Id node : cuts) {
    std::set<Cell> unknown = changed;
    const Point point = anyRound(entry, node, unknown);
    numbers[node] = invariants.assume(entry.state, point.state, point.isReached, unknown, cuts.size() > 1);
    visit(node, point);
  }
  followRest();
  // Of several entries, the state that the invariants speak of is that of the first which is reached.
  z3::expr isFirst = solver_.truth(true);
  for (const auto& [node, point] : entries) {
    invariants.require(numbers[node], point.state, isFirst && point.isReached);
    isFirst = isFirst && !point.isReached;
  }
  for (const Id node : cuts) {
    if (const std::optional<Point> back = arrivalAt(node)) {
      invariants.require(numbers[node], back->state, back->isReached);
    }
  }
  if (--depth_ == 0) {
    invariants.settle();
  }
}

z3::expr Paths::chosen(const z3::expr& when, const z3::expr& value, const z3::expr& otherwise) {
  return z3::eq(value, otherwise) ? value : solver_.named(z3::ite(when, value, otherwise));
}

std::optional<Paths::Point> Paths::arrivalAt(Id node) {
  std::vector<Point> points = std::exchange(arrivals_[node], {});
  return points.empty() ? std::nullopt : std::optional(merged(std::move(points)));
}

Paths::Point Paths::merged(std::vector<Point> points) {
  Point all = std::move(points.back());
  points.pop_back();
  for (const Point& point : llvm::reverse(points)) {
    for (auto [cell, own] : llvm::zip(all.state.cells, point.state.cells)) {
      cell.second = chosen(point.isReached, own.second, cell.second);
    }
    for (auto [states, own] : llvm::zip(all.state.monitors, point.state.monitors)) {
      for (auto [state, isIn] : llvm::zip(states, own)) {
        state = chosen(point.isReached, isIn, state);
      }
    }
    all.isReached = point.isReached || all.isReached;
    all.links.insert(all.links.begin(), point.links.begin(), point.links.end());
    for (const auto& [rule, count] : point.firings) {
      all.firings[rule] = std::max(all.firings[rule], count);
    }
  }
  all.isReached = solver_.named(all.isReached);
  return all;
}

void Paths::addHit(std::size_t target, const Point& point, const z3::expr& condition) {
  if (!condition.is_false() && !condition.simplify().is_false()) {
    hits_[target].push_back({solver_.implying(point.isReached && condition), point.links});
  }
}

z3::expr Paths::isIn(const Target& target, Id node, const Point& point) {
  const auto mayBeStuck = [&] {
    return enabling_.mayBeStuck(solver_, point.state, graph_.edgesOf(node), point.isReached, plan_.isExact);
  };
  const auto holds = [&](const Expr& condition) {
    return graph_.mayHold(node, condition) ? solver_.translate(condition, point.state, {.matters = point.isReached})
                                           : solver_.truth(false);
  };
  const bool isAboutStep = target.kind == Target::Kind::Violation || target.kind == Target::Kind::Bound;
  return isAboutStep ? solver_.truth(false) : smt::isIn(machine_, point.state, target, holds, mayBeStuck);
}

void Paths::visit(Id node, const Point& point) {
  for (std::size_t target = 0; target < targets_.size(); ++target) {
    addHit(target, point, isIn(targets_[target], node, point));
  }
  for (const ControlGraph::Edge& edge : graph_.edgesOf(node)) {
    if (!plan_.isExact || (edge.to != none && !model_.rules[edge.rule].isApproximate())) {
      take(edge, point);
    }
  }
}

void Paths::take(const ControlGraph::Edge& edge, const Point& from) {
  constexpr std::size_t mostLinks = 4000;
  if (links_.size() >= mostLinks) {
    throw Undecided();
  }
  const Rule& rule = model_.rules[edge.rule];
  Point to{.isReached = solver_.fresh(Sort::boolean()), .firings = from.firings};
  Firing firing{edge.rule, to.isReached};
  if (!rule.parameters.empty()) {
    std::vector<z3::expr>& arguments = arguments_[{edge.rule, to.firings[edge.rule]++}];
    for (const Parameter& parameter : llvm::drop_begin(rule.parameters, arguments.size())) {
      arguments.push_back(solver_.fresh(parameter.sort));
    }
    firing.arguments = arguments;
  }
  Successor next = machine_.step(from.state, firing);
  const z3::expr isPossible = (next.canFire && machine_.isAllowed(next.state)).simplify();
  solver_.add(z3::implies(to.isReached, from.isReached && isPossible));
  if (isPossible.is_false()) {
    return;
  }
  to.links = {append(links_, {edge.rule, to.isReached, from.links})};
  to.state = std::move(next.state);
  for (std::size_t index = 0; index < targets_.size(); ++index) {
    const Target& target = targets_[index];
    if (target.rule == edge.rule && target.kind == Target::Kind::Bound) {
      addHit(index, to, solver_.truth(true));
    } else if (target.rule == edge.rule) {
      addHit(index, to, machine_.offends(monitors_[target.monitor].edges[target.edge], from.state, to.state, firing));
    }
  }
  if (edge.to != none) {
    arrivals_[edge.to].push_back(std::move(to));
  }
}

std::pair<std::vector<Id>, z3::expr> Paths::pathTo(std::size_t target) const {
  const Hit& hit = *llvm::find_if(hits_[target], [&](const Hit& each) { return solver_.holds(each.holds); });
  std::vector<Id> rules;
  z3::expr isTaken = hit.holds;
  for (const std::vector<Id>* links = &hit.links; !links->empty();) {
    const Link& link = links_[*llvm::find_if(*links, [&](Id each) { return solver_.holds(links_[each].isTaken); })];
    rules.push_back(link.rule);
    isTaken = isTaken && link.isTaken;
    links = &link.before;
  }
  std::reverse(rules.begin(), rules.end());
  return {std::move(rules), isTaken};
}

z3::expr Paths::lengthAfter(const std::vector<Id>& links) {
  z3::expr length = links.empty() ? solver_.context().int_val(0) : lengths_[links.back()];
  for (const Id link : llvm::reverse(links)) {
    length = chosen(links_[link].isTaken, lengths_[link], length);
  }
  return length;
}

z3::expr Paths::reachesWithin(std::size_t target, std::size_t steps) {
  while (lengths_.size() < links_.size()) {
    lengths_.push_back((lengthAfter(links_[lengths_.size()].before) + 1).simplify());
  }
  const z3::expr_vector areShort = termsFor(solver_.context(), hits_[target], [&](const Hit& hit) {
    return z3::implies(hit.holds, lengthAfter(hit.links) < static_cast<int>(steps));
  });
  return solver_.implying(reaches(target) && z3::mk_and(areShort));
}

} // namespace lowerc::backends::smt
