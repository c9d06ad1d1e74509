#pragma once

#include "frontends/bpel/lower/control/failed_calls.h"
#include "frontends/bpel/lower/control/partners.h"
#include "frontends/bpel/lower/control/signals.h"

namespace lowerc::bpel {

/// The process's side of receiving, replying and invoking. What takes a step returns what is initialised afterwards.
class Messaging {
public:
  Messaging(Instance& instance, Threads& threads, Faults& faults, Declarations& declarations, Partners& partners,
            Signals& signals)
      : instance_(instance), round_(instance.round), threads_(threads), faults_(faults), declarations_(declarations),
        partners_(partners), signals_(signals) {}

  /// Makes `transaction` open the channel, for as long as the thread is at `waiting`.
  void open(Channel& channel, const Exchange& exchange, const Site& waiting, Transaction& transaction) const;
  /// Opens the channels of all `exchanges` in one step, along with `transaction`. Returns the site that waits.
  Site listen(const Site& site, const std::vector<const Exchange*>& exchanges, Transaction transaction);
  /// `transaction`, with those channels closed whatever else happens.
  Transaction closing(const std::vector<const Exchange*>& exchanges, Transaction transaction);
  ir::Expr hasMessage(const Channel& channel, const Exchange& exchange) const;
  /// Takes the channel's message. `transaction` has said what becomes of the channel.
  Initialised take(const Site& waiting, const Channel& channel, const Exchange& exchange, Transaction transaction,
                   const Point& to);

  Initialised receive(const Site& site, const Exchange& exchange, const Initialised& before, const Point& to);
  Initialised reply(const Site& site, const Activity& activity, const Initialised& before, const Point& to);
  Initialised invoke(const Site& from, const Activity& activity, const Initialised& before, const Point& to);

private:
  /// Whether more than one activity, or more than one copy of one, takes this operation.
  bool hasSeveralTakers(const Exchange& exchange) const;
  /// Fills a partner's record from the variables, and applies the correlations.
  void send(Transaction& transaction, const Transfer& transfer, Store& record, const ir::Place& place);
  void store(Transaction& transaction, const Transfer& transfer, Store& record, bool isKnownToMatch,
             const ir::Place& place);
  ir::Event partnerEvent(const Exchange& exchange) const;
  /// The steps that send an invoke's request. `line` is null if the operation is one-way.
  void ask(const Site& site, const Exchange& exchange, const Transaction& asking, const Line* line, const Point& to);
  void mayOweReply(const Exchange& exchange, const ir::Place& place, Transaction& transaction) const;
  void addLostMessage(const Site& site, const Exchange& exchange, const Transaction& asking, FailedCalls& failures);
  Initialised awaitAnswer(const Site& waiting, const Exchange& exchange, Line& line, const Initialised& before,
                          const Point& to, FailedCalls& failures);

  Instance& instance_;
  Round& round_;
  Threads& threads_;
  Faults& faults_;
  Declarations& declarations_;
  Partners& partners_;
  Signals& signals_;
};

} // namespace lowerc::bpel
