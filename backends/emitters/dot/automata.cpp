// Pictures of any model: the automaton of each class or, where there is none, the variables.
#include "backends/emitters/dot/sketch.h"
#include "ir/analysis/sites.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/ranges.h"
#include "ir/core/walk.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace lowerc::backends::dot {

using namespace ir;

namespace {

/// The rules that lead from one location to another share an arrow.
struct Arrow {
  std::vector<std::string> labels;
  std::string classes;
};
using Arrows = std::map<std::pair<Id, Id>, Arrow>;

void addArrow(Arrow& arrow, const std::string& label, Id rule) {
  constexpr std::size_t mostLabels = 4;
  if (!label.empty() && !llvm::is_contained(arrow.labels, label) && arrow.labels.size() <= mostLabels) {
    arrow.labels.push_back(arrow.labels.size() < mostLabels ? label : "…");
  }
  arrow.classes += classOfRule(rule) + " ";
}

std::vector<Arrows> arrowsByClass(const Model& model) {
  std::vector<Arrows> arrows(model.classes.size());
  for (Id id = 0; id < countOf(model.rules); ++id) {
    const Rule& rule = model.rules[id];
    const std::string label = !rule.events.empty()    ? mainEvent(model, rule.events).name
                              : model.outline.empty() ? rule.name
                                                      : "";
    for (const Move& move : rule.moves) {
      if (move.from == none || move.to == none) {
        continue;
      }
      Arrows& own = arrows[move.object.sort().id];
      addArrow(own[{move.from, move.to}], label, id);
      for (const Effect& effect : rule.effects) {
        for (const Id exit : llvm::make_second_range(effect.exits)) {
          if (exit != move.to && effect.object == move.object) {
            addArrow(own[{move.to, exit}], "after " + model.classes[effect.owner].name, id);
          }
        }
      }
    }
  }
  return arrows;
}

std::string drawNet(const Model& model) {
  Sketch sketch("rankdir=LR ranksep=0.5");
  std::vector<std::string> places = mapToVector(
      model.fields, [&](const Field& field) { return sketch.node(field.name, "", "shape=ellipse style=filled"); });
  for (Id id = 0; id < countOf(model.rules); ++id) {
    const Rule& rule = model.rules[id];
    const std::string node = sketch.node(rule.name, classOfRule(id), "style=filled");
    const std::set<Id> tested = idsWhere(rule.guard, [](const Expr& part) { return part.is(Op::Field); });
    for (const Id field : tested) {
      sketch.edge(places[field], node);
    }
    forEachEffect(rule.effects, [&](const Effect& effect) {
      const bool onlyTakes = effect.value.is(Op::Subtract) && tested.contains(effect.field);
      if (effect.kind == Effect::Kind::Assign && !onlyTakes) {
        sketch.edge(node, places[effect.field]);
      }
    });
  }
  return sketch.finish();
}

/// An arrow leads from each object to the agents that observe it.
std::string drawAgents(const Model& model) {
  constexpr std::size_t mostFields = 12;
  Sketch sketch("rankdir=TB ranksep=0.5");
  std::vector<std::string> nodes;
  for (const Object& object : model.objects) {
    std::string label = object.name + "\n";
    for (const auto& field : llvm::enumerate(model.classes[object.owner].fields)) {
      label += field.index() < mostFields    ? "\n" + model.fields[field.value()].name
               : field.index() == mostFields ? "\n…"
                                             : "";
    }
    nodes.push_back(sketch.node(label, classOfElement(object.origin.element)));
  }
  for (Id agent = 0; agent < countOf(model.agents); ++agent) {
    const Id own = model.objectOf(agent);
    if (own == none) {
      continue;
    }
    std::map<Id, Arrow> seen;
    for (const Cell& cell : model.agents[agent].observes) {
      if (cell.object != own && cell.field != none) {
        addArrow(seen[cell.object], model.fields[cell.field].name, none);
      }
    }
    for (const auto& [object, arrow] : seen) {
      sketch.edge(nodes[object], nodes[own], " " + join(arrow.labels, "\n "));
    }
  }
  return sketch.finish();
}

} // namespace

std::string drawAutomata(const Model& model) {
  Sketch sketch("rankdir=TB");
  const std::vector<Arrows> arrows = arrowsByClass(model);
  for (Id owner = 0; owner < countOf(model.classes); ++owner) {
    const std::vector<Location>& locations = model.classes[owner].locations;
    if (locations.empty()) {
      continue;
    }
    sketch.openFrame(model.classes[owner].name, "");
    std::vector<std::string> nodes;
    nodes.reserve(locations.size());
    for (const Location& location : locations) {
      nodes.push_back(
          sketch.node(location.name, classOfLocation(owner, countOf(nodes)), location.final ? "peripheries=2" : ""));
    }
    sketch.edge(sketch.node("", "", "shape=point width=0.08 height=0.08"), nodes.front());
    sketch.closeFrame();
    for (const auto& [ends, arrow] : arrows[owner]) {
      sketch.edge(nodes[ends.first], nodes[ends.second], " " + join(arrow.labels, "\n "), "", arrow.classes);
    }
  }
  return sketch.finish();
}

std::string drawVariables(const Model& model) {
  return llvm::any_of(model.rules, std::mem_fn(&Rule::isJoint)) ? drawAgents(model) : drawNet(model);
}

} // namespace lowerc::backends::dot
