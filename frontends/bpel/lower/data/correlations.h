#pragma once

#include "frontends/bpel/lower/data/transaction.h"
#include "frontends/bpel/lower/data/variables.h"

namespace lowerc::bpel {

/// The correlations of one message, each with the record of its set.
class Correlations {
public:
  /// Leaves out the sets that `scope` declares.
  Correlations(const Transfer& transfer, const Variables& variables, const Activity* scope = nullptr);

  bool empty() const { return uses_.empty(); }
  /// The same for the same sets.
  std::string signature() const;

  /// Makes a partner's message correctly correlated, if `when` holds. Giving it the sets' values, rather than testing
  /// it for them, leaves those values out of the model unless something else reads them.
  void impose(Transaction& transaction, Store& message, const ir::Expr& when = {}) const;
  /// That the message has the values of each set that is initiated.
  ir::Expr match(Transaction& transaction, Store& message) const;
  /// Initiates sets, and fails where that or, unless the message `isKnownToMatch`, its values break the rules.
  void apply(Transaction& transaction, Store& message, bool isKnownToMatch) const;

private:
  struct Use {
    const Correlation* correlation;
    Store* set;
  };

  ir::Expr match(Transaction& transaction, Store& message, const Use& use) const;

  const Variables* variables_;
  std::vector<Use> uses_;
};

} // namespace lowerc::bpel
