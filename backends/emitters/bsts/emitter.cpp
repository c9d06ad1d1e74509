// Lists a model as the BSTS of the MCWS translator: a tuple (S, A, V, R, s0, F) whose transitions are
// (n, s, vB, vL, vC, p, a, s'). Variables, links and port types are found through the outline.
#include "backends/registry.h"
#include "ir/analysis/sites.h"
#include "ir/analysis/subterms.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"
#include "ir/core/spelling.h"
#include "ir/core/walk.h"

#include <map>
#include <set>

namespace lowerc::backends {

using namespace ir;

namespace {

std::string braced(const std::vector<std::string>& parts) {
  return "{" + join(parts, ", ") + "}";
}

template <class Names>
std::vector<std::string> listedNames(const Names& names) {
  return mapToVector(names, [&](const std::string& name) { return listedName(name); });
}

std::string orDash(const std::vector<std::string>& parts) {
  return parts.empty() ? "-" : braced(parts);
}

class Listing {
public:
  explicit Listing(const Model& model) : model_(model), print_(model, ExprPrinter::Names::Listed) {}

  std::string run() {
    std::map<Id, std::vector<const Rule*>> rulesOf;
    for (const Rule& rule : model_.rules) {
      rulesOf[rule.moves.empty() ? none : rule.moves.front().object.sort().id].push_back(&rule);
    }
    text_ = "BSTS " + visibleName(model_.name) + "\n" +
            "A transition is (n, s, vB, vL, vC, p, a, s'): its name, source state, variables, links, condition,\n"
            "port type, action and target state. The actions are r (input), o (output) and i (internal).\n";
    bool first = true;
    for (Id owner = 0; owner < countOf(model_.classes); ++owner) {
      if (!model_.classes[owner].locations.empty()) {
        system(model_.classes[owner], rulesOf[owner], std::exchange(first, false));
      }
    }
    if (!rulesOf[none].empty()) {
      text_ += "\nTransitions without a state of their own\n";
      for (const Rule* rule : rulesOf[none]) {
        text_ += transition(*rule);
      }
    }
    return text_;
  }

private:
  void system(const Class& owner, const std::vector<const Rule*>& rules, bool isMain) {
    std::vector<std::string> finals;
    for (const Location& location : owner.locations) {
      if (location.final) {
        finals.push_back(listedName(location.name));
      }
    }
    variables_.clear();
    actions_.clear();
    std::string transitions;
    for (const Rule* rule : rules) {
      transitions += transition(*rule);
    }
    text_ += (isMain ? "\nMain system " : "\nSubsystem ") + visibleName(owner.name) + "\n";
    text_ += "  S  = " + braced(listedNames(namesOf(owner.locations))) + "\n";
    text_ += "  A  = " + braced({actions_.begin(), actions_.end()}) + "\n";
    text_ += "  V  = " + braced({variables_.begin(), variables_.end()}) + "\n";
    text_ += "  s0 = " + listedName(owner.locations.front().name) + "\n";
    text_ += "  F  = " + braced(finals) + "\n";
    text_ += "  R  =\n" + transitions;
  }

  bool isLink(Id field) const { return model_.shapeOf(model_.fields[field].origin.element) == Shape::Link; }

  /// A field's source variable, the field itself in a model without outline, or else nothing.
  std::string variableOf(Id id) const {
    const Field& field = model_.fields[id];
    if (field.origin.element == none) {
      return model_.outline.empty() ? field.name : "";
    }
    const Element& element = model_.outline[field.origin.element];
    return element.shape == Shape::Variable ? element.name : "";
  }

  std::string attributeOf(const Rule& rule, const std::string& key) const {
    return rule.origin.element != none ? model_.outline[rule.origin.element].attribute(key) : "";
  }

  std::string actionOf(const Rule& rule) const {
    using enum EventRole;
    static const std::map<EventRole, std::string> directions = {
        {Receive, "r"}, {ReceiveReply, "r"}, {Send, "o"}, {Reply, "o"}, {PartnerSend, "o"}, {PartnerReply, "o"}};
    return rule.events.empty() ? "i" : lookupOr(directions, model_.roleOf(mainEvent(model_, rule.events).name), "i");
  }

  std::string stateName(const Move& move, Id location) const {
    return location == none ? "*" : listedName(model_.classes[move.object.sort().id].locations[location].name);
  }

  std::vector<std::string> linkChanges(const Rule& rule) const {
    std::vector<std::string> links;
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign && isLink(effect.field)) {
        links.push_back(listedName(model_.fields[effect.field].name) + " := " + print_(effect.value));
      }
    });
    return links;
  }

  std::vector<std::string> variablesOf(const Rule& rule, bool communicates) const {
    std::set<std::string> used;
    forEachEffect(rule.effects, [&](const Effect& effect) {
      if (effect.kind == Effect::Kind::Assign) {
        used.insert(variableOf(effect.field));
      }
    });
    forEachRuleExpr(rule, [&](const Expr& expr) {
      for (const Id field : idsWhere(expr, [](const Expr& node) { return node.is(Op::Field); })) {
        used.insert(variableOf(field));
      }
    });
    // A message whose content nothing names has no field, but the outline knows its variable.
    if (communicates) {
      used.insert(attributeOf(rule, attribute::variable));
      used.insert(attributeOf(rule, actionOf(rule) == "o" ? attribute::input : attribute::output));
    }
    used.erase("");
    return listedNames(used);
  }

  std::string transition(const Rule& rule) {
    const std::string action = actionOf(rule);
    const std::vector<std::string> variables = variablesOf(rule, action != "i");
    const std::string port = action == "i" ? "" : attributeOf(rule, attribute::interface);
    actions_.insert(action);
    variables_.insert(variables.begin(), variables.end());
    const Move* own = rule.moves.empty() ? nullptr : &rule.moves.front();
    const std::vector<std::string> columns = {listedName(rule.name),
                                              own != nullptr ? stateName(*own, own->from) : "-",
                                              orDash(variables),
                                              orDash(linkChanges(rule)),
                                              rule.guard.isTrue() ? "-" : print_(rule.guard),
                                              port.empty() ? "-" : listedName(port),
                                              action,
                                              own != nullptr ? stateName(*own, own->to) : "-"};
    std::string text = "    (" + join(columns, ", ") + ")\n";
    for (std::size_t index = 1; index < rule.moves.size(); ++index) {
      const Move& move = rule.moves[index];
      text += "        with " + print_(move.object) + ": " + stateName(move, move.from) + " -> " +
              stateName(move, move.to) + "\n";
    }
    return text;
  }

  const Model& model_;
  ExprPrinter print_;
  std::set<std::string> variables_;
  std::set<std::string> actions_;
  std::string text_;
};

} // namespace

std::string emitBsts(const Model& model) {
  return Listing(model).run();
}

} // namespace lowerc::backends
