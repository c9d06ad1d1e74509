#pragma once

#include "frontends/bpel/lower/control/round.h"
#include "frontends/bpel/lower/data/correlations.h"

#include <deque>
#include <map>
#include <vector>

namespace lowerc::bpel {

/// Where the process waits for one operation under some correlation sets. A message comes only while it is open.
struct Channel {
  enum class State {
    Closed,
    Open,
    Full,
    Ambiguous, ///< Full, of a message that another open channel would have taken too.
    Barred,    ///< Waited on, but nothing will come.
  };

  ir::Expr field;
  Store* message = nullptr;
  Correlations correlations;
  int linkCopy = 0;
  /// If a given process sends the message: the line on which it waits for the reply.
  std::optional<ir::Expr> caller;
  /// That some activity waits here, and is not being terminated.
  std::vector<ir::Expr> listeners;
  /// Those of them that wait for a callback.
  std::vector<ir::Expr> callbacks;
  /// Where a `pick` waits here and on other channels, a message here bars those.
  std::vector<std::pair<ir::Expr, const Channel*>> rivals;
  /// Whether it can be open together with another.
  bool hasCompany = false;
  bool createsInstance = false;

  ir::Expr state(State which) const { return memberOf(field, static_cast<int>(which)); }
  ir::Expr is(State which) const { return ir::equal(field, state(which)); }
};

/// What a partner can answer.
struct Answer {
  /// Empty for the response.
  xml::QName fault;
  /// Null for a fault without data.
  const xml::Message* message = nullptr;
  bool isDeclared = true;
  /// It is what the engine makes of a callee that has ended without a reply.
  bool isRelayed = false;
};

/// An operation of a partner link, with the last messages that were sent on it.
struct PortData {
  Port port;
  ir::Origin origin;
  std::string name;
  Store* request = nullptr;
  /// The response, then each fault.
  std::vector<Answer> answers;
  /// For each answer; null where that has no message.
  std::vector<Store*> records;
  /// For a given process: the line whose last request or reply has yet to be carried, 1 for a one-way message, or 0.
  std::optional<ir::Expr> posted;
};

/// An operation that the process offers.
struct Inbound : PortData {
  std::deque<Channel> channels;
  /// For a given process: the fields that hold the lines of its open requests.
  std::vector<ir::Expr> callers;
};

/// One thread's line to a request-response operation of a partner.
struct Line {
  std::string name;
  ir::Expr channel;
  /// For each answer; null where that has no message.
  std::vector<Store*> records;
  /// For a given process: unique in the model.
  int number = 0;
  /// The correlations of the response, for each place at which the thread can be waiting for it.
  std::vector<std::pair<ir::Expr, Correlations>> correlated;

  ir::Expr asked() const { return memberOf(channel, 1); }
  ir::Expr answered(std::size_t answer) const { return memberOf(channel, static_cast<int>(answer) + 2); }
};

/// An operation that a partner offers.
struct Outbound : PortData {
  /// By the thread and, for a call that may be given up while its callee goes on, by the invoke.
  std::map<std::pair<ir::Id, int>, Line> lines;
};

/// An instance's partner links. Each is an object with its channels, and the last message that was sent and received
/// on each operation.
class Partners {
public:
  struct Partner {
    ir::Id object;
    /// The environment, for a link that leads only to given processes.
    ir::Id agent;
    ir::Origin origin;
    ir::UniqueNames portNames{"#"};
  };

  explicit Partners(Instance& instance);

  Instance& instance() const { return instance_; }
  const Partner& operator[](const PartnerLink* link) const { return partners_.at(link); }
  const std::deque<Inbound>& inbound() const { return inbound_; }
  const std::deque<Outbound>& outbound() const { return outbound_; }

  Inbound& inbound(const Port& port);
  /// `scope` is that of an `onEvent`, whose own correlation sets are new for each message.
  Channel& channel(const Exchange& exchange, const Activity* scope = nullptr);
  Outbound& outbound(const Port& port);
  Line& line(Outbound& port, ir::Id thread, const Activity& invoke);
  /// The faults that an invoke on the port can raise although they are not declared.
  std::vector<Answer> undeclaredFaults(const Port& port) const;
  /// Whether one message can match two open channels.
  bool canBeAmbiguous(const Port& port) const { return !uses_.at(port).hasOneChannel(); }

  /// Makes `records[index]` the last message, in place of the others.
  void clearOthers(Transaction& transaction, const std::vector<Store*>& records, std::size_t index) const;
  /// Hands the port's last request to the process.
  void fillChannel(Transaction& transaction, const Inbound& port, const Channel& channel) const;
  /// Hands the port's last answer, which is `records[index]`, to the process.
  void fillLine(Transaction& transaction, const Outbound& port, const Line& line, std::size_t index) const;

  /// Lets the agents observe the links, which must have all their fields.
  void observe();

private:
  /// What the syntax shows of an operation.
  struct Uses {
    std::set<std::set<const CorrelationSet*>> signatures;
    std::vector<const Activity*> invokes;
    /// Whether one of its activities can run beside itself.
    bool isReplicated = false;
    /// The named faults that are caught around its invokes.
    std::map<xml::QName, const xml::Message*> caught;
    /// The faults of a given callee that its invokes can tell apart.
    std::vector<Answer> relayed;

    bool hasOneChannel() const { return signatures.size() <= 1 && !isReplicated; }
  };

  void survey(const Activity& activity, bool isReplicated);
  void noteInbound(const Exchange& exchange, bool isReplicated);
  void noteInvoke(const Activity& invoke, bool isReplicated);
  void noteRelayedFaults(const Activity& invoke, const Process& callee);
  PortData declare(const Port& port, bool isInbound, const std::vector<Answer>& answers, bool isPosted);
  Store& record(const Port& port, const xml::Message& message, const std::string& name, const ir::Origin& origin);
  std::vector<Store*> records(const Port& port, const std::vector<Answer>& answers, const std::string& prefix,
                              const ir::Origin& origin);

  Instance& instance_;
  Round& round_;
  std::map<const PartnerLink*, Partner> partners_;
  std::map<Port, Uses> uses_;
  std::deque<Inbound> inbound_;
  std::deque<Outbound> outbound_;
  std::map<Port, Inbound*> inboundByPort_;
  std::map<Port, Outbound*> outboundByPort_;
  std::map<std::tuple<Port, int, std::string>, Channel*> channels_;
};

// The other end of the partner links.

/// Adds the rules of the partners that are not given as processes, once the instance has used all that it will.
void addOpenPartners(const Partners& partners);
/// The event of a partner's answer.
ir::Event answerEvent(const xml::Operation& operation, const Answer& answer);
/// Adds the queues between the given processes, and the environment's rules that carry requests and replies.
void addQueues(Round& round, const std::vector<const Partners*>& instances);

} // namespace lowerc::bpel
