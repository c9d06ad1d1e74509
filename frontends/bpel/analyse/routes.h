// The instances of a model, and the queues by which their messages travel.
#pragma once

#include "frontends/bpel/analyse/wiring.h"

namespace lowerc::bpel {

struct Outbox {
  std::string queue;
  const Process* callee = nullptr;
  /// Whether the model lacks the instances that its messages would start.
  bool isCutOff = false;
};

/// Of one instance. An operation that has no queue is with a partner that is not given.
struct Routes {
  /// Among the processes.
  std::size_t process = 0;
  /// Nothing comes by a queue without a name.
  std::map<Port, std::string> inboxes;
  std::map<Port, Outbox> outboxes;
  /// The links that lead only to given processes.
  std::set<const PartnerLink*> given;
  /// For an instance that a wire starts: the instance that does so, and its link.
  std::size_t caller = 0;
  const PartnerLink* callersLink = nullptr;

  const Outbox* outbox(const Port& port) const { return ir::lookupOrNull(outboxes, port); }
};

/// A process that the outside can start gets `instances`. Within a composite, each call that starts a process gets an
/// instance of its own, whose replies and callbacks go to the caller, as WS-Addressing has it.
std::vector<Routes> routeInstances(const std::vector<const Process*>& processes, const Wiring& wiring, int instances,
                                   ir::Warnings& warnings);

} // namespace lowerc::bpel
