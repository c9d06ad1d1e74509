#pragma once

#include "frontends/bpel/lower/control/round.h"
#include "frontends/bpel/lower/control/site.h"

namespace lowerc::bpel {

/// Gives fields to what scopes declare: variables, correlation sets, message exchanges and partner links.
class Declarations {
public:
  /// A request that can be open on a message exchange.
  struct Request {
    OpenRequest fields;
    std::string operation;
    /// Of the first activity that takes it.
    ir::Origin origin;
  };

  /// The copies that a compensation handler of BPEL4WS 1.1 works on, and what they stand in for.
  struct Snapshot {
    std::vector<ir::Expr> fields;
    std::map<const Variable*, Store*> stores;
    std::map<const PartnerLink*, ir::Expr> addresses;
  };

  explicit Declarations(Instance& instance);

  Store& declare(const Variable& variable, const Context& context);
  /// Returns whether the scope's entry has something to do, which is then in `entry`.
  bool declare(const Activity& scope, const Context& context, Transaction& entry);
  /// The fields of the scope's own data that its compensation handler may use.
  std::vector<ir::Expr> lastingFields(const Activity& scope);
  /// Makes `completion` copy what the handler uses. Until `leave`, what is lowered works on those copies.
  Snapshot takeSnapshot(const Branch& handler, const Context& context, Transaction& completion);
  void leave(const Snapshot& snapshot);
  /// The address that an invoke on the link goes to, if the process assigns one.
  std::optional<ir::Expr> assignedAddress(const PartnerLink& link);

  /// Whether the activity, or one in it, declares a message exchange on which a request can be open.
  bool holdsRequests(const Activity& activity) const { return holdersOfRequests_.contains(&activity); }
  std::size_t requestCount() const { return requests_.size(); }
  void noteTaking(const OpenRequest& request, const ir::Origin& origin);
  /// Fails the transaction for each request from the `first` on that is still open, and gives up on them all.
  void requireReplies(std::size_t first, Transaction& transaction) const;
  /// Adds a step that reports each request which is open when the instance has ended.
  void reportUnanswered(const ir::Expr& hasEnded) const;

private:
  /// The same for the same copy of a declaration in every round.
  std::string nameOfCopy(const void* declaration);
  void declareRequests(const Activity& scope);
  ir::Expr& addressOf(const PartnerLink& link);

  Instance& instance_;
  Round& round_;
  std::map<const void*, std::string> names_;
  std::map<const void*, int> copies_;
  std::map<const Activity*, std::vector<const PartnerLink*>> linksOf_;
  std::map<std::pair<const PartnerLink*, int>, ir::Expr> addresses_;
  std::set<const Activity*> holdersOfRequests_;
  std::vector<Request> requests_;
  std::map<ir::Id, std::size_t> untaken_;
};

} // namespace lowerc::bpel
