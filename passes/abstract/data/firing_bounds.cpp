// Reads each static object's location, and each of its enumerated fields, as an automaton whose edges are rules. With
// the edges of rules that are already bounded taken out, an edge on no cycle is taken at most once for each time the
// rest of the automaton is entered. Bounds spread from one automaton to the next until nothing changes.
#include "ir/core/walk.h"
#include "passes/abstract/data/control_net.h"

#include <llvm/ADT/GraphTraits.h>
#include <llvm/ADT/SCCIterator.h>

#include <map>
#include <set>

namespace {

struct Vertex {
  std::vector<Vertex*> next;
  int component = 0;
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming): LLVM fixes these names.
template <>
struct llvm::GraphTraits<Vertex*> {
  using NodeRef = Vertex*;
  using ChildIteratorType = std::vector<Vertex*>::iterator;
  static NodeRef getEntryNode(Vertex* vertex) { return vertex; }
  static ChildIteratorType child_begin(NodeRef vertex) { return vertex->next.begin(); }
  static ChildIteratorType child_end(NodeRef vertex) { return vertex->next.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace lowerc::passes {

using namespace ir;

namespace {

struct Edge {
  Id rule;
  /// `none` for any state.
  Id from;
  Id to;
};

struct Automaton {
  Id states = 0;
  Id initial = 0;
  std::vector<Edge> edges;
  /// False if it changes in ways that the edges do not show.
  bool usable = true;
};

Id requiredMember(const Rule& rule, const Expr& read) {
  for (const Expr& conjunct : rule.guard.conjuncts()) {
    if (conjunct.is(Op::Equal) && conjunct[0] == read && conjunct[1].isConstant()) {
      return conjunct[1].value().member().index;
    }
  }
  return none;
}

void addEdges(Automaton& automaton, Id rule, Id from, const Expr& read, const Expr& value) {
  if (value.is(Op::IfThenElse)) {
    addEdges(automaton, rule, from, read, value[1]);
    addEdges(automaton, rule, from, read, value[2]);
  } else if (value.isConstant()) {
    automaton.edges.push_back({rule, from, value.value().member().index});
  } else if (value != read) {
    automaton.usable = false;
  } else if (from != none) {
    automaton.edges.push_back({rule, from, from});
  }
}

void addFieldAutomata(const Model& model, std::map<Cell, Automaton>& automata) {
  std::set<Id> irregular;
  for (Id id = 0; id < countOf(model.rules); ++id) {
    for (const Effect& effect : model.rules[id].effects) {
      forEachEffect(effect.body, [&](const Effect& nested) { irregular.insert(nested.field); });
      if (effect.kind != Effect::Kind::Assign || !model.fields[effect.field].sort.is(Sort::Kind::Enum)) {
        continue;
      }
      const Cell cell{namedObject(effect.object), effect.field};
      const std::optional<Value> initial = cell.object == none ? std::nullopt : model.initialValue(cell);
      if (!initial) {
        irregular.insert(effect.field);
        continue;
      }
      Automaton& automaton = automata[cell];
      automaton.states = countOf(model.enumerations[initial->member().enumeration].members);
      automaton.initial = initial->member().index;
      addEdges(automaton, id, requiredMember(model.rules[id], model.read(cell)), model.read(cell), effect.value);
    }
  }
  std::erase_if(automata, [&](const auto& entry) {
    return !entry.second.usable || (entry.first.field != none && irregular.contains(entry.first.field));
  });
}

std::map<Cell, Automaton> automataOf(const Model& model) {
  std::map<Cell, Automaton> automata;
  const ControlNet net = controlNetOf(model);
  for (Id id = 0; id < countOf(model.rules); ++id) {
    for (const Move& move : model.rules[id].moves) {
      if (net.firstPlaceOf(move) != none) {
        const Id object = namedObject(move.object);
        Automaton& automaton = automata[{object, none}];
        automaton.states = countOf(model.classes[move.object.sort().id].locations);
        automaton.initial = model.objects[object].location;
        automaton.edges.push_back({id, move.from, move.to});
      }
    }
  }
  addFieldAutomata(model, automata);
  return automata;
}

/// Bounds the rules that this automaton can. Returns whether there was one.
bool tighten(const Automaton& automaton, std::vector<std::int64_t>& bounds) {
  std::vector<Vertex> vertices(automaton.states);
  Vertex anywhere;
  Vertex root;
  for (const Edge& edge : automaton.edges) {
    if (bounds[edge.rule] == unboundedFirings) {
      (edge.from == none ? anywhere : vertices[edge.from]).next.push_back(&vertices[edge.to]);
    }
  }
  // An edge that may start anywhere matters only if it leads to more edges.
  std::erase_if(anywhere.next, [](const Vertex* target) { return target->next.empty(); });
  for (Vertex& vertex : vertices) {
    root.next.push_back(&vertex);
    if (!anywhere.next.empty()) {
      vertex.next.push_back(&anywhere);
    }
  }
  int components = 0;
  for (auto component = llvm::scc_begin(&root); !component.isAtEnd(); ++component, ++components) {
    for (Vertex* vertex : *component) {
      vertex->component = components;
    }
  }
  std::int64_t entries = vertices[automaton.initial].next.empty() ? 0 : 1;
  std::set<Id> cyclic;
  for (const Edge& edge : automaton.edges) {
    if (bounds[edge.rule] != unboundedFirings) {
      entries += vertices[edge.to].next.empty() ? 0 : bounds[edge.rule];
    } else if (edge.from == none || vertices[edge.from].component == vertices[edge.to].component) {
      cyclic.insert(edge.rule);
    }
  }
  bool changed = false;
  for (const Edge& edge : automaton.edges) {
    if (bounds[edge.rule] == unboundedFirings && !cyclic.contains(edge.rule) && entries < unboundedFirings) {
      bounds[edge.rule] = entries;
      changed = true;
    }
  }
  return changed;
}

} // namespace

std::vector<std::int64_t> firingBounds(const Model& model) {
  const std::map<Cell, Automaton> automata = automataOf(model);
  std::vector<std::int64_t> bounds(model.rules.size(), unboundedFirings);
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [cell, automaton] : automata) {
      changed = tighten(automaton, bounds) || changed;
    }
  }
  return bounds;
}

} // namespace lowerc::passes
