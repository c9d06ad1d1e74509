// A BPEL process of any dialect, with every name resolved.
#pragma once

#include "frontends/bpel/read/project/engines.h"
#include "frontends/common/xml/wsdl.h"
#include "frontends/common/xpath/syntax.h"
#include "frontends/common/xsd/empty_instance.h"
#include "frontends/common/xslt/stylesheet.h"
#include "ir/core/ranges.h"

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lowerc::bpel {

inline constexpr const char* bpelNamespace = "http://docs.oasis-open.org/wsbpel/2.0/process/executable";

/// Stands for any fault that nothing names.
inline const xml::QName undeclaredFault{"", "undeclared"};

/// No handler of Oracle takes it.
inline const xml::QName rollbackFault{oracleNamespace, "rollback"};

/// The partner link that carries Oracle's business events.
inline constexpr const char* eventLink = "businessEvents";

struct Dialect {
  enum class Version { Standard, Draft2004, Bpel4ws };

  Version version = Version::Standard;
  bool isAbstract = false;
  /// The namespace that the file writes its elements, faults and functions in.
  std::string space = bpelNamespace;

  bool isStandard() const { return version == Version::Standard; }
  bool isBpel4ws() const { return version == Version::Bpel4ws; }
};

struct Variable;

/// Where the value of one of ODE's external variables lives: in a row of a database.
struct ExternalRow {
  struct Column {
    std::string name;
    bool isKey = false;
    /// Whether the engine or the database gives it a value.
    bool isGenerated = false;
  };

  /// The variable that holds the row's keys, or null.
  const Variable* keys = nullptr;
  /// Empty if no deployment descriptor lists them.
  std::vector<Column> columns;
};

struct Variable {
  std::string name;
  ir::Place place;
  /// Either a message, or a type with the element, if any, that has it.
  const xml::Message* message = nullptr;
  const xml::Type* type = nullptr;
  xml::QName element;
  xml::QName typeName;
  std::optional<ExternalRow> external;
  bool isOfSubprocess = false;
  /// A compensation handler uses it after its scope has completed.
  bool outlivesScope = false;
  /// It holds JSON, as Oracle allows, whose content is never known.
  bool isJson = false;
  /// The paths that the process writes to, by the name of their part, which is empty for a variable without parts.
  std::map<std::string, xml::NamedPaths> targets;

  /// Whether it is of the message's type, or of the element of the message's only part.
  bool canHold(const xml::Message& other) const {
    return message == &other || (other.parts.size() == 1 && !element.empty() && element == other.parts.front().element);
  }
};

/// A whole variable, or one part of a message variable.
struct Reference {
  const Variable* variable = nullptr;
  const xml::Part* part = nullptr;

  bool isMessage() const { return variable != nullptr && variable->message != nullptr && part == nullptr; }
};

struct Activity;

struct PartnerLink {
  std::string name;
  ir::Place place;
  const Activity* scope = nullptr;
  xml::QName type;
  std::string myRole;
  std::string partnerRole;
  /// Null where there is no such role, or its definition is missing.
  const xml::Node* myPortType = nullptr;
  const xml::Node* partnerPortType = nullptr;
  /// Whether an operation that no WSDL defines may have faults.
  bool mayHaveUnknownFaults = true;
};

struct CorrelationSet {
  std::string name;
  ir::Place place;
  std::vector<xml::QName> properties;
  /// A part for each property.
  xml::Message values;
};

/// An operation on a partner link.
using Port = std::pair<const PartnerLink*, const xml::Operation*>;

inline bool isTwoWay(const Port& port) {
  return port.second->output != nullptr;
}

/// Pairs replies with requests. Without a name, it is the default of its scope.
struct MessageExchange {
  std::string name;
  ir::Place place;
  std::vector<Port> ports;
};

struct Link {
  std::string name;
  ir::Place place;
  const Activity* flow = nullptr;
  const Activity* source = nullptr;
  const Activity* target = nullptr;
};

/// Calls that only the reader makes. No XPath function has such a name.
namespace call {
/// The operand, which must be exactly one node.
inline constexpr const char* single = "#single";
/// The operand, which must have a node. It is not settled whether it may have several.
inline constexpr const char* several = "#several";
/// A value that is not worked out, after the operands are read. `function.local` says what it is.
inline constexpr const char* unknown = "#unknown";
/// The same for a string that raises no fault.
inline constexpr const char* unknownText = "#text";
/// A truth value that is not known, for the reason `function.local`, with the advice `function.space`.
inline constexpr const char* unsure = "#unsure";
/// A value that an abstract process leaves open.
inline constexpr const char* opaque = "#opaque";
/// Raises the standard fault `function.local`, because of `function.space`.
inline constexpr const char* fail = "#fail";
/// Runs the stylesheet `function.local` on the first operand; the others are pairs of a parameter's name and its value.
/// `function.space` names that stylesheet in messages.
inline constexpr const char* transform = "#transform";
/// The operand, with a document around each of its elements.
inline constexpr const char* document = "#document";
/// The element that `Expression::elements` has under `function.local`.
inline constexpr const char* element = "#element";
} // namespace call

inline constexpr const char* odeNamespace = "http://www.apache.org/ode/type/extension";

/// Also with the customary prefix left undeclared.
inline bool isOdeCall(const xml::XPath& part) {
  return part.kind == xml::XPath::Kind::Call && (part.function.space == odeNamespace || part.function.space == "ode:");
}

/// The variable that a path starts from, or null.
inline const xml::XPath* variableAtStart(const xml::XPath& path) {
  using Kind = xml::XPath::Kind;
  const xml::XPath* head = &path;
  while (!head->operands.empty() && (head->kind == Kind::Path || head->text == "/" || head->text.starts_with('#'))) {
    head = head->operands.data();
  }
  return head->kind == Kind::Variable ? head : nullptr;
}

struct Expression {
  xml::XPath tree;
  std::map<std::string, Reference> variables;
  /// In a join condition, variables are links.
  std::map<std::string, const Link*> links;
  std::map<std::string, std::shared_ptr<const xslt::Stylesheet>> stylesheets;
  std::map<std::string, std::shared_ptr<const xml::Node>> elements;
  bool isXPath2 = false;
};

/// As `value_or`, but without a copy, since a search is known by the address of its syntax.
template <class Syntax>
const Syntax& orEmpty(const std::optional<Syntax>& syntax) {
  static const Syntax empty;
  return syntax ? *syntax : empty;
}

/// A from-spec or to-spec: a literal, a partner link, a variable with an optional query, or an expression alone.
struct Operand {
  ir::Place place;
  const xml::Node* literal = nullptr;
  Reference reference;
  std::optional<Expression> expression;
  const PartnerLink* partnerLink = nullptr;
  /// The part in `reference` is a header of the message, as ODE allows.
  bool isHeader = false;

  bool isWholeMessage() const { return reference.isMessage() && !expression; }
};

/// A vendor's activity, operation or attribute, of which only what it names is known.
struct Extension {
  std::string name;
  ir::Place place;
  std::vector<const Variable*> variables;
  /// All that it may raise.
  std::vector<xml::QName> faults;
  /// Whether it may fail for a variable that has no value.
  bool needsValues = true;
  /// Whether it runs activities that the model lacks, which may do anything.
  bool runsUnseen = false;

  std::string whyApproximate() const {
    return ir::inQuotes(name) + " is not understood; it may fault, and may read and write any variable that it names";
  }
};

/// One operation of an assign, or what an engine does beside a message.
struct Copy {
  enum class Kind {
    Copy,
    Append,
    InsertBefore,
    InsertAfter,
    CopyList,
    /// These three have no source.
    Remove,
    Rename,
    /// The target gets content that is not known, and nothing fails.
    Overwrite,
    /// These two have no target.
    Read,
    Assert
  };

  Operand from;
  Operand to;
  bool ignoresMissingData = false;
  bool ignoresUninitialised = false;
  bool insertsMissingData = false;
  bool keepsName = false;
  /// Before 2.0, a nil element or an empty string could be copied to any text.
  bool takesAnyText = false;
  Kind kind = Kind::Copy;
  /// The fault of an assertion, or the new name of the target's elements.
  xml::QName name;
  /// For `Rename`: the new `xsi:type` as it is written, or empty.
  std::string typeName;
  /// For `Overwrite`: why the content is not known, and whether the target may also stay as it is.
  std::string whyUnknown;
  bool isUncertain = false;
  /// Stands in place of all the above.
  std::optional<Extension> extension;
};

/// Where a property lies in a message part or variable.
struct Alias {
  const xml::Part* part = nullptr;
  std::optional<xml::XPath> query;
};

struct Correlation {
  enum class Initiate { No, Yes, Join };

  const CorrelationSet* set = nullptr;
  Initiate initiate = Initiate::No;
  ir::Place place;
  /// For each property of the set; nothing where no alias is known.
  std::vector<std::optional<Alias>> aliases;
};

/// Where one message comes from or goes to.
struct Transfer {
  const Variable* variable = nullptr;
  std::vector<std::pair<const xml::Part*, const Variable*>> parts;
  std::vector<Correlation> correlations;
  /// For children of the element of the message's only part, as IBM's parameters are.
  std::vector<std::pair<xml::QName, const Variable*>> children;
  /// What is done before the message is sent, or once it is received.
  std::vector<Copy> copies;
};

/// What a fault policy may do in place of raising a fault.
struct Recovery {
  /// `Restart` is a retry that counts anew. An `Operator` chooses among the others.
  enum class Kind { Retry, Restart, Rethrow, Abort, Replay, Operator };

  Kind kind = Kind::Rethrow;
  /// How many retries there must have been, and for `Retry`, how many there must not have been yet.
  int after = 0;
  int until = 0;

  bool operator==(const Recovery& other) const = default;
};

/// A fault that an invoke may get.
struct CallFault {
  struct Case {
    std::optional<Expression> test;
    std::vector<Recovery> recoveries;
  };

  xml::QName name;
  /// Null if it has no data.
  const xml::Message* message = nullptr;
  /// Whether it is the engine that raises it, when a call fails.
  bool isOfEngine = false;
  /// Whether a handler around the invoke would take it.
  bool isCaught = false;
  /// The conditions of the fault policies, in order. `data` is their variable `$fault`, or null.
  std::vector<Case> cases;
  const Variable* data = nullptr;
};

/// The use of an operation by one activity or event.
struct Exchange {
  const PartnerLink* partnerLink = nullptr;
  const xml::Operation* operation = nullptr;
  const MessageExchange* messageExchange = nullptr;
  Transfer sent;
  Transfer received;
  bool createsInstance = false;
  /// Of an invoke: the engine's faults, and each other that a policy is for.
  std::vector<CallFault> faults;
  /// Set for an invoke that starts one of Oracle's detail processes, and empty if that has no label.
  std::optional<std::string> detailLabel;
  /// Of a human task: whether it may end without an answer.
  bool mayBeSkipped = false;

  Port port() const { return {partnerLink, operation}; }
  /// Of every policy for each of the `faults`.
  std::vector<Recovery> recoveries() const {
    std::vector<Recovery> all;
    for (const CallFault& fault : faults) {
      for (const CallFault::Case& each : fault.cases) {
        llvm::append_range(all, each.recoveries);
      }
    }
    return all;
  }
};

/// A duration, a deadline, an interval, or an interval with one of the others.
struct Alarm {
  std::optional<Expression> time;
  bool isDeadline = false;
  std::optional<Expression> interval;
};

/// What an activity is to the one around it.
enum class Role { Body, FaultHandler, CompensationHandler, TerminationHandler, EventHandler };

/// A case of an `if`, an event of a `pick`, a handler, or the body of a loop.
struct Branch {
  std::string kind;
  ir::Place place;
  Role role = Role::Body;
  std::optional<Expression> condition;
  Alarm alarm;
  /// Of an `onMessage`. That of an `onEvent` belongs to its scope.
  Exchange exchange;
  xml::QName faultName;
  const Variable* faultVariable = nullptr;
  /// False where the fault's data goes to a variable of an enclosing scope, as in BPEL4WS 1.1.
  bool declaresVariable = true;
  /// For a compensation handler: the variables from outside it that it uses.
  std::vector<const Variable*> shared;
  std::unique_ptr<Activity> body;
};

struct ForEach {
  Expression first;
  Expression last;
  std::optional<Expression> branches;
  bool countsOnlySuccess = false;
  bool isParallel = false;
  const Variable* counter = nullptr;
};

struct Activity {
  enum class Kind {
    Receive,
    Reply,
    Invoke,
    Assign,
    Validate,
    Empty,
    Extension,
    Signal,
    ReceiveSignal,
    Exit,
    Throw,
    Rethrow,
    Compensate,
    Wait,
    Sequence,
    If,
    Pick,
    While,
    RepeatUntil,
    ForEach,
    Flow,
    Scope
  };
  struct Source {
    const Link* link;
    std::optional<Expression> condition;
  };

  Kind kind = Kind::Empty;
  /// The element's name.
  std::string word;
  /// Its own name or, for want of one, its kind and operation.
  std::string name;
  ir::Place place;
  const Activity* parent = nullptr;
  Role role = Role::Body;
  bool isNamed = false;
  /// It stands for nothing that the file has written as an activity.
  bool isImplied = false;

  std::vector<const Link*> targets;
  std::optional<Expression> joinCondition;
  bool suppressesJoinFailure = false;
  std::vector<Source> sources;
  /// The links from it, or from within it, whose flow lies outside it; and the same for links that come in.
  std::vector<const Link*> leaving;
  std::vector<const Link*> entering;

  Exchange exchange;
  /// Of a `reply` or `throw`.
  xml::QName faultName;
  const Variable* faultVariable = nullptr;
  /// For Oracle's `replay`, which is a `throw`: the scope that runs again.
  const Activity* replayed = nullptr;
  /// Of an `assign` or a vendor's activity; for a scope, the variables' initial values.
  std::vector<Copy> copies;
  std::vector<const Variable*> validated;
  /// Of a `wait`, or of a `receive` that times out.
  Alarm alarm;
  std::optional<ForEach> forEach;
  /// Of a `compensateScope`; for a signal, its label.
  std::string target;
  /// For a signal: whether the other side is the master, rather than the details.
  bool isWithMaster = false;
  /// They take effect after the activity itself.
  std::vector<Extension> extensions;
  /// Of a sequence or flow; for a scope or `forEach`, its one activity.
  std::vector<std::unique_ptr<Activity>> children;
  std::vector<Branch> branches;

  std::vector<const Link*> links;
  std::vector<const Variable*> variables;
  std::vector<const CorrelationSet*> correlationSets;
  std::vector<MessageExchange*> messageExchanges;
  bool exitsOnStandardFault = false;
  bool isIsolated = false;
  /// Of a scope that stands for a call: how many of its first `copies` pass arguments.
  int arguments = 0;
  /// For an isolated scope: the variables from outside that it uses.
  std::vector<const Variable*> shared;
  bool holdsStartActivity = false;
  /// Whether it is, or has in its body, a scope with a compensation handler.
  bool holdsCompensation = false;

  /// An invoke is one if it has handlers.
  bool isScope() const { return kind == Kind::Scope || (kind == Kind::Invoke && !branches.empty()); }
  const Branch* handler(Role which) const {
    return ir::findOrNull(branches, [&](const Branch& branch) { return branch.role == which; });
  }
};

struct Process {
  Dialect dialect;
  xml::QName name;
  Engine engine;
  /// Whether it is a standalone subprocess, which is read by itself only for lint.
  bool isSubprocess = false;
  /// Whether a rollback takes its caller with it.
  bool joinsTransaction = false;
  std::deque<PartnerLink> partnerLinks;
  std::deque<Variable> variables;
  std::deque<CorrelationSet> correlationSets;
  std::deque<MessageExchange> messageExchanges;
  std::deque<Link> links;
  /// Those that no WSDL defines.
  std::deque<xml::Operation> madeOperations;
  std::deque<xml::Message> madeMessages;
  std::deque<xml::Type> madeTypes;
  /// The process as its outermost scope.
  std::unique_ptr<Activity> root;
  /// How many receives and events each operation has.
  std::map<Port, int> inboundSites;
  /// The scopes that can be replayed.
  std::set<const Activity*> replayedScopes;
  /// What the model takes for granted about it, in sentences.
  std::vector<std::string> notes;

  /// Imports came with 2.0.
  bool needsImports() const { return dialect.isStandard() && engine.needsImports; }
};

/// Calls `see` on each activity directly under `activity`, handlers included.
template <class See>
void forEachChild(const Activity& activity, const See& see) {
  for (const std::unique_ptr<Activity>& child : activity.children) {
    see(*child);
  }
  for (const Branch& branch : activity.branches) {
    if (branch.body) {
      see(*branch.body);
    }
  }
}

/// Whether an activity directly under `activity` passes the test.
template <class Test>
bool anyChild(const Activity& activity, const Test& test) {
  bool isFound = false;
  forEachChild(activity, [&](const Activity& child) { isFound = isFound || test(child); });
  return isFound;
}

/// Calls `see` on the activity and on all that are in it.
template <class See>
void forEachActivity(const Activity& activity, const See& see) {
  see(activity);
  forEachChild(activity, [&](const Activity& child) { forEachActivity(child, see); });
}

/// Calls `see` on each exchange in which the process takes a message, with its place.
template <class See>
void forEachInbound(const Activity& process, const See& see) {
  forEachActivity(process, [&](const Activity& activity) {
    if (activity.exchange.operation != nullptr && activity.kind != Activity::Kind::Invoke &&
        activity.kind != Activity::Kind::Reply) {
      see(activity.exchange, activity.place);
    }
    for (const Branch& branch : activity.branches) {
      if (branch.exchange.operation != nullptr) {
        see(branch.exchange, branch.place);
      }
    }
  });
}

/// Calls `see` on each operation of the activity and of its messages, but not on those of the activities in it.
template <class See>
void forEachCopy(const Activity& activity, const See& see) {
  const Exchange& exchange = activity.exchange;
  for (const Copy& copy : llvm::concat<const Copy>(exchange.sent.copies, activity.copies, exchange.received.copies)) {
    see(copy);
  }
  for (const Branch& branch : activity.branches) {
    for (const Copy& copy : branch.exchange.received.copies) {
      see(copy);
    }
  }
}

/// The variable or part that a to-spec starts from, which has no variable if there is none.
inline Reference startOf(const Operand& target) {
  const xml::XPath* head =
      target.reference.variable == nullptr && target.expression ? variableAtStart(target.expression->tree) : nullptr;
  return head != nullptr && target.expression ? target.expression->variables.at(head->text) : target.reference;
}

/// The handlers that a fault of the activity is offered to, the nearest first.
inline std::vector<const Branch*> faultHandlersAround(const Activity& activity) {
  std::vector<const Branch*> handlers;
  Role from = Role::Body;
  for (const Activity* scope = &activity; scope != nullptr; from = scope->role, scope = scope->parent) {
    for (const Branch& handler : scope->branches) {
      if (handler.role == Role::FaultHandler && (from == Role::Body || from == Role::EventHandler)) {
        handlers.push_back(&handler);
      }
    }
  }
  return handlers;
}

/// The scope or process that the activity lies in.
inline const Activity& scopeAround(const Activity& activity) {
  return activity.parent->kind == Activity::Kind::Scope ? *activity.parent : scopeAround(*activity.parent);
}

inline bool encloses(const Activity* outer, const Activity* inner) {
  return inner != nullptr && (inner == outer || encloses(outer, inner->parent));
}

} // namespace lowerc::bpel
