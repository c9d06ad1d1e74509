#include "backends/engines/cover/graphs/pattern.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace lowerc::backends::graphs {

using namespace ir;

namespace {

/// A cell as a list: of the values that it may have or, if `isNegated`, of those that it may not.
struct Listed {
  /// For a reference, nodes; else positions among the attribute's values.
  std::vector<Id> members;
  bool isNegated = false;
};

Listed listed(const Schema& schema, const Pattern& pattern, Id node, std::size_t index) {
  const Kind& kind = schema.kind(pattern.classOf(node));
  const Attribute& attribute = kind.attributes[index];
  const Mask mask = pattern.cell(node, index);
  Listed list;
  list.isNegated = attribute.isReference() ? (mask & outsideBit) != 0
                   : index == identity     ? mask == attribute.open || (mask & kind.madeBit) != 0
                                           : 2 * std::popcount(mask) > countOf(attribute.values);
  for (Mask left = list.isNegated ? attribute.open & ~mask : mask; left != 0; left &= left - 1) {
    list.members.push_back(std::countr_zero(left) - (attribute.isReference() ? 1 : 0));
  }
  return list;
}

std::string wordsFor(const Model& model, Id owner, std::size_t index, const Attribute& attribute, const Listed& list) {
  const ExprPrinter print(model, ExprPrinter::Names::Source);
  const std::vector<std::string> words = mapToVector(list.members, [&](Id member) {
    return index == location ? model.classes[owner].locations[member].name : print.value(attribute.values[member]);
  });
  const std::string lead = index == identity   ? (list.isNegated ? "is not " : "is ")
                           : index == location ? (list.isNegated ? "not at " : "at ")
                                               : model.fields[attribute.field].name + (list.isNegated ? " != " : " = ");
  return lead + join(words, " | ");
}

void drawReference(const std::string& name, Id node, const Listed& list, Diagram& diagram) {
  const bool isOneOfSeveral = !list.isNegated && list.members.size() > 1;
  for (const Id target : list.members) {
    const std::string label = (list.isNegated ? "not " : isOneOfSeveral ? "perhaps " : "") + name;
    if (target != none) {
      diagram.edges.push_back({node, target, label, list.isNegated || isOneOfSeveral});
    } else {
      diagram.nodes[node].lines.push_back(list.isNegated ? name + " != null" : label + " = null");
    }
  }
}

Expr conditionOn(const Schema& schema, const Pattern& pattern, const std::vector<Expr>& nodes, Id node,
                 std::size_t index) {
  const Attribute& attribute = schema.attributes(pattern.classOf(node))[index];
  const Expr cell = attribute.field == none
                        ? nodes[node]
                        : Expr::field(nodes[node], attribute.field, schema.model().fields[attribute.field].sort);
  const auto has = [&](Id member) {
    if (attribute.isReference()) {
      return equal(cell, member == none ? Expr::object(none, none) : nodes[member]);
    }
    return index == location ? Expr::at(cell, member)
                             : equal(cell, Expr::constant(attribute.values[member], cell.sort()));
  };
  const Listed list = listed(schema, pattern, node, index);
  const std::vector<Expr> cases = mapToVector(list.members, has);
  return list.isNegated ? !anyOf(cases) : anyOf(cases);
}

} // namespace

Expr conditionOf(const Schema& schema, const Pattern& pattern) {
  std::vector<Expr> nodes;
  std::vector<Expr> conditions;
  for (Id node = 0; node < pattern.size(); ++node) {
    const Expr variable = Expr::variable("x" + std::to_string(node + 1), Sort::ref(pattern.classOf(node)));
    for (const Expr& other : nodes) {
      conditions.push_back(other.sort() == variable.sort() ? !equal(other, variable) : Expr());
    }
    nodes.push_back(variable);
  }
  for (Id node = 0; node < pattern.size(); ++node) {
    for (std::size_t index = 0; index < schema.attributes(pattern.classOf(node)).size(); ++index) {
      conditions.push_back(conditionOn(schema, pattern, nodes, node, index));
    }
  }
  Expr condition = allOf(conditions);
  for (const Expr& node : llvm::reverse(nodes)) {
    condition = Expr::quantifier(Op::Exists, node.name(), node.sort().id, condition);
  }
  return condition;
}

Diagram diagramOf(const Schema& schema, const Pattern& pattern) {
  const Model& model = schema.model();
  Diagram diagram;
  for (Id node = 0; node < pattern.size(); ++node) {
    const Id owner = pattern.classOf(node);
    diagram.nodes.push_back({{model.classes[owner].name}, isDrawnRound(model, owner)});
    const std::vector<Attribute>& attributes = schema.attributes(owner);
    for (std::size_t index = 0; index < attributes.size(); ++index) {
      const Listed list = listed(schema, pattern, node, index);
      if (attributes[index].isReference()) {
        drawReference(model.fields[attributes[index].field].name, node, list, diagram);
      } else if (!list.members.empty()) {
        diagram.nodes.back().lines.push_back(wordsFor(model, owner, index, attributes[index], list));
      }
    }
  }
  return diagram;
}

} // namespace lowerc::backends::graphs
