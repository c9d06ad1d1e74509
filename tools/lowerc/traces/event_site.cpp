#include "tools/lowerc/traces/event_site.h"

#include "ir/analysis/sites.h"
#include "ir/core/diagnostics.h"
#include "ir/core/expr_printer.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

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

EventSite eventSiteOf(const Model& model, const Rule& rule, const Event& event) {
  EventSite eventSite{.event = event.name,
                      .place = rule.origin.place,
                      .path = rule.origin.element == none ? rule.name : model.pathOf(rule.origin.element),
                      .role = model.roleOf(event.name),
                      .isMissingReply = event.isMissingReply,
                      .isRelayed = event.isRelayed};
  const Sites sites(model);
  if (const Id site = sites.of(event); site != none && site != rule.origin.element) {
    eventSite.place = model.outline[site].place;
    eventSite.path = model.pathOf(site);
  }
  for (const Expr& argument : event.arguments) {
    if (!sites.areNamed()) {
      eventSite.arguments.push_back(argument.isConstant() ? textOf(model, argument) : "_");
    } else if (argument.isConstant() && sites.isShown(argument.value())) {
      const std::string text = textOf(model, argument);
      eventSite.arguments.push_back(argument.value().isMember() ? text.substr(text.find("::") + 2) : text);
    }
  }
  return eventSite;
}

std::optional<EventSite> lastEventSite(const Model& model, const Trace& trace,
                                       const std::function<bool(const EventSite&)>& isWanted) {
  for (const Step& step : llvm::reverse(trace.steps)) {
    const Rule& rule = model.rules[step.rule];
    for (const Event& event : llvm::reverse(rule.events)) {
      if (const EventRole role = model.roleOf(event.name); !namesFault(role) && role != EventRole::Exit) {
        continue;
      }
      if (EventSite eventSite = eventSiteOf(model, rule, event); isWanted(eventSite)) {
        return eventSite;
      }
    }
  }
  return std::nullopt;
}

bool isFault(const EventSite& eventSite) {
  return namesFault(eventSite.role) && !eventSite.arguments.empty();
}

Place lastHandler(const Model& model, const Trace& trace) {
  for (const Step& step : llvm::reverse(trace.steps)) {
    const Rule& rule = model.rules[step.rule];
    if (model.emits(rule, EventRole::Catch)) {
      return rule.origin.place;
    }
  }
  return {};
}

std::optional<EventSite> nearestCauseOf(const Model& model, const EventSite& violation, const Trace& trace) {
  if (violation.role == EventRole::Unhandled) {
    std::optional<EventSite> raising = lastEventSite(model, trace, [&](const EventSite& each) {
      return each.role == EventRole::Fault && each.isSameFault(violation);
    });
    if (raising && violation.isMissingReply) {
      raising->handler = lastHandler(model, trace);
    }
    return raising;
  }
  if (violation.role != EventRole::Unanswered && !violation.isMissingReply) {
    return std::nullopt;
  }
  // What ended the process comes before any fault that a handler has dealt with since.
  std::optional<EventSite> end = lastEventSite(model, trace, [&](const EventSite& each) {
    return each.role != EventRole::Fault && !each.isSameFault(violation);
  });
  if (end) {
    return end;
  }
  std::optional<EventSite> handled =
      lastEventSite(model, trace, [&](const EventSite& each) { return !each.isSameFault(violation); });
  if (handled) {
    handled->handler = lastHandler(model, trace);
  }
  return handled;
}

} // namespace

std::string EventSite::key() const {
  return place.str() + "\n" + event + "\n" + join(arguments, "\n");
}

std::string EventSite::inWords() const {
  if (isFault(*this)) {
    const std::string explanation = arguments.size() > 1 ? " (" + arguments[1] + ")" : "";
    return (role == EventRole::Fault ? arguments[0] + " is raised" : "nothing handles " + arguments[0]) + explanation;
  }
  if (role == EventRole::Unanswered && !arguments.empty()) {
    return "the request " + inQuotes(arguments[0]) + " is never answered";
  }
  if (role == EventRole::Race && !arguments.empty()) {
    return "a race on " + inQuotes(arguments[0]);
  }
  if (role == EventRole::Exit) {
    return "the process exits";
  }
  return event.empty() || arguments.empty() ? event + join(arguments, "") : event + "(" + join(arguments, ", ") + ")";
}

bool EventSite::isSameFault(const EventSite& other) const {
  return isFault(*this) && isFault(other) && arguments[0] == other.arguments[0] && place.str() == other.place.str();
}

bool EventSite::isAbout(const EventSite& other) const {
  return arguments == other.arguments && (isSameFault(other) || key() == other.key());
}

bool EventSite::exitsBy(const EventSite& exit) const {
  return role == EventRole::Unhandled && exit.role == EventRole::Exit && place.str() == exit.place.str();
}

std::vector<EventSite> violationsAtEnd(const Model& model, const Monitor& monitor, const Monitor::Edge& edge,
                                       const Trace& trace) {
  if (edge.event.empty()) {
    const Origin& site = model.siteOf(monitor, edge, none);
    return {{"", {withoutSerial(textOf(model, edge.guard))}, site.place, model.pathOf(site.element)}};
  }
  std::vector<EventSite> violations;
  const Rule& rule = model.rules[trace.steps.back().rule];
  for (const Event& event : rule.events) {
    if (edge.mayMatch(event)) {
      violations.push_back(eventSiteOf(model, rule, event));
    }
  }
  return violations;
}

std::optional<EventSite> causeOf(const Model& model, const EventSite& violation, const Trace& trace) {
  std::optional<EventSite> nearest = nearestCauseOf(model, violation, trace);
  if (!nearest.value_or(violation).isRelayed) {
    return nearest;
  }
  const std::optional<EventSite> inCallee = lastEventSite(
      model, trace, [](const EventSite& each) { return each.role != EventRole::Fault && !each.isRelayed; });
  return inCallee ? inCallee : nearest;
}

std::optional<EventSite> faultOrExitOf(const Model& model, const Rule& rule) {
  for (const EventRole role : {EventRole::Fault, EventRole::Exit}) {
    if (const Event* event = model.findRole(rule.events, role)) {
      return eventSiteOf(model, rule, *event);
    }
  }
  return std::nullopt;
}

std::vector<Id> rulesOf(const Model& model, const EventSite& eventSite) {
  return filterToVector(idsOf(model.rules), [&](Id id) {
    return llvm::any_of(model.rules[id].events, [&](const Event& event) {
      return event.name == eventSite.event && eventSiteOf(model, model.rules[id], event).key() == eventSite.key();
    });
  });
}

} // namespace lowerc::driver
