// What an event means to traces, reports and the simulator. A model declares the roles of its events, whatever its
// language calls them. docs/ir.md gives the arguments of each.
#pragma once

namespace lowerc::ir {

enum class EventRole {
  None,

  Send,           ///< The model calls an operation.
  Receive,        ///< It takes a call.
  Reply,          ///< It answers a call that it has taken.
  ReceiveReply,   ///< It takes the answer to a call of its own.
  PartnerSend,    ///< A partner outside the model calls an operation.
  PartnerReply,   ///< Such a partner answers a call.
  PartnerSilence, ///< Such a partner will never call back.
  Transport,      ///< A message moves between two parties of the model.
  Addressee,      ///< Beside a message: the object that it is for.
  Address,        ///< Beside a call: where it goes.
  Channel,        ///< Beside a call and its answer: what pairs the two.

  Fault,      ///< A fault is raised.
  Catch,      ///< A handler takes a fault.
  Unhandled,  ///< A fault leaves a process.
  FaultData,  ///< Beside that: what the fault carries.
  Exit,       ///< A process is ended on purpose.
  End,        ///< A process has ended, in whatever way.
  Unanswered, ///< A call that was taken will never be answered.
  Race,       ///< Two accesses to a datum conflict.

  SetTimer,
  Timeout, ///< The step waits until a timer is due.

  Start, ///< This and the next three are the life cycle of an element.
  Complete,
  Skip,
  Stage,     ///< Any other point of the life cycle.
  SetLinks,  ///< An element that has completed gives its links their values.
  Interrupt, ///< An element is ended from outside.
};

inline bool isLifeCycle(EventRole role) {
  using enum EventRole;
  return role == Start || role == Complete || role == Skip || role == Stage;
}

/// Whether its arguments are the name of a fault and a sentence that explains it.
inline bool namesFault(EventRole role) {
  return role == EventRole::Fault || role == EventRole::Unhandled;
}

} // namespace lowerc::ir
