// Conditional constant propagation over the product of the objects' locations. Nodes are kept apart by all finite
// fields if that takes few more of them, and otherwise only by the fields that act as locations do. The loops are
// nested as in Bourdoncle's weak topological order.
#include "backends/engines/smt/control_graph.h"

#include "ir/analysis/features.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::smt {

using namespace ir;

namespace {

std::optional<std::int64_t> codeOf(const std::optional<Value>& value) {
  if (!value) {
    return std::nullopt;
  }
  return value->isBool()     ? static_cast<std::int64_t>(value->truth())
         : value->isMember() ? value->member().index
                             : value->number().toInt64();
}

std::vector<Cell> assignedBy(const Model& model, const Effect& effect) {
  if (effect.kind != Effect::Kind::Assign) {
    std::vector<Cell> cells;
    for (const Effect& each : effect.body) {
      llvm::append_range(cells, assignedBy(model, each));
    }
    return cells;
  }
  if (const Id object = namedObject(effect.object); object != none) {
    return {{object, effect.field}};
  }
  return mapToVector(model.objectsOf(model.fields[effect.field].owner),
                     [&](const Id object) { return Cell{object, effect.field}; });
}

class LoopNesting {
public:
  /// The head of a loop is the first of its nodes that `isPreferred`, or else the first of all.
  LoopNesting(const ControlGraph& graph, std::vector<bool> isPreferred)
      : graph_(graph), isPreferred_(std::move(isPreferred)), numbers_(isPreferred_.size()) {}

  std::vector<ControlGraph::Component> run() {
    std::vector<ControlGraph::Component> components;
    visit(0, components);
    std::reverse(components.begin(), components.end());
    return components;
  }

private:
  static constexpr int done = INT32_MAX;

  /// Returns the number of the earliest node on the stack that it leads to. The components come last first.
  int visit(Id node, std::vector<ControlGraph::Component>& components) {
    stack_.push_back(node);
    const int own = numbers_[node] = ++count_;
    int earliest = done;
    for (const ControlGraph::Edge& edge : graph_.edgesOf(node)) {
      if (edge.to != none) {
        earliest = std::min(earliest, numbers_[edge.to] == 0 ? visit(edge.to, components) : numbers_[edge.to]);
      }
    }
    if (earliest < own) {
      return earliest;
    }
    Id head = node;
    for (Id member = none; member != node; stack_.pop_back()) {
      member = stack_.back();
      numbers_[member] = 0;
      if (isPreferred_[member]) {
        head = member;
      }
    }
    numbers_[head] = done;
    ControlGraph::Component component{head, earliest == own};
    for (const ControlGraph::Edge& edge : graph_.edgesOf(head)) {
      if (edge.to != none && numbers_[edge.to] == 0) {
        visit(edge.to, component.body);
      }
    }
    std::reverse(component.body.begin(), component.body.end());
    components.push_back(std::move(component));
    return done;
  }

  const ControlGraph& graph_;
  std::vector<bool> isPreferred_;
  std::vector<int> numbers_;
  std::vector<Id> stack_;
  int count_ = 0;
};

} // namespace

std::vector<Id> ControlGraph::Component::nodes() const {
  std::vector<Id> all = {head};
  for (const Component& each : body) {
    llvm::append_range(all, each.nodes());
  }
  return all;
}

std::set<Id> ControlGraph::Component::heads() const {
  std::set<Id> all;
  if (isLoop) {
    all.insert(head);
    for (const Component& each : body) {
      all.merge(each.heads());
    }
  }
  return all;
}

ControlGraph::ControlGraph(const Model& model, bool isSequential) : model_(&model), isSequential_(isSequential) {
  for (Id object = 0; object < countOf(model.objects); ++object) {
    for (const Cell& cell : model.cellsOf(object)) {
      const Sort sort = cell.field != none ? model.fields[cell.field].sort : Sort();
      if (!sort.isUnbounded() && !sort.is(Sort::Kind::Ref)) {
        positions_.emplace(cell, positions_.size());
      }
    }
  }
}

std::optional<ControlGraph> ControlGraph::build(const Model& model, bool isSequential) {
  constexpr std::size_t mostNodes = 2000;
  constexpr std::size_t fewNodes = 40;
  const auto movesNamed = [](const Rule& rule) {
    return llvm::all_of(rule.moves, [](const Move& move) { return namedObject(move.object) != none; });
  };
  if (Features(model).firstOf({Feature::DynamicObjects, Feature::Calls}) != nullptr ||
      !llvm::all_of(model.rules, movesNamed)) {
    return std::nullopt;
  }
  ControlGraph coarse(model, isSequential);
  ControlGraph fine(model, isSequential);
  const bool isSmall = coarse.explore(coarse.controlCells(), mostNodes);
  const std::size_t mostFine = std::min(mostNodes, coarse.nodes_.size() * 3 / 2 + fewNodes);
  const bool isFineSmall = fine.explore(std::vector<bool>(fine.positions_.size(), true), mostFine);
  if (!isSmall && !isFineSmall) {
    return std::nullopt;
  }
  if (isSmall) {
    coarse.components_ = LoopNesting(coarse, std::vector<bool>(coarse.nodes_.size())).run();
  }
  if (!isFineSmall) {
    return coarse;
  }
  fine.components_ = LoopNesting(fine, fine.areAtHeadsOf(coarse)).run();
  return fine;
}

/// Where a field is known in the first round only, the later rounds are entered in the middle of the loop's body. A cut
/// there would forget what the body has tested so far.
std::vector<bool> ControlGraph::areAtHeadsOf(const ControlGraph& coarse) const {
  const auto locationsOf = [&](const Node& node) {
    Values locations;
    for (const auto& [cell, position] : positions_) {
      if (cell.field == none) {
        locations.push_back(node.values[position]);
      }
    }
    return locations;
  };
  std::set<Values> heads;
  for (const Component& component : coarse.components_) {
    for (const Id head : component.heads()) {
      heads.insert(locationsOf(coarse.nodes_[head]));
    }
  }
  return mapToVector(nodes_, [&](const Node& node) { return heads.contains(locationsOf(node)); });
}

/// The locations, and the fields by which a rule that moves nothing disables itself, such as a channel's.
std::vector<bool> ControlGraph::controlCells() const {
  std::set<Id> fields = {none};
  for (const Rule& rule : model_->rules) {
    if (llvm::any_of(rule.moves, [](const Move& move) { return move.from != none && move.from != move.to; })) {
      continue;
    }
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (rule.guard.contains([&](const Expr& node) { return node.is(Op::Field) && node.id() == effect.field; })) {
        fields.insert(effect.field);
      }
    });
  }
  std::vector<bool> isKey(positions_.size());
  for (const auto& [cell, position] : positions_) {
    isKey[position] = fields.contains(cell.field);
  }
  return isKey;
}

bool ControlGraph::explore(const std::vector<bool>& isKey, std::size_t mostNodes) {
  std::map<Values, Id> nodesByKey;
  std::set<Id> waiting;
  const auto reach = [&](const Values& values) {
    Values key;
    llvm::copy_if(values, std::back_inserter(key), [&](const auto& each) { return isKey[&each - values.data()]; });
    const auto [entry, isNew] = nodesByKey.try_emplace(std::move(key), countOf(nodes_));
    if (isNew) {
      waiting.insert(append(nodes_, {values}));
    }
    for (auto [known, value] : llvm::zip(nodes_[entry->second].values, values)) {
      if (known && known != value) {
        known.reset();
        waiting.insert(entry->second);
      }
    }
    return entry->second;
  };
  Values start(positions_.size());
  for (const auto& [cell, position] : positions_) {
    start[position] = cell.field == none ? model_->objects[cell.object].location : codeOf(model_->initialValue(cell));
  }
  reach(start);
  while (!waiting.empty() && nodes_.size() <= mostNodes) {
    const Id node = waiting.extract(waiting.begin()).value();
    std::vector<Edge> edges;
    for (const auto& [rule, after] : stepsFrom(nodes_[node].values)) {
      edges.push_back({rule, !model_->rules[rule].marksBound() ? reach(after) : none});
    }
    nodes_[node].edges = std::move(edges);
  }
  return waiting.empty();
}

std::vector<std::pair<Id, ControlGraph::Values>> ControlGraph::stepsFrom(const Values& before) const {
  std::vector<std::pair<Id, Values>> steps;
  Id first = none;
  for (Id id = 0; id < countOf(model_->rules); ++id) {
    const Rule& rule = model_->rules[id];
    const Id thread = rule.moves.empty() ? none : rule.moves.front().object.value().object();
    const bool isPassedOver =
        isSequential_ && (rule.isApproximate() || (first != none && thread != none && thread != first));
    if (std::optional<Values> after = isPassedOver ? std::nullopt : fire(before, rule)) {
      steps.emplace_back(id, std::move(*after));
      if (first == none) {
        first = thread;
      }
    }
  }
  return steps;
}

std::optional<ControlGraph::Values> ControlGraph::fire(const Values& before, const Rule& rule) const {
  const auto locationOf = [&](const Move& move) { return positions_.at({move.object.value().object(), none}); };
  const auto isElsewhere = [&](const Move& move) { return move.from != none && before[locationOf(move)] != move.from; };
  if (llvm::any_of(rule.moves, isElsewhere) || evaluate(before, rule.guard) == Value(false)) {
    return std::nullopt;
  }
  Values after = before;
  for (const Move& move : rule.moves) {
    after[locationOf(move)] = move.to;
  }
  for (const Effect& effect : rule.effects) {
    const bool isCertain = effect.kind == Effect::Kind::Assign && namedObject(effect.object) != none;
    for (const Cell& cell : assignedBy(*model_, effect)) {
      if (const auto found = positions_.find(cell); found != positions_.end()) {
        const std::optional<Value> value = isCertain ? evaluate(before, effect.value) : std::nullopt;
        after[found->second] = value && value->fits(model_->fields[cell.field].sort) ? codeOf(value) : std::nullopt;
      }
    }
  }
  return after;
}

std::optional<Value> ControlGraph::valueOf(const Values& values, const Cell& cell) const {
  const auto found = positions_.find(cell);
  const std::optional<std::int64_t> code = found != positions_.end() ? values[found->second] : std::nullopt;
  if (!code) {
    return std::nullopt;
  }
  const Sort sort = cell.field != none ? model_->fields[cell.field].sort : Sort::enumeration(none);
  if (sort.is(Sort::Kind::Enum)) {
    return EnumMember{sort.id, static_cast<int>(*code)};
  }
  return sort.is(Sort::Kind::Bool) ? Value(*code != 0) : Value(Number(*code));
}

std::optional<Value> ControlGraph::evaluateJunction(const Values& values, const Expr& expr) const {
  const Value deciding(expr.is(Op::Or));
  bool isKnown = true;
  for (const Expr& operand : expr.operands()) {
    std::optional<Value> value = evaluate(values, operand);
    if (value == deciding) {
      return value;
    }
    isKnown = isKnown && value;
  }
  return isKnown ? std::optional(Value(!deciding.truth())) : std::nullopt;
}

std::optional<Value> ControlGraph::evaluate(const Values& values, const Expr& expr) const try {
  if (expr.isConstant()) {
    return expr.value();
  }
  if ((expr.is(Op::Field) || expr.is(Op::At)) && namedObject(expr[0]) != none) {
    const std::optional<Value> value = valueOf(values, {expr[0].value().object(), expr.is(Op::At) ? none : expr.id()});
    return value && expr.is(Op::At) ? Value(value->member().index == expr.id()) : value;
  }
  if (expr.is(Op::And) || expr.is(Op::Or)) {
    return evaluateJunction(values, expr);
  }
  if (expr.is(Op::Implies)) {
    return evaluate(values, !expr[0] || expr[1]);
  }
  if (!isFunction(expr.op())) {
    return std::nullopt;
  }
  std::vector<Value> operands;
  for (const Expr& operand : expr.operands()) {
    const std::optional<Value> value = evaluate(values, operand);
    if (!value) {
      return std::nullopt;
    }
    if (expr.is(Op::IfThenElse)) {
      return evaluate(values, expr[value->truth() ? 1 : 2]);
    }
    operands.push_back(*value);
  }
  return applyFunction(expr.op(), operands);
} catch (const Error&) {
  return std::nullopt; // It is beyond the limits on values.
}

bool ControlGraph::isIrreducible(const Component& loop) const {
  const std::vector<Id> nodes = loop.nodes();
  return llvm::any_of(llvm::make_filter_range(loop.body, std::mem_fn(&Component::isLoop)), [&](const Component& inner) {
    const std::vector<Id> listed = inner.nodes();
    const std::set<Id> within(listed.begin(), listed.end());
    const auto entersMiddle = [&](const Edge& edge) { return edge.to != inner.head && within.contains(edge.to); };
    return isIrreducible(inner) || llvm::any_of(nodes, [&](Id node) {
             return !within.contains(node) && llvm::any_of(nodes_[node].edges, entersMiddle);
           });
  });
}

std::set<Cell> ControlGraph::changedIn(const Component& loop) const {
  const std::vector<Id> listed = loop.nodes();
  const std::set<Id> nodes(listed.begin(), listed.end());
  std::set<Id> rules;
  for (const Id node : nodes) {
    for (const Edge& edge : nodes_[node].edges) {
      if (nodes.contains(edge.to)) {
        rules.insert(edge.rule);
      }
    }
  }
  std::set<Cell> changed;
  for (const Id rule : rules) {
    for (const Effect& effect : model_->rules[rule].effects) {
      const std::vector<Cell> cells = assignedBy(*model_, effect);
      changed.insert(cells.begin(), cells.end());
    }
  }
  return changed;
}

} // namespace lowerc::backends::smt
