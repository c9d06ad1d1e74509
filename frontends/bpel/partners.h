#pragma once

#include "frontends/bpel/round.h"

#include <deque>
#include <map>
#include <vector>

namespace lowerc::bpel {

/// The partners that are not given as processes: for each partner link an agent, its channels, and the last message
/// that it sent and received on each operation.
class Partners {
public:
  /// An operation that the process offers. Its partner sends only while the process holds the channel open.
  struct Inbound {
    enum class State { Closed, Open, Full };

    ir::Expr channel;
    Store* request = nullptr;
    /// The normal reply, then each declared fault.
    std::vector<Store*> replies;
    /// For a request-response operation: that a request has been taken and not answered.
    std::optional<ir::Expr> unanswered;
    /// Where the process waits for this and other operations at once: a message here closes those.
    std::vector<std::pair<ir::Expr, Inbound*>> rivals;
    Exchange exchange;
    ir::Origin origin;

    ir::Expr state(State which) const {
      return ir::Expr::constant(ir::EnumMember{channel.sort().id, static_cast<int>(which)});
    }
    ir::Expr is(State which) const { return ir::equal(channel, state(which)); }
  };

  /// One thread's line to a request-response operation of a partner.
  struct Line {
    ir::Expr channel;
    /// The response, then each declared fault.
    std::vector<Store*> answers;

    ir::Expr idle() const { return state(0); }
    ir::Expr asked() const { return state(1); }
    ir::Expr answered(std::size_t answer) const { return state(static_cast<int>(answer) + 2); }
    ir::Expr state(int index) const { return ir::Expr::constant(ir::EnumMember{channel.sort().id, index}); }
  };

  /// An operation that a partner offers.
  struct Outbound {
    std::string name;
    Store* request = nullptr;
    std::vector<Store*> answers;
    std::optional<ir::Sort> lineSort;
    std::map<ir::Id, Line> lines;
    Exchange exchange;
    ir::Origin origin;
  };

  explicit Partners(Round& round);

  Inbound& inbound(const Exchange& exchange);
  Outbound& outbound(const Exchange& exchange);
  Line& line(Outbound& port, ir::Id thread);
  /// Makes `records[index]` the last message, in place of the others.
  void clearOthers(Transaction& transaction, const std::vector<Store*>& records, std::size_t index) const;
  /// That some request is unanswered.
  ir::Expr owesReply() const;

  /// Adds the partners' own rules and observations, once the process has used all that it will.
  void finish();

private:
  struct Partner {
    ir::Id object;
    ir::Id agent;
    ir::Id element;
    ir::UniqueNames portNames{"#"};
  };
  using Key = std::pair<const PartnerLink*, const xml::Operation*>;

  void findCallers(const Activity& activity, const Activity* thread);
  std::string portName(const Exchange& exchange);
  ir::Origin operationOrigin(const Exchange& exchange);
  std::vector<Store*> answerRecords(const Exchange& exchange, const std::string& prefix, const ir::Origin& origin);
  void addRule(const Exchange& exchange, const ir::Origin& origin, const ir::Event& happening, const ir::Expr& guard,
               const Transaction& transaction);
  void addSending(const Inbound& port);
  void addAnswering(const Outbound& port, const Line& line);

  Round& round_;
  std::map<const PartnerLink*, Partner> partners_;
  std::optional<ir::Sort> inboxSort_;
  std::deque<Inbound> inbound_;
  std::deque<Outbound> outbound_;
  std::map<Key, Inbound*> inboundByKey_;
  std::map<Key, Outbound*> outboundByKey_;
  /// The branches of flows that invoke each operation.
  std::map<Key, std::set<const Activity*>> callers_;
};

} // namespace lowerc::bpel
