#include "tools/lowerc/traces/incident.h"

#include "ir/diagnostics.h"
#include "ir/expr_printer.h"
#include "ir/sites.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <functional>

namespace lowerc::driver {

using namespace ir;

namespace {

std::string textOf(const Model& model, const Expr& expr) {
  const bool isString = expr.isConstant() && expr.value().isString();
  return isString ? expr.value().string() : ExprPrinter(model, ExprPrinter::Names::Source)(expr);
}

/// A front end's predicates of one name differ by `#2`, `#3` and so on, which says nothing beside a place.
std::string withoutSerial(const std::string& name) {
  const std::size_t mark = name.find_last_not_of("0123456789");
  return mark != std::string::npos && name[mark] == '#' ? name.substr(0, mark) : name;
}

Incident incidentOf(const Model& model, const Rule& rule, const Event& event) {
  Incident incident{.event = event.name,
                    .place = rule.origin.place,
                    .path = rule.origin.element == none ? rule.name : model.pathOf(rule.origin.element)};
  const Sites sites(model);
  if (const Id site = sites.of(event); site != none && site != rule.origin.element) {
    incident.place = model.outline[site].place;
    incident.path = model.pathOf(site);
  }
  for (const Expr& argument : event.arguments) {
    if (!sites.areNamed()) {
      incident.arguments.push_back(argument.isConstant() ? textOf(model, argument) : "_");
    } else if (argument.isConstant() && sites.isShown(argument.value())) {
      const std::string text = textOf(model, argument);
      incident.arguments.push_back(argument.value().isMember() ? text.substr(text.find("::") + 2) : text);
    }
  }
  return incident;
}

std::optional<Incident> lastIncident(const Model& model, const Trace& trace,
                                     const std::function<bool(const Incident&)>& isWanted) {
  for (const Step& step : llvm::reverse(trace.steps)) {
    const Rule& rule = model.rules[step.rule];
    for (const Event& event : llvm::reverse(rule.events)) {
      if (event.name != "fault" && event.name != "unhandled" && event.name != "exit") {
        continue;
      }
      if (Incident incident = incidentOf(model, rule, event); isWanted(incident)) {
        return incident;
      }
    }
  }
  return std::nullopt;
}

bool isFault(const Incident& incident) {
  return (incident.event == "fault" || incident.event == "unhandled") && !incident.arguments.empty();
}

bool isMissingReply(const Incident& incident) {
  return isFault(incident) && incident.arguments[0] == "bpel:missingReply";
}

Place lastHandler(const Model& model, const Trace& trace) {
  for (const Step& step : llvm::reverse(trace.steps)) {
    const Rule& rule = model.rules[step.rule];
    if (findNamed(rule.events, "catch") != none) {
      return rule.origin.place;
    }
  }
  return {};
}

std::optional<Incident> nearestCauseOf(const Model& model, const Incident& offence, const Trace& trace) {
  if (offence.event == "unhandled") {
    std::optional<Incident> raising = lastIncident(
        model, trace, [&](const Incident& each) { return each.event == "fault" && each.isSameFault(offence); });
    if (raising && isMissingReply(offence)) {
      raising->handler = lastHandler(model, trace);
    }
    return raising;
  }
  if (offence.event != "unanswered" && !isMissingReply(offence)) {
    return std::nullopt;
  }
  // What ended the process comes before any fault that a handler has dealt with since.
  std::optional<Incident> end = lastIncident(
      model, trace, [&](const Incident& each) { return each.event != "fault" && !each.isSameFault(offence); });
  if (end) {
    return end;
  }
  std::optional<Incident> handled =
      lastIncident(model, trace, [&](const Incident& each) { return !each.isSameFault(offence); });
  if (handled) {
    handled->handler = lastHandler(model, trace);
  }
  return handled;
}

/// Whether it is only what a caller gets once its callee has ended.
bool isRelayed(const Incident& incident) {
  return isFault(incident) && incident.arguments.size() > 1 &&
         incident.arguments[1].ends_with("has ended without a reply");
}

} // namespace

std::string Incident::key() const {
  return place.str() + "\n" + event + "\n" + join(arguments, "\n");
}

std::string Incident::inWords() const {
  if (isFault(*this)) {
    const std::string explanation = arguments.size() > 1 ? " (" + arguments[1] + ")" : "";
    return (event == "fault" ? arguments[0] + " is raised" : "nothing handles " + arguments[0]) + explanation;
  }
  if (event == "unanswered" && !arguments.empty()) {
    return "the request " + inQuotes(arguments[0]) + " is never answered";
  }
  if (event == "race" && !arguments.empty()) {
    return "a race on " + inQuotes(arguments[0]);
  }
  if (event == "exit") {
    return "the process exits";
  }
  return event.empty() || arguments.empty() ? event + join(arguments, "") : event + "(" + join(arguments, ", ") + ")";
}

bool Incident::isSameFault(const Incident& other) const {
  return isFault(*this) && isFault(other) && arguments[0] == other.arguments[0] && place.str() == other.place.str();
}

bool Incident::isAbout(const Incident& other) const {
  return arguments == other.arguments && (isSameFault(other) || key() == other.key());
}

bool Incident::exitsBy(const Incident& exit) const {
  return event == "unhandled" && exit.event == "exit" && place.str() == exit.place.str();
}

std::vector<Incident> offencesAtEnd(const Model& model, const Monitor& monitor, const Monitor::Edge& edge,
                                    const Trace& trace) {
  if (edge.event.empty()) {
    const Origin& site = model.siteOf(monitor, edge, none);
    return {{"", {withoutSerial(textOf(model, edge.guard))}, site.place, model.pathOf(site.element)}};
  }
  std::vector<Incident> offences;
  const Rule& rule = model.rules[trace.steps.back().rule];
  for (const Event& event : rule.events) {
    if (edge.mayMatch(event)) {
      offences.push_back(incidentOf(model, rule, event));
    }
  }
  return offences;
}

std::optional<Incident> causeOf(const Model& model, const Incident& offence, const Trace& trace) {
  std::optional<Incident> nearest = nearestCauseOf(model, offence, trace);
  if (!isRelayed(nearest.value_or(offence))) {
    return nearest;
  }
  const std::optional<Incident> inCallee =
      lastIncident(model, trace, [](const Incident& each) { return each.event != "fault" && !isRelayed(each); });
  return inCallee ? inCallee : nearest;
}

std::optional<Incident> faultOrExitOf(const Model& model, const Rule& rule) {
  for (const char* name : {"fault", "exit"}) {
    if (const Id event = findNamed(rule.events, name); event != none) {
      return incidentOf(model, rule, rule.events[event]);
    }
  }
  return std::nullopt;
}

std::vector<Id> rulesOf(const Model& model, const Incident& incident) {
  std::vector<Id> rules;
  for (Id id = 0; id < countOf(model.rules); ++id) {
    const auto isIt = [&](const Event& event) {
      return event.name == incident.event && incidentOf(model, model.rules[id], event).key() == incident.key();
    };
    if (std::any_of(model.rules[id].events.begin(), model.rules[id].events.end(), isIt)) {
      rules.push_back(id);
    }
  }
  return rules;
}

} // namespace lowerc::driver
