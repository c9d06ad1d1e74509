// What can be seen of a simulated run: its trace and, for partners, replies, invokes, and how instances end.
#pragma once

#include "tools/lowerc/run/messages.h"
#include "tools/lowerc/traces/source_trace.h"

namespace lowerc::driver {

struct Observation {
  /// The expectation that it meets.
  scenario::Statement::Kind kind = scenario::Statement::Kind::ExpectEnd;
  ir::Place place;
  /// Null for an ending.
  const scenario::Port* port = nullptr;
  std::string fault;
  /// Why the fault was raised.
  std::string explanation;
  std::optional<backends::Estimate> faultData;
  Content content;
  backends::Estimate address{std::string()};
  /// The channel on which the answer to an invoke comes; empty if none does.
  std::string line;

  /// Such as "the process exits (shop.bpel:12:5)".
  std::string describe() const;
};

/// Compares an invoke or a reply with a pattern for it.
Comparison compare(const Observation& seen, const scenario::Message& pattern);
Comparison compare(const Observation& seen, const scenario::Statement& expectation);

class Observer {
public:
  Observer(const backends::Simulator& simulator, const scenario::Ports& ports) : simulator_(simulator), ports_(ports) {}

  /// What the step that has just been taken shows.
  std::vector<Observation> observe(const backends::TakenStep& taken);

private:
  const backends::Happening* find(const backends::TakenStep& taken, ir::EventRole role) const {
    return simulator_.model().findRole(taken.events, role);
  }
  std::optional<Observation> message(const backends::TakenStep& taken, const ir::Rule& rule) const;
  std::optional<Observation> ending(const backends::TakenStep& taken, const ir::Rule& rule);

  const backends::Simulator& simulator_;
  const scenario::Ports& ports_;
  /// By its agent, whether an instance has failed or exited and has yet to end.
  std::map<ir::Id, bool> failing_;
};

/// Adds to `trace` the start of the run and then, as it is taken, each step. Tainted values are shown as unknown.
void recordTrace(backends::Simulator& simulator, SourceTrace& trace);

} // namespace lowerc::driver
