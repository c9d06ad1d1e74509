// A WS-BPEL process with every name resolved.
#pragma once

#include "frontends/xml/wsdl.h"
#include "frontends/xml/xpath.h"

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lowerc::bpel {

inline constexpr const char* bpelNamespace = "http://docs.oasis-open.org/wsbpel/2.0/process/executable";

struct Variable {
  std::string name;
  ir::Place place;
  /// Either a message, or a type with the element, if any, that has it.
  const xml::Message* message = nullptr;
  const xml::Type* type = nullptr;
  xml::QName element;
};

/// A whole variable, or one part of a message variable.
struct Reference {
  const Variable* variable = nullptr;
  const xml::Part* part = nullptr;

  bool isMessage() const { return variable != nullptr && variable->message != nullptr && part == nullptr; }
};

struct PartnerLink {
  std::string name;
  ir::Place place;
  const xml::Node* myPortType = nullptr;
  const xml::Node* partnerPortType = nullptr;
};

struct Activity;

struct Link {
  std::string name;
  ir::Place place;
  const Activity* flow = nullptr;
  const Activity* source = nullptr;
  const Activity* target = nullptr;
};

struct Expression {
  xml::XPath tree;
  std::map<std::string, Reference> variables;
  /// In a join condition, variables are links.
  std::map<std::string, const Link*> links;
};

/// A from-spec or to-spec: a literal, a variable with an optional query, or an expression alone.
struct Operand {
  ir::Place place;
  const xml::Node* literal = nullptr;
  Reference reference;
  std::optional<Expression> expression;
};

struct Copy {
  Operand from;
  Operand to;
  bool ignoresMissingData = false;
};

/// An operation on a partner link, with the variables on either side of it.
struct Exchange {
  const PartnerLink* partnerLink = nullptr;
  const xml::Operation* operation = nullptr;
  const Variable* sent = nullptr;
  const Variable* received = nullptr;
};

/// A case of an `if`, an event of a `pick`, a fault handler, or the body of a loop.
struct Branch {
  std::string kind;
  ir::Place place;
  /// Also an alarm's duration or deadline.
  std::optional<Expression> condition;
  bool waitsUntil = false;
  Exchange exchange;
  xml::QName faultName;
  const Variable* faultVariable = nullptr;
  std::unique_ptr<Activity> body;
};

struct Activity {
  enum class Kind {
    Receive,
    Reply,
    Invoke,
    Assign,
    Empty,
    Exit,
    Throw,
    Wait,
    Sequence,
    If,
    Pick,
    While,
    RepeatUntil,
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
  /// Whether it stands directly in a fault handler of its parent.
  bool isHandler = false;

  std::vector<const Link*> targets;
  std::optional<Expression> joinCondition;
  bool suppressesJoinFailure = false;
  std::vector<Source> sources;

  Exchange exchange;
  /// Of a `reply` or `throw`.
  xml::QName faultName;
  const Variable* faultVariable = nullptr;
  /// Of an `assign`; for a scope, the variables' initial values.
  std::vector<Copy> copies;
  /// Of a sequence or flow; for a scope, its one activity.
  std::vector<std::unique_ptr<Activity>> children;
  /// Also the fault handlers of a scope or invoke, and the one alarm of a `wait`.
  std::vector<Branch> branches;
  std::vector<const Link*> links;
  std::vector<const Variable*> variables;
  bool exitsOnStandardFault = false;
};

struct Process {
  std::deque<PartnerLink> partnerLinks;
  std::deque<Variable> variables;
  std::deque<Link> links;
  /// The process as its outermost scope.
  std::unique_ptr<Activity> root;
  /// How many receives and `onMessage`s each operation has.
  std::map<std::pair<const PartnerLink*, const xml::Operation*>, int> inboundSites;
};

/// Calls `see` on each activity directly under `activity`, fault handlers included.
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

} // namespace lowerc::bpel
