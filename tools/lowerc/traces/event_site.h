// What a finding is about, and what led to it.
#pragma once

#include "ir/semantics/state.h"

#include <optional>
#include <string>
#include <vector>

namespace lowerc::driver {

/// An event of a rule, or a condition on a state, at its place in the source.
struct EventSite {
  /// Empty for a condition, whose text is then the one argument.
  std::string event;
  /// `_` stands for one that differs from run to run.
  std::vector<std::string> arguments;
  ir::Place place;
  std::string path;
  /// Of the cause of a missing reply: the last handler that has taken a fault, if any has.
  ir::Place handler;
  /// As the model declares them.
  ir::EventRole role = ir::EventRole::None;
  bool isMissingReply = false;
  bool isRelayed = false;

  /// Equal for sites that a reader would take for the same.
  std::string key() const;
  /// A clause that says what happened.
  std::string inWords() const;
  /// Whether this is the raising or the escape of the fault that `other` is about.
  bool isSameFault(const EventSite& other) const;
  /// Whether this is `other`, or the escape of the fault that `other` raises for that very reason.
  bool isAbout(const EventSite& other) const;
  /// Whether this is a fault on which the process exits, and `exit` is that exit.
  bool exitsBy(const EventSite& exit) const;
};

/// What makes `edge` of the monitor match at the end of the trace.
std::vector<EventSite> violationsAtEnd(const ir::Model& model, const ir::Monitor& monitor,
                                       const ir::Monitor::Edge& edge, const ir::Trace& trace);
/// The fault or exit earlier in the trace that the violation follows from, if it is of a kind that has one.
std::optional<EventSite> causeOf(const ir::Model& model, const EventSite& violation, const ir::Trace& trace);

/// The fault that the rule raises, or else the exit that it makes.
std::optional<EventSite> faultOrExitOf(const ir::Model& model, const ir::Rule& rule);
/// The rules that emit the site's event at its place.
std::vector<ir::Id> rulesOf(const ir::Model& model, const EventSite& eventSite);

} // namespace lowerc::driver
